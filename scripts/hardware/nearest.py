"""Writes the nearest-image circuit of docs/hardware.md for some images, once it has passed a simulation.

python scripts/hardware/nearest.py images -o nearest.v
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from string import Template

import numpy as np
import sparsefield as sf
from numpy.typing import NDArray

SIDE = 64

# Loads each cue, waits for `settled`, and prints the rows that come out as the next cue goes in.
TESTBENCH = """
module testbench;
    reg clk = 0, load = 0;
    reg [@top:0] row_in, cues [0:@rows-1];
    wire [@top:0] row_out;
    wire settled;
    integer at;
    nearest circuit (clk, load, row_in, row_out, settled);
    task tick; begin #1 clk = 1; #1 clk = 0; end endtask
    initial begin
        $readmemh("cues.hex", cues);
        tick;
        for (at = 0; at < @rows + @side; at = at + 1) begin
            if (at >= @side) $display("%h", row_out);
            load = 1; row_in = cues[at % @rows]; tick; load = 0;
            if (at % @side == @side - 1) while (!settled) tick;
        end
    end
endmodule
"""


class Verilog(Template):
    delimiter = "@"

    def fill(self, **values: object) -> str:
        """Leaves Verilog's own uses of the delimiter alone."""
        return self.safe_substitute(values, side=SIDE, top=SIDE - 1)


def hexadecimal(rows: NDArray[np.bool_]) -> list[str]:
    """Each row as a number whose lowest bit is its first."""
    return [np.packbits(row[::-1]).tobytes().hex() for row in rows]


def circuit(images: NDArray[np.bool_]) -> str:
    words = hexadecimal(images.transpose(1, 0, 2).reshape(SIDE, -1))
    lines = (f"        words[{row}] = {len(images) * SIDE}'h{word};" for row, word in enumerate(words))
    template = Verilog(Path(__file__).with_suffix(".v").read_text())
    return template.fill(images=len(images), words="\n".join(lines))


def recalls(verilog: str, images: NDArray[np.bool_]) -> bool:
    """Whether it gives each image back from 20% flips."""
    cues = hexadecimal(sf.degrade(images, flip=0.2).reshape(-1, SIDE))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.v").write_text(verilog + Verilog(TESTBENCH).fill(rows=len(cues)))
        Path(folder, "cues.hex").write_text("\n".join(cues))
        subprocess.run(["iverilog", "-o", "simulation", "all.v"], cwd=folder, check=True)
        printed = subprocess.check_output(["vvp", "simulation"], cwd=folder, text=True)
    return printed.split() == hexadecimal(images.reshape(-1, SIDE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("images", nargs="+", type=Path, help="two or more image files, or folders of them")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a file that does not exist yet")
    arguments = parser.parse_args()
    images = sf.read_images(arguments.images, (SIDE, SIDE))
    if len(images) < 2 or arguments.output.exists():
        parser.error("give two or more images, and a new file for the output")
    verilog = circuit(images)
    if not recalls(verilog, images):
        raise SystemExit("the circuit did not give every image back")
    arguments.output.write_text(verilog)


if __name__ == "__main__":
    main()

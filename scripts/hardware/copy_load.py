"""Gives each tile of neurons its own copy of the register that drives `load`, in a yosys netlist.

One net to every neuron is slower than any sweep. Vendors' tools copy such a register by themselves,
and nextpnr does not. The copies share their input, so the design does the same at every clock.
"""

import copy
import json
import re
import sys
from pathlib import Path
from typing import Any

TILE = 8


def copy_load(module: dict[str, Any]) -> None:
    cells, nets = module["cells"], module["netnames"]
    driver = {
        cell["connections"][port][0]: cell
        for cell in cells.values()
        for port in ("Q", "Z")
        if port in cell["connections"]
    }
    (load,) = nets["held_load"]["bits"]
    unused = 1 + max(bit for net in nets.values() for bit in net["bits"] if isinstance(bit, int))
    copies: dict[tuple[int, int], int] = {}
    for name, net in nets.items():
        row = re.fullmatch(r"memory\.row(\d+)", name)
        if row is None:
            continue
        for column, bit in enumerate(net["bits"]):
            register = driver[bit]["connections"]
            choice = driver.get(register["DI"][0], {"connections": {}})["connections"]
            for bits in (*register.values(), *choice.values()):
                if bits == [load]:
                    bits[0] = copies.setdefault((int(row[1]) // TILE, column // TILE), unused + len(copies))
    for (down, across), bit in copies.items():
        register = cells[f"load_register_{down}_{across}"] = copy.deepcopy(driver[load])
        register["connections"]["Q"] = [bit]
        nets[f"load_{down}_{across}"] = {"hide_name": 0, "bits": [bit], "attributes": {}}


def main() -> None:
    path = Path(sys.argv[1])
    netlist = json.loads(path.read_text())
    copy_load(netlist["modules"]["_pins"])
    path.write_text(json.dumps(netlist))


if __name__ == "__main__":
    main()

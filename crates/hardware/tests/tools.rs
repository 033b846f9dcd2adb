//! The exported files under real tools. `.ci/run` installs those, and runs these with `--ignored`.

mod models;

use std::collections::HashSet;
use std::fs::{self, File};
use std::process::{Command, Output, Stdio};

use models::{drawn, exported, noise, size};
use sparsefield_base::{Purpose, Random, Workers};
use sparsefield_core::{Model, Network, Update, reference};
use sparsefield_hardware::{Cost, Export, Format};
use tempfile::TempDir;

/// A folder with a model's `memory.v`, `testbench.v` and `memory.h`.
struct Bench(TempDir);

impl Bench {
    fn new(model: &Model, export: Export) -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        for (file, format) in
            [("memory.v", Format::Verilog), ("testbench.v", Format::Testbench), ("memory.h", Format::C)]
        {
            bench.write(file, exported(model, export, format));
        }
        bench
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// Runs a line, with the file `input` on standard input if there is one.
    fn run(&self, line: &str) -> Output {
        let input = File::open(self.0.path().join("input")).map_or(Stdio::null(), Stdio::from);
        Command::new("sh").args(["-c", line]).current_dir(&self.0).stdin(input).output().unwrap()
    }

    /// What a line prints. It must succeed, and warn of nothing.
    fn text(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.run(line);
        let [text, warnings] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success() && warnings.is_empty(), "{line}: {status}\n{text}{warnings}");
        text
    }

    fn simulate(&self, module: &str) -> Output {
        assert_eq!(self.text(&format!("iverilog -g2001 -Wall -o simulation testbench.v {module}")), "");
        self.run("vvp simulation")
    }

    fn passes(&self, module: &str) -> bool {
        let output = self.simulate(module);
        let text = String::from_utf8(output.stdout).unwrap();
        let passed = output.status.success();
        assert!(text.contains(if passed { "PASS: 32 cues" } else { "FAIL: " }), "{text}");
        passed
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn the_verilog_gives_the_pixels_of_recall() {
    for (name, model) in models::all() {
        assert!(Bench::new(&model, Export::default().with_name(name)).passes("memory.v"), "{name}");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_has_no_warning() {
    // The testbench has signals of the last few names.
    let names = ["sparsefield", "memory", "row", "cue", "tick"];
    for ((kind, model), name) in models::all().into_iter().zip(names.into_iter().cycle()) {
        let bench = Bench::new(&model, Export::default().with_name(name));
        assert_eq!(bench.text("verilator --lint-only -Wall --language 1364-2001 memory.v"), "", "{kind}");
        assert_eq!(bench.text("verilator --lint-only -Wall --timing testbench.v memory.v"), "", "{kind}");
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn one_wrong_weight_fails_the_testbench() {
    let model = drawn(size(9, 7), 7, &[-1, 1], &[0]);
    for model in [models::learned(), model] {
        let (bench, mut random) =
            (Bench::new(&model, Export::default()), Random::new(3, Purpose::Failure, 0));
        for _ in 0..5 {
            let mut weights = model.weights().to_vec();
            weights[random.below(model.weights().len())] *= -1;
            let wrong = Model::new(model.topology(), weights, model.biases(), model.catalog()).unwrap();
            bench.write("wrong.v", exported(&wrong, Export::default(), Format::Verilog));
            assert!(!bench.passes("wrong.v"));
        }
    }
}

#[test]
#[ignore = "needs Icarus Verilog"]
fn a_wrong_settled_fails_the_testbench() {
    let bench = Bench::new(&models::learned(), Export::default());
    for fault in ["1'b0 &", "1'b1 |", "swept[0] |"] {
        bench.write(
            "wrong.v",
            bench.read("memory.v").replace("assign settled =", &format!("assign settled = {fault}")),
        );
        assert!(!bench.passes("wrong.v"), "{fault}");
    }
}

#[test]
#[ignore = "needs yosys and Icarus Verilog"]
fn the_synthesised_netlist_passes_and_is_about_as_large_as_estimated() {
    let majorities = models::with_awkward_names(drawn(size(16, 6), 7, &[-1, 1], &[0]));
    for model in [majorities, drawn(size(7, 5), 9, &[-3, -1, 1, 2], &[-3, 0, 2])] {
        let (bench, cost) =
            (Bench::new(&model, Export::default()), Cost::of(&model, Workers::SERIAL).unwrap());
        // The registers start at zero, as an FPGA's do: one unknown input makes a simulated LUT unknown.
        bench.text(
            "yosys -q -p 'hierarchy -top sparsefield; proc; setundef -zero -init; synth -flatten -lut 4; \
             tee -o cells stat; write_verilog netlist.v' memory.v",
        );
        let cells = bench.read("cells");
        let count = |kind| -> usize {
            let lines = cells.lines().filter(|line| line.contains(kind));
            lines.filter_map(|line| line.split_whitespace().find_map(|word| word.parse::<usize>().ok())).sum()
        };
        assert_eq!(count("DFF"), cost.flip_flops);
        assert!(count("$lut").abs_diff(cost.luts) < cost.luts / 5, "{cost:?}\n{cells}");
        assert!(bench.passes("netlist.v"));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs yosys and Python"]
fn a_failed_routing_says_why_and_leaves_no_earlier_result() {
    let bench = Bench::new(&drawn(size(4, 3), 3, &[-1, 1], &[0]), Export::default());
    bench.write("router", "#!/bin/sh\necho 'ERROR: out of wires'\nexit 1\n");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/hardware/route.sh");
    bench.text("chmod +x router && mkdir memory.routed && touch memory.routed/routed.config");
    let Output { status, stderr, .. } = bench.run(&format!("NEXTPNR=./router '{script}' memory.v"));
    let complaint = String::from_utf8(stderr).unwrap();
    assert!(!status.success() && complaint.contains("ERROR: out of wires"), "{complaint}");
    assert!(!bench.0.path().join("memory.routed/routed.config").exists());
}

#[test]
#[ignore = "needs gcc"]
fn the_c_gives_the_pixels_and_sweeps_of_the_reference() {
    let mut endings = HashSet::new();
    for (name, model) in models::all() {
        let bench = Bench::new(&model, Export::default());
        bench.write("recall.c", include_str!("recall.c"));
        bench.text(
            "gcc -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -O2 \
             -fsanitize=address,undefined -fno-sanitize-recover=all -o recall recall.c",
        );
        let mut cues: Vec<_> = noise(model.layout(), 8).iter().collect();
        let mut random = Random::new(4, Purpose::Damage, 0);
        if let Some(images) = model.catalog().originals() {
            cues.extend(images.iter().map(|image| image.flipped(0.1, &mut random)));
        }
        // The bits that pad a cue's last byte are set, and must be ignored.
        let padding = (0xff_u16 >> ((model.layout().neurons() - 1) % 8 + 1)) as u8;
        let mut input: Vec<_> = cues.iter().flat_map(|cue| cue.bytes().to_vec()).collect();
        input.chunks_mut(model.layout().bytes()).for_each(|cue| cue[cue.len() - 1] |= padding);
        bench.write("input", input);
        for max_sweeps in [0, 1, 2, 100] {
            let mut expected = String::new();
            for cue in &cues {
                let (result, status, sweeps) = reference::recall(&model, cue, Update::Sync, max_sweeps);
                let bytes: String = result.bytes().iter().map(|byte| format!(" {byte}")).collect();
                expected += &format!("{sweeps}{bytes}\n");
                endings.insert((status, sweeps > 16));
            }
            assert_eq!(
                bench.text(&format!("./recall {max_sweeps}")),
                expected,
                "{name}, {max_sweeps} sweeps"
            );
        }
    }
    assert!(endings.len() >= 5, "the cues should settle, cycle and be capped, early and late: {endings:?}");
}

#[test]
#[ignore = "needs gcc and g++"]
fn two_headers_share_a_program_that_has_no_library() {
    let bench = Bench::new(&models::learned(), Export::default().with_name("first"));
    bench.write(
        "other.h",
        exported(&models::ring(size(3, 3)), Export::default().with_name("size"), Format::C),
    );
    bench.write(
        "both.c",
        "#include \"memory.h\"\n#include \"other.h\"\n\
         int both(uint8_t *state) { return first_recall(state, 9) + size_recall(state, 9); }\n",
    );
    for compiler in ["gcc -std=c99", "g++ -x c++"] {
        bench.text(&format!(
            "{compiler} -Wall -Wextra -Werror -Os -ffreestanding -fno-stack-protector -c both.c"
        ));
        assert_eq!(bench.text("nm --undefined-only both.o"), "");
    }
}

//! What can be checked without a simulator or a compiler.

mod models;

use std::fs;
use std::ops::ControlFlow;

use models::{AWKWARD_NAMES, drawn, exported, ring, size};
use sparsefield_base::{Bitmap, Error, Layout, Progress, Size, Workers};
use sparsefield_core::{Catalog, Model, Network, Status, Update, reference};
use sparsefield_hardware::{Cost, Export, Format, Wires};
use sparsefield_topology::{Blueprint, Topology};

const SOURCE_FORMATS: [Format; 3] = [Format::Verilog, Format::Testbench, Format::C];

fn cost(model: &Model) -> Cost {
    Cost::of(model, Workers::SERIAL).unwrap()
}

fn refusal(model: &Model, export: Export, format: Format) -> String {
    let mut written = Vec::new();
    let error = export.write(model, format, &mut written, Workers::SERIAL).unwrap_err();
    assert!(written.is_empty());
    error.to_string()
}

fn uniform(topology: &Topology, weight: i8) -> Model {
    let (weights, biases) = (vec![weight; topology.sources().len()], vec![0; topology.neurons()]);
    Model::new(topology, weights, biases, &Catalog::default()).unwrap()
}

#[test]
fn equal_weights_cost_what_units_do() {
    let (units, scaled) = (drawn(size(8, 8), 7, &[-1, 1], &[0]), drawn(size(8, 8), 7, &[-5, 5], &[4]));
    assert_eq!((cost(&units).gates, cost(&units).depth), (6 * 64, 3));
    for format in SOURCE_FORMATS {
        assert_eq!(exported(&units, Export::default(), format), exported(&scaled, Export::default(), format));
    }
}

#[test]
fn settled_lags_as_the_manual_says() {
    assert_eq!([48, 64, 96, 128].map(|side| cost(&ring(size(side, side))).settled_lag), [3, 3, 4, 4]);
}

#[test]
fn links_that_cannot_matter_are_not_wires() {
    for model in [drawn(size(4, 4), 3, &[0], &[0]), drawn(size(4, 4), 3, &[-1, 1], &[-4, 3])] {
        let wiring = Wires::from(&model).measure(Workers::SERIAL).unwrap();
        assert_eq!((cost(&model).gates, wiring.wires, wiring.fan_outs.max), (0, 0, 0.0));
        assert_eq!(Wires::from(model.topology()).measure(Workers::SERIAL).unwrap().wires, 48);
    }
}

#[test]
fn spreads_are_those_of_the_wiring() {
    // Round a ring of 4×5, 15 wires go to the next pixel, 4 to the next row and one to the start.
    let wiring = Wires::from(&ring(size(4, 5))).measure(Workers::SERIAL).unwrap();
    let lengths = wiring.lengths;
    assert_eq!([lengths.min, lengths.median, lengths.p90, lengths.p99], [1.0, 1.0, 10f64.sqrt(), 5.0]);
    assert_eq!((wiring.wires, wiring.fan_outs.min, wiring.fan_outs.max), (20, 1.0, 1.0));

    let topology = Blueprint::default().with_size(size(31, 20)).generate().unwrap();
    let (wiring, statistics) =
        (Wires::from(&topology).measure(Workers::SERIAL).unwrap(), topology.statistics());
    assert_eq!(
        [wiring.lengths.median, wiring.lengths.max, wiring.fan_outs.max],
        [statistics.median_length, statistics.max_length, statistics.max_fan_out as f64]
    );
}

#[test]
fn every_model_has_the_table_that_was_counted_and_a_drawing() {
    for (name, model) in models::all() {
        let header = exported(&model, Export::default(), Format::C);
        let table = header.lines().filter(|line| line.starts_with("    0x"));
        assert_eq!(
            table.map(|line| line.matches(',').count()).sum::<usize>(),
            cost(&model).table_bytes,
            "{name}"
        );

        let mut drawing = Vec::new();
        Wires::from(&model).draw(&mut drawing, Workers::SERIAL).unwrap();
        let drawing = String::from_utf8(drawing).unwrap();
        assert!(
            drawing.ends_with("</svg>\n") && !drawing.contains("NaN") && !drawing.contains("inf"),
            "{name}"
        );
    }
}

#[test]
fn short_wires_take_a_smaller_table() {
    let bits_per_link = |near| {
        let topology =
            Blueprint::default().with_links(7).with_near(near).with_radius(3.0).generate().unwrap();
        8.0 * cost(&uniform(&topology, 1)).table_bytes as f64 / (7 * Size::DEFAULT.pixels()) as f64
    };
    // An index and a sign would take 15.
    let (far, near) = (bits_per_link(0), bits_per_link(7));
    assert!(far < 14.0 && near < 10.0, "{far}, {near}");
}

#[test]
fn image_names_stay_inside_their_comments() {
    let plain = drawn(size(4, 4), 3, &[1], &[0]);
    let named = models::with_awkward_names(plain.clone());
    for format in [Format::Verilog, Format::C] {
        let [plain, named] = [&plain, &named].map(|model| exported(model, Export::default(), format));
        let added: Vec<_> = named.lines().filter(|line| !plain.lines().any(|known| known == *line)).collect();
        assert_eq!(added.len(), 1 + AWKWARD_NAMES.len());
        assert!(
            added
                .iter()
                .all(|line| line.starts_with("// ") && line.is_ascii() && !line.contains(['*', '?', '`']))
        );
        assert_eq!(added[2], r#"//   "joined\134""#);
    }
}

#[test]
fn a_name_must_be_an_identifier() {
    let model = ring(size(2, 2));
    for name in
        ["", "7up", "_x", "a b", "a;b", "a\n", "é", "module", "logic", "clk", "row0", "n1_2", &"x".repeat(65)]
    {
        for format in SOURCE_FORMATS {
            assert!(
                refusal(&model, Export::default().with_name(name), format).starts_with("name: "),
                "{name}"
            );
        }
    }
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let (model, export) = (ring(size(2, 2)), Export::default());
    assert!(refusal(&model, export.with_name("m"), Format::Matrix).starts_with("name: "));
    assert!(refusal(&model, export.with_cues(4), Format::Verilog).starts_with("cues: "));
    assert!(refusal(&model, export.with_seed(4), Format::C).starts_with("seed: "));
    assert!(refusal(&model, export.with_cues(0), Format::Testbench).starts_with("cues: must be from 1"));
}

/// What follows each assignment to an element of `array`, up to its semicolon.
fn assigned<'a>(testbench: &'a str, array: &str) -> Vec<&'a str> {
    let statements = testbench.split(';').filter_map(|statement| statement.split_once("] = "));
    statements.filter(|(target, _)| target.contains(&format!(" {array}["))).map(|(_, value)| value).collect()
}

/// The state whose rows are these literals, read as the manual says.
fn state(layout: Layout, rows: &[&str]) -> Bitmap {
    let (width, mut state) = (layout.size().width(), Bitmap::blank(layout));
    for (y, row) in rows.iter().enumerate() {
        let parts = row.trim_end_matches('}').split(", ").map(|part| part.split_once("'h").unwrap().1);
        let digits: Vec<_> = parts.flat_map(str::chars).map(|digit| digit.to_digit(16).unwrap()).collect();
        for (plane, x) in (0..layout.planes()).flat_map(|plane| (0..width).map(move |x| (plane, x))) {
            let bit = plane * width + x;
            let is_dark = digits[digits.len() - 1 - bit / 4] >> (bit % 4) & 1 == 1;
            state.set((plane * rows.len() + y) * width + x, is_dark);
        }
    }
    state
}

#[test]
fn a_testbench_expects_what_the_reference_gives() {
    for (name, model) in models::all() {
        let (layout, testbench) = (model.layout(), exported(&model, Export::default(), Format::Testbench));
        let [cues, results, sweeps, settles] =
            ["cue_rows", "result_rows", "sweeps", "settles"].map(|array| assigned(&testbench, array));
        let [cues, results] = [cues, results].map(|rows| -> Vec<_> {
            rows.chunks(layout.size().height()).map(|rows| state(layout, rows)).collect()
        });
        assert_eq!(cues.len(), Export::CUES);
        for (index, cue) in cues.iter().enumerate() {
            let (result, status, _) =
                reference::recall(&model, cue, Update::Sync, sweeps[index].parse().unwrap());
            assert_eq!(
                (&result, status == Status::Settled),
                (&results[index], settles[index] == "1"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_seed_chooses_the_cues() {
    let testbench = |seed| exported(&ring(size(5, 5)), Export::default().with_seed(seed), Format::Testbench);
    assert!(testbench(1) == testbench(1) && testbench(1) != testbench(2));
}

#[test]
fn a_model_that_is_too_large_is_refused() {
    let neurons = 1 << 18;
    let sources = (0..neurons).flat_map(|neuron| (1..=17).map(move |step| (neuron + step) % neurons));
    let large = uniform(&Topology::new(size(512, 512), 17, sources.collect()).unwrap(), 1);
    for format in SOURCE_FORMATS {
        assert!(refusal(&large, Export::default(), format).contains("it has 4456448 "));
    }
    let wide = ring(Layout::vector(65_537).unwrap());
    assert!(refusal(&wide, Export::default(), Format::Verilog).contains("65537 bits in a row"));
}

#[test]
fn a_failed_save_keeps_both_files() {
    let (folder, model) = (tempfile::tempdir().unwrap(), ring(size(3, 3)));
    let [module, testbench, nowhere, same] =
        ["m.v", "t.v", "missing/t.v", "./m.v"].map(|name| folder.path().join(name));
    [&module, &testbench].iter().for_each(|path| fs::write(path, "earlier").unwrap());
    let save = |testbench, workers| {
        Export::default().with_testbench(testbench).save(&model, Format::Verilog, &module, workers)
    };
    let stop_in_the_testbench = |progress: Progress| match progress.total {
        Export::CUES => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    assert!(matches!(save(&*nowhere, Workers::SERIAL), Err(Error::Io { path, .. }) if path == nowhere));
    assert!(matches!(save(&*same, Workers::SERIAL), Err(Error::Parameter { name: "testbench", .. })));
    assert!(matches!(
        save(&*testbench, Workers::SERIAL.watched_by(&stop_in_the_testbench)),
        Err(Error::Interrupted)
    ));
    assert_eq!([&module, &testbench].map(|path| fs::read_to_string(path).unwrap()), ["earlier"; 2]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn the_testbench_is_saved_though_the_reader_of_the_module_has_left() {
    use std::os::fd::AsRawFd;

    let (folder, model) = (tempfile::tempdir().unwrap(), ring(size(3, 3)));
    let (testbench, (_, pipe)) = (folder.path().join("t.v"), std::io::pipe().unwrap());
    let module = format!("/dev/fd/{}", pipe.as_raw_fd());
    let export = Export::default().with_testbench(&*testbench);
    export.save(&model, Format::Verilog, module.as_ref(), Workers::SERIAL).unwrap();
    assert_eq!(
        fs::read_to_string(testbench).unwrap(),
        exported(&model, Export::default(), Format::Testbench)
    );
}

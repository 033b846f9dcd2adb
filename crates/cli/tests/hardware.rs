//! `export` and `inspect`, as far as they serve hardware.

mod desk;

use desk::Desk;

#[test]
fn the_name_of_the_output_chooses_its_format() {
    let desk = Desk::new();
    for (output, format) in
        [("m.v", "verilog"), ("M.H", "c"), ("m.txt", "matrix"), ("m.sv --format verilog", "verilog")]
    {
        assert_eq!(desk.json(&format!("export m.sfm -o {output}"))["format"], format);
    }
    assert_eq!(desk.text("export m.sfm -o - --format c").into_bytes(), desk.read("M.H"));
    assert!(desk.text("export m.sfm -o - --format verilog --name photos").contains("\nmodule photos (\n"));
}

#[test]
fn the_table_of_the_photos_is_under_256_kb() {
    let desk = Desk::new();
    let cost = &desk.json("inspect m.sfm")["cost"];
    assert!(cost["table_bytes"].as_u64().unwrap() < 256_000, "{cost}");
    assert_eq!(&desk.json("export m.sfm -o m.h")["cost"], cost);
}

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.text("export m.sfm -o m.v --testbench t.v --cues 1");
        desk.text("export m.sfm -o m.h");
        desk.text("inspect m.sfm --plot m.svg");
    }
    ["mine.v", "mine.h"].iter().for_each(|name| desk.write(name, "// My own work\n"));
    let files = || ["m.v", "t.v", "m.h", "mine.v", "mine.h"].map(|name| desk.read(name));
    let before = files();
    for (line, words) in [
        ("export m.sfm -o mine.v", "would be lost"),
        ("export m.sfm -o mine.h", "would be lost"),
        ("export m.sfm -o m.v --name other --testbench mine.v", "would be lost"),
        ("export m.sfm -o t.v --testbench m.v", "would be lost"),
        ("export m.sfm -o m.v --testbench m.v", "two outputs"),
        ("export m.sfm -o m.v --name wire", "--name: `wire` is a keyword"),
        ("export m.sfm -o m.h --testbench t.v", "--testbench: goes with a Verilog module"),
        ("inspect m.sfm --plot mine.v", "would be lost"),
        ("inspect m.sfm --plot m.sfm", "also an input"),
    ] {
        desk.assert_refused(line, words);
    }
    assert!(files() == before);
    desk.text("export m.sfm -o mine.h --force");
    assert!(desk.read("mine.h") == desk.read("m.h"));
}

#[test]
fn a_topology_has_wires_but_no_circuit() {
    let desk = Desk::new();
    desk.text("topology --size 16 --links 4 --near 4 --radius 2 -o t.sft");
    let inspected = desk.json("inspect t.sft --plot t.svg");
    assert!(inspected["wiring"]["wires"] == 1024 && inspected["cost"].is_null());
    desk.assert_refused("export t.sft -o t.v", "a model is needed");
}

//! The program loses nothing, and works with pipes.

mod desk;

use desk::Desk;

#[test]
fn no_command_overwrites_its_input() {
    let desk = Desk::new();
    let before = (desk.read("m.sfm"), desk.read("photos/cat.png"));
    for line in [
        "degrade photos --flip 0.5 -o photos",
        "recall m.sfm photos/cat.png -o ./photos/../photos/cat.png",
        "recall m.sfm photos/horse.png --mask photos/cat.png -o photos/cat.png",
        "recall m.sfm photos/cat.png --gif m.sfm",
        "train photos -o photos/cat.png",
        "export m.sfm -o m.sfm",
        "evaluate m.sfm photos --csv m.sfm",
    ] {
        desk.assert_refused(line, "this is also an input");
    }
    desk.assert_refused("train photos --save-topology x -o ./x", "two outputs");
    assert_eq!((desk.read("m.sfm"), desk.read("photos/cat.png")), before);
}

#[test]
fn a_forgotten_output_name_destroys_no_original() {
    let desk = Desk::new();
    desk.write("notes.csv", "mine\n");
    let before = ["photos/cat.png", "m.sfm", "notes.csv"].map(|name| desk.read(name));
    for line in [
        "train -o photos/cat.png photos/coins.png photos/horse.png",
        "train --plot photos/cat.png photos/horse.png -o a.sfm",
        "train --save-topology photos/cat.png photos/horse.png -o a.sfm",
        "degrade -o photos/cat.png photos/horse.png",
        "recall m.sfm --strip photos/cat.png photos/horse.png",
        "recall m.sfm --gif photos/cat.png photos/horse.png",
        "evaluate m.sfm --csv photos/cat.png photos/horse.png",
        "evaluate m.sfm photos --csv notes.csv",
        "export m.sfm -o photos/cat.png",
        "topology -o m.sfm",
    ] {
        desk.assert_refused(line, "would be lost");
    }
    assert_eq!(["photos/cat.png", "m.sfm", "notes.csv"].map(|name| desk.read(name)), before);
    desk.text("train photos/horse.png -o photos/cat.png --force");
    assert!(desk.read("photos/cat.png").starts_with(b"SPFDMODL"));

    desk.text("train photos/horse.png -o photos.sfm");
    desk.assert_refused("demo -o .", "photos.sfm");
}

#[test]
fn results_replace_earlier_results_and_no_originals() {
    let desk = Desk::new();
    desk.text("degrade photos -o converted");
    desk.text("degrade photos --flip 0.5 -o cues");
    for originals in ["photos", "converted"] {
        let before = desk.read(&format!("{originals}/cat.png"));
        desk.assert_refused(&format!("recall m.sfm cues -o {originals}"), "would be lost");
        assert_eq!(desk.read(&format!("{originals}/cat.png")), before);
    }
    for flip in [0.5, 0.1] {
        desk.text(&format!("degrade photos --flip {flip} -o cues"));
        desk.text("recall m.sfm cues -o results");
        for name in ["a.png", "a.pbm", "a.txt"] {
            desk.text(&format!("recall m.sfm cues/cat.png --gif a.gif --strip strip.png -o {name}"));
        }
        desk.text("train photos -o model --save-topology wiring --plot plot");
        desk.text("evaluate model photos --flip 0 --csv table --plot plot");
        desk.text("capacity --size 8 --links 3 --csv table");
        desk.text("export wiring -o matrix");
        desk.text("demo -o demo");
    }
    assert_eq!(desk.pixels("results/cat.png"), desk.pixels("photos/cat.png"));
}

#[test]
#[cfg(unix)]
fn standard_output_is_appended_to_and_carries_the_file_alone() {
    let desk = Desk::new();
    for name in ["/dev/stdout", "/dev/fd/1", "-"] {
        desk.write("log", "earlier\n");
        let log = std::fs::File::options().append(true).open(desk.path("log")).unwrap();
        let output = desk
            .command(&format!("evaluate m.sfm photos --flip 0 --csv {name}"))
            .stdout(log)
            .output()
            .unwrap();
        let log = String::from_utf8(desk.read("log")).unwrap();
        assert!(
            output.status.success() && log.starts_with("earlier\nnetwork,") && log.lines().count() == 3,
            "{log}"
        );
    }
    assert_eq!(desk.run("train photos -o -").stdout, desk.read("m.sfm"));
    assert!(!desk.path("-").exists());
}

#[test]
#[cfg(unix)]
fn cues_and_models_come_through_pipes() {
    use std::io::Write;
    use std::process::Stdio;

    let desk = Desk::new();
    let piped = |line: &str, content: Vec<u8>| {
        let mut child = desk.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&content).unwrap();
        child.wait_with_output().unwrap().stdout
    };
    let cue = piped("degrade - --flip 0.3 -o -", desk.read("photos/cat.png"));
    for report in
        [piped("recall m.sfm /dev/stdin", cue), piped("recall - photos/cat.png", desk.read("m.sfm"))]
    {
        assert!(String::from_utf8(report).unwrap().contains("  cat  "));
    }
}

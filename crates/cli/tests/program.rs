//! The real program, failures included.

mod desk;

use std::fs;
use std::process::Stdio;

use desk::Desk;

#[test]
fn the_demo_recalls_every_kind_of_damage() {
    let desk = Desk::new();
    let report = desk.json("demo -o demo");
    let (negative, others) = report["results"].as_array().unwrap().split_last().unwrap();
    assert!(others.iter().all(|case| case["wrong_pixels"] == 0 && case["result"] == case["image"]));
    assert_eq!(negative["result"], "negative of camera");
    assert!(desk.read("demo/sheet.png").starts_with(b"\x89PNG"));
    assert_eq!(desk.read("demo/photos.sfm"), desk.read("m.sfm"));
}

#[test]
fn a_folder_of_cues_comes_back_pixel_for_pixel() {
    let desk = Desk::new();
    desk.text("degrade photos -o clean");
    desk.text("degrade photos --flip 0.1 --shift -5,3 --rotate -8 -o cues");
    let report = desk.json("recall m.sfm cues --align -o results");
    assert_eq!(report["results"].as_array().unwrap().len(), 7);
    for result in report["results"].as_array().unwrap() {
        let name = result["match"].as_str().unwrap();
        assert_eq!(
            (&result["cue"], &result["pose"]["dx"]),
            (&format!("cues/{name}.png").into(), &(-5).into())
        );
        assert_eq!(desk.pixels(&format!("results/{name}.png")), desk.pixels(&format!("clean/{name}.png")));
    }
}

#[test]
fn colour_comes_back_with_no_option_and_is_refused_by_two_tone_formats() {
    let desk = Desk::new();
    let photos = "photos/cat.png photos/horse.png";
    desk.text(&format!("degrade {photos} --size 24 --tones colour -o clean"));
    assert_eq!(desk.json("train clean --tones colour --bits 4 -o c.sfm")["tones"], "colour");
    desk.text("degrade clean/cat.png --tones colour --noise 0.3 -o cue.png");
    let report = desk.json("recall c.sfm cue.png --gif a.gif --strip a.png -o cat.png");
    assert_eq!(report["results"][0]["match"], "cat");
    assert_eq!(desk.json("recall c.sfm cat.png")["results"][0]["changed"], 0);
    assert_eq!(desk.run("recall c.sfm cue.png -o cat.pbm").status.code(), Some(2));
}

#[test]
fn rows_of_a_table_are_vectors_and_come_back_as_rows() {
    let desk = Desk::new();
    let rows = "1,1,1,1,1,1,0,0,0,0,0,0\n1,0,1,0,1,0,1,0,1,0,1,0\n";
    desk.write("rows.csv", rows);
    desk.write("cues.csv", rows.replacen("1,1", "0,1", 1));
    assert_eq!(desk.json("train rows.csv -o v.sfm")["stored"], 2);
    assert_eq!(desk.json("recall v.sfm cues.csv -o results.csv")["results"][1]["cue"], "cues.csv:2");
    assert_eq!(desk.read("results.csv"), rows.as_bytes());
    assert_eq!(desk.run("recall v.sfm cues.csv -o rows.csv").status.code(), Some(2));
    // With a cue missing, the rows would no longer be those of the cues.
    desk.write("short.csv", "1,0,1\n");
    assert_eq!(desk.run("recall v.sfm short.csv cues.csv -o part.csv").status.code(), Some(1));
    assert!(!desk.path("part.csv").exists());
}

#[test]
fn one_cue_can_be_masked_filmed_and_shown() {
    let desk = Desk::new();
    desk.write("mask.txt", "*_\n*_\n");
    let text =
        desk.text("recall m.sfm photos/cat.png --mask mask.txt --gif a.gif --strip a.png --show -o cat.pbm");
    assert!(text.contains('⣿') && text.contains("cat     settled"), "{text}");
    assert!(desk.read("a.gif").starts_with(b"GIF89a") && desk.read("a.png").starts_with(b"\x89PNG"));
    assert!(desk.read("cat.pbm").starts_with(b"P4\n128 128\n"));
    assert!(desk.text("recall m.sfm mask.txt --sweeps 1").contains("no match  capped after 1 sweep"));
    assert_eq!(desk.json("recall --dense photos photos/cat.png")["results"][0]["match"], "cat");
}

#[test]
fn a_topology_is_kept_and_what_it_cannot_store_is_named() {
    let desk = Desk::new();
    desk.text("topology --links 7 -o map.sft");
    let output =
        desk.run("train photos --topology map.sft --save-topology same.sft --plot error.svg -o p.sfm");
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success()
            && warnings.contains("not stored exactly: astronaut")
            && warnings.contains("rewire")
    );
    assert_eq!(desk.read("same.sft"), desk.read("map.sft"));
    assert!(desk.read("error.svg").starts_with(b"<svg"));
    assert_eq!(desk.json("inspect p.sfm")["images"][5], "horse");
    assert_eq!(desk.json("export map.sft -o map.mtx")["columns"], 16384);
}

#[test]
fn experiments_report_in_every_form() {
    let desk = Desk::new();
    let rows =
        desk.json("evaluate m.sfm photos --dense --flip 0.3 --trials 2 --csv e.csv --plot e.svg")["rows"]
            .take();
    assert_eq!((&rows[0]["exact_share"], &rows[1]["network"]), (&1.0.into(), &"dense".into()));
    assert!(
        desk.read("e.csv").starts_with(b"network,damage,level") && desk.read("e.svg").starts_with(b"<svg")
    );
    assert!(desk.text("capacity photos --links 7").contains("all 7"));
    let bench = desk.json("bench m.sfm --batch 64 --seconds 0");
    assert!(
        bench["level"].is_string() && bench["results"][0]["link_evaluations_per_second"].as_f64() > Some(0.0)
    );
}

#[test]
fn classic_prints_the_articles_output_and_reports_its_failures() {
    let desk = Desk::new();
    desk.write("a.txt", "\u{feff}**_\r\n\t*__\r\n");
    desk.write("cue.txt", "**.*.* and more");
    let rule = "-".repeat(27);
    let expected = format!(
        "Image to learn: \n** \n*  \n\n{rule}\nstart: \n** \n* *\n\n{rule}\nSteps done: 2\n** \n*  \n\n{rule}\n"
    );
    assert_eq!(desk.text("classic 3 2 cue.txt a.txt"), expected);
    desk.write("half.txt", "*_");
    desk.assert_refused("classic 2 1 half.txt a.txt", "two-cycle");
    desk.assert_refused("classic 3 2 half.txt a.txt", "half.txt: invalid content: 2 marks where 3x2 needs 6");
    desk.assert_refused("classic 3 2 cue.txt", "LEARN_FILE");
    desk.assert_refused("classic 3 2 cue.txt missing.txt", "missing.txt");
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::new();
    desk.text("topology --size 8x8 --links 3 -o map.sft");
    desk.write("cut.sfm", &desk.read("m.sfm")[..1000]);
    desk.write("empty.sfm", "");
    fs::create_dir(desk.path("nothing")).unwrap();
    for (line, words) in [
        ("recall missing.sfm photos", "missing.sfm"),
        ("recall cut.sfm photos", "cut.sfm: truncated"),
        ("recall map.sft photos", "map.sft: this is a topology file, but a model is needed"),
        ("recall m.sfm photos --temperature -1", "--temperature"),
        ("recall m.sfm photos --gif a.gif", "take one cue"),
        ("recall m.sfm photos -o out.png", "must be a folder"),
        ("inspect empty.sfm", "empty.sfm: not a sparsefield"),
        ("inspect photos", "photos"),
        ("inspect m.sfm --plot x.png", "name it .svg"),
        ("census m.sfm --plot x.PDF", "name it .svg"),
        ("recall photos photos/cat.png", "--dense"),
        ("train nothing -o x", "nothing: there are no images"),
        ("train photos --topology m.sfm -o x", "m.sfm: this is a model file"),
        ("train photos --topology map.sft --links 4 -o x", "--links"),
        ("train photos --topology map.sft --size 9 -o x", "--size"),
        ("train photos --links 5000 -o x", "--links: must be from 1 to 1024"),
        ("train photos --threads 0 -o x", "--threads"),
        ("train photos -o missing/x", "missing/x"),
        ("topology --size 9999x9999 -o x", "--size"),
        ("degrade photos --flip 20 -o x", "--flip: must be from 0 to 1"),
        ("degrade photos/cat.png -o x.jpg", "x.jpg"),
        ("evaluate m.sfm photos --shift 0.5", "--shift"),
        ("bench --level avx9", "this CPU offers"),
    ] {
        desk.assert_refused(line, words);
    }
    assert!(!desk.path("x").exists());
}

#[test]
fn equal_stems_get_separate_results_and_a_damaged_cue_holds_up_no_other() {
    let desk = Desk::new();
    desk.write("photos/cat.gif", desk.read("photos/horse.png"));
    desk.write("photos/broken.png", &desk.read("photos/cat.png")[..100]);
    desk.assert_refused("recall m.sfm photos -o out", "broken.png");
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 8);
    assert_eq!(desk.read("out/cat.png"), desk.read("out/horse.png"));
    assert_ne!(desk.read("out/cat-2.png"), desk.read("out/horse.png"));
}

#[test]
#[cfg(unix)]
fn file_names_stay_text() {
    let desk = Desk::new();
    let name = "<b>&\"\x1b[31m\n";
    desk.write(&format!("{name}.png"), desk.read("photos/cat.png"));
    let shown = desk.text(&format!("train {name}.png --plot e.svg -o {name}.sfm"))
        + &desk.text(&format!("recall {name}.sfm {name}.png"));
    assert!(!shown.contains('\x1b') && shown.contains("<b>&\"\\u{1b}[31m\\n"));
    assert_eq!(desk.json(&format!("inspect {name}.sfm"))["images"][0], name);
    let svg = String::from_utf8(desk.read("e.svg")).unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new();
    for line in ["recall m.sfm photos --show -o out", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}");
    }
    assert!(desk.path("out/text.png").exists());
}

#[test]
fn version_help_and_completions() {
    let desk = Desk::new();
    assert_eq!(desk.text("--version"), concat!("sparsefield ", env!("CARGO_PKG_VERSION"), "\n"));
    assert!(desk.text("completions bash").contains("--reciprocity"));
    for command in
        "demo topology train add remove degrade recall inspect originals export bench evaluate capacity census classic"
            .split(' ')
    {
        assert!(
            desk.text(&format!("{command} --help")).contains(&format!("\n  sparsefield {command}")),
            "{command}"
        );
    }
}

#[test]
fn mistakes_in_the_arguments_exit_2_and_failures_1() {
    let desk = Desk::new();
    for (line, status) in [
        ("degrade photos/cat.png --rotate -.5 -o a.png", 0),
        ("degrade photos/cat.png --flip 2 -o a.png", 2),
        ("recall m.sfm photos --gif a.gif", 2),
        ("recall m.sfm photos --threads 0", 2),
        ("recall missing.sfm photos", 1),
    ] {
        assert_eq!(desk.run(line).status.code(), Some(status), "{line}");
    }
}

#[test]
fn warnings_name_a_few_images_and_count_the_rest() {
    let desk = Desk::new();
    (0..40).for_each(|copy| desk.write(&format!("photos/copy-{copy}.png"), desk.read("photos/cat.png")));
    desk.text("degrade photos --flip 0.1 --size 16 -o noisy");
    for line in ["train photos -o a.sfm", "train noisy --links 1 -o a.sfm", "evaluate m.sfm noisy --flip 0"] {
        let messages = String::from_utf8(desk.run(line).stderr).unwrap();
        let warnings: Vec<_> = messages.lines().filter(|line| line.starts_with("warning")).collect();
        assert!(
            warnings.len() <= 4 && warnings[0].ends_with(" more") && warnings[0].len() < 300,
            "{messages}"
        );
    }
}

#[test]
fn the_export_is_of_the_kind_that_matlab_reads() {
    assert!(
        Desk::new().text("export m.sfm -o -").starts_with("%%MatrixMarket matrix coordinate real general\n")
    );
}

#[test]
fn a_model_gives_its_originals_back_unless_it_is_bare() {
    let desk = Desk::new();
    desk.text("originals m.sfm -o back");
    assert_eq!(desk.pixels("back/horse.png"), desk.pixels("photos/horse.png"));
    desk.assert_refused("originals m.sfm -o photos", "would be lost");
    desk.text("train photos --bare -o bare.sfm");
    assert_eq!(desk.read("m.sfm").len() / 1000 - desk.read("bare.sfm").len() / 1000, 14);
    for line in ["originals bare.sfm -o none", "evaluate bare.sfm"] {
        desk.assert_refused(line, "does not keep its original images");
    }
    assert!(
        String::from_utf8_lossy(&desk.run("add bare.sfm photos").stderr)
            .contains("keeps its original images")
    );
}

#[test]
fn noise_is_not_passed_off_as_a_match() {
    let desk = Desk::new();
    desk.text("degrade photos --flip 0.5 -o noise");
    let text = desk.text("recall m.sfm noise");
    assert!(text.contains("(by chance)") && text.contains("0 of 7 cues reached"), "{text}");
}

#[test]
fn a_model_is_edited_with_no_other_file_at_hand() {
    let desk = Desk::new();
    fs::rename(desk.path("photos/cat.png"), desk.path("horse.png")).unwrap();
    fs::remove_dir_all(desk.path("photos")).unwrap();
    let before = desk.read("m.sfm");
    desk.assert_refused("remove m.sfm cat dog", "no image is called dog");
    desk.text("remove m.sfm cat coins -o fewer.sfm");
    assert_eq!(desk.read("m.sfm"), before);
    assert_ne!(desk.json("recall fewer.sfm horse.png")["results"][0]["changed"], 0);
    assert_eq!(desk.json("add fewer.sfm horse.png")["stored"], 6);
    let result = &desk.json("recall fewer.sfm horse.png")["results"][0];
    assert_eq!((&result["match"], &result["changed"]), (&"horse-2".into(), &0.into()));
}

//! Art, tables and arrays, as people really save them.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparsefield_base::{Bitmap, Layout, Purpose, Random, Result, Size, Stack, Tones, Workers};
use sparsefield_image::{Format, Found, Framing, ImageSet, Input};

const RING: &str = ".##.\n#..#\n.##.\n";
const ELL: &str = "#...\n#...\n###.\n";

fn size() -> Size {
    Size::new(4, 3).unwrap()
}

fn bitmap(art: &str) -> Bitmap {
    Bitmap::from_pixels(size(), art.chars().filter(|&mark| mark != '\n').map(|mark| mark == '#'))
}

fn both() -> Vec<Bitmap> {
    vec![bitmap(RING), bitmap(ELL)]
}

fn read(name: &str, content: impl Into<Vec<u8>>, framing: impl Into<Framing>) -> Result<ImageSet> {
    let found = Found { files: vec![Input::from_bytes(name, content)], passed_over: Vec::new() };
    ImageSet::read(&found, framing, Workers::SERIAL)
}

fn images(set: Result<ImageSet>) -> Vec<Bitmap> {
    let set = set.unwrap();
    assert_eq!(set.notices, [""; 0]);
    set.images.iter().collect()
}

fn complaint(name: &str, content: impl Into<Vec<u8>>) -> String {
    read(name, content, None).unwrap_err().to_string()
}

/// Both patterns, a row each.
fn table(dark: &str, light: &str, delimiter: &str) -> String {
    let row = |image: &Bitmap| {
        Vec::from_iter(image.pixels().map(|is_dark| if is_dark { dark } else { light })).join(delimiter)
            + "\n"
    };
    both().iter().map(row).collect()
}

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00".as_slice(), &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn art_in_any_two_marks_gives_the_same_patterns() {
    for [dark, light] in [
        ["#", "."],
        ["X", "O"],
        ["1", "0"],
        ["█", "░"],
        ["O", " "],
        ["1", " "],
        ["o", "."],
        ["*", "x"],
        ["⬛\u{fe0f}", "⬜\u{fe0f}"],
    ] {
        let draw = |art: &str| {
            String::from_iter(art.chars().map(|mark| match mark {
                '#' => dark,
                '.' => light,
                _ => "\n",
            }))
        };
        let art = format!("{}\n{}", draw(RING), draw(ELL));
        let trimmed: String = art.lines().map(|line| format!("{}\r\n", line.trim_end())).collect();
        for text in [art.clone(), format!("\u{feff}\n{art}\n\n"), trimmed] {
            assert_eq!(images(read("two.txt", text.clone(), None)), both(), "{text}");
        }
        assert_eq!(read("two.txt", art, size()).unwrap().names, ["two-1", "two-2"]);
    }
}

#[test]
fn art_on_spaces_gets_its_right_edge_back() {
    let files = [("a", "O\nO\nOOO \n"), ("b", " OO\nO  O\n OO\n"), ("c", " O\n O\n O\n")];
    let found = Found {
        files: files.map(|(name, art)| Input::from_bytes(name, art)).into(),
        passed_over: Vec::new(),
    };
    let expected = [ELL, RING, ".#..\n.#..\n.#..\n"].map(bitmap);
    assert_eq!(images(ImageSet::read(&found, None, Workers::SERIAL)), expected);
}

#[test]
fn tables_from_spreadsheets_and_scripts_give_the_same_patterns() {
    let (plain, numbered) =
        (table("1", "0", ","), Vec::from_iter((0..12).map(|column| column.to_string())).join(","));
    let after = |starts: [&str; 2]| {
        String::from_iter(starts.iter().zip(plain.lines()).map(|(start, row)| format!("{start}{row}\n")))
    };
    let variants = [
        plain.clone(),
        table("1", "-1", ";"),
        table("\"1\"", "\"-1\"", ","),
        table("+1", "−1", "\t"),
        table("1,00", "0,00", ";"),
        table("\"1,0\"", "\"0,0\"", ","),
        table("1.0e+00", "-1.0e+00", "  "),
        table("TRUE", "false", ", "),
        table("0", "255", ","),
        format!("\u{feff}sep=,\r\nMy patterns, 2024\r\n\r\n{}\r\n", plain.replace('\n', ",,\r\n,,\r\n")),
        format!("{numbered}\n{plain}"),
        format!(",{numbered}\n{}", after(["0,", "1,"])),
        after([",,", ",,"]),
        format!("{}Report\n{plain}", ",".repeat(11)),
        format!("{}\n{}", numbered.replace(',', ",P").replacen('0', "P1", 1), after(["1,", "2,"])),
        "0 1 1 0\n1 0 0 1\n0 1 1 0\n\n1 0 0 0\n1 0 0 0\n1 1 1 0\n".into(),
        "0 X X 0\nX 0 0 X\n0 X X 0\n\nX 0 0 0\nX 0 0 0\nX X X 0\n".into(),
    ];
    for text in variants {
        assert_eq!(images(read("rows.csv", text.clone(), size())), both(), "{text}");
    }
    let named = read("rows.csv", after(["ring,", "\"../e;l,l\","]), None).unwrap();
    assert_eq!(named.images.layout(), Layout::vector(12).unwrap());
    assert_eq!(named.names, ["ring", "_._e;l,l"]);
    for one in ["0,1,1,0\n1,0,0,1\n0,1,1,0\n", "-1\n1\n1\n-1\n1\n-1\n-1\n1\n-1\n1\n1\n-1\n"] {
        assert_eq!(images(read("ring.csv", one, size())), [bitmap(RING)]);
    }
}

#[test]
fn arrays_are_read_in_any_type_and_order() {
    let dark: Vec<_> = both().iter().flat_map(|image| Vec::from_iter(image.pixels())).collect();
    let header =
        |kind, order, shape| format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}}}\n");
    let flags: Vec<_> = dark.iter().map(|&dark| u8::from(dark)).collect();
    let spins: Vec<_> =
        dark.iter().flat_map(|&dark| (if dark { 1f32 } else { -1.0 }).to_be_bytes()).collect();
    let turned: Vec<_> = (0..24).map(|index| flags[index % 2 * 12 + index / 2 % 3 * 4 + index / 6]).collect();
    let stack = npy(&header("|b1", "False", "(2, 3, 4)"), &flags);
    let each = |from: usize| npy(&header("|u1", "False", "(3, 4)"), &flags[from..][..12]);
    let (rows, pair) =
        (npy(&header(">f4", "False", "(2, 12)"), &spins), npz(&[("ring", each(0)), ("ell", each(12))]));
    for file in [
        &stack,
        &rows,
        &npy(&header("|i1", "True", "(2, 3, 4)"), &turned),
        &npz(&[("all", stack.clone())]),
        &pair,
    ] {
        assert_eq!(images(read("file", file.clone(), size())), both());
    }
    assert_eq!(read("file", pair, None).unwrap().names, ["ring", "ell"]);
    assert!(complaint("file", &stack[..stack.len() - 1]).contains("cut short"));
    let mut neither = stack.clone();
    *neither.last_mut().unwrap() = 64;
    assert!(complaint("file", neither).contains("damaged"));
    let mut archive = npz(&[("all", stack.clone())]);
    // The central directory has an entry's checksum 16 bytes in.
    let checksum = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 16;
    archive[checksum] ^= 1;
    assert!(complaint("file", archive).contains("damaged"));
    assert!(complaint("file", npz(&[("x", stack), ("y", rows)])).contains("differ in shape"));
    assert!(complaint("file", npy(&header("|b1", "False", "(99999, 99999)"), &[])).contains("the limit"));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    for (name, text, cause) in [
        ("a.txt", "#@\n@#\n", "either of # and @ could be dark"),
        ("a.txt", "#.\n.+\n", "use only two"),
        ("a.txt", "#.\n.#\n\n#.\n.#\n##\n", "from line 4 is 3 high"),
        ("a.txt", "0 1 0\n1 0 1\n", "one picture, or one pattern a row"),
        ("a.csv", "1,0,1\n1,0\n", "line 2 has 2 values"),
        ("a.csv", "1,0,x,1\n1,0,1,1\n", "line 1, column 3"),
        ("a.csv", "1,0,1\n1,,1\n", "line 2, column 2"),
        ("a.csv", "1,0,1\n1,-1,1\n", "line 2, column 2 has -1"),
        ("a.csv", "7,0,1\n1,0,1\n", "column 1 has 7"),
        ("a.csv", "nan,1,1\n1,0,1\n", "line 1, column 1"),
        ("a.csv", ",1,1\n1,0,1\n", "line 2 starts with a value"),
        ("a.csv", "1,0\n0,1\n\n1,1\n0,1\n", "could be pictures"),
        ("a.csv", "name,size\n", "no rows of numbers"),
    ] {
        assert!(complaint(name, text).contains(cause), "{}", complaint(name, text));
    }
    let wrong_size = read("a.csv", table("1", "0", ","), Size::new(5, 5).unwrap());
    assert!(wrong_size.unwrap_err().to_string().contains("a row has 12 values, but the network needs 25"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn what_is_written_reads_back(width in 4..12usize, height in 2..9usize, count in 1..5usize, bits in 1..=8u8, seed: u64) {
        for tones in [Tones::Two, Tones::Grey(bits), Tones::Colour(bits)] {
            let layout = Layout::picture(Size::new(width, height).unwrap(), tones).unwrap();
            let all: Vec<_> = (0..count).map(|index| Bitmap::random(layout, 0.5, &mut Random::new(seed, Purpose::Pattern, index))).collect();
            for (format, name, all) in [(Format::Csv, "a.csv", &all[..]), (Format::Npy, "a.npy", &all), (Format::Png, "a.png", &all[..1])] {
                let mut file = Vec::new();
                format.encode_all(&mut file, &Stack::collect(layout, all), None).unwrap();
                prop_assert_eq!(images(read(name, file, layout)), all);
            }
        }
    }

    #[test]
    fn no_text_panics(text in "[01#*., ;\t\r\n\"x-]{0,40}", name in "a\\.(txt|csv)", is_sized: bool) {
        if let Ok(set) = read(&name, text, is_sized.then(size)) {
            prop_assert_eq!(set.names.len(), set.images.len());
        }
    }
}

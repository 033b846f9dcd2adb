//! Small seeded models that between them have every kind of neuron, size and ending.

#![allow(dead_code, reason = "each test file uses a part")]

use std::ops::RangeInclusive;

use sparsefield_base::{Bitmap, Layout, Purpose, Random, Size, Stack, Tones, Workers};
use sparsefield_core::{Catalog, Model, Network};
use sparsefield_hardware::{Export, Format};
use sparsefield_topology::{Blueprint, Topology};
use sparsefield_trainer::{Rule, Settings, train};

/// Names that would end a comment, join lines, include a file or steer a tool, if they were not text.
pub const AWKWARD_NAMES: [&str; 6] = [
    "*/ x /*\nendmodule\r#error",
    "joined\\",
    "trigraph??/",
    "`include \"nothing\" «name» %d",
    "verilator lint_off synopsys translate_off",
    "кот\u{202e}\u{1b}[2J",
];

pub fn size(width: usize, height: usize) -> Size {
    Size::new(width, height).unwrap()
}

pub fn noise(layout: impl Into<Layout> + Copy, count: usize) -> Stack<'static> {
    let mut random = Random::new(1, Purpose::Pattern, 0);
    Stack::collect(layout, (0..count).map(|_| Bitmap::random(layout, 0.5, &mut random)))
}

pub fn exported(model: &Model, export: Export, format: Format) -> String {
    let mut text = Vec::new();
    export.write(model, format, &mut text, Workers::SERIAL).unwrap();
    String::from_utf8(text).unwrap()
}

pub fn trained(size: Size, images: usize, settings: &Settings) -> Model {
    train(&Catalog::numbered_names(images), &noise(size, images), settings, Workers::SERIAL).unwrap().model
}

/// Random wiring, with weights and biases drawn from those given.
pub fn drawn(layout: impl Into<Layout>, links: usize, weights: &[i8], biases: &[i16]) -> Model {
    let (layout, mut random) = (layout.into(), Random::new(2, Purpose::Topology, links));
    let (neurons, mut sources) = (layout.neurons(), Vec::new());
    for neuron in 0..neurons as u32 {
        let mut others: Vec<_> = (0..neurons as u32).filter(|&other| other != neuron).collect();
        random.shuffle(&mut others);
        sources.extend(&others[..links]);
    }
    let weights: Vec<_> = (0..neurons * links).map(|_| weights[random.below(weights.len())]).collect();
    let biases: Vec<_> = (0..neurons).map(|_| biases[random.below(biases.len())]).collect();
    Model::new(&Topology::new(layout, links, sources).unwrap(), weights, biases, &Catalog::default()).unwrap()
}

/// Each neuron copies the next, so that a state goes round and round.
pub fn ring(layout: impl Into<Layout>) -> Model {
    let layout = layout.into();
    let neurons = layout.neurons();
    let sources = (1..=neurons).map(|next| (next % neurons) as u32).collect();
    let topology = Topology::new(layout, 1, sources).unwrap();
    Model::new(&topology, vec![1; neurons], vec![0; neurons], &Catalog::default()).unwrap()
}

pub fn with_awkward_names(model: Model) -> Model {
    let images = noise(model.layout(), AWKWARD_NAMES.len());
    model.with_catalog(Catalog::new(&AWKWARD_NAMES.map(String::from), &images).unwrap()).unwrap()
}

pub fn learned() -> Model {
    trained(size(17, 12), 4, &Settings::default().with_links(7))
}

pub fn all() -> Vec<(&'static str, Model)> {
    fn any<T>(range: RangeInclusive<T>) -> Vec<T>
    where
        RangeInclusive<T>: Iterator<Item = T>,
    {
        range.collect()
    }
    let on_fixed_wiring = |rule| {
        let topology = Blueprint::default().with_size(size(9, 11)).with_links(16).generate().unwrap();
        trained(size(9, 11), 3, &Settings::default().with_topology(topology).with_rule(rule))
    };
    let picture = |width, height, tones| Layout::picture(size(width, height), tones).unwrap();
    vec![
        ("learned", learned()),
        ("paper", on_fixed_wiring(Rule::Paper)),
        ("hebb", on_fixed_wiring(Rule::Hebb)),
        ("ties", drawn(size(7, 5), 6, &[-1, 1], &[0])),
        ("every_threshold", drawn(size(13, 9), 9, &[-1, 1], &any(-11..=11))),
        ("extreme_biases", drawn(size(5, 7), 5, &[-128, -1, 127], &[i16::MIN, -384, -1, 0, 383, i16::MAX])),
        ("any_weight", drawn(size(11, 3), 12, &any(-128..=127), &any(-300..=300))),
        ("common_factors", drawn(size(6, 7), 4, &[-128, -6, 0, 6, 12], &any(-13..=13))),
        ("outweighed_links", drawn(size(8, 5), 3, &[-1, 1, 16], &any(-2..=2))),
        ("many_links", drawn(size(9, 8), 71, &[-1, 1], &any(-3..=3))),
        ("no_links", drawn(size(3, 3), 2, &[0], &[0])),
        ("grey", drawn(picture(5, 3, Tones::Grey(4)), 7, &any(-3..=3), &any(-2..=2))),
        ("colour", drawn(picture(3, 2, Tones::Colour(2)), 5, &[-1, 1], &[0, 2])),
        ("vector", drawn(Layout::vector(1031).unwrap(), 3, &[-1, 1], &[0, 2])),
        ("column", ring(size(1, 13))),
        ("pair", ring(size(2, 1))),
        ("awkward_names", with_awkward_names(drawn(size(4, 4), 3, &[1], &[0]))),
    ]
}

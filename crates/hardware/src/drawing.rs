//! A picture of the wiring, as SVG.

use std::io::{self, Write};

use sparsefield_base::Workers;

use crate::tally::Tally;
use crate::wires::Wires;

const PAGE: (f64, f64) = (900.0, 520.0);
const TOP: f64 = 44.0;
/// The left edge and the side of the square that the network is fitted into.
const MAP: (f64, f64) = (24.0, 440.0);
/// The left edge, the width and the height of a histogram.
const CHART: (f64, f64, f64) = (540.0, 330.0, 175.0);
const BINS: usize = 40;
/// More wires than this are a blur.
const MOST_DRAWN: usize = 200;
const BLUE: &str = "#0072b2";
const ORANGE: &str = "#d55e00";

impl Wires<'_> {
    /// Draws the wires into a sample of the neurons, beside histograms of all lengths and fan-outs.
    pub fn draw(self, mut out: impl Write, workers: Workers) -> io::Result<()> {
        let [lengths, fan_outs] = self.tallies(workers).map_err(io::Error::other)?;
        let (width, height) = PAGE;
        writeln!(
            out,
            r#"<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="13">"#
        )?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        self.draw_map(&mut out)?;
        draw_histogram(&mut out, TOP, "Wires, by length in pixels", &lengths)?;
        draw_histogram(&mut out, TOP + MAP.1 - CHART.2, "Neurons, by the wires that leave them", &fan_outs)?;
        writeln!(out, "</svg>")
    }

    fn draw_map(self, out: &mut dyn Write) -> io::Result<()> {
        let ((left, side), layout) = (MAP, self.topology.layout());
        let (columns, rows) = (layout.size().width(), layout.size().height());
        let scale = side / columns.max(rows) as f64;
        let centre = |neuron| {
            let (x, y) = layout.position(neuron);
            (left + (x as f64 + 0.5) * scale, TOP + (y as f64 + 0.5) * scale)
        };
        let across = (MOST_DRAWN / self.topology.links()).isqrt().clamp(1, 5);
        let sample: Vec<_> = spaced(rows, across)
            .flat_map(|y| spaced(columns, across).map(move |x| y * columns + x))
            .collect();

        let title = format!("{layout}: the wires into {} of {} neurons", sample.len(), layout.neurons());
        label(out, (left, TOP - 14.0), "start", &title)?;
        let (width, height) = (columns as f64 * scale, rows as f64 * scale);
        writeln!(
            out,
            r##"<rect x="{left}" y="{TOP}" width="{width:.1}" height="{height:.1}" fill="#f4f4f4" stroke="#999"/>"##
        )?;
        for &neuron in &sample {
            let (x, y) = centre(neuron);
            for (source, weight) in self.of(neuron) {
                let ((from_x, from_y), colour) = (centre(source), if weight < 0 { ORANGE } else { BLUE });
                writeln!(
                    out,
                    r#"<path d="M{from_x:.1} {from_y:.1}L{x:.1} {y:.1}" stroke="{colour}" opacity="0.7"/>"#
                )?;
            }
        }
        for (x, y) in sample.into_iter().map(centre) {
            writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3"/>"#)?;
        }
        if self.model.is_some() {
            let key = format!(
                r#"Weights: <tspan fill="{BLUE}">positive</tspan>, <tspan fill="{ORANGE}">negative</tspan>"#
            );
            label(out, (left, TOP + height + 18.0), "start", &key)?;
        }
        Ok(())
    }
}

/// Up to `count` places along a side, each in the middle of its share.
fn spaced(side: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(side);
    (0..count).map(move |place| (2 * place + 1) * side / (2 * count))
}

fn draw_histogram(out: &mut dyn Write, top: f64, title: &str, tally: &Tally) -> io::Result<()> {
    let ((left, width, height), (bins, bin_width)) = (CHART, tally.histogram(BINS));
    let (bottom, step) = (top + height, width / bins.len() as f64);
    let tallest = bins.iter().copied().fold(1, usize::max);
    label(out, (left, top - 14.0), "start", title)?;
    for (bin, &count) in bins.iter().enumerate() {
        let (x, bar) = (left + bin as f64 * step, height * count as f64 / tallest as f64);
        let (y, wide) = (bottom - bar, 0.9 * step);
        writeln!(out, r##"<rect x="{x:.1}" y="{y:.1}" width="{wide:.1}" height="{bar:.1}" fill="#666"/>"##)?;
        if bin % bins.len().div_ceil(8) == 0 {
            label(out, (x + wide / 2.0, bottom + 18.0), "middle", &(bin * bin_width).to_string())?;
        }
    }
    writeln!(out, r#"<path d="M{left} {top}V{bottom}h{width}" fill="none" stroke="black"/>"#)?;
    label(out, (left - 6.0, top + 9.0), "end", &tallest.to_string())?;
    label(out, (left - 6.0, bottom), "end", "0")
}

/// The markup is always the program's own.
fn label(out: &mut dyn Write, (x, y): (f64, f64), anchor: &str, markup: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{markup}</text>"#)
}

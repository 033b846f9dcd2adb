//! Charts as SVG.

use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use sparsefield_base::{printable, require};

const CHART: (u32, u32) = (440, 340);
const TITLE_HEIGHT: u32 = 34;
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

pub(crate) struct Chart {
    pub x_label: &'static str,
    pub y_label: &'static str,
    pub lines: Vec<Line>,
}

pub(crate) struct Line {
    pub name: String,
    pub points: Vec<Point>,
}

pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Option<(f64, f64)>,
}

/// Refuses a name that promises another kind of picture than SVG.
pub fn check_plot_name(path: &Path) -> sparsefield_base::Result<()> {
    const OTHERS: [&str; 10] = ["bmp", "eps", "gif", "jpeg", "jpg", "pdf", "png", "tif", "tiff", "webp"];
    let is_other =
        path.extension().is_some_and(|own| OTHERS.iter().any(|other| own.eq_ignore_ascii_case(other)));
    require(!is_other, "plot", || "it is drawn as SVG; name it .svg".into())
}

/// Draws the charts in a grid, under one title.
pub(crate) fn to_svg(title: &str, charts: &[Chart], columns: usize) -> String {
    let (rows, mut svg) = (charts.len().div_ceil(columns).max(1), String::new());
    let mut draw = || {
        let size = (CHART.0 * columns as u32, TITLE_HEIGHT + CHART.1 * rows as u32);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let areas = page.titled(&printable(title), (FONT, 22))?.split_evenly((rows, columns));
        charts.iter().zip(&areas).try_for_each(|(chart, area)| chart.draw(area))?;
        page.present()
    };
    draw().expect("drawing into a string cannot fail");
    svg
}

/// Draws a bar for each named percentage.
pub(crate) fn bars(title: &str, y_label: &str, shares: &[(String, f64)]) -> String {
    let mut svg = String::new();
    let mut draw = || {
        let page =
            SVGBackend::with_string(&mut svg, (CHART.0 * 3 / 2, TITLE_HEIGHT + CHART.1)).into_drawing_area();
        page.fill(&WHITE)?;
        let area = page.titled(&printable(title), (FONT, 22))?;
        let mut chart = ChartBuilder::on(&area)
            .margin(14)
            .x_label_area_size(30)
            .y_label_area_size(58)
            .build_cartesian_2d(-0.5..shares.len() as f64 - 0.5, 0.0..100.0)?;
        let name = |x: &f64| shares.get(x.round() as usize).map(|(name, _)| name.clone()).unwrap_or_default();
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(shares.len() + 1)
            .x_label_formatter(&name)
            .y_label_formatter(&|share| format!("{share:.0}"))
            .y_desc(y_label)
            .label_style((FONT, 15))
            .draw()?;
        let bar = |(x, share): (f64, f64)| {
            Rectangle::new([(x - 0.35, 0.0), (x + 0.35, share)], COLOURS[0].filled())
        };
        chart.draw_series((0..).map(f64::from).zip(shares.iter().map(|&(_, share)| share)).map(bar))?;
        page.present()
    };
    draw().expect("drawing into a string cannot fail");
    svg
}

impl Chart {
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let points = self.lines.iter().flat_map(|line| &line.points);
        let reach = |largest: f64| if largest > 0.0 { largest } else { 1.0 };
        let right = reach(points.clone().map(|point| point.x).fold(0.0, f64::max));
        let top =
            reach(points.map(|point| point.interval.map_or(point.y, |(_, high)| high)).fold(0.0, f64::max));
        // The room above the highest point is for the legend.
        let headroom = 1.05 / (1.0 - 0.075 * self.lines.len().min(COLOURS.len()) as f64);
        let mut chart = ChartBuilder::on(area)
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(58)
            .build_cartesian_2d(0.0..right * 1.04, 0.0..top * headroom)?;
        let number = |value: &f64| format!("{}", (value * 1e6).round() / 1e6);
        let most = if self.y_label.ends_with("(%)") { 100.0 } else { f64::INFINITY };
        let if_possible = |value: &f64| if *value <= most * 1.001 { number(value) } else { String::new() };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(7)
            .y_labels(9)
            .x_label_formatter(&number)
            .y_label_formatter(&if_possible)
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .label_style((FONT, 15))
            .draw()?;
        // The first line goes on top, where lines coincide.
        for (index, line) in self.lines.iter().enumerate().rev() {
            let colour = COLOURS[index % COLOURS.len()];
            let style = colour.stroke_width(2);
            let series = LineSeries::new(line.points.iter().map(|point| (point.x, point.y)), style.filled())
                .point_size(if line.points.len() > 30 { 0 } else { 3 });
            chart
                .draw_series(series)?
                .label(printable(&line.name))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
            let bar = |point: &Point| {
                point.interval.map(|(low, high)| PathElement::new([(point.x, low), (point.x, high)], colour))
            };
            chart.draw_series(line.points.iter().filter_map(bar))?;
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .margin(4)
            .background_style(WHITE)
            .label_font((FONT, 15))
            .draw()
    }
}

//! Patterns that are drawn with characters.

use sparsefield_base::Size;

use super::{Form, Patterns};
use crate::budget::Failure;
use crate::pattern::MOST_ART_BYTES;

/// The marks that stand for light, lightest first.
const LIGHT: &str = "._·-–⬜□○░0oO";

/// A line, after its number.
type Row<'a> = (usize, &'a str);

/// Tells art from a note. It has a `*` and at most one letter or digit, or else two marks at most
/// and more than one of them.
pub(super) fn is_art(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphanumeric());
    let one_letter = letters.next().is_none_or(|first| letters.all(|letter| letter == first));
    let has_rows = lines(text).filter(|(_, row)| !row.trim().is_empty()).nth(1).is_some();
    (one_letter && (has_rows || text.contains('*'))
        || (kinds(text).len() <= 2 && marks(text).nth(3).is_some()))
        && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
}

/// Whether its marks are those of art, and could not be a table's.
pub(super) fn has_own_marks(text: &str) -> bool {
    let kinds = kinds(text);
    text.contains('*') || (kinds.len() <= 2 && kinds.iter().any(|&mark| !"01,;.+-−".contains(mark)))
}

pub(super) fn parse(text: &str, size: Option<Size>) -> Result<Patterns, Failure> {
    let kinds = kinds(text);
    // Dots or dashes with a space after each are a blank pattern, and not stripes.
    let is_spaced = |row: &str| {
        row.trim().split(' ').all(|word| word.chars().count() == usize::from(!row.trim().is_empty()))
    };
    let is_spaced_blank = |mark| "._·-".contains(mark) && lines(text).all(|(_, row)| is_spaced(row));
    let drawn = || lines(text).map(|(_, row)| row.trim_end()).filter(|row| !row.is_empty());
    let has_gaps = drawn()
        .zip(drawn().skip(1).chain(drawn()))
        .any(|(row, next)| row.contains(' ') || row.len() != next.len());
    if let [mark] = kinds[..]
        && has_gaps
        && !is_spaced_blank(mark)
    {
        return on_spaces(text, size);
    }
    let dark = dark_mark(text, &kinds)?;
    let samples: Vec<_> = marks(text).map(|mark| sample(Some(mark) == dark)).collect();
    let blocks = blocks(text, |row| row.trim().is_empty());
    let (rows, width) = (blocks.concat(), marks(blocks[0][0].1).count());
    let ragged =
        rows.iter().map(|&(number, row)| (number, marks(row).count())).find(|&(_, length)| length != width);
    match (size.filter(|size| size.pixels() == samples.len()), ragged) {
        (Some(size), _) if ragged.is_some() || rows.len() == 1 || [1, size.width()].contains(&width) => {
            Ok(Patterns::new(size.width(), size.height(), Form::Picture, samples))
        }
        (_, Some((line, length))) => {
            Err(format!("line {line} has {length} marks, but the first row has {width}").into())
        }
        _ if blocks.len() == rows.len() && size.is_some_and(|size| size.pixels() == width) => {
            Ok(Patterns::new(width, 1, Form::Flat, samples))
        }
        // A blank line after every row is only wide spacing.
        _ if blocks.len() == rows.len() => Ok(Patterns::new(width, rows.len(), Form::Picture, samples)),
        _ => Ok(Patterns::new(width, height_of(&blocks)?, Form::Picture, samples)),
    }
}

/// Art in one mark, where spaces are the light pixels. Editors drop those at the end of a line.
fn on_spaces(text: &str, size: Option<Size>) -> Result<Patterns, Failure> {
    if let Some((line, _)) = lines(text).find(|(_, row)| row.contains('\t')) {
        return Err(format!("line {line} has a tab, whose width is not known; use spaces").into());
    }
    let all: Vec<_> = lines(text).collect();
    let fills_network = size.is_some_and(|size| size.height() == all.len());
    let blocks = if fills_network { vec![all] } else { blocks(text, str::is_empty) };
    let height = height_of(&blocks)?;
    if height == 1 && blocks.len() > 1 {
        return Err(
            "its empty lines could be light rows or set patterns apart; write light pixels as .".into()
        );
    }
    let rows = blocks.concat();
    let longest =
        |trim: fn(&str) -> &str| rows.iter().map(|(_, row)| trim(row).chars().count()).max().unwrap_or(0);
    let (drawn, whole) = (longest(str::trim_end), longest(|row| row));
    let width = size.map(Size::width).filter(|&width| (drawn..whole).contains(&width)).unwrap_or(whole);
    if width.saturating_mul(rows.len()) as u64 > MOST_ART_BYTES {
        return Err("with its lines filled out it is over 20 MiB, the limit for art".into());
    }
    let padded = rows.iter().flat_map(|(_, row)| row.chars().chain(std::iter::repeat(' ')).take(width));
    Ok(Patterns::new(width, height, Form::Open, padded.map(|mark| sample(!mark.is_whitespace())).collect()))
}

/// `*` if there is one, and otherwise the mark that is less light than the other.
fn dark_mark(text: &str, kinds: &[char]) -> Result<Option<char>, Failure> {
    let darkness = |mark: char| LIGHT.find(mark).unwrap_or(LIGHT.len());
    match *kinds {
        _ if text.contains('*') => Ok(Some('*')),
        [only] => Ok((!LIGHT.contains(only)).then_some(only)),
        [a, b] if darkness(a) != darkness(b) => Ok(Some(if darkness(a) > darkness(b) { a } else { b })),
        [a, b] => Err(format!("either of {a} and {b} could be dark; write light pixels as . or _").into()),
        _ => Err(format!(
            "it has the marks {}, {} and {}; use only two, or * for dark",
            kinds[0], kinds[1], kinds[2]
        )
        .into()),
    }
}

fn height_of(blocks: &[Vec<Row>]) -> Result<usize, Failure> {
    let height = blocks[0].len();
    match blocks.iter().find(|block| block.len() != height) {
        Some(block) => Err(format!(
            "blank lines set patterns apart, but the one from line {} is {} high, and the first is {height}",
            block[0].0,
            block.len()
        )
        .into()),
        None => Ok(height),
    }
}

/// The runs of lines between those that are blank.
fn blocks(text: &str, is_blank: fn(&str) -> bool) -> Vec<Vec<Row<'_>>> {
    let all: Vec<_> = lines(text).collect();
    all.split(|(_, row)| is_blank(row)).filter(|block| !block.is_empty()).map(Vec::from).collect()
}

fn lines(text: &str) -> impl Iterator<Item = Row<'_>> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Emoji may be followed by a selector, which is no mark.
fn marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !c.is_whitespace() && c != '\u{fe0f}')
}

/// The first three different marks.
fn kinds(text: &str) -> Vec<char> {
    let mut kinds = Vec::new();
    for mark in marks(text) {
        if !kinds.contains(&mark) {
            kinds.push(mark);
        }
        if kinds.len() == 3 {
            break;
        }
    }
    kinds
}

fn sample(is_dark: bool) -> u8 {
    if is_dark { 0 } else { u8::MAX }
}

//! Tables with one pattern a row, as spreadsheets and scripts save them.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::io::{Cursor, SeekFrom};

use csv::{ReaderBuilder, StringRecord};
use sparsefield_base::Workers;

use super::values::Values;
use super::{Form, Patterns};
use crate::budget::Failure;
use crate::framing::Framing;

/// A comma comes after the others, because with them it may be a decimal comma.
const DELIMITERS: [u8; 4] = *b";\t, ";
/// The last lines, which show the delimiter better than a title would.
const SAMPLED_LINES: usize = 8;

enum Cell {
    Number(f64),
    Flag(bool),
    /// What programs write where a number is lacking. It is never a name or a heading.
    Missing,
}

/// What names a row.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    None,
    Word,
    Index,
}

/// What the last lines of a text show of its form.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    delimiter: u8,
    /// Whether the text ends in rows of numbers that are set apart.
    pub is_table: bool,
}

impl Dialect {
    /// Takes the delimiter that finds the most numbers in one line.
    pub fn of(text: &str) -> Self {
        let lines = text.rsplit(['\n', '\r']).filter(|line| line.contains(char::is_alphanumeric));
        let lines = Vec::from_iter(lines.take(SAMPLED_LINES));
        let mut best = (b',', 0, 0);
        for delimiter in DELIMITERS.into_iter().rev() {
            // A reader is slow to build, and a line without a delimiter reads the same under all of them.
            let mut table = LazyCell::new(|| reader("", delimiter));
            for line in &lines {
                let has = |delimiter: &u8| line.as_bytes().contains(delimiter);
                if has(&delimiter) || (delimiter == DELIMITERS[0] && !DELIMITERS.iter().any(has)) {
                    let record = first_record(&mut table, line).unwrap_or_default();
                    let filled =
                        Vec::from_iter(cells(&record, delimiter).into_iter().filter(|text| !text.is_empty()));
                    let numbers = filled.iter().filter(|text| cell(text).is_some()).count();
                    best = std::cmp::max_by_key(best, (delimiter, numbers, filled.len()), |found| found.1);
                }
            }
        }
        let (delimiter, numbers, cells) = best;
        // Ones with spaces between them are art in one mark.
        let has_more_than_ones = text.contains(|c: char| c != '1' && !c.is_whitespace());
        Self { delimiter, is_table: has_more_than_ones && numbers > 1 && 3 * numbers >= 2 * cells }
    }
}

/// Whether each line is one value.
pub(super) fn is_column(text: &str) -> bool {
    let is_value = |word| matches!(cell(word), Some(Cell::Number(-1.0 | 0.0 | 1.0)));
    text.lines().map(str::trim).filter(|line| !line.is_empty()).all(is_value) && !text.trim().is_empty()
}

/// `is_named` says that the file's name is that of a table.
pub(super) fn parse(
    text: &str,
    Dialect { delimiter, .. }: Dialect,
    is_named: bool,
    framing: Framing,
    workers: Workers,
) -> Result<Patterns, Failure> {
    let (mut values, mut names, mut length) = (Values::new(framing.has_shades()), Vec::new(), None);
    let (mut header, mut first_column) = (None::<StringRecord>, None);
    let (mut table, mut record) = (reader(text, delimiter), StringRecord::new());
    while table.read_record(&mut record)? {
        workers.heartbeat()?;
        let (line, row) = (record.position().map_or(0, csv::Position::line), cells(&record, delimiter));
        if row.is_empty() {
            continue;
        }
        if length.is_none() && is_header(&row) {
            header = Some(record.clone());
            continue;
        }
        let (margin, label) =
            *first_column.get_or_insert_with(|| first_values(&row, header.as_ref(), delimiter));
        let start = margin + usize::from(label != Label::None);
        let (labels, row) = row.split_at(start.min(row.len()));
        let is_named_alike = label != Label::Word || labels.last().is_some_and(|name| cell(name).is_none());
        if labels.iter().take(margin).any(|text| !text.is_empty()) || !is_named_alike {
            return Err(format!(
                "line {line} starts with a value, but in the first row that cell is empty or not a number"
            )
            .into());
        }
        let expected = *length.get_or_insert(row.len());
        if row.len() != expected {
            return Err(
                format!("line {line} has {} values, but the first row has {expected}", row.len()).into()
            );
        }
        names.extend(labels.last().filter(|name| !name.is_empty()).map(|&name| name.to_string()));
        for (column, &text) in (start + 1..).zip(row) {
            let pushed = match cell(text) {
                Some(Cell::Number(number)) => values.push(number),
                Some(Cell::Flag(flag)) => values.push_flag(flag),
                _ => Err(format!("{:?}, which is not a number", String::from_iter(text.chars().take(40)))),
            };
            pushed.map_err(|problem| format!("line {line}, column {column} has {problem}"))?;
        }
    }
    let length = length.ok_or("it has no rows of numbers")?;
    let rows = values.len() / length;
    let (samples, height) = (values.into_samples(), block_height(text, rows));
    let patterns = match (framing.size, height) {
        (Some(size), Some(height)) if (size.width(), size.height()) == (length, height) => {
            Patterns::new(length, height, Form::Picture, samples)
        }
        (None, Some(_)) => {
            return Err(
                "its blocks of rows could be pictures; give the size, or remove the empty rows".into()
            );
        }
        (None, _) if !is_named && delimiter == b' ' && rows > 1 => {
            return Err("its numbers could be one picture, or one pattern a row; give the size, or name it .dat for rows".into());
        }
        _ => Patterns::of_rows(length, samples, framing.size),
    };
    Ok(Patterns { names: if names.len() == patterns.len() { names } else { Vec::new() }, ..patterns })
}

/// The height of the blocks, if empty lines divide the last `rows` into equal ones of several rows.
fn block_height(text: &str, rows: usize) -> Option<usize> {
    let filled = text.lines().rev().map(|line| line.contains(char::is_alphanumeric));
    let filled: Vec<_> = filled.collect();
    let heights: Vec<_> =
        filled.split(|&is_filled| !is_filled).map(<[bool]>::len).filter(|&height| height > 0).collect();
    let height =
        *heights.first().filter(|&&height| (2..rows).contains(&height) && rows.is_multiple_of(height))?;
    // The top block may have a header too.
    let lower = heights.get(..rows / height - 1)?;
    lower.iter().all(|&other| other == height).then_some(height)
}

/// A title or header is mostly words, or else it numbers the columns.
fn is_header(row: &[&str]) -> bool {
    let numbers: Vec<_> = row.iter().filter_map(|text| cell(text)).collect();
    let counts_from = |first: usize| {
        (first..)
            .zip(&numbers)
            .all(|(place, cell)| matches!(cell, Cell::Number(number) if *number == place as f64))
    };
    2 * numbers.len() <= row.iter().filter(|text| !text.is_empty()).count()
        || row == ["", "0"]
        || (numbers.len() > 2 && (counts_from(0) || counts_from(1)))
}

/// The empty columns at the left, and what stands between them and the values.
fn first_values(row: &[&str], header: Option<&StringRecord>, delimiter: u8) -> (usize, Label) {
    let margin = row.iter().take_while(|text| text.is_empty()).count();
    let headings = header.map(|header| cells(header, delimiter)).unwrap_or_default();
    let headed = headings.iter().rev().take_while(|text| !text.is_empty()).count();
    // pandas leaves the heading of its index empty, and R leaves it out and counts from 1.
    let is_index = headed > 0
        && margin + 1 + headed == row.len()
        && (headings.len() == row.len() || row[margin] == "1" && headed > 1);
    let label = if is_index {
        Label::Index
    } else if cell(row[margin]).is_none() {
        Label::Word
    } else {
        Label::None
    };
    (margin, label)
}

type Reader<'a> = csv::Reader<Cursor<&'a str>>;

fn reader(text: &str, delimiter: u8) -> Reader<'_> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(Cursor::new(text))
}

/// Starts a reader afresh on another text.
fn first_record<'a>(table: &mut Reader<'a>, text: &'a str) -> Option<StringRecord> {
    *table.get_mut() = Cursor::new(text);
    table.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
    table.records().next()?.ok()
}

/// A row's cells, up to the last that is filled. Several spaces are one delimiter.
fn cells(record: &StringRecord, delimiter: u8) -> Vec<&str> {
    let mut row = Vec::with_capacity(record.len());
    row.extend(record.iter());
    // Looking at a whole record at once is far quicker than at each cell.
    if record.as_slice().bytes().fold(false, |found, byte| found | !byte.is_ascii_graphic()) {
        row.iter_mut().for_each(|text| *text = text.trim());
    }
    if delimiter == b' ' {
        row.retain(|text| !text.is_empty());
    }
    row.truncate(row.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1));
    row
}

#[inline(always)]
fn cell(text: &str) -> Option<Cell> {
    // Nearly every cell is one of these.
    match text.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(Cell::Number((digit - b'0').into())),
        b"-1" => Some(Cell::Number(-1.0)),
        [b'1'..=b'9', b'0'..=b'9'] | [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9'] => {
            text.parse::<u16>().ok().map(|number| Cell::Number(number.into()))
        }
        _ => rare_cell(text),
    }
}

#[inline(never)]
fn rare_cell(text: &str) -> Option<Cell> {
    if let Some(flag) =
        [false, true].into_iter().find(|&flag| text.eq_ignore_ascii_case(if flag { "true" } else { "false" }))
    {
        return Some(Cell::Flag(flag));
    }
    if ["na", "nan", "n/a", "#n/a", "inf", "null"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Some(Cell::Missing);
    }
    let plain = if text.contains([',', '−']) {
        text.replace(',', ".").replace('−', "-").into()
    } else {
        Cow::from(text)
    };
    // A run of digits such as 0110 is a row of art, and not a number.
    let is_padded = plain.starts_with('0') && plain.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    plain.parse().ok().filter(|number: &f64| number.is_finite() && !is_padded).map(Cell::Number)
}

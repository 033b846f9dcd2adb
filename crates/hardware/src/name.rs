//! The name of a module, which is also the prefix of a header's functions.

use sparsefield_base::{Result, require};

const LONGEST: usize = 64;
/// The keywords of Verilog and SystemVerilog, the words that simulators add, and the module's own signals.
const RESERVED: &str = include_str!("../templates/reserved.txt");
/// The signals that come in numbered series, such as `row12` and `n3_4`.
const NUMBERED: [&str; 6] = ["row", "was", "next", "moved", "n", "g"];

/// Admits only what is a plain identifier in both languages.
pub(crate) fn check_name(name: &str) -> Result<()> {
    let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    require(is_identifier && name.len() <= LONGEST, "name", || {
        format!("must be up to {LONGEST} ASCII letters, digits and underscores, and start with a letter")
    })?;
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_');
    let is_taken =
        RESERVED.split_whitespace().any(|word| word == name) || (stem != name && NUMBERED.contains(&stem));
    require(!is_taken, "name", || {
        format!("`{name}` is a keyword of Verilog or a signal in the module; choose another")
    })
}

//! Users' text, made safe to show.

/// Spells out control characters as escapes, so that a file name cannot steer a terminal, reorder
/// a line or break an SVG.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
        {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Names the first few items, and counts the rest.
pub fn listed(items: &[impl AsRef<str>]) -> String {
    const NAMED: usize = 8;
    let named = items.iter().take(NAMED).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > NAMED { format!("{named} and {} more", items.len() - NAMED) } else { named }
}

//! Everything that the program shows: reports on standard output, and the rest on standard error.

use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use sparsefield_base::{Progress, printable};

/// A job that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);
/// Notices past this many are only counted.
const MOST_NOTICES: usize = 8;

pub struct Screen {
    json: bool,
    start: Instant,
    /// Draws only on a terminal.
    bar: ProgressBar,
    /// A stage that has the bar to itself, whatever stages run inside it.
    pinned: Mutex<Option<&'static str>>,
}

impl Screen {
    pub fn new(json: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:>11} [{bar:40}] {percent:>3}%  {elapsed}")
            .expect("the template is valid");
        Self {
            json,
            start: Instant::now(),
            bar: ProgressBar::no_length().with_style(style.progress_chars("=> ")),
            pinned: Mutex::new(None),
        }
    }

    pub fn pin_progress(&self, stage: &'static str) {
        *self.pinned.lock().expect("never poisoned") = Some(stage);
    }

    pub fn show_progress(&self, Progress { stage, done, total }: Progress) -> ControlFlow<()> {
        let shown = || self.pinned.lock().expect("never poisoned").is_none_or(|pinned| pinned == stage);
        if !stage.is_empty() && self.start.elapsed() > PATIENCE && shown() && !self.bar.is_hidden() {
            self.bar.set_message(stage);
            self.bar.update(|bar| {
                bar.set_len(total as u64);
                bar.set_pos(done as u64);
            });
        }
        ControlFlow::Continue(())
    }

    pub fn clear_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Prints `data` as JSON if that was asked for, and otherwise the lines of `text`.
    pub fn report(&self, data: &impl Serialize, text: &str) -> Result<()> {
        self.clear_progress();
        self.print(
            &(if self.json {
                serde_json::to_string_pretty(data)?
            } else {
                text.trim_end_matches('\n').into()
            } + "\n"),
        )
    }

    /// Writes to standard output. A reader who has left, as `head` does, is no failure.
    pub fn print(&self, text: &str) -> Result<()> {
        match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("standard output"),
        }
    }

    pub fn notices(&self, notices: &[String]) {
        notices.iter().take(MOST_NOTICES).for_each(|notice| self.aside("note", notice));
        if notices.len() > MOST_NOTICES {
            self.aside("note", &format!("and {} more like these", notices.len() - MOST_NOTICES));
        }
    }

    pub fn warning(&self, message: &str) {
        self.aside("warning", message);
    }

    pub fn error(&self, message: &str) {
        self.aside("error", message);
    }

    fn aside(&self, label: &str, message: &str) {
        // If standard error is gone too, there is nobody left to tell.
        let write = || _ = writeln!(io::stderr(), "{label}: {}", printable(message));
        if self.start.elapsed() > PATIENCE { self.bar.suspend(write) } else { write() }
    }
}

/// A path as it is safe to show.
pub fn shown(path: &std::path::Path) -> String {
    printable(&path.to_string_lossy())
}

/// "1 image", "7 images".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! Everything that the program shows: reports on standard output, and the rest on standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use sparsefield_base::{Progress, printable};

/// A job that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(200);
/// Notices past this many are only counted.
const MOST_NOTICES: usize = 8;

pub struct Screen {
    json: bool,
    /// There is one only on a terminal.
    bar: Option<ProgressBar>,
    /// A stage that has the bar to itself, whatever stages run inside it.
    pinned: Mutex<Option<&'static str>>,
    /// Whether standard output carries a file, so that reports go to standard error.
    has_left_output: AtomicBool,
}

/// A bar that appears after a moment, and whose clock then runs however long an item takes.
fn delayed_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:>11} [{bar:40}] {percent:>3}%  {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("=> ")).with_message("starting");
    let shown = bar.clone();
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(PATIENCE);
        shown.set_draw_target(ProgressDrawTarget::stderr());
        while !shown.is_finished() {
            shown.tick();
            thread::sleep(PATIENCE);
        }
    });
    bar
}

impl Screen {
    pub fn new(json: bool) -> Self {
        let bar = io::stderr().is_terminal().then(delayed_bar);
        Self { json, bar, pinned: Mutex::new(None), has_left_output: AtomicBool::new(false) }
    }

    /// Gives standard output to a file. Returns false if another has it already.
    pub fn leave_standard_output(&self) -> bool {
        !self.has_left_output.swap(true, Relaxed)
    }

    pub fn pin_progress(&self, stage: &'static str) {
        *self.pinned.lock().expect("never poisoned") = Some(stage);
    }

    pub fn show_progress(&self, Progress { stage, done, total }: Progress) -> ControlFlow<()> {
        let shown = || self.pinned.lock().expect("never poisoned").is_none_or(|pinned| pinned == stage);
        if let Some(bar) = self.bar.as_ref().filter(|_| !stage.is_empty() && shown()) {
            bar.set_message(stage);
            bar.update(|bar| {
                bar.set_len(total as u64);
                bar.set_pos(done as u64);
            });
        }
        ControlFlow::Continue(())
    }

    pub fn clear_progress(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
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
        let out: &mut dyn Write =
            if self.has_left_output.load(Relaxed) { &mut io::stderr() } else { &mut io::stdout() };
        match self.without_bar(|| out.write_all(text.as_bytes()).and_then(|()| out.flush())) {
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
        _ = self.without_bar(|| writeln!(io::stderr(), "{label}: {}", printable(message)));
    }

    fn without_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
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

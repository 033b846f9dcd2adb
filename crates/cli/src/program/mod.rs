//! The `sparsefield` program: arguments in, library calls, and one place that reports failure.

mod args;
mod commands;
mod content;
mod enlarge;
mod history;
mod image_files;
mod mistake;
mod networks;
mod outputs;
mod photos;
mod screen;
mod signals;
mod stream;
mod summary;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};
use sparsefield_base::{Error, Workers};

use commands::Command;
use screen::Screen;

/// A sparse Hopfield associative memory for images.
#[derive(Parser)]
#[command(
    name = "sparsefield",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  sparsefield demo
  sparsefield train images -o photos.sfm
  sparsefield degrade images/horse.png --flip 0.3 -o cue.png
  sparsefield recall photos.sfm cue.png -o result.png"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Report as JSON
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    threads: Option<usize>,
}

/// A negative number is a value everywhere, so that it is refused for its range or taken as an angle.
fn command() -> clap::Command {
    Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true))
}

/// Runs the program on the arguments that follow its name, and returns its exit status.
///
/// It takes the process over: it handles signals, and exits by itself after `--help` or a usage error.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = networks::with_rules_attached(arguments);
    let matches = command().get_matches_from(["sparsefield".into()].into_iter().chain(arguments));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::tidy_up_on_exit();
    let screen = Screen::new(cli.json);
    let watcher = |progress| screen.show_progress(progress);
    let outcome = Workers::new(cli.threads)
        .map_err(Into::into)
        .and_then(|workers| cli.command.run(command, &screen, workers.watched_by(&watcher)));
    screen.clear_progress();
    let Err(error) = outcome else { return 0 };
    if matches!(error.downcast_ref(), Some(Error::Interrupted)) {
        // Only a signal interrupts the program, and its handler is about to end it.
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    let (message, status) = mistake::explain(&error);
    screen.error(&message);
    status
}

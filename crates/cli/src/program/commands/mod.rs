//! The subcommands, each in its file. Each turns its arguments into library calls.

mod bench;
mod capacity;
mod census;
mod classic;
mod degrade;
mod demo;
mod edit;
mod evaluate;
mod export;
mod inspect;
mod originals;
mod recall;
mod topology;
mod train;

use anyhow::Result;
use clap::Subcommand;
use sparsefield_base::Workers;

use crate::program::screen::Screen;

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Topology(topology::Generate),
    Train(train::Train),
    Add(edit::Add),
    Remove(edit::Remove),
    Degrade(degrade::Degrade),
    Recall(recall::Recall),
    Inspect(inspect::Inspect),
    Originals(originals::Originals),
    Export(export::Export),
    Bench(bench::Bench),
    Evaluate(Box<evaluate::Evaluate>),
    Capacity(capacity::Capacity),
    Census(census::Census),
    Classic(classic::Classic),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(sparsefield completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub fn run(self, program: fn() -> clap::Command, screen: &Screen, workers: Workers) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(screen, workers),
            Self::Topology(command) => command.run(screen, workers),
            Self::Train(command) => command.run(screen, workers),
            Self::Add(command) => command.run(screen, workers),
            Self::Remove(command) => command.run(screen, workers),
            Self::Degrade(command) => command.run(screen, workers),
            Self::Recall(command) => command.run(screen, workers),
            Self::Inspect(command) => command.run(screen, workers),
            Self::Originals(command) => command.run(screen, workers),
            Self::Export(command) => command.run(screen, workers),
            Self::Bench(command) => command.run(screen, workers),
            Self::Evaluate(command) => command.run(screen, workers),
            Self::Capacity(command) => command.run(screen, workers),
            Self::Census(command) => command.run(screen, workers),
            Self::Classic(command) => command.run(screen, workers),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut program(), "sparsefield", &mut script);
                screen.print(&String::from_utf8(script)?)
            }
        }
    }
}

//! What an output holds, and by that, which existing files it may replace.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sparsefield_base::container::Kind;
use sparsefield_hardware::Format as Exported;
use sparsefield_image::{Format, SIGNATURE};

/// The start of a file that tells its kind.
const HEAD_BYTES: u64 = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Model,
    Topology,
    Export(Exported),
    Table,
    Plot,
    Animation,
    /// A picture under a name that the user chose.
    Image(Format),
    /// A PNG in a folder, named after its input by this command. Originals have such names too.
    ResultOf(&'static str),
}

impl Content {
    /// What a command signs its PNGs with.
    pub fn signature(command: &str) -> String {
        format!("{SIGNATURE} {command}")
    }

    /// Whether replacing the file loses at most an earlier output of this kind.
    pub fn may_replace(self, path: &Path) -> bool {
        let mut head = Vec::new();
        if File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_err() {
            return false;
        }
        let text = String::from_utf8_lossy(&head);
        let is_named = |extension| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        head.is_empty()
            || match self {
                Self::Model => text.starts_with(Kind::Model.magic()) || is_named("sfm"),
                Self::Topology => text.starts_with(Kind::Topology.magic()) || is_named("sft"),
                Self::Export(format) => {
                    text.starts_with(format.signature()) || (format == Exported::Matrix && is_named("mtx"))
                }
                Self::Table => ["network,damage,", "rule,links,", "attractor,share,"]
                    .iter()
                    .any(|head| text.starts_with(head)),
                Self::Plot => text.starts_with("<svg width="),
                Self::Animation => text.starts_with("GIF") && text.contains(SIGNATURE),
                Self::Image(Format::Png) => text.contains(&format!("Software\0{SIGNATURE}")),
                Self::Image(Format::Pbm) => text.starts_with("P4\n"),
                Self::Image(Format::Text) => text.chars().all(|mark| "*_\n".contains(mark)),
                // Nothing tells rows of results from a user's own data.
                Self::Image(_) => false,
                Self::ResultOf(command) => text.contains(&format!("Software\0{}", Self::signature(command))),
            }
    }

    /// Whether it would be garbage on a terminal.
    pub fn is_binary(self) -> bool {
        !matches!(self, Self::Export(_) | Self::Table | Self::Plot | Self::Image(Format::Text | Format::Csv))
    }

    /// The files that [`Self::may_replace`], in words.
    pub fn describe(self) -> String {
        match self {
            Self::Image(format) if format.holds_several() => "empty".into(),
            Self::Model => "a model".into(),
            Self::Topology => "a topology".into(),
            Self::Export(Exported::Matrix) => "a matrix".into(),
            Self::Export(_) | Self::Table | Self::Plot | Self::Animation | Self::Image(_) => {
                "an earlier output of this kind".into()
            }
            Self::ResultOf(command) => format!("an earlier result of `{command}`"),
        }
    }
}

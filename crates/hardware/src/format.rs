//! The kinds of file that a model can be exported as.

use std::path::Path;

/// What an exported file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The weights and biases in Matrix Market form.
    Matrix,
    /// A synthesisable Verilog-2001 module.
    Verilog,
    /// A Verilog module that checks that one against recall.
    Testbench,
    /// A C99 header.
    C,
}

impl Format {
    /// Verilog for `.v`, C for `.h`, and a matrix for any other name.
    pub fn of(path: &Path) -> Self {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "v" => Self::Verilog,
            Some(extension) if extension == "h" => Self::C,
            _ => Self::Matrix,
        }
    }

    /// How every file of this format starts.
    pub fn signature(self) -> &'static str {
        match self {
            Self::Matrix => "%%MatrixMarket",
            Self::Verilog => "// A Verilog module written by sparsefield.",
            Self::Testbench => "// A Verilog testbench written by sparsefield.",
            Self::C => "// A C header written by sparsefield.",
        }
    }
}

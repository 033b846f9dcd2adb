//! Choosing what to write, and refusing what would be of no use.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sparsefield_base::{Destination, Error, Result, Workers, require, require_within, save, setters};
use sparsefield_core::{Model, Network, signed_digits};

use crate::format::Format;
use crate::frame::Frame;
use crate::name::check_name;
use crate::{c, testbench, verilog};

/// Terms in a circuit, and links in a table. The largest FPGAs have about as many look-up tables,
/// and a table of this many links takes some 10 MB.
const MOST_TERMS: usize = 1 << 22;
/// The longest vector that every Verilog tool must accept.
const MOST_ROW_BITS: usize = 1 << 16;
/// Bits in all the cues of a testbench.
const MOST_CUE_BITS: usize = 1 << 27;
const MOST_CUES: usize = 10_000;

/// How to export a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export<'a> {
    /// The name of the Verilog module, or the prefix of the names in the C header.
    pub name: Option<&'a str>,
    /// The number of cues in a testbench.
    pub cues: Option<usize>,
    /// Chooses those cues.
    pub seed: u64,
    /// Where [`Self::save`] puts a testbench for the module.
    pub testbench: Option<&'a Path>,
}

impl<'a> Export<'a> {
    /// The name, unless another is given.
    pub const NAME: &'static str = "sparsefield";
    /// The cues in a testbench, unless another number is given.
    pub const CUES: usize = 32;

    setters! {
        with_seed => seed: u64;
        ?with_name => name: &'a str;
        ?with_cues => cues: usize;
        ?with_testbench => testbench: &'a Path;
    }

    /// Writes a model in one format. If the options or the model are refused, nothing is written,
    /// and the [`io::Error`] holds an [`Error`] that says why.
    pub fn write(
        &self,
        model: &Model,
        format: Format,
        mut out: impl Write,
        workers: Workers,
    ) -> io::Result<()> {
        self.admit(model, format).map_err(io::Error::other)?;
        let name = self.name.unwrap_or(Self::NAME);
        match format {
            Format::Matrix => model.export(&mut out, workers),
            Format::Verilog => verilog::write(model, name, &mut out, workers),
            Format::Testbench => {
                testbench::write(model, name, (self.cues.unwrap_or(Self::CUES), self.seed), &mut out, workers)
            }
            Format::C => c::write(model, name, &mut out, workers),
        }
    }

    /// Saves a model as a file, with its testbench if one is asked for. Both are written before
    /// either replaces anything.
    pub fn save(&self, model: &Model, format: Format, path: &Path, workers: Workers) -> Result<()> {
        self.admit(model, format)?;
        let is_apart = self.testbench.is_none_or(|testbench| place(testbench) != place(path));
        require(is_apart, "testbench", || "must be another file than the module".into())?;
        let mut unsaved = self.testbench;
        let mut save_testbench = || match unsaved.take() {
            Some(testbench) => self.with_testbench(None).save(model, Format::Testbench, testbench, workers),
            None => Ok(()),
        };
        save(path, |out| {
            self.write(model, format, &mut *out, workers)?;
            out.flush()?;
            save_testbench().map_err(io::Error::other)
        })?;
        // It is still to be saved if the module went to a pipe whose reader left early.
        save_testbench()
    }

    /// Checks that the options apply to the format.
    pub fn check(&self, format: Format) -> Result<()> {
        let has_testbench = self.testbench.is_some() || format == Format::Testbench;
        require(self.testbench.is_none() || format == Format::Verilog, "testbench", || {
            "goes with a Verilog module; name the output .v".into()
        })?;
        require(self.cues.is_none() || has_testbench, "cues", || "only a testbench has cues".into())?;
        require(self.seed == 0 || has_testbench, "seed", || "only a testbench has cues to choose".into())?;
        require(self.name.is_none() || format != Format::Matrix, "name", || {
            "a matrix has none; name the output .v or .h".into()
        })?;
        self.name.map_or(Ok(()), check_name)
    }

    fn admit(&self, model: &Model, format: Format) -> Result<()> {
        self.check(format)?;
        check_size(model, format)?;
        let most_cues = MOST_CUES.min(MOST_CUE_BITS / model.layout().neurons());
        self.cues.map_or(Ok(()), |cues| require_within("cues", cues, 1..=most_cues))
    }
}

fn check_size(model: &Model, format: Format) -> Result<()> {
    let within = |count: usize, most: usize, what: &str, advice: &str| {
        let problem = || {
            format!(
                "this model is too large to export: it has {count} {what}, and the limit is {most}; {advice}"
            )
        };
        if count <= most { Ok(()) } else { Err(Error::Lacking(problem())) }
    };
    let (weights, smaller) = (model.weights().iter(), "train it at a smaller size or with fewer links");
    match format {
        Format::Matrix => Ok(()),
        Format::C => within(weights.filter(|&&weight| weight != 0).count(), MOST_TERMS, "links", smaller),
        Format::Verilog | Format::Testbench => {
            let digits =
                |&weight: &i8| signed_digits(weight.into()).map(u32::count_ones).iter().sum::<u32>() as usize;
            within(Frame::new(model.layout()).row_bits, MOST_ROW_BITS, "bits in a row", "make it narrower")?;
            within(weights.map(digits).sum(), MOST_TERMS, "binary digits in its weights", smaller)
        }
    }
}

/// A path in a form that is the same for any two that lead to one file, even one that is yet to be made.
fn place(path: &Path) -> PathBuf {
    let Ok(Destination::File(file)) = Destination::of(path) else { return path.into() };
    let folder = file.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.zip(file.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

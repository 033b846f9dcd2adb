//! `sparsefield._native`: the libraries, with packed bytes in and out.
//!
//! The package in `python/sparsefield` gives this its NumPy manners and its documentation.

mod bridge;
mod experiments;
mod hardware;
mod images;
mod network;
mod topology;
mod training;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::bridge::FormatError;
    #[pymodule_export]
    use crate::experiments::{capacity, census, evaluate, random_patterns, save_text};
    #[pymodule_export]
    use crate::hardware::{cost, export, wiring};
    #[pymodule_export]
    use crate::images::{
        decode, degrade, encode, read_images, read_masked, read_masks, write_images, write_sheet,
    };
    #[pymodule_export]
    use crate::network::{PyNetwork, open};
    #[pymodule_export]
    use crate::topology::PyTopology;
    #[pymodule_export]
    use crate::training::{add, remove, train};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_LINKS: usize = sparsefield_base::limits::LINKS;

    /// Runs the program on these arguments, and returns its exit status.
    #[pyo3::pyfunction]
    fn program(py: pyo3::Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| sparsefield::program::run(arguments))
    }

    /// The instruction sets that this CPU can run, fastest first.
    #[pyo3::pyfunction]
    fn levels() -> Vec<String> {
        sparsefield_core::InstructionSet::available().map(|level| level.to_string()).collect()
    }
}

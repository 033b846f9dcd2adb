//! What every binding needs: errors, arguments, and running without the interpreter.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use sparsefield_base::{Defect, Error, Result, Size, Stack, Workers};
use sparsefield_core::Level;
use strum::VariantNames;

pyo3::create_exception!(
    sparsefield,
    FormatError,
    PyValueError,
    "A file is damaged, too large, or not of the kind that was needed."
);

/// A height and a width, in NumPy's order.
pub type Shape = (usize, usize);
/// Packed images end to end. One dimension leaves no doubt about the memory order.
pub type Packed<'py> = PyReadonlyArray1<'py, u8>;
pub type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// How often a long job looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

pub fn raise(error: Error) -> PyErr {
    match &error {
        Error::Io { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        Error::File { .. } => FormatError::new_err(error.to_string()),
        Error::Parameter { .. } => PyValueError::new_err(error.to_string()),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

pub fn raise_defect(defect: Defect) -> PyErr {
    FormatError::new_err(defect.to_string())
}

pub fn size((height, width): Shape) -> PyResult<Size> {
    Size::new(width, height).map_err(raise)
}

pub fn shape(size: Size) -> Shape {
    (size.height(), size.width())
}

pub fn stack<'a>(size: Size, packed: &'a Packed) -> PyResult<Stack<'a>> {
    Stack::from_bytes(size, packed.as_slice()?).map_err(raise)
}

pub fn packed<'py>(py: Python<'py>, stack: Stack) -> Array<'py, u8> {
    stack.into_bytes().into_pyarray(py)
}

/// One of an enum's values, by name.
pub fn choice<T: FromStr + VariantNames>(parameter: &'static str, name: &str) -> PyResult<T> {
    name.parse().map_err(|_| {
        raise(Error::parameter(
            parameter,
            format!("expected one of {}, not {name:?}", T::VARIANTS.join(", ")),
        ))
    })
}

pub fn level(name: Option<&str>) -> PyResult<Level> {
    name.map_or_else(|| Ok(Level::default()), |name| name.parse().map_err(raise))
}

/// Runs a job with the interpreter released. Signal handlers still get their turn, and whatever
/// they raise ends the job.
pub fn run<T: Send>(
    py: Python,
    threads: Option<usize>,
    job: impl FnOnce(Workers) -> Result<T> + Send,
) -> PyResult<T> {
    let (caller, last_poll, raised) = (thread::current().id(), Mutex::new(Instant::now()), OnceLock::new());
    let watcher = |_| {
        if thread::current().id() == caller
            && let Ok(mut last_poll) = last_poll.lock()
            && last_poll.elapsed() > POLL
        {
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
            *last_poll = Instant::now();
        }
        if raised.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let result = py.detach(|| job(Workers::new(threads)?.watched_by(&watcher)));
    raised.into_inner().map_or_else(|| result.map_err(raise), Err)
}

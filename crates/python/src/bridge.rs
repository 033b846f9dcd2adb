//! What every binding needs: errors, arguments, and running without the interpreter.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::str::FromStr;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use sparsefield_base::{Defect, Error, Layout, Result, Size, Stack, Tones, Workers};
use sparsefield_core::InstructionSet;
use strum::VariantNames;

pyo3::create_exception!(
    sparsefield,
    FormatError,
    PyValueError,
    "A file is damaged, too large, or not of the kind that was needed."
);

/// A height and a width in NumPy's order, or a vector's length. Then the tones, and their bits.
pub type PyLayout = (Vec<usize>, String, Option<usize>);
/// Packed images end to end. One dimension leaves no doubt about the memory order.
pub type Packed<'py> = PyReadonlyArray1<'py, u8>;
pub type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// How often a long job looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

pub fn raise(error: Error) -> PyErr {
    match &error {
        Error::Io { path, cause } => os_error(path, cause),
        Error::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::File { .. } => FormatError::new_err(error.to_string()),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// As Python's own, with `errno` and `filename`. `OSError` picks its subclass by the number.
fn os_error(path: &Path, cause: &io::Error) -> PyErr {
    let build = |py: Python| {
        let named = |name| py.import("errno")?.getattr(name)?.extract::<i32>();
        let (errno, windows_code) = match (cause.raw_os_error(), cause.kind()) {
            (Some(code), _) => (code, cfg!(windows).then_some(code)),
            (None, io::ErrorKind::IsADirectory) => (named("EISDIR")?, None),
            (None, io::ErrorKind::PermissionDenied) => (named("EACCES")?, None),
            (None, _) => (named("EINVAL")?, None),
        };
        let words = cause.to_string().replace(&format!(" (os error {errno})"), "");
        let arguments = (errno, words, path.as_os_str(), windows_code);
        Ok(PyErr::from_value(py.get_type::<PyOSError>().call1(arguments)?))
    };
    Python::attach(build).unwrap_or_else(|error| error)
}

pub fn raise_defect(defect: Defect) -> PyErr {
    FormatError::new_err(defect.to_string())
}

pub fn size(shape: &[usize]) -> PyResult<Size> {
    Size::new(shape[shape.len() - 1], if shape.len() > 1 { shape[0] } else { 1 }).map_err(raise)
}

pub fn layout((shape, tones, bits): &PyLayout) -> PyResult<Layout> {
    match (shape.as_slice(), Tones::named(tones, *bits).map_err(raise)?) {
        (&[length], Tones::Two) => Layout::vector(length),
        (&[_, _], tones) => Layout::picture(size(shape)?, tones),
        _ => Err(Error::parameter("shape", "(height, width) is needed, to lay rows out in grey or colour")),
    }
    .map_err(raise)
}

pub fn describe_layout(layout: Layout) -> PyLayout {
    let (size, tones) = (layout.size(), layout.tones());
    let shape = if layout.is_vector() { vec![size.width()] } else { vec![size.height(), size.width()] };
    (shape, tones.name().into(), (tones != Tones::Two).then(|| tones.bits()))
}

pub fn stack<'a>(layout: Layout, packed: &'a Packed) -> PyResult<Stack<'a>> {
    Stack::from_bytes(layout, packed.as_slice()?).map_err(raise)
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

pub fn isa(name: Option<&str>) -> PyResult<InstructionSet> {
    name.map_or_else(|| Ok(InstructionSet::default()), |name| name.parse().map_err(raise))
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
            // A daemon thread may still be at work while the interpreter shuts down.
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                raised.get_or_init(|| error);
            }
            *last_poll = Instant::now();
        }
        if raised.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let result = py.detach(|| job(Workers::new(threads)?.watched_by(&watcher)));
    raised.into_inner().map_or_else(|| result.map_err(raise), Err)
}

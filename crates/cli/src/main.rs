//! The `sparsefield` executable. The Python package runs the same program.

fn main() -> std::process::ExitCode {
    sparsefield::program::run(std::env::args_os().skip(1)).into()
}

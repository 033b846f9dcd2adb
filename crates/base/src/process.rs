//! Telling a forked child from its parent.

/// This process's number, which is never zero. WebAssembly has no processes to tell apart.
pub fn process_id() -> u32 {
    if cfg!(target_family = "wasm") { 1 } else { std::process::id() }
}

//! Ending on Ctrl-C without leaving temporary files behind.

use sparsefield_base::abandon_saves;

/// From now on, a signal that ends the program first lets unfinished saves remove their files.
/// If the system refuses that, signals still end the program.
#[cfg(unix)]
pub fn tidy_up_on_exit() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let wanted = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let (ready, is_ready) = std::sync::mpsc::channel::<()>();
    let listen = move || {
        let signals = signal_hook::iterator::Signals::new(wanted);
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            abandon_saves();
            // Dying of the signal, and not exiting, is what stops a shell's loop.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    if std::thread::Builder::new().spawn(listen).is_ok() {
        _ = is_ready.recv();
    }
}

/// As it is under `nohup`, or in a script's background job. It must stay so.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, Ctrl-C first lets unfinished saves remove their files.
#[cfg(windows)]
pub fn tidy_up_on_exit() {
    _ = ctrlc::set_handler(|| {
        abandon_saves();
        std::process::exit(130);
    });
}

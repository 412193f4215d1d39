//! Leaves no temporary file, JVM or ACL2 behind when the command is interrupted or terminated.

use std::io::IsTerminal;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::{fs, io, thread};

use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

/// The process that [`run`] waits for, or 0.
static CHILD: AtomicI32 = AtomicI32::new(0);
/// The process group of ACL2, or 0.
static ACL2: AtomicI32 = AtomicI32::new(0);
static AT_PROMPT: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes the directory for all temporary files, which a signal removes just as dropping it does.
///
/// Many commands need no such file, so failing here is left to the first one that does.
pub fn install() -> Option<TempDir> {
    // Under `nohup` the input is no terminal, and a hang-up must stay ignored.
    let hang_up = io::stdin().is_terminal().then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up)).ok()?;
    let scratch = tempfile::Builder::new().prefix("atj-").tempdir().ok();
    let path = scratch.as_ref().map(|scratch| scratch.path().to_owned());
    let _ = path.as_deref().map(tempfile::env::override_temp_dir);
    thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGINT && AT_PROMPT.load(SeqCst) {
                INTERRUPTED.store(true, SeqCst);
                continue;
            }
            // The process is ending, whether or not these work.
            if let child @ 1.. = CHILD.load(SeqCst) {
                let _ = signal::kill(Pid::from_raw(child), Signal::SIGTERM);
            }
            if let group @ 1.. = ACL2.load(SeqCst) {
                let _ = signal::killpg(Pid::from_raw(group), Signal::SIGKILL);
            }
            let _ = path.as_ref().map(fs::remove_dir_all);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    scratch
}

/// Runs `command` to its end, or to that of this process.
pub fn run(command: &mut Command) -> io::Result<ExitStatus> {
    let mut child = command.spawn()?;
    CHILD.store(child.id().cast_signed(), SeqCst);
    let status = child.wait();
    CHILD.store(0, SeqCst);
    status
}

/// Makes this ACL2, which leads a process group, end with this process.
pub fn set_acl2(process: Option<u32>) {
    ACL2.store(process.unwrap_or(0).cast_signed(), SeqCst);
}

/// Makes Ctrl-C stop calls in place of the process. The result says whether there has been one since.
pub fn listen_for_interrupt() -> fn() -> bool {
    INTERRUPTED.store(false, SeqCst);
    AT_PROMPT.store(true, SeqCst);
    || INTERRUPTED.load(SeqCst)
}

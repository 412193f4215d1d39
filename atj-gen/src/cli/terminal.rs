//! What goes to standard error: reports, notices and progress.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use atj_gen::acl2::Progress;
use atj_gen::diagnostic::Diagnostic;
use indicatif::{ProgressBar, ProgressStyle};

pub fn report(problems: &[Diagnostic]) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    for problem in problems {
        notice(problem.render(colour));
    }
}

/// Prints a line. If standard error is closed, there is nowhere to say so.
pub fn notice(line: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(&[line.as_ref(), b"\n"].concat());
}

/// Text whose characters stand for ACL2's 8-bit ones, as those.
pub fn eight_bit(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
}

/// Prints such text on standard output.
pub fn result(text: &str) -> Result<(), Diagnostic> {
    super::output::write_bytes(&eight_bit(text))
}

/// Shows that ACL2 is at work: a spinner on a terminal, and one line elsewhere.
pub struct Spinner {
    verbose: bool,
    bar: RefCell<Option<ProgressBar>>,
}

impl Spinner {
    pub fn new(verbose: bool) -> Self {
        Self { verbose, bar: RefCell::default() }
    }
}

impl Progress for Spinner {
    fn started(&self, book: &Path, reason: Option<&Diagnostic>) {
        let message = format!("Loading {} with ACL2", book.display());
        if self.verbose || !io::stderr().is_terminal() {
            let reason = reason.filter(|_| self.verbose).map(|why| format!(": {}", why.message));
            return notice(message + &reason.unwrap_or_default());
        }
        let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(100));
        self.bar.replace(Some(bar.with_message(message)));
    }

    fn running(&self, process: Option<u32>) {
        super::signals::set_acl2(process);
    }

    fn output(&self, line: &str) {
        if self.verbose && !line.is_empty() {
            notice(line);
        }
    }

    fn finished(&self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

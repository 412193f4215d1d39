//! Standard output. A command whose output is lost stops, with exit code 1.

use std::io::{self, BufWriter, Write};

use aij_core::{Host, Value};
use atj_gen::diagnostic::Diagnostic;

/// Writes `bytes` and flushes them.
pub fn write_bytes(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut output = io::stdout().lock();
    output.write_all(bytes).and_then(|()| output.flush()).map_err(describe_error)
}

/// Writes `value` on a line, as ACL2 prints it.
pub fn write_value(value: &Value) -> Result<(), Diagnostic> {
    let mut output = BufWriter::new(io::stdout().lock());
    let written = value.printed().write_to(&mut output).and_then(|()| writeln!(output));
    written.and_then(|()| output.flush()).map_err(describe_error)
}

pub fn describe_error(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write to standard output: {error}"))
}

/// A host that prints on standard output, and interrupts the call once a write has failed.
#[derive(Default)]
pub struct OutputHost {
    /// Whether the user has interrupted the call.
    pub is_interrupted: Option<fn() -> bool>,
    pub write_error: Option<Diagnostic>,
}

impl Host for OutputHost {
    fn print(&mut self, text: &[u8]) {
        if self.write_error.is_none() {
            self.write_error = write_bytes(text).err();
        }
    }

    fn interrupted(&mut self) -> bool {
        self.write_error.is_some() || self.is_interrupted.is_some_and(|check| check())
    }
}

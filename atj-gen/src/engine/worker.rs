//! A child process that answers each line of input with one marked line of output.

use std::io;
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use crate::child::Child;

/// What a reply starts with. A JVM prints warnings and crash reports on the same stream.
pub const MARK: &str = "atj-reply ";
/// How many of those other lines a report shows.
const REPORT_LINES: usize = 8;

/// Dropping it ends the process.
pub struct Worker(Child);

impl Worker {
    pub fn spawn(command: Command) -> io::Result<Self> {
        Child::spawn(command).map(Self)
    }

    /// The reply to `request`, or else why there is none. Then the worker is of no further use.
    pub fn ask(&mut self, request: &str, timeout: Duration) -> Result<String, String> {
        self.0.send(format!("{request}\n").as_bytes());
        self.listen(timeout)
    }

    /// The next reply, or else why there is none.
    pub fn listen(&mut self, timeout: Duration) -> Result<String, String> {
        let start = Instant::now();
        let mut others = Vec::new();
        loop {
            match self.0.line(timeout.saturating_sub(start.elapsed())) {
                Ok(line) => match line.strip_prefix(MARK) {
                    Some(reply) => return Ok(reply.into()),
                    None if others.len() < REPORT_LINES => others.push(line),
                    None => {}
                },
                Err(RecvTimeoutError::Timeout) => {
                    return Err(format!("it is still running after {} s", timeout.as_secs()));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.0.wait().map_err(|error| error.to_string())?;
                    let report = format!("it ended with {status}\n{}", others.join("\n"));
                    return Err(report.trim_end().into());
                }
            }
        }
    }
}

//! A child process that is spoken to in lines.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// A process whose output and errors are one stream. Dropping it ends the process.
pub struct Child {
    process: process::Child,
    input: ChildStdin,
    output: Receiver<Vec<u8>>,
}

impl Child {
    /// Starts `command`, and drops it: while it holds the pipe, the output cannot end.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        let mut process = command.spawn()?;
        let input = process.stdin.take().expect("standard input is piped");
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self { process, input, output })
    }

    /// The number of the process.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Writes to its input. If it has ended, its last words say more than a broken pipe does.
    pub fn send(&mut self, text: &[u8]) {
        let _ = self.input.write_all(text);
    }

    /// Its next line, unless it ends or `timeout` runs out first.
    pub fn line(&self, timeout: Duration) -> Result<String, RecvTimeoutError> {
        self.output.recv_timeout(timeout).map(|line| String::from_utf8_lossy(&line).into_owned())
    }

    /// Waits for it to end.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.process.wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

//! A child process that takes and gives lines. Nothing that it does can block its parent.

use inarow_base::platform::Instant;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

/// The rest of a longer line is dropped.
const LONGEST_LINE: u64 = 1024;
const MOST_WAITING_LINES: usize = 256;

/// Dropping it kills the process, and on Unix those that it has started.
pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
}

pub enum Heard {
    /// Without the white space around it.
    Line(String),
    Nothing,
    /// The process has closed its output.
    End,
}

impl Process {
    pub fn start(program: &OsStr, arguments: &[String]) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        // In the terminal's group it would die of Ctrl-C, and seem to have crashed.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;

        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(MOST_WAITING_LINES);
        let process = Process { child, input, output };
        let (mut stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || lines(stdout).try_for_each(|line| read.send(line)))?;
        Ok(process)
    }

    /// If the process has gone, [`Process::listen`] tells.
    pub fn send(&self, text: impl Into<String>) {
        let _ = self.input.send(text.into());
    }

    pub fn listen(&self, until: Instant) -> Heard {
        match self.output.recv_timeout(until.saturating_duration_since(Instant::now())) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Timeout) => Heard::Nothing,
            Err(RecvTimeoutError::Disconnected) => Heard::End,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SAFETY: the call takes no pointers. The child has not been waited for, so its number
        // still names the group that it leads.
        #[cfg(unix)]
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
        if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
            pipe.skip_until(b'\n').ok()?;
        }
        (length > 0).then(|| String::from_utf8_lossy(&line).trim().into())
    })
}

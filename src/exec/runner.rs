//! Runs one program at a time, and collects what it prints.
//!
//! Each worker keeps a [`Runner`], with its workspace and its back end. It carries the streams and
//! leaves the limits to the back end. It must never wait for a process that has escaped its run.

use std::fs::File;
use std::io::{self, Seek};
use std::time::{Duration, SystemTime};

use super::backend::{self, Backend};
use super::cancel::Cancel;
use super::capture::{Capture, Ends};
use super::launch::{Finished, Launch, Stream};
use super::os::{self, Event, Handle, Inlet, wait_for};
use super::spec::{Ending, Report};
use super::starter::Starter;
use super::workspace::Workspace;
use crate::files::bytes::Bytes;

const READ_BYTES: usize = 256 << 10;
/// More than a pipe can hold. What still comes then is from a process that got away.
pub(super) const MOST_READS_AFTER_END: usize = 1024;

pub struct Runner {
    pub(super) starter: Box<dyn Starter>,
    pub(super) buffer: Vec<u8>,
    /// A program was started and its report has not arrived. A runner left so is of no more use.
    is_waiting: bool,
    pub workspace: Workspace,
}

/// The judge's ends of a program's stdout and stderr.
pub(super) struct Outputs {
    pub stdout: Option<Inlet>,
    pub stderr: Option<Inlet>,
}

impl Runner {
    /// The runner in `slot`, which is started or replaced if need be.
    pub fn ready(slot: &mut Option<Self>) -> io::Result<&mut Self> {
        if let Some(runner) = slot.take()
            && !runner.is_waiting
            && runner.workspace.clear_scratch().is_ok()
        {
            return Ok(slot.insert(runner));
        }
        Ok(slot.insert(Self::new()?))
    }

    pub fn new() -> io::Result<Self> {
        Self::start(backend::current())
    }

    pub(super) fn start(backend: &Backend) -> io::Result<Self> {
        let workspace = Workspace::create()?;
        let starter = (backend.start)(&workspace)?;
        Ok(Self { starter, buffer: vec![0; READ_BYTES], is_waiting: false, workspace })
    }

    pub(super) fn begin(
        &mut self,
        launch: &Launch,
        stdin: Handle,
        partner: Option<&dyn Starter>,
    ) -> io::Result<Outputs> {
        let ((stdout, their_stdout), (stderr, their_stderr)) = (Inlet::open()?, Inlet::open()?);
        let their_stdout = if launch.spec.merges_output { &their_stderr } else { &their_stdout };
        let streams = [stdin, os::handle(their_stdout), os::handle(&their_stderr)];
        tracing::debug!("starting {}", launch.spec.words[0].display());
        self.is_waiting = true;
        self.starter.begin(launch, streams, &self.workspace, partner)?;
        Ok(Outputs { stdout: Some(stdout), stderr: Some(stderr) })
    }

    pub(super) fn take_report(&mut self) -> Report {
        let report = self.starter.take_report();
        self.is_waiting = report.ending == Ending::Lost;
        report
    }

    /// Stops the program when `stdout` overflows or the run is cancelled.
    pub fn run(
        &mut self,
        launch: &Launch,
        stdin: &File,
        stdout: &mut Capture,
        cancel: &Cancel,
    ) -> io::Result<Finished> {
        let stdin_before = ReadMarks::of(stdin);
        let mut pipes = self.begin(launch, os::handle(stdin), None)?;
        let mut stderr = Ends::keeping(launch.spec.stderr_kept);
        let report = self.carry_output(launch, &mut pipes, stdout, &mut stderr, cancel)?;
        Ok(Finished {
            ending: report.ending,
            usage: report.usage,
            stderr_length: stderr.length,
            stderr: stderr.into_bytes(),
            accesses: self.starter.take_accesses(),
            read_stdin: stdin_before.and_then(|before| Some(ReadMarks::of(stdin)? != before)),
        })
    }

    /// Returns once the program has ended and its pipes are empty.
    fn carry_output(
        &mut self,
        launch: &Launch,
        pipes: &mut Outputs,
        stdout: &mut Capture,
        stderr: &mut Ends,
        cancel: &Cancel,
    ) -> io::Result<Report> {
        if stdout.is_small() {
            // Most programs end at once. Not waking up for their output saves two context switches.
            wait_for([Some(self.starter.ended())], Duration::from_millis(5))?;
        } else if let Some(pipe) = &pipes.stdout {
            pipe.enlarge();
        }
        let mut report = None;
        let mut has_asked_to_stop = false;
        let mut reads_after_end = 0;
        loop {
            let (ended, timeout) = match report {
                None => (Some(self.starter.ended()), self.starter.patience()),
                Some(_) => (None, os::LAG),
            };
            let out = pipes.stdout.as_ref().map(Inlet::interest);
            let err = pipes.stderr.as_ref().map(Inlet::interest);
            let events = wait_for([out, err, ended], timeout)?;
            let printed = Inlet::read_ready(&mut pipes.stdout, events[0], &mut self.buffer);
            stdout.push(launch.echoed(Stream::Stdout, printed))?;
            let logged = Inlet::read_ready(&mut pipes.stderr, events[1], &mut self.buffer);
            stderr.push(launch.echoed(Stream::Stderr, logged));
            let is_quiet = !events.into_iter().any(Event::has_happened);
            if events[2].has_happened() {
                report = Some(self.take_report());
            }
            if let Some(report) = &report {
                reads_after_end += 1;
                let are_closed = pipes.stdout.is_none() && pipes.stderr.is_none();
                let is_drained = is_quiet || are_closed || stdout.has_overflowed();
                if is_drained || reads_after_end > MOST_READS_AFTER_END {
                    return Ok(report.clone());
                }
            }
            self.starter.tend(is_quiet, None);
            if !has_asked_to_stop && (stdout.has_overflowed() || cancel.is_set()) {
                has_asked_to_stop = true;
                self.starter.stop();
            }
        }
    }

    /// Runs a tool that reads nothing, and returns what it printed.
    pub fn run_tool(
        &mut self,
        launch: &Launch,
        cancel: &Cancel,
    ) -> io::Result<(Finished, Bytes<'static>)> {
        let mut stdout = Capture::new(b"", 64 << 20);
        let finished = self.run(launch, &self.workspace.stdin(b"")?, &mut stdout, cancel)?;
        Ok((finished, stdout.into_bytes()?))
    }
}

/// What changes in a file when a program reads it. The program shares the judge's offset. If it
/// maps the file or opens `/dev/stdin`, only the time of access shows that.
#[derive(PartialEq)]
struct ReadMarks {
    offset: u64,
    accessed: Option<SystemTime>,
}

impl ReadMarks {
    /// `None` for a pipe or an empty file, where reading leaves no mark.
    fn of(mut file: &File) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return None;
        }
        Some(Self { offset: file.stream_position().ok()?, accessed: metadata.accessed().ok() })
    }
}

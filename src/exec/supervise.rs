//! In the launcher: holds one running program to its limits, and leaves nothing of it alive.

use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::protocol::{self, Ending, MOST_PROCESSES, Report, Spec, Stop, Usage};
use super::tree::{self, Reaped};

const TICK: Duration = Duration::from_millis(10);
/// Ends a tree that hides its CPU time, however busy the machine is.
const MOST_WALL_PER_LIMIT: u32 = 100;

pub struct Supervisor<'a> {
    spec: &'a Spec,
    /// The launcher's child: the program, or the warm interpreter that forked it.
    child: i32,
    is_warm: bool,
    started: Instant,
    ending: Option<Ending>,
    /// Of processes that have ended.
    reaped_cpu: Duration,
    usage: Usage,
}

impl<'a> Supervisor<'a> {
    pub fn new(spec: &'a Spec, child: i32, is_warm: bool, started: Instant) -> Self {
        Self {
            spec,
            child,
            is_warm,
            started,
            ending: None,
            reaped_cpu: Duration::ZERO,
            usage: Usage::default(),
        }
    }

    /// Waits until `done` is readable, or says why the program must be stopped.
    pub fn wait(&mut self, judge: BorrowedFd, done: BorrowedFd) -> Result<(), Stop> {
        let limits = self.spec.limits;
        let (mut idle, mut last_tick) = (Duration::ZERO, Instant::now());
        loop {
            let mut files = [done, judge].map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
            let polled = protocol::poll(&mut files, TICK);
            self.usage.wall = self.started.elapsed();
            if !files[0].revents().is_empty() {
                return Ok(());
            }
            // The message stays in the socket: the main loop skips it, or finds the judge gone.
            if polled.is_err() || !files[1].revents().is_empty() {
                return Err(Stop::Asked);
            }
            self.reap_ended();
            let pids = self.living();
            if self.spec.confinement.is_some() && pids.len() > MOST_PROCESSES {
                return Err(Stop::Processes);
            }
            let sample = tree::sample(&pids, limits.memory);
            self.add(self.reaped_cpu + sample.cpu, sample.memory);
            let elapsed = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
            if !sample.is_runnable
                && tree::is_asleep(self.spec.reader)
                && !self.spec.partner.is_some_and(tree::is_busy)
            {
                idle += elapsed;
            }
            if self.usage.memory > limits.memory {
                return Err(Stop::Memory);
            } else if self.usage.cpu > limits.cpu {
                return Err(Stop::Cpu);
            } else if idle >= limits.idle
                || self.usage.wall > (limits.cpu + limits.idle) * MOST_WALL_PER_LIMIT
            {
                return Err(Stop::Idle);
            }
        }
    }

    /// The program's processes, without the warm interpreter that is their ancestor.
    pub fn living(&self) -> Vec<i32> {
        let mut pids = tree::descendants(std::process::id() as i32, &[]);
        pids.retain(|&pid| !self.is_warm || pid != self.child);
        pids
    }

    fn add(&mut self, cpu: Duration, memory: u64) {
        self.usage.cpu = self.usage.cpu.max(cpu);
        self.usage.memory = self.usage.memory.max(memory);
    }

    pub fn count_ended(&mut self, status: Option<i32>, cpu: Duration, memory: u64) {
        self.reaped_cpu += cpu;
        self.add(self.reaped_cpu, memory);
        self.ending = self.ending.take().or(status.map(Ending::of_status));
    }

    /// Returns whether the launcher has no children left.
    pub fn reap_ended(&mut self) -> bool {
        loop {
            match tree::reap(-1) {
                // A warm interpreter's figures are those of all its earlier programs.
                Reaped::One { pid, .. } if self.is_warm && pid == self.child => {}
                Reaped::One { pid, status, cpu, memory } => {
                    self.count_ended((pid == self.child).then_some(status), cpu, memory);
                }
                Reaped::NotYet => return false,
                Reaped::NoChildren => return true,
            }
        }
    }

    pub fn kill_all(&mut self) {
        // One signal to the group cannot be outrun by forking, and the sandbox lets nobody leave it.
        tree::kill_group(self.child);
        tree::kill_descendants(&[], |_| self.reap_ended());
    }

    pub fn report(self, stop: Option<Stop>) -> Report {
        Report {
            ending: stop.map(Ending::Stopped).or(self.ending).unwrap_or(Ending::Lost),
            usage: self.usage,
        }
    }
}

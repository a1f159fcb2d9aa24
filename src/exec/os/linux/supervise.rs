//! In the launcher: holds one running program to its limits, and leaves nothing of it alive.
//!
//! Cold and warm starts both use a [`Supervisor`]. It must never count or kill the warm interpreters
//! that wait for other programs.

use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use super::observe::{Announcement, announce};
use super::protocol::Judge;
use super::tree::{self, Reaped};
use crate::exec::limits::{MOST_PROCESSES, Meter, Stop, TICK};
use crate::exec::os::posix::pipes::{Event, Interest, wait_for};
use crate::exec::spec::{Ending, Report, Spec};

pub struct Supervisor<'a> {
    spec: &'a Spec,
    /// The launcher's child: the program, or the warm interpreter that forked it.
    child: i32,
    is_warm: bool,
    /// The launcher's other children, which are warm interpreters at rest.
    spared: &'a [i32],
    started: Instant,
    ending: Option<Ending>,
    /// Of processes that have ended.
    reaped_cpu: Duration,
    meter: Meter,
    /// How long the observer had kept the program waiting when it was last asked.
    known_delay: Duration,
}

impl<'a> Supervisor<'a> {
    pub fn new(spec: &'a Spec, child: i32, is_warm: bool, started: Instant) -> Self {
        Self {
            spec,
            child,
            is_warm,
            spared: &[],
            started,
            ending: None,
            reaped_cpu: Duration::ZERO,
            meter: Meter::new(spec.limits),
            known_delay: Duration::ZERO,
        }
    }

    pub fn sparing(self, spared: &'a [i32]) -> Self {
        Self { spared, ..self }
    }

    /// Waits until `done` is readable, or says why the program must be stopped.
    pub fn wait(&mut self, judge: Judge, done: BorrowedFd) -> Result<(), Stop> {
        // In the sandbox the processes are counted too, which cannot wait.
        let tick = if self.spec.confinement.is_some() { TICK } else { self.spec.limits.tick };
        let mut last_tick = Instant::now();
        loop {
            let events = wait_for([&done, &judge.socket].map(Interest::in_reading).map(Some), tick);
            self.meter.usage.wall = self.started.elapsed();
            match events.map(|events| events.map(Event::has_happened)) {
                Ok([true, _]) => return Ok(()),
                // The message stays in the socket: the main loop skips it, or finds the judge gone.
                Ok([_, true]) | Err(_) => return Err(Stop::Asked),
                Ok(_) => {}
            }
            self.reap_ended();
            let pids = self.living();
            if self.spec.confinement.is_some() && pids.len() > MOST_PROCESSES {
                return Err(Stop::Processes);
            }
            let sample = tree::sample(&pids, self.meter.limits.memory);
            self.meter.count(self.reaped_cpu + sample.cpu, sample.memory);
            if !sample.is_runnable
                && tree::is_asleep(judge.terms.reader)
                && !judge.terms.partner.is_some_and(tree::is_busy)
            {
                let mut idle = last_tick.elapsed();
                if judge.terms.is_observed {
                    idle = idle.saturating_sub(self.new_delay());
                }
                self.meter.count_idle(idle);
            }
            last_tick = Instant::now();
            self.meter.check()?;
        }
    }

    /// How long the program has waited for the observer since the last time of asking. It looks
    /// asleep meanwhile.
    fn new_delay(&mut self) -> Duration {
        let delay = announce(Announcement::Checkpoint);
        delay.saturating_sub(std::mem::replace(&mut self.known_delay, delay))
    }

    /// The program's processes, without the warm interpreter that is their ancestor.
    pub fn living(&self) -> Vec<i32> {
        let mut pids = tree::descendants(std::process::id() as i32, self.spared);
        pids.retain(|&pid| !self.is_warm || pid != self.child);
        pids
    }

    /// Adds a process that has ended. It has a `status` if it was the program itself.
    pub fn count_ended(&mut self, status: Option<i32>, cpu: Duration, memory: u64) {
        self.reaped_cpu += cpu;
        self.meter.count(self.reaped_cpu, memory);
        if self.ending.is_none() {
            self.ending = status.map(Ending::of_status);
        }
    }

    /// Returns whether the launcher has no children left but those that are spared.
    pub fn reap_ended(&mut self) -> bool {
        loop {
            match tree::reap(-1) {
                // A warm interpreter's figures are those of all its earlier programs.
                Reaped::One { pid, .. } if self.is_warm && pid == self.child => {}
                Reaped::One { pid, .. } if self.spared.contains(&pid) => {}
                Reaped::One { pid, status, cpu, memory } => {
                    let status = if pid == self.child { Some(status) } else { None };
                    self.count_ended(status, cpu, self.own_part_of(memory));
                }
                Reaped::NotYet if self.spared.is_empty() => return false,
                Reaped::NotYet => {
                    return tree::descendants(std::process::id() as i32, self.spared).is_empty();
                }
                Reaped::NoChildren => return true,
            }
        }
    }

    /// The kernel never reports less than the launcher's own peak, since a child starts in the
    /// launcher's memory. That must not put a small program over a small limit.
    fn own_part_of(&self, peak: u64) -> u64 {
        if peak > self.meter.limits.memory && tree::could_be_own_peak(peak) { 0 } else { peak }
    }

    pub fn kill_all(&mut self) {
        // One signal to the group cannot be outrun by forking, and the sandbox lets nobody leave it.
        tree::kill_group(self.child);
        self.kill_strays();
    }

    pub fn kill_strays(&mut self) {
        tree::kill_descendants(self.spared, |_| self.reap_ended());
    }

    pub fn report(self, stop: Option<Stop>) -> Report {
        let ending = match stop {
            Some(stop) => Ending::Stopped(stop),
            None => self.ending.unwrap_or(Ending::Lost),
        };
        Report { ending, usage: self.meter.usage }
    }
}

//! When a program must be stopped.
//!
//! Every back end feeds its measurements to a [`Meter`], which alone decides. It never asks the
//! system for anything, so the rules are the same everywhere.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How often a running program is measured, as a rule.
pub const TICK: Duration = Duration::from_millis(10);
/// In the sandbox.
pub const MOST_PROCESSES: usize = 256;
/// Ends a tree that hides its CPU time, however busy the machine is.
const MOST_WALL_PER_LIMIT: u32 = 100;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time in which no process of the tree wanted a CPU.
    pub idle: Duration,
    pub memory: u64,
    pub stack: Option<u64>,
    pub file_size: Option<u64>,
    /// How long a program may go unmeasured.
    pub tick: Duration,
}

impl Limits {
    pub const fn new(cpu: Duration, idle: Duration, memory: u64) -> Self {
        Self { cpu, idle, memory, stack: None, file_size: None, tick: TICK }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Idle,
    Memory,
    Processes,
    /// The judge asked for it.
    Asked,
}

/// Of the whole process tree.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

/// A process tree at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    /// Some thread is on a CPU or waiting for one.
    pub is_runnable: bool,
}

/// The account of one running program.
pub struct Meter {
    pub limits: Limits,
    pub usage: Usage,
    idle: Duration,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, usage: Usage::default(), idle: Duration::ZERO }
    }

    /// The figures are totals so far. They can fall as processes end, so the highest are kept.
    pub fn count(&mut self, cpu: Duration, memory: u64) {
        self.usage.cpu = self.usage.cpu.max(cpu);
        self.usage.memory = self.usage.memory.max(memory);
    }

    pub fn count_idle(&mut self, time: Duration) {
        self.idle += time;
    }

    pub fn check(&self) -> Result<(), Stop> {
        let (limits, usage) = (self.limits, self.usage);
        if usage.memory > limits.memory {
            Err(Stop::Memory)
        } else if usage.cpu > limits.cpu {
            Err(Stop::Cpu)
        } else if self.idle >= limits.idle
            || usage.wall > (limits.cpu + limits.idle) * MOST_WALL_PER_LIMIT
        {
            Err(Stop::Idle)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn meter() -> Meter {
        let (cpu, idle) = (SECOND, 3 * SECOND);
        Meter::new(Limits::new(cpu, idle, 1000))
    }

    #[test]
    fn a_limit_may_be_reached_and_memory_outranks_time() {
        let mut meter = meter();
        meter.count(SECOND, 1000);
        assert_eq!(meter.check(), Ok(()));
        meter.count(SECOND + TICK, 0);
        assert_eq!(meter.check(), Err(Stop::Cpu));
        meter.count(Duration::ZERO, 1001);
        assert_eq!((meter.check(), meter.usage.cpu), (Err(Stop::Memory), SECOND + TICK));
    }

    #[test]
    fn idle_time_adds_up() {
        let mut meter = meter();
        meter.count_idle(2 * SECOND);
        assert_eq!(meter.check(), Ok(()));
        meter.count_idle(SECOND);
        assert_eq!(meter.check(), Err(Stop::Idle));
    }

    #[test]
    fn waiting_for_a_cpu_is_free_but_not_for_ever() {
        let mut meter = meter();
        meter.usage.wall = 400 * SECOND;
        assert_eq!(meter.check(), Ok(()));
        meter.usage.wall += TICK;
        assert_eq!(meter.check(), Err(Stop::Idle));
    }
}

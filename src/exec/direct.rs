//! The back end whose programs are the judge's own children.
//!
//! The thread that carries a program's streams also measures it. Nothing is changed in the judge's
//! process, and only its own programs are waited for or killed, so it may be anybody's test binary.

use std::io::{self, PipeWriter, Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::launch::Launch;
use super::limits::{Meter, Stop, TICK};
use super::os::{Handle, Inlet, Interest, Tree};
use super::spec::{Ending, Report};
use super::starter::Starter;
use super::workspace::Workspace;

/// A longer gap between two samples is the judge's delay, during which a pipe may have filled.
const LONGEST_IDLE_TICK: Duration = Duration::from_millis(100);

pub struct Direct {
    /// A byte on this pipe says that the program has ended.
    bell: Inlet,
    ringer: Arc<PipeWriter>,
    /// An error is the ending of a program that did not start.
    program: Result<Program, Ending>,
}

struct Program {
    tree: Tree,
    meter: Meter,
    started: Instant,
    last_sample: Instant,
    stop: Option<Stop>,
}

impl Direct {
    pub fn new() -> io::Result<Self> {
        let (bell, ringer) = Inlet::open()?;
        Ok(Self { bell, ringer: ringer.into(), program: Err(Ending::Lost) })
    }
}

impl Starter for Direct {
    fn begin(
        &mut self,
        launch: &Launch,
        streams: [Handle; 3],
        _: &Workspace,
        _: Option<&dyn Starter>,
    ) -> io::Result<()> {
        if launch.spec.confinement.is_some() {
            return Err(io::Error::other("this back end cannot confine a program"));
        }
        let (ringer, started) = (self.ringer.clone(), Instant::now());
        let ring = move || (&*ringer).write_all(b"!");
        let tree = match Tree::start(&launch.spec, streams) {
            Ok(tree) => tree,
            Err(error) => {
                self.program = Err(Ending::NotStarted(error.raw_os_error().ok_or(error)?));
                return ring();
            }
        };
        let wait = tree.waiter()?;
        std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
            wait();
            _ = ring();
        })?;
        let meter = Meter::new(launch.spec.limits);
        self.program = Ok(Program { tree, meter, started, last_sample: started, stop: None });
        Ok(())
    }

    fn ended(&self) -> Interest<'_> {
        self.bell.interest()
    }

    fn patience(&self) -> Duration {
        TICK
    }

    fn tend(&mut self, _: bool, partner: Option<&dyn Starter>) {
        let Ok(program) = &mut self.program else { return };
        let elapsed = program.last_sample.elapsed();
        if elapsed < TICK || program.stop.is_some() {
            return;
        }
        program.last_sample += elapsed;
        let (meter, sample) = (&mut program.meter, program.tree.sample());
        meter.usage.wall = program.started.elapsed();
        meter.count(sample.cpu, sample.memory);
        if !sample.is_runnable && !partner.is_some_and(Starter::is_busy) {
            meter.count_idle(elapsed.min(LONGEST_IDLE_TICK));
        }
        if let Err(stop) = meter.check() {
            program.stop(stop);
        }
    }

    fn stop(&mut self) {
        if let Ok(program) = &mut self.program {
            program.stop(Stop::Asked);
        }
    }

    fn take_report(&mut self) -> Report {
        _ = self.bell.read(&mut [0]);
        match std::mem::replace(&mut self.program, Err(Ending::Lost)) {
            Err(ending) => Report::bare(ending),
            Ok(Program { tree, mut meter, started, stop, .. }) => {
                meter.usage.wall = started.elapsed();
                let last = tree.finish();
                meter.count(last.usage.cpu, last.usage.memory);
                let ending = match stop {
                    Some(stop) => Ending::Stopped(stop),
                    None => last.ending,
                };
                Report { ending, usage: meter.usage }
            }
        }
    }

    fn is_busy(&self) -> bool {
        self.program.as_ref().is_ok_and(|program| program.tree.sample().is_runnable)
    }
}

impl Program {
    fn stop(&mut self, why: Stop) {
        self.stop.get_or_insert(why);
        self.tree.kill();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::exec::{Limits, Runner, Spec, shell};

    fn run(line: &str) -> (Ending, String) {
        let (cpu, idle) = (Duration::from_millis(200), Duration::from_secs(30));
        let limits = Limits::new(cpu, idle, 1 << 30);
        let (mut slot, launch) = (None, Spec::new(shell(line), "/", limits).into());
        let ran = Runner::ready(&mut slot).unwrap().run_tool(&launch, &Default::default()).unwrap();
        (ran.0.ending, String::from_utf8_lossy(&ran.1).into())
    }

    fn caught_signals() -> String {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status.lines().find(|line| line.starts_with("SigCgt")).unwrap().into()
    }

    #[test]
    fn a_library_is_a_guest_in_its_process() {
        let before = caught_signals();
        let mut living = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let mut ended = Command::new("sh").args(["-c", "exit 7"]).spawn().unwrap();
        std::thread::scope(|scope| {
            let looping = scope.spawn(|| run("sleep 20 & while :; do :; done"));
            for _ in 0..4 {
                let parent = format!("{}\n", std::process::id());
                scope.spawn(move || {
                    assert_eq!(run("sleep 0.2; echo $PPID"), (Ending::Exited(0), parent))
                });
            }
            assert_eq!(looping.join().unwrap().0, Ending::Stopped(Stop::Cpu));
        });
        assert_eq!(ended.wait().unwrap().code(), Some(7));
        assert!(living.wait().unwrap().success());
        assert_eq!((caught_signals(), rustix::process::child_subreaper()), (before, Ok(None)));
    }
}

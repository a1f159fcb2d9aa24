//! In the launcher: interpreters that have started up, and fork once for each run.
//!
//! The other halves are `language/python/katajudge_warm.py` and `language/ruby/warm.rb`. One gets
//! its packages as arguments, and answers with the microseconds that they took. Then each message is
//! a list of words. Without files, they are modules to load, which is answered by 0. With files they
//! are a command, which is answered by its status, microseconds and KiB, after `cold` if it was not run.

use std::ffi::{OsStr, OsString};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions};

use super::host::sealed_file;
use super::observe::{Announcement, announce};
use super::protocol::{self, Judge};
use super::seeds::SEEDS;
use super::spawn::{Child, Spawner};
use super::supervise::Supervisor;
use super::{landlock, tree};
use crate::exec::limits::Limits;
use crate::exec::spec::{Report, Spec, Warm};

/// Enough for every copy of three kinds, such as programs, functions and a checker.
const MOST_INTERPRETERS: usize = 3 * SEEDS as usize;
const LONGEST_REQUEST: usize = 8192;
const LONGEST_LOAD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Interpreters {
    /// In the order of their last use, the oldest first.
    idle: Vec<Interpreter>,
    /// Those that did not come up, and are not tried again.
    failed: Vec<Kind>,
}

impl Interpreters {
    /// The interpreters that are at rest. They are no part of the running program.
    pub fn pids(&self) -> Vec<i32> {
        self.idle.iter().map(|interpreter| interpreter.process.pid).collect()
    }

    /// `None` if the program must start cold, in which case its files are untouched.
    pub fn run(
        &mut self,
        spawner: &mut Spawner,
        judge: Judge,
        spec: &Spec,
        files: &[OwnedFd],
    ) -> Option<Report> {
        let (Some(warm), Some(copy)) = (&spec.warm, judge.terms.copy) else { return None };
        // A fork would have the signal filter of the interpreter, and could not even abort.
        if spec.confinement.is_some() && !landlock::covers_signals() {
            return None;
        }
        let request = spec.words.join(OsStr::new("\0"));
        let kind = Kind::of(spec, warm, judge.terms.is_observed);
        if request.len() > LONGEST_REQUEST || self.failed.contains(&kind) {
            return None;
        }
        let files: Vec<BorrowedFd> = files.iter().map(AsFd::as_fd).collect();
        let is_wanted = |idle: &Interpreter| idle.copy == copy && idle.kind == kind;
        let known = self.idle.iter().position(is_wanted).map(|at| self.idle.remove(at));
        if self.idle.len() == MOST_INTERPRETERS {
            self.idle.remove(0);
        }
        let others = self.pids();
        let ready = known
            .or_else(|| {
                Interpreter::start(spawner, judge, &kind, copy, spec, files.get(3), &others)
            })
            .and_then(|interpreter| interpreter.load(judge, spec, &warm.modules, &others));
        let Some(interpreter) = ready else {
            Supervisor::new(spec, 0, true, Instant::now()).sparing(&others).kill_strays();
            self.failed.push(kind);
            return None;
        };
        let (report, interpreter) = interpreter.run(judge, spec, &request, &files, &others);
        self.idle.extend(interpreter);
        report
    }
}

/// All that is fixed when an interpreter starts.
#[derive(Clone, PartialEq)]
struct Kind {
    start: Spec,
    /// The sandbox's rules hold for the interpreter too, and they are one solution's.
    confined_command: Option<Vec<OsString>>,
    /// A fork has the filters of its interpreter.
    is_observed: bool,
}

impl Kind {
    fn of(spec: &Spec, warm: &Warm, is_observed: bool) -> Self {
        let own = spec.words.iter().take(1 + warm.options).chain([&warm.server]).cloned();
        let words = own.chain(warm.packages.iter().map(OsString::from)).collect();
        // The limits that are only watched may differ from run to run.
        let limits = Limits { cpu: LONGEST_LOAD, idle: LONGEST_LOAD, memory: 0, ..spec.limits };
        let mut start = Spec::new(words, &spec.folder, limits);
        start.env = [&spec.env[..], &warm.env].concat();
        start.confinement = spec.confinement;
        start.reads_own_maps = spec.reads_own_maps;
        Self { start, confined_command: spec.confinement.map(|_| spec.words.clone()), is_observed }
    }
}

struct Interpreter {
    kind: Kind,
    /// Tells interpreters of one kind apart.
    copy: u8,
    process: Child,
    socket: OwnedFd,
    modules: Vec<String>,
    /// What its packages took to load. Each run is charged for it, as a cold one would be.
    charge: Duration,
}

impl Interpreter {
    /// `None` unless it comes up silently, and within the limits of `spec`.
    fn start(
        spawner: &mut Spawner,
        judge: Judge,
        kind: &Kind,
        copy: u8,
        spec: &Spec,
        ruleset: Option<&BorrowedFd>,
        others: &[i32],
    ) -> Option<Self> {
        // It looks at its streams once, so these are of the kinds that each run will have.
        let stdin = sealed_file(b"").ok()?;
        let (noise, output) = std::io::pipe().ok()?;
        let (socket, theirs) = protocol::socket_pair().ok()?;
        let files = [stdin.as_fd(), output.as_fd(), output.as_fd(), theirs.as_fd()];
        tell_observer(judge, Announcement::Starting);
        let process = spawner.spawn(&kind.start, &files, ruleset.copied()).ok()?;
        drop(theirs);
        let (pid, kind, modules) = (process.pid, kind.clone(), Vec::new());
        let mut interpreter = Self { kind, copy, process, socket, modules, charge: Duration::ZERO };
        let mut supervisor = Supervisor::new(spec, pid, false, Instant::now()).sparing(others);
        supervisor.wait(judge, interpreter.socket.as_fd()).ok()?;
        let [microseconds] = numbers(&interpreter.receive()?)?;
        interpreter.charge = Duration::from_micros(microseconds);
        if rustix::io::ioctl_fionread(&noise) != Ok(0) {
            return None;
        }
        Some(interpreter)
    }

    fn load(
        mut self,
        judge: Judge,
        spec: &Spec,
        wanted: &[String],
        others: &[i32],
    ) -> Option<Self> {
        let new: Vec<String> =
            wanted.iter().filter(|name| !self.modules.contains(name)).cloned().collect();
        if !new.is_empty() {
            tell_observer(judge, Announcement::Loading(self.process.pid));
            protocol::send(&self.socket, new.join("\0").as_bytes(), &[]).ok()?;
            let patient =
                Spec { limits: Limits { idle: LONGEST_LOAD, ..spec.limits }, ..spec.clone() };
            Supervisor::new(&patient, self.process.pid, true, Instant::now())
                .sparing(others)
                .wait(judge, self.socket.as_fd())
                .ok()?;
            self.receive()?;
            self.modules.extend(new);
        }
        Some(self)
    }

    /// There is no report if the program must start cold. The interpreter is given back unless the
    /// run left anything that had to be killed.
    fn run(
        self,
        judge: Judge,
        spec: &Spec,
        request: &OsStr,
        files: &[BorrowedFd],
        others: &[i32],
    ) -> (Option<Report>, Option<Self>) {
        let pid = self.process.pid;
        tell_observer(judge, Announcement::Forking(pid));
        let mut supervisor = Supervisor::new(spec, pid, true, Instant::now()).sparing(others);
        supervisor.count_ended(None, self.charge, 0);
        if protocol::send(&self.socket, request.as_bytes(), files).is_err() {
            return (None, None);
        }
        let mut answer = || supervisor.wait(judge, self.socket.as_fd()).map(|()| self.receive());
        let mut said = answer();
        let was_declined = matches!(&said, Ok(Some(word)) if word == "cold");
        if was_declined {
            said = answer();
        }
        let ended = said.as_ref().ok().and_then(|said| numbers(said.as_ref()?));
        if let Some([status, cpu_microseconds, memory_kib]) = ended {
            let cpu = Duration::from_micros(cpu_microseconds);
            supervisor.count_ended(Some(status as i32), cpu, memory_kib << 10);
        }
        let is_clean = ended.is_some()
            && tree::descendants(std::process::id() as i32, &[others, &[pid]].concat()).is_empty();
        if !is_clean {
            supervisor.kill_all();
        }
        let report = if was_declined { None } else { Some(supervisor.report(said.err())) };
        (report, if is_clean { Some(self) } else { None })
    }

    fn receive(&self) -> Option<String> {
        String::from_utf8(protocol::receive(&self.socket, &mut [0; 96])?.0.into()).ok()
    }
}

fn tell_observer(judge: Judge, announcement: Announcement) {
    if judge.terms.is_observed {
        announce(announcement);
    }
}

fn numbers<const N: usize>(text: &str) -> Option<[u64; N]> {
    text.split(' ').map(|number| number.parse().ok()).collect::<Option<Vec<u64>>>()?.try_into().ok()
}

impl Drop for Interpreter {
    /// By its descriptor, since it may have been reaped already.
    fn drop(&mut self) {
        let process = self.process.pidfd.as_fd();
        if rustix::process::pidfd_send_signal(process, Signal::KILL).is_ok() {
            _ = rustix::process::waitpid(Pid::from_raw(self.process.pid), WaitOptions::empty());
        }
    }
}

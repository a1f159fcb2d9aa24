//! In the judge: the thread that answers the reported calls of one launcher thread's programs.
//!
//! The link to a launcher keeps an [`Observer`], and brackets each run with `begin` and `finish`.
//! Every call must get an answer, also between runs, or its process would wait for ever.

use std::collections::HashMap;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use libc::seccomp_notif;
use parking_lot::Mutex;

use super::announcement::Announcement;
use super::caller::Caller;
use super::listener::{Listener, Reply};
use super::private_files::PrivateFiles;
use super::recording::{Recorder, Recording};
use super::{calls, filter};
use crate::exec::accesses::{Accesses, FileMonitor};
use crate::exec::spec::Spec;
use crate::exec::stopwatch::Stopwatch;

/// Each reported call costs its program a few microseconds of CPU time. This many can be felt.
const MOST_UNFELT_CALLS: u32 = 20_000;

pub struct Observer {
    state: Arc<Mutex<State>>,
    thread: JoinHandle<()>,
    /// The thread ends with the launcher, and on older kernels also when this is closed.
    _stop: PipeWriter,
}

/// What the observer needs to know of a program before it starts.
pub struct Run {
    pub monitor: Arc<dyn FileMonitor>,
    pub workspace: PathBuf,
    pub is_confined: bool,
    /// Runs while the other program of a dialogue waits for its own observer.
    pub partner_delay: Option<Arc<Stopwatch>>,
}

struct State {
    current: Option<Observation>,
    /// The warm interpreters at rest, by process id.
    interpreters: HashMap<i32, Interpreter>,
}

/// One run, and what it has done so far.
pub struct Observation {
    run: Run,
    recording: Recording,
    /// While a warm interpreter starts or loads modules, the calls go here instead.
    loading: Option<Recording>,
    before_fork: Option<Arc<Accesses>>,
    private_files: PrivateFiles,
    calls: u32,
    was_disturbed: bool,
}

struct Interpreter {
    recording: Recording,
    accesses: Arc<Accesses>,
}

impl Observer {
    /// Begins with the run `first`, whose calls may be waiting already. `delay` runs whenever a
    /// program waits for this observer.
    pub fn start(listener: OwnedFd, delay: Arc<Stopwatch>, first: Observation) -> io::Result<Self> {
        let (stopped, stop) = io::pipe()?;
        let state = State { current: Some(first), interpreters: HashMap::new() };
        let state = Arc::new(Mutex::new(state));
        let shared = state.clone();
        let work = move || serve(&Listener::new(listener), &stopped, &shared, &delay);
        let thread = std::thread::Builder::new().name("observer".into()).spawn(work)?;
        Ok(Self { state, thread, _stop: stop })
    }

    pub fn begin(&self, observation: Observation) {
        self.state.lock().current = Some(observation);
    }

    /// Call when the program's whole tree is dead. `None` if the observer's thread has failed, in
    /// which case the program's calls failed too.
    pub fn finish(&self) -> Option<Accesses> {
        let current = self.state.lock().current.take()?;
        if self.thread.is_finished() {
            return None;
        }
        Some(current.accesses())
    }

    /// What the program has done up to now, while it runs on.
    pub fn so_far(&self) -> Option<Accesses> {
        self.state.lock().current.as_ref().map(Observation::accesses)
    }
}

fn serve(listener: &Listener, stopped: &PipeReader, state: &Mutex<State>, delay: &Stopwatch) {
    let mut next_id = None;
    let must_wait_first = !Listener::notices_the_end();
    loop {
        if must_wait_first && !listener.wait(stopped) {
            return;
        }
        let paused = match listener.receive() {
            Ok(paused) => paused,
            Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) => {
                if listener.wait(stopped) {
                    continue;
                }
                return;
            }
            Err(error) => return tracing::debug!("the observer cannot receive calls: {error}"),
        };
        let mut state = state.lock();
        // The kernel numbers the calls in order, so a gap is one that a signal cut short.
        let follows_gap = next_id.is_some_and(|id| id != paused.id);
        next_id = Some(paused.id.wrapping_add(1));
        let reply = delay.time(|| state.answer(&paused, delay));
        let was_abandoned = listener.reply(paused.id, reply).is_err();
        if (follows_gap || was_abandoned)
            && let Some(current) = &mut state.current
        {
            current.was_disturbed = true;
        }
    }
}

impl State {
    fn answer(&mut self, paused: &seccomp_notif, delay: &Stopwatch) -> Reply {
        let Some(current) = &mut self.current else { return Reply::Continue };
        if let Some(announcement) = Announcement::decode(&paused.data) {
            current.hear(announcement, &mut self.interpreters);
            // The program's clock starts here, after any waits of a warm interpreter.
            if matches!(announcement, Announcement::Forking(_) | Announcement::Cold) {
                delay.reset();
            }
            let partner_delay = match &current.run.partner_delay {
                Some(partner_delay) => partner_delay.read(),
                None => Duration::ZERO,
            };
            return Reply::Value((delay.read() + partner_delay).as_micros() as i64);
        }
        let recording = match &mut current.loading {
            Some(recording) => recording,
            None => {
                current.calls = current.calls.saturating_add(1);
                &mut current.recording
            }
        };
        if !filter::is_native(&paused.data) {
            recording.may_have_missed = true;
            return Reply::Continue;
        }
        let Some(call) = calls::decode(paused.data.nr.into(), &paused.data.args) else {
            return Reply::Continue;
        };
        if current.run.is_confined
            && let Some(reply) =
                current.private_files.answer(&call, Caller(paused.pid), &current.run.workspace)
        {
            return reply;
        }
        let recorder = Recorder {
            recording,
            was_disturbed: &mut current.was_disturbed,
            caller: Caller(paused.pid),
            monitor: &*current.run.monitor,
            workspace: &current.run.workspace,
            is_confined: current.run.is_confined,
        };
        recorder.record(call)
    }
}

impl Observation {
    /// The launcher starts the program without a report, so this notes it. Call it before the start.
    pub fn new(run: Run, spec: &Spec) -> Self {
        let (mut recording, mut was_disturbed) = (Recording::default(), false);
        let recorder = Recorder {
            recording: &mut recording,
            was_disturbed: &mut was_disturbed,
            caller: Caller(std::process::id()),
            monitor: &*run.monitor,
            workspace: &run.workspace,
            is_confined: run.is_confined,
        };
        recorder.start(spec.words[0].as_ref(), spec.folder.as_ref());
        Self {
            run,
            recording,
            loading: None,
            before_fork: None,
            private_files: PrivateFiles::default(),
            calls: 0,
            was_disturbed,
        }
    }

    fn accesses(&self) -> Accesses {
        let mut accesses = self.recording.accesses();
        accesses.was_disturbed = self.was_disturbed || self.calls > MOST_UNFELT_CALLS;
        // A second run without the observer would lack the private files.
        accesses.was_disturbed &= !self.private_files.were_used;
        accesses.written.extend(self.private_files.missed.clone());
        if let Some(before_fork) = &self.before_fork {
            accesses.is_complete &= before_fork.is_complete;
            accesses.before_fork = Some(before_fork.clone());
        }
        accesses
    }

    fn hear(&mut self, announcement: Announcement, interpreters: &mut HashMap<i32, Interpreter>) {
        match announcement {
            Announcement::Starting => {
                interpreters.retain(|pid, _| Path::new(&format!("/proc/{pid}")).exists());
                self.loading = Some(Recording::default());
            }
            Announcement::Loading(pid) => {
                // An interpreter that has only just started is still being recorded.
                if self.loading.is_none() {
                    self.loading = interpreters.remove(&pid).map(|known| known.recording);
                }
            }
            Announcement::Forking(pid) => {
                if let Some(recording) = self.loading.take() {
                    let accesses = Arc::new(recording.accesses());
                    interpreters.insert(pid, Interpreter { recording, accesses });
                }
                self.before_fork = interpreters.get(&pid).map(|known| known.accesses.clone());
                self.recording.may_have_missed |= self.before_fork.is_none();
            }
            Announcement::Cold => {
                self.loading = None;
                self.before_fork = None;
            }
            Announcement::Checkpoint => {}
        }
    }
}

//! In the judge: its end of one launcher.
//!
//! A runner drives this as its [`Starter`]. It sends the launcher each program, keeps the observers
//! of the launcher's threads, and cleans up if the launcher itself is killed.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustix::net::RecvFlags;
use rustix::process::Signal;

use super::observe::{self, Observation, Observer, Run};
use super::protocol::{self, Filters, Terms};
use super::{landlock, seeds, spawn, tree};
use crate::exec::accesses::Accesses;
use crate::exec::grants::Grants;
use crate::exec::launch::Launch;
use crate::exec::limits::Usage;
use crate::exec::os::posix::pipes::{Handle, Interest};
use crate::exec::spec::{Ending, Report};
use crate::exec::starter::{Partner, Starter};
use crate::exec::stopwatch::Stopwatch;
use crate::exec::workspace::Workspace;

const OWN_EXECUTABLE: &str = "/proc/self/exe";

/// Any other child of the judge was left by a launcher that somebody killed.
static LAUNCHERS: Mutex<Vec<i32>> = Mutex::new(Vec::new());

pub fn is_possible() -> bool {
    Path::new(OWN_EXECUTABLE).is_symlink() && spawn::is_supported()
}

/// Makes the judge inherit the programs of a launcher that is killed, so that it can end them.
pub fn adopt_orphans() {
    _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

pub struct Link {
    process: Child,
    socket: OwnedFd,
    /// The Landlock rules of the last confined program.
    ruleset: Option<(Arc<Grants>, OwnedFd)>,
    /// One for each of the launcher's threads that is under the observing filter.
    observers: HashMap<Filters, Observer>,
    /// Those of the current program.
    filters: Filters,
    /// How long the current program has waited for its observer.
    delay: Arc<Stopwatch>,
    accesses: Option<Accesses>,
}

impl Link {
    pub fn start(workspace: &Workspace) -> io::Result<Self> {
        let (socket, theirs) = protocol::socket_pair()?;
        let mut launchers = LAUNCHERS.lock();
        let mut command = Command::new(OWN_EXECUTABLE);
        command.arg0(protocol::LAUNCHER_NAME).arg(&workspace.root);
        let process = command.stdin(theirs).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        launchers.push(process.id() as i32);
        Ok(Self {
            process,
            socket,
            ruleset: None,
            observers: HashMap::new(),
            filters: Filters::NONE,
            delay: Arc::default(),
            accesses: None,
        })
    }

    fn pid(&self) -> i32 {
        self.process.id() as i32
    }

    /// A program may have stopped its launcher, which would hang the run.
    fn nudge(&self) {
        tree::signal(self.pid(), Signal::CONT);
    }

    /// A launcher sends the listener of a new thread before it starts the program. If it cannot
    /// make one, it sends a report instead, which stays in the socket for `take_report`.
    fn receive_listener(&self) -> Option<OwnedFd> {
        let mut buffer = [0; 128];
        let peek = || rustix::net::recv(&self.socket, &mut buffer, RecvFlags::PEEK);
        let (length, _) = rustix::io::retry_on_intr(peek).ok()?;
        if buffer[..length] != *protocol::LISTENER {
            return None;
        }
        protocol::receive(&self.socket, &mut buffer)?.1.pop()
    }

    fn clean_up_after_lost_launcher(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
        tree::kill_descendants(&LAUNCHERS.lock(), |pids| {
            for &pid in pids {
                tree::reap(pid);
            }
            pids.is_empty()
        });
    }
}

impl Starter for Link {
    fn begin(
        &mut self,
        launch: &Launch,
        streams: [Handle; 3],
        workspace: &Workspace,
        partner: Option<&dyn Starter>,
    ) -> io::Result<()> {
        let mut files = Vec::from(streams);
        if let Some((secrets, grants)) = launch.confined {
            let is_known = |(known, _): &(Arc<Grants>, OwnedFd)| Arc::ptr_eq(known, grants);
            if !self.ruleset.as_ref().is_some_and(is_known) {
                let rules = landlock::ruleset(secrets, grants, workspace)?;
                self.ruleset = Some((grants.clone(), rules));
            }
            files.extend(self.ruleset.as_ref().map(|(_, rules)| rules.as_fd()));
        }
        let partner = partner.and_then(Starter::as_partner);
        let terms = Terms {
            reader: rustix::thread::gettid().as_raw_pid(),
            partner: partner.as_ref().map(|partner| partner.launcher),
            is_observed: launch.monitor.is_some() && observe::is_possible(),
            copy: seeds::choose_copy(&launch.spec, self.pid()),
        };
        let request = protocol::encode(&(&launch.spec, terms))?;
        let confinement = launch.spec.confinement;
        self.filters = Filters { confinement, is_observed: terms.is_observed };
        self.delay.reset();
        let (Some(monitor), true) = (&launch.monitor, terms.is_observed) else {
            return protocol::send(&self.socket, &request, &files);
        };
        let run = Run {
            monitor: monitor.clone(),
            workspace: workspace.root.clone(),
            is_confined: confinement.is_some(),
            partner_delay: partner.map(|partner| partner.delay),
        };
        let observation = Observation::new(run, &launch.spec);
        if let Some(observer) = self.observers.get(&self.filters) {
            observer.begin(observation);
            return protocol::send(&self.socket, &request, &files);
        }
        protocol::send(&self.socket, &request, &files)?;
        if let Some(listener) = self.receive_listener() {
            let observer = Observer::start(listener, self.delay.clone(), observation)?;
            self.observers.insert(self.filters, observer);
        }
        Ok(())
    }

    fn ended(&self) -> Interest<'_> {
        Interest::in_reading(&self.socket)
    }

    /// The launcher keeps the limits, so this is only how soon a cancellation is noticed.
    fn patience(&self) -> Duration {
        Duration::from_millis(50)
    }

    fn tend(&mut self, is_quiet: bool, _: Option<&dyn Starter>) {
        if is_quiet {
            self.nudge();
        }
    }

    fn stop(&mut self) {
        _ = protocol::send(&self.socket, protocol::STOP, &[]);
        self.nudge();
    }

    fn take_report(&mut self) -> Report {
        let mut buffer = [0; 128];
        let message = protocol::receive(&self.socket, &mut buffer);
        let report = message.and_then(|(bytes, _)| postcard::from_bytes::<Report>(bytes).ok());
        let Some(mut report) = report else {
            self.clean_up_after_lost_launcher();
            return Report::bare(Ending::Lost);
        };
        if let Some(observer) = self.observers.get(&self.filters) {
            self.accesses = observer.finish();
            if self.accesses.is_none() {
                return Report::bare(Ending::Lost);
            }
            report.usage.wall = report.usage.wall.saturating_sub(self.delay.read());
        }
        report
    }

    fn take_accesses(&mut self) -> Option<Accesses> {
        self.accesses.take()
    }

    fn accesses_so_far(&self) -> Option<Accesses> {
        self.observers.get(&self.filters)?.so_far()
    }

    fn usage_so_far(&self) -> Option<Usage> {
        match tree::descendants(self.pid(), &[])[..] {
            [program] => tree::usage_of(program),
            _ => None,
        }
    }

    fn is_busy(&self) -> bool {
        self.delay.is_running() || tree::is_busy(self.pid())
    }

    fn as_partner(&self) -> Option<Partner> {
        Some(Partner { launcher: self.pid(), delay: self.delay.clone() })
    }
}

impl Drop for Link {
    /// The observers go last, since the launcher may still make calls that they must answer.
    fn drop(&mut self) {
        _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        _ = self.process.wait();
        LAUNCHERS.lock().retain(|&pid| pid != self.pid());
    }
}

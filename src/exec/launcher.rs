//! The launcher process: this same executable, serving one runner over the socket on its stdin.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use super::protocol::{self, Ending, Report, Spec, Usage};
use super::spawn::{self, Spawner};
use super::supervise::Supervisor;
use super::warm::Interpreter;
use super::workspace;

/// The launcher's `argv[0]`. It is not "katajudge", so that `pkill` leaves it to clean up.
pub const NAME: &str = "kata-launcher";

/// Serves until the judge closes the socket or dies, and then removes `workspace`.
pub fn serve(workspace: &Path) {
    spawn::detach_launcher();
    let stdin = std::io::stdin();
    let mut launcher =
        Launcher { judge: stdin.as_fd(), spawner: Spawner::new(), warm: None, stays_cold: None };
    let mut buffer = vec![0; 256 << 10];
    while let Some((message, files)) = protocol::receive(launcher.judge, &mut buffer) {
        // A request to stop has done its work by ending the wait, or came too late.
        if files.len() < 3 {
            continue;
        }
        let Ok(spec) = postcard::from_bytes(message) else { break };
        let report = launcher.run(spec, files);
        if protocol::encode(&report)
            .and_then(|bytes| protocol::send(launcher.judge, &bytes, &[]))
            .is_err()
        {
            break;
        }
    }
    drop(launcher);
    workspace::remove_tree(workspace);
}

struct Launcher<'a> {
    judge: BorrowedFd<'a>,
    spawner: Spawner,
    warm: Option<Interpreter>,
    /// A program whose warm start failed, and is not tried again.
    stays_cold: Option<Spec>,
}

impl Launcher<'_> {
    fn run(&mut self, spec: Spec, files: Vec<OwnedFd>) -> Report {
        let mut warm = self.warm.take().filter(|warm| warm.can_run(&spec));
        if warm.is_none() && spec.warm_hook.is_some() && self.stays_cold.as_ref() != Some(&spec) {
            warm = Interpreter::start(
                &mut self.spawner,
                self.judge,
                &spec,
                files.get(3).map(AsFd::as_fd),
            );
            self.stays_cold = warm.is_none().then(|| spec.clone());
        }
        let Some(warm) = warm else { return self.run_cold(&spec, files) };
        let report;
        (report, self.warm) = warm.run(self.judge, &spec, files);
        report
    }

    fn run_cold(&mut self, spec: &Spec, files: Vec<OwnedFd>) -> Report {
        let streams = [0, 1, 2].map(|at| files[at].as_fd());
        let (started, mut retries) = (Instant::now(), 0..20);
        let child = loop {
            match self
                .spawner
                .spawn(spec, &streams, files.get(3).map(AsFd::as_fd))
                .map_err(|e| e.raw_os_error())
            {
                Ok(child) => break child,
                // A binary that was just written may still be open in a process that is starting.
                Err(Some(libc::ETXTBSY)) if retries.next().is_some() => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                Err(errno) => {
                    return Report {
                        ending: Ending::NotStarted(errno.unwrap_or(libc::EINVAL)),
                        usage: Usage::default(),
                    };
                }
            }
        };
        drop(files);
        let mut supervisor = Supervisor::new(spec, child.pid, false, started);
        let stop = supervisor.wait(self.judge, child.pidfd.as_fd()).err();
        if stop.is_some() || !supervisor.reap_ended() {
            supervisor.kill_all();
        }
        supervisor.report(stop)
    }
}

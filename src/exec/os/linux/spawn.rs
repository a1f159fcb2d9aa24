//! Starts a program from the launcher, by `vfork`, so that no memory is copied.
//!
//! Until `execve` the child shares the launcher's memory, so it must never allocate or take a lock.
//! All that it needs is prepared in a [`Plan`].
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use rustix::process::{Resource, Rlimit};

use super::{filtered, landlock, seccomp, unobserved};
use crate::exec::os::posix::process::{assignment, c_string, resource_limits};
use crate::exec::spec::Spec;

const STACK_BYTES: usize = 64 << 10;
const CLONE_FLAGS: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;

pub struct Spawner {
    inherited: Vec<CString>,
    stack: Vec<u128>,
}

pub struct Child {
    pub pid: i32,
    /// Readable once the child has ended.
    pub pidfd: OwnedFd,
}

/// Everything that the child needs, made beforehand, since it must not allocate.
struct Plan<'a> {
    path: CString,
    words: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    files: &'a [BorrowedFd<'a>],
    limits: Vec<(Resource, Rlimit)>,
    sandbox: Option<Confined<'a>>,
    errno: c_int,
}

struct Confined<'a> {
    ruleset: BorrowedFd<'a>,
    password: u64,
    signal_filter: Option<seccomp::Filter>,
    reads_own_maps: bool,
}

/// Landlock's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathRule {
    access: u64,
    file: c_int,
}

const LANDLOCK_RULE_PATH_BENEATH: c_int = 1;
const LANDLOCK_READ_FILE: u64 = 1 << 2;

impl Spawner {
    pub fn new() -> Self {
        // A child must not be the first to use the mark, since drawing it takes a lock.
        LazyLock::force(&unobserved::MARK);
        let inherited =
            std::env::vars_os().filter_map(|variable| assignment(&variable).ok()).collect();
        Self { inherited, stack: vec![0; STACK_BYTES / 16] }
    }

    /// `files` become descriptors 0, 1, 2 and so on. Only a filtered thread starts a confined program.
    pub fn spawn(
        &mut self,
        spec: &Spec,
        files: &[BorrowedFd],
        ruleset: Option<BorrowedFd>,
    ) -> io::Result<Child> {
        let words = spec.argv().map(|word| c_string(word)).collect::<io::Result<Vec<_>>>()?;
        let added = spec.env.iter().map(assignment).collect::<io::Result<Vec<_>>>()?;
        let is_kept = |variable: &&CString| {
            spec.confinement.is_none() && !spec.env.iter().any(|(name, _)| sets(variable, name))
        };
        let env = self.inherited.iter().filter(is_kept).chain(&added);
        let confine = |kind| -> io::Result<Confined> {
            Ok(Confined {
                ruleset: ruleset.ok_or(io::ErrorKind::InvalidInput)?,
                password: filtered::password(kind)?,
                signal_filter: if landlock::covers_signals() {
                    None
                } else {
                    Some(seccomp::signal_filter()?)
                },
                reads_own_maps: spec.reads_own_maps,
            })
        };
        let sandbox = spec.confinement.map(confine).transpose()?;
        let mut plan = Plan {
            path: c_string(&spec.words[0])?,
            words: words.iter().map(|word| word.as_ptr()).chain([null()]).collect(),
            env: env.map(|variable| variable.as_ptr()).chain([null()]).collect(),
            folder: c_string(&spec.folder)?,
            files,
            limits: resource_limits(&spec.limits),
            sandbox,
            errno: 0,
        };
        let (top, mut pidfd) = (self.stack.as_mut_ptr_range().end.cast(), -1 as c_int);
        // SAFETY: the launcher's threads all sleep until the child has called `execve` or exited.
        // Until then the child alone uses the plan and the stack, which both outlive it.
        let pid = unsafe {
            libc::clone(child_main, top, CLONE_FLAGS, (&raw mut plan).cast(), &raw mut pidfd)
        };
        check(pid)?;
        // SAFETY: `clone` made this descriptor, and nothing else owns it.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        if plan.errno != 0 {
            // SAFETY: a null status is allowed.
            unsafe { libc::waitpid(pid, null_mut(), 0) };
            return Err(io::Error::from_raw_os_error(plan.errno));
        }
        Ok(Child { pid, pidfd })
    }
}

/// Whether `assignment` is of the form `NAME=VALUE`, with this name.
fn sets(assignment: &CStr, name: &OsStr) -> bool {
    assignment.to_bytes().strip_prefix(name.as_bytes()).is_some_and(|rest| rest.starts_with(b"="))
}

/// Whether the kernel, and whatever filters or emulates it, can start a child as `spawn` does.
pub fn is_supported() -> bool {
    extern "C" fn exit(_: *mut c_void) -> c_int {
        0
    }
    let (mut stack, mut pidfd) = ([0u128; 256], -1 as c_int);
    // SAFETY: this thread sleeps while the child uses the stack. The child and the descriptor are
    // those that `clone` has just made.
    unsafe {
        let top = stack.as_mut_ptr_range().end.cast();
        let pid = libc::clone(exit, top, CLONE_FLAGS, null_mut(), &raw mut pidfd);
        if pid > 0 {
            libc::waitpid(pid, null_mut(), 0);
        }
        // A kernel before 5.2 ignores the flag.
        pid > 0 && pidfd >= 0 && libc::close(pidfd) == 0
    }
}

extern "C" fn child_main(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own plan, and does not touch it while the child runs.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    plan.errno = match prepare_and_execute(plan) {
        Err(error) => error.raw_os_error().unwrap_or(libc::EINVAL),
    };
    127
}

fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn prepare_and_execute(plan: &mut Plan) -> io::Result<std::convert::Infallible> {
    // SAFETY: these are plain system calls on memory that the plan keeps alive.
    unsafe {
        let password = match &plan.sandbox {
            Some(sandbox) => sandbox.password,
            None => 0,
        };
        check(libc::syscall(libc::SYS_setpgid, 0, 0, password))?;
        check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
        unobserved::enter(&plan.folder)?;
        for &(resource, limit) in &plan.limits {
            rustix::process::setrlimit(resource, limit)?;
        }
        if let Some(Confined { ruleset, signal_filter, reads_own_maps, .. }) = &mut plan.sandbox {
            // A rule names a file, and this one is there only now.
            if *reads_own_maps {
                let file = libc::open(c"/proc/self/maps".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
                let (rule, kind) =
                    (PathRule { access: LANDLOCK_READ_FILE, file }, LANDLOCK_RULE_PATH_BENEATH);
                libc::syscall(
                    libc::SYS_landlock_add_rule,
                    ruleset.as_raw_fd(),
                    kind,
                    &raw const rule,
                    0,
                );
            }
            check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
            if let Some(filter) = signal_filter {
                seccomp::fill_in_pid(filter, libc::syscall(libc::SYS_getpid) as u32);
                filtered::load(filter)?;
            }
        }
        for (target, file) in (0..).zip(plan.files) {
            match file.as_raw_fd() {
                same if same == target => check(libc::fcntl(same, libc::F_SETFD, 0))?,
                other => check(libc::dup2(other, target))?,
            }
        }
        let no_signals: libc::sigset_t = std::mem::zeroed();
        check(libc::sigprocmask(libc::SIG_SETMASK, &no_signals, null_mut()))?;
        unobserved::execute(&plan.path, &plan.words, &plan.env);
    }
    Err(io::Error::last_os_error())
}

/// Puts the launcher in the state that its programs should inherit, and out of the terminal's reach.
pub fn detach_launcher() {
    // SAFETY: the launcher has one thread and has opened no file yet.
    unsafe {
        libc::setsid();
        if libc::syscall(libc::SYS_close_range, 3, c_int::MAX, 0) != 0 {
            for file in 3..1024 {
                libc::close(file);
            }
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        // It must outlive a signal that is sent to every process, to clean up after the judge.
        let mut all: libc::sigset_t = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, null_mut());
    }
    _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
}

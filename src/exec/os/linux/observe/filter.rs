//! The seccomp filter that reports a program's file accesses.
//!
//! It is written out by hand, because `seccompiler` has no action for user notification. A filter
//! cannot be removed, so only a thread that starts nothing but observed programs installs it.
#![allow(unsafe_code)]

use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::LazyLock;

use libc::{c_long, c_ulong, seccomp_data, sock_filter};

use super::calls;
use super::listener::Listener;
use crate::exec::os::linux::unobserved::MARK;

/// The kernel's `AUDIT_ARCH` number for the architectures whose calls are known.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};
/// x86-64 has a second set of call numbers, with this bit set.
const X32_BIT: u32 = 1 << 30;
/// Every call that names a file has a lower number.
const CALL_NUMBERS: c_long = 512;

/// Whether a reported call is one that [`calls::decode`] can read.
pub fn is_native(call: &seccomp_data) -> bool {
    Some(call.arch) == ARCHITECTURE && (call.nr as u32) < X32_BIT
}

/// False on a kernel before 5.5, in a container that refuses it, and below another listener, such
/// as that of a judge that runs this one.
pub fn is_possible() -> bool {
    static IS_POSSIBLE: LazyLock<bool> = LazyLock::new(|| {
        // The filter ends with the thread that tries it.
        let trial = || Listener::new(install_filter()?).check_support();
        let outcome = std::thread::Builder::new().spawn(trial).and_then(|thread| {
            thread.join().unwrap_or_else(|_| Err(io::Error::other("the trial panicked")))
        });
        if let Err(error) = &outcome {
            tracing::debug!("file accesses cannot be observed here: {error}");
        }
        outcome.is_ok()
    });
    *IS_POSSIBLE
}

/// Puts the calling thread and its future children under the filter, and returns the listener.
/// From here on the thread's own calls on files wait until the listener is served or closed.
pub fn install_filter() -> io::Result<OwnedFd> {
    let steps = compile(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?);
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_ptr().cast_mut() };
    rustix::thread::set_no_new_privs(true)?;
    let install = |flags: c_ulong| {
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: the program and its steps outlive the call, and nothing else owns the result.
        match unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) } {
            ..0 => Err(io::Error::last_os_error()),
            listener => Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) }),
        }
    };
    // Without `SPEC_ALLOW`, older kernels slow a filtered program down to guard against Spectre.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // From Linux 5.19, a signal cannot interrupt a call that the observer has begun to look at.
    install(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| install(flags))
}

fn compile(architecture: u32) -> Vec<sock_filter> {
    let mut steps = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(libc::BPF_JEQ, architecture, 1, 0),
        REPORT,
        load(offset_of!(seccomp_data, nr)),
        jump(libc::BPF_JGE, X32_BIT, 0, 1),
        REPORT,
    ];
    for number in 0..CALL_NUMBERS {
        if let Some(rule) = rule_for(number) {
            steps.push(jump(libc::BPF_JEQ, number as u32, 0, rule.len() as u8));
            steps.extend(rule);
        }
    }
    steps.push(ALLOW);
    steps
}

/// The steps that decide on one call, or `None` if it always goes through.
fn rule_for(number: c_long) -> Option<Vec<sock_filter>> {
    match number {
        // A ring opens files without a system call. Its users fall back when the kernel has none.
        libc::SYS_io_uring_setup => Some(vec![end(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32)]),
        libc::SYS_openat | libc::SYS_getdents64 | libc::SYS_chdir | libc::SYS_execve => {
            Some(report_unless_marked())
        }
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        libc::SYS_newfstatat => Some(report_unless_fstat(3)),
        libc::SYS_statx => Some(report_unless_fstat(2)),
        libc::SYS_seccomp => {
            let wants_listener = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;
            Some(vec![load(argument(1)), jump(libc::BPF_JSET, wants_listener, 0, 1), REPORT, ALLOW])
        }
        _ if calls::decode(number, &[0; 6]).is_some() => Some(vec![REPORT]),
        _ => None,
    }
}

fn report_unless_marked() -> Vec<sock_filter> {
    let mark = *MARK as u64;
    vec![
        load(argument(5)),
        jump(libc::BPF_JEQ, mark as u32, 0, 3),
        load(argument(5) + 4),
        jump(libc::BPF_JEQ, (mark >> 32) as u32, 0, 1),
        ALLOW,
        REPORT,
    ]
}

/// C libraries make `fstat` of these calls. The file is open already, so it has been reported.
fn report_unless_fstat(flags_argument: usize) -> Vec<sock_filter> {
    vec![
        load(argument(0)),
        jump(libc::BPF_JEQ, libc::AT_FDCWD as u32, 3, 0),
        load(argument(flags_argument)),
        jump(libc::BPF_JSET, libc::AT_EMPTY_PATH as u32, 0, 1),
        ALLOW,
        REPORT,
    ]
}

const ALLOW: sock_filter = end(libc::SECCOMP_RET_ALLOW);
const REPORT: sock_filter = end(libc::SECCOMP_RET_USER_NOTIF);

/// The offset of an argument's lower half.
fn argument(index: usize) -> usize {
    offset_of!(seccomp_data, args) + 8 * index
}

fn load(offset: usize) -> sock_filter {
    let code = (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16;
    sock_filter { code, jt: 0, jf: 0, k: offset as u32 }
}

/// Compares the loaded word with `value`, and skips one of the two numbers of steps.
fn jump(test: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    let code = (libc::BPF_JMP | test | libc::BPF_K) as u16;
    sock_filter { code, jt: if_true, jf: if_false, k: value }
}

const fn end(action: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_RET | libc::BPF_K) as u16, jt: 0, jf: 0, k: action }
}

//! The descriptor on which the kernel reports paused calls, and takes the replies to them.
//!
//! Closing it is always safe: the calls that wait, and all later ones, then fail with `ENOSYS`.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};

use libc::{seccomp_notif, seccomp_notif_resp};
use rustix::event::{PollFd, PollFlags};
use rustix::io::retry_on_intr;

/// From Linux 6.6, the caller and the observer hand one CPU back and forth.
const SYNC_WAKE_UP: libc::c_ulong = 1;

pub struct Listener(OwnedFd);

pub enum Reply {
    /// The kernel carries the call out.
    Continue,
    /// The call fails with `EACCES`.
    Refuse,
    /// The call does nothing, and returns this.
    Value(i64),
    /// The call does nothing, and fails with this error number.
    Fail(i32),
    /// The call returns a new descriptor for this file.
    File { file: File, closes_on_exec: bool },
}

impl Listener {
    pub fn new(file: OwnedFd) -> Self {
        // SAFETY: the argument is a number. An older kernel refuses it, and is only slower.
        unsafe { libc::ioctl(file.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Self(file)
    }

    /// Fails unless the kernel knows [`Reply::Continue`]. Call it while no call is paused.
    pub fn check_support(&self) -> io::Result<()> {
        match self.reply(0, Reply::Continue) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    /// Waits for a call. False once `stop` is readable, or no process is left under the filter.
    pub fn wait(&self, stop: &impl AsFd) -> bool {
        let mut files = [PollFd::new(&self.0, PollFlags::IN), PollFd::new(stop, PollFlags::IN)];
        retry_on_intr(|| rustix::event::poll(&mut files, None)).is_ok()
            && files[1].revents().is_empty()
            && !files[0].revents().contains(PollFlags::HUP)
    }

    /// Whether `receive` may do the waiting. Before Linux 6.11 it would wait for ever once the last
    /// process under the filter is gone.
    pub fn notices_the_end() -> bool {
        let system = rustix::system::uname();
        let release = system.release().to_string_lossy();
        let numbers = release.split(['.', '-']).take(2).map_while(|part| part.parse::<u32>().ok());
        Vec::from_iter(numbers) >= vec![6, 11]
    }

    /// Fails if the caller has stopped waiting, or no process is left.
    pub fn receive(&self) -> io::Result<seccomp_notif> {
        // SAFETY: all zeros is a valid value, which the kernel demands and then fills in.
        unsafe {
            let mut paused: seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            check(libc::ioctl(self.0.as_raw_fd(), request, &raw mut paused))?;
            Ok(paused)
        }
    }

    /// Gives the caller a descriptor for the file, and returns its number there.
    fn hand_over(&self, id: u64, file: &File, closes_on_exec: bool) -> io::Result<i32> {
        let request = libc::seccomp_notif_addfd {
            id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the request outlives the call.
        let descriptor = unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const request)
        };
        check(descriptor).map(|()| descriptor)
    }

    /// Fails if the caller has stopped waiting.
    pub fn reply(&self, id: u64, reply: Reply) -> io::Result<()> {
        let mut response = seccomp_notif_resp { id, val: 0, error: 0, flags: 0 };
        match reply {
            Reply::Continue => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Reply::Refuse => response.error = -libc::EACCES,
            Reply::Value(value) => response.val = value,
            Reply::Fail(errno) => response.error = -errno,
            Reply::File { file, closes_on_exec } => match self.hand_over(id, &file, closes_on_exec)
            {
                Ok(descriptor) => response.val = descriptor.into(),
                Err(_) => response.error = -libc::EACCES,
            },
        }
        loop {
            let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
            // SAFETY: the response outlives the call.
            match check(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut response) }) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

fn check(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

//! A thread of the launcher that is under the sandbox's seccomp filters, and runs confined programs.
//!
//! Loading a filter takes longer than a small case does. A child of this thread has them for nothing.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};

use super::seccomp::{self, Filter};
use crate::exec::Confinement;

thread_local! {
    static LOADED: Cell<Option<(Confinement, u64)>> = const { Cell::new(None) };
}

/// With this, a child can still lead a process group. It is gone once the child has called `execve`.
/// Fails unless the calling thread is under the filters of `kind`.
pub fn password(kind: Confinement) -> io::Result<u64> {
    let loaded = LOADED.get().filter(|(loaded, _)| *loaded == kind);
    loaded.map(|(_, password)| password).ok_or(io::ErrorKind::InvalidInput.into())
}

/// It lives as long as the launcher, since a child dies with the thread that started it.
pub struct Filtered<State> {
    pub kind: Confinement,
    lent: Sender<State>,
    returned: Receiver<State>,
}

impl<State: Send + 'static> Filtered<State> {
    pub fn start(kind: Confinement, work: fn(State) -> State) -> io::Result<Self> {
        let ((lent, taken), (given, returned)) = (mpsc::channel(), mpsc::channel());
        let (tell, told) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            _ = tell.send(confine_this_thread(kind));
            taken.into_iter().for_each(|state| _ = given.send(work(state)));
        })?;
        told.recv().map_err(io::Error::other)??;
        Ok(Self { kind, lent, returned })
    }

    /// Waits until the thread has done its work on `state`. `None` if the thread is gone.
    pub fn lend(&self, state: State) -> Option<State> {
        self.lent.send(state).ok()?;
        self.returned.recv().ok()
    }
}

fn confine_this_thread(kind: Confinement) -> io::Result<()> {
    let mut random = [0; 8];
    rustix::rand::getrandom(&mut random, rustix::rand::GetRandomFlags::empty())?;
    let password = u64::from_ne_bytes(random);
    give_up_privileges()?;
    seccomp::compile(kind, password)?.iter().try_for_each(load)?;
    LOADED.set(Some((kind, password)));
    Ok(())
}

/// Of the calling thread alone.
fn give_up_privileges() -> io::Result<()> {
    use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
    let none = CapabilitySet::empty();
    set_no_new_privs(true)?;
    Ok(set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?)
}

/// For the calling thread. Allocates nothing.
pub fn load(filter: &Filter) -> io::Result<()> {
    let program =
        libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // SAFETY: the program and its steps outlive the call.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program)
    } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

//! Finds out which files a program uses, through seccomp's user notification.
//!
//! A thread of the launcher installs a filter ([`filter`]) that all its programs inherit. The
//! kernel then pauses each system call that names a file ([`calls`]) and reports it to a thread of
//! the judge ([`observer`]). That thread reads the path from the paused process ([`caller`]), notes
//! it ([`recording`]) and lets the call go on. The launcher says whose calls come next
//! ([`announcement`]).
//!
//! Observation is no security boundary: that is the sandbox's job. It must never change what a
//! program does without setting `was_disturbed`, or miss a file without clearing `is_complete`.

mod announcement;
mod caller;
mod calls;
mod filter;
mod listener;
mod observer;
mod private_files;
mod recording;

pub use announcement::{Announcement, announce};
pub use filter::{install_filter, is_possible};
pub use observer::{Observation, Observer, Run};

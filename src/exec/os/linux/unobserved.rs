//! The launcher's own system calls, which the observing filter lets through unreported.
//!
//! The launcher's thread that starts and supervises an observed program is itself under that filter.
//! Its calls need not wait for the judge, so they carry a random mark in the sixth argument, which
//! these calls ignore. A program never has the mark, since `execve` replaces its memory.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_long};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::LazyLock;

pub static MARK: LazyLock<usize> = LazyLock::new(|| RandomState::new().hash_one(0) as usize);

/// Where `linux_dirent64` has its length and its name.
const ENTRY_LENGTH: usize = 16;
const ENTRY_NAME: usize = 19;

/// # Safety
/// The arguments must be valid for the call.
unsafe fn marked(call: c_long, [a, b, c]: [usize; 3]) -> io::Result<usize> {
    // SAFETY: the caller vouches for the arguments that the kernel reads.
    let result = unsafe { libc::syscall(call, a, b, c, 0usize, 0usize, *MARK) };
    usize::try_from(result).map_err(|_| io::Error::last_os_error())
}

/// Allocates nothing.
pub fn enter(folder: &CStr) -> io::Result<()> {
    // SAFETY: the path outlives the call.
    unsafe { marked(libc::SYS_chdir, [folder.as_ptr().expose_provenance(), 0, 0]) }.map(drop)
}

/// `execve`, which returns only if it fails. The judge has noted the program beforehand.
///
/// # Safety
/// Both lists must hold C strings, and end with a null pointer.
pub unsafe fn execute(program: &CStr, words: &[*const c_char], env: &[*const c_char]) {
    let arguments = [
        program.as_ptr().expose_provenance(),
        words.as_ptr().expose_provenance(),
        env.as_ptr().expose_provenance(),
    ];
    // SAFETY: the caller vouches for the lists.
    _ = unsafe { marked(libc::SYS_execve, arguments) };
}

fn open(path: &str) -> io::Result<File> {
    let path = CString::new(path)?;
    let flags = libc::O_RDONLY | libc::O_CLOEXEC;
    let arguments = [libc::AT_FDCWD as usize, path.as_ptr().expose_provenance(), flags as usize];
    // SAFETY: the path outlives the call, and nothing else owns the new descriptor.
    unsafe { Ok(File::from_raw_fd(marked(libc::SYS_openat, arguments)? as i32)) }
}

pub fn read(path: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1024);
    // `take` keeps the standard library from asking for the size, which `/proc` does not know.
    open(path)?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The entries of a folder whose names are numbers. A folder that is gone has none.
pub fn numbered_entries(folder: &str) -> Vec<i32> {
    let mut numbers = Vec::new();
    let Ok(folder) = open(folder) else { return numbers };
    let mut buffer = [0u8; 4096];
    loop {
        let address = buffer.as_mut_ptr().expose_provenance();
        let arguments = [folder.as_raw_fd() as usize, address, buffer.len()];
        // SAFETY: the kernel writes at most the buffer's length.
        let Ok(length @ 1..) = (unsafe { marked(libc::SYS_getdents64, arguments) }) else {
            return numbers;
        };
        let mut rest = &buffer[..length];
        while !rest.is_empty() {
            let entry_length = u16::from_ne_bytes([rest[ENTRY_LENGTH], rest[ENTRY_LENGTH + 1]]);
            let (entry, after) = rest.split_at(entry_length.into());
            let name = entry[ENTRY_NAME..].split(|&byte| byte == 0).next().unwrap_or_default();
            numbers.extend(String::from_utf8_lossy(name).parse::<i32>());
            rest = after;
        }
    }
}

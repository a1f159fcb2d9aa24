//! Turns the reported calls of one program, or of one warm interpreter, into its [`Accesses`].
//!
//! The observer calls this before the kernel carries a call out, so the outcome is not known. Where
//! that leaves doubt, a path counts as used: one too many costs a rerun, one too few a wrong pass.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::caller::{Caller, NoPath};
use super::calls::{Call, Name};
use super::listener::Reply;
use crate::exec::accesses::{Accesses, FileMonitor};
use crate::files::paths;

const MOST_MISSING: usize = 8;
/// The kernel's limits on a `#!` line, and on scripts that are each other's interpreters.
const LONGEST_SHEBANG: u64 = 256;
const MOST_INTERPRETERS: usize = 5;
/// The C library asks these for user and host names in many a program. They hold no project's data.
const NAME_SERVICES: [&str; 4] =
    ["/var/run/nscd", "/run/nscd", "/run/systemd/userdb", "/var/lib/sss/pipes"];

#[derive(Default)]
pub struct Recording {
    /// A build uses thousands of paths, and plain text is much quicker to hash.
    used: HashSet<OsString>,
    opened: HashSet<PathBuf>,
    listed: HashSet<PathBuf>,
    written: HashSet<PathBuf>,
    missing: Vec<String>,
    refused: Option<PathBuf>,
    /// What the program created or emptied. All that it finds there is its own work.
    own: HashSet<PathBuf>,
    /// For each hard link that the program made, the file's older name.
    hard_links: HashMap<PathBuf, PathBuf>,
    /// From then on, a path in the workspace may lead out of it.
    has_made_symbolic_link: bool,
    pub may_have_missed: bool,
}

impl Recording {
    pub fn accesses(&self) -> Accesses {
        Accesses {
            used: sorted(&self.used),
            opened: sorted(&self.opened),
            listed: sorted(&self.listed),
            written: sorted(&self.written),
            missing: self.missing.clone(),
            refused: self.refused.clone(),
            is_complete: !self.may_have_missed,
            was_disturbed: false,
            before_fork: None,
        }
    }
}

fn sorted(paths: &HashSet<impl AsRef<OsStr>>) -> Vec<PathBuf> {
    let mut texts = Vec::from_iter(paths.iter().map(AsRef::as_ref));
    texts.sort_unstable();
    texts.into_iter().map(PathBuf::from).collect()
}

/// Adds one paused call to a recording.
pub struct Recorder<'a> {
    pub recording: &'a mut Recording,
    pub was_disturbed: &'a mut bool,
    pub caller: Caller,
    pub monitor: &'a dyn FileMonitor,
    pub workspace: &'a Path,
    /// The sandbox will refuse every change outside the workspace.
    pub is_confined: bool,
}

/// Why a call was not followed to its end.
enum Early {
    NoPath(NoPath),
    Refused,
}

impl From<NoPath> for Early {
    fn from(reason: NoPath) -> Self {
        Self::NoPath(reason)
    }
}

impl Recorder<'_> {
    pub fn record(mut self, call: Call) -> Reply {
        match self.follow(call) {
            Ok(()) | Err(Early::NoPath(NoPath::Harmless)) => Reply::Continue,
            Err(Early::Refused) => Reply::Refuse,
            Err(Early::NoPath(NoPath::Hidden(error))) => {
                self.miss(&format!("its memory cannot be read: {error}"));
                Reply::Continue
            }
        }
    }

    /// Stands for the launcher's `chdir` and `execve`. The folder counts, since it may be a link.
    pub fn start(mut self, program: &Path, working_folder: &Path) {
        let working_folder = self.tidy(working_folder);
        self.note_use(&working_folder);
        self.execute(program, &working_folder);
    }

    fn follow(&mut self, call: Call) -> Result<(), Early> {
        match call {
            Call::Open { name, flags } => self.open(name, flags)?,
            Call::OpenHow { name, how } => {
                let (mut flags, mut resolve) = ([0; 8], [0; 8]);
                self.caller.read(how, &mut flags)?;
                self.caller.read(how + 16, &mut resolve)?;
                if u64::from_ne_bytes(resolve) & libc::RESOLVE_IN_ROOT != 0 {
                    self.miss("it opened a file below a root of its own");
                }
                self.open(name, u64::from_ne_bytes(flags) as i32)?;
            }
            Call::Probe(name) => {
                let spelling = self.caller.spelling(name.address)?;
                // A file that is open already has been noted.
                if paths::parent(&spelling) != Path::new("/proc/self/fd") {
                    let path = self.tidy(&self.caller.locate(name.folder, &spelling)?);
                    self.note_use(&path);
                }
            }
            Call::Execute(name) => {
                let program = self.path(name)?;
                let working_folder = self.caller.open_file(libc::AT_FDCWD).unwrap_or_default();
                self.execute(&program, &working_folder);
            }
            Call::List { folder } => {
                let folder = self.caller.open_file(folder)?;
                if self.is_input(&folder) && self.recording.listed.insert(folder.clone()) {
                    self.monitor.before_listing(&folder);
                }
            }
            Call::Create(name) => {
                let path = self.path(name)?;
                self.create(path)?;
            }
            Call::Truncate(name) => {
                let path = self.path(name)?;
                self.change(&path, true)?;
            }
            Call::Remove(name) => {
                let path = self.path(name)?;
                self.change(&path, false)?;
            }
            Call::Rename { from, to, has_flags } => {
                let (from, to) = (self.path(from)?, self.path(to)?);
                self.rename(&from, to, has_flags)?;
            }
            Call::HardLink { from, to } => {
                let (from, to) = (self.path(from)?, self.path(to)?);
                self.note_use(&from);
                self.create(to.clone())?;
                self.recording.hard_links.insert(to, from);
            }
            Call::SymbolicLink { target, link } => {
                let link = self.path(link)?;
                // A link to a missing file cannot be resolved when it is read, so this is noted now.
                let target = self.tidy(&paths::parent(&link).join(self.caller.spelling(target)?));
                self.note_use(&target);
                self.recording.has_made_symbolic_link = true;
                self.create(link)?;
            }
            Call::Connect { address, length } => self.connect(address, length)?,
            Call::Escape => self.miss("it changed what paths mean, or opened a file without one"),
            Call::Listen => *self.was_disturbed = true,
        }
        Ok(())
    }

    fn open(&mut self, name: Name, flags: i32) -> Result<(), Early> {
        let spelling = self.caller.spelling(name.address)?;
        let path = self.tidy(&self.caller.locate(name.folder, &spelling)?);
        let has = |flag: i32| flags & flag == flag;
        let mode = flags & libc::O_ACCMODE;
        if has(libc::O_PATH) || has(libc::O_TMPFILE) {
            self.note_use(&path);
        } else if has(libc::O_CREAT | libc::O_EXCL) {
            self.create(path)?;
        } else if has(libc::O_TRUNC) || (has(libc::O_CREAT) && !path.exists()) {
            self.change(&path, true)?;
            if has(libc::O_CREAT) || path.exists() {
                self.take_over(path);
            } else {
                self.note_use(&path);
            }
        } else if mode == libc::O_RDONLY {
            self.note_use(&path);
            if self.is_confined && self.is_input(&path) {
                self.recording.opened.insert(path.clone());
            }
            if name.folder == libc::AT_FDCWD && spelling.is_relative() {
                self.note_if_missing(&spelling, &path);
            }
        } else {
            if mode != libc::O_WRONLY || !path.exists() {
                self.note_use(&path);
            }
            self.change(&path, true)?;
        }
        Ok(())
    }

    /// The kernel opens the interpreter of a script by itself, without a call to report.
    fn execute(&mut self, program: &Path, working_folder: &Path) {
        let mut program = self.tidy(&working_folder.join(program));
        for _ in 0..=MOST_INTERPRETERS {
            self.note_use(&program);
            let Ok(metadata) = fs::metadata(&program) else { break };
            if !metadata.is_file() {
                break;
            }
            if metadata.mode() & (libc::S_ISUID | libc::S_ISGID) != 0 {
                // Under a filter, the program does not get its owner's rights.
                *self.was_disturbed = true;
            }
            let Some(interpreter) = interpreter_of(&program) else { break };
            program = self.tidy(&working_folder.join(interpreter));
        }
    }

    /// For a call that fails if the name is taken, and then has only probed it.
    fn create(&mut self, path: PathBuf) -> Result<(), Early> {
        if path.symlink_metadata().is_ok() {
            self.note_use(&path);
        } else {
            self.change(&path, false)?;
            self.take_over(path);
        }
        Ok(())
    }

    fn rename(&mut self, from: &Path, to: PathBuf, has_flags: bool) -> Result<(), Early> {
        self.note_use(from);
        if has_flags {
            // It swaps the two, or fails if the new name is taken.
            self.note_use(&to);
        }
        self.change(from, false)?;
        self.change(&to, false)?;
        let Ok(moved) = from.symlink_metadata() else { return Ok(()) };
        if !moved.is_file() && self.is_input(from) {
            self.miss("it moved a folder or a link, which gives files new names");
        }
        if let Some(older_name) = self.recording.hard_links.remove(from) {
            self.recording.hard_links.insert(to.clone(), older_name);
        }
        self.take_over(to);
        Ok(())
    }

    /// A service may read files for the program, and nothing reports those.
    fn connect(&mut self, address: u64, length: u64) -> Result<(), Early> {
        let mut buffer = [0; size_of::<libc::sockaddr_un>()];
        let length = (length as u32 as usize).clamp(2, buffer.len());
        self.caller.read(address, &mut buffer[..length])?;
        let family = i32::from(u16::from_ne_bytes([buffer[0], buffer[1]]));
        let name = buffer[2..].split(|&byte| byte == 0).next().unwrap_or_default();
        if family == libc::AF_UNIX && !name.is_empty() {
            let spelling = Path::new(OsStr::from_bytes(name));
            let socket = self.tidy(&self.caller.locate(libc::AT_FDCWD, spelling)?);
            let is_name_service = NAME_SERVICES.iter().any(|folder| socket.starts_with(folder));
            if is_name_service || !self.is_input(&socket) {
                return Ok(());
            }
            if !socket.exists() {
                self.note_use(&socket);
                return Ok(());
            }
        }
        if family != libc::AF_UNSPEC && family != libc::AF_NETLINK {
            self.miss("it connected to a service");
        }
        Ok(())
    }

    fn path(&mut self, name: Name) -> Result<PathBuf, NoPath> {
        let spelling = self.caller.spelling(name.address)?;
        Ok(self.tidy(&self.caller.locate(name.folder, &spelling)?))
    }

    /// Takes `.` and `..` out of an absolute path, as the kernel will.
    fn tidy(&mut self, path: &Path) -> PathBuf {
        let mut tidy = PathBuf::with_capacity(path.as_os_str().len());
        for step in path.components() {
            if step != Component::ParentDir {
                tidy.push(step);
                continue;
            }
            // After a link, `..` leads to the parent of its target. After nothing, the call fails.
            if !tidy.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                self.note_use(&tidy);
                tidy = fs::canonicalize(&tidy).unwrap_or(tidy);
            }
            tidy.pop();
        }
        tidy
    }

    fn note_use(&mut self, path: &Path) {
        let target = self.target_of_own_link(path);
        let path = target.as_deref().unwrap_or(path);
        if !self.recording.used.contains(path.as_os_str()) && self.is_input(path) {
            self.recording.used.insert(path.into());
            self.monitor.before_use(path);
        }
    }

    fn note_if_missing(&mut self, spelling: &Path, path: &Path) {
        let missing = &mut self.recording.missing;
        let name = spelling.to_string_lossy().into_owned();
        if missing.len() < MOST_MISSING && !missing.contains(&name) && !path.exists() {
            missing.push(name);
        }
    }

    /// Asks the monitor whether the program may change `path`.
    fn change(&mut self, path: &Path, follows_links: bool) -> Result<(), Early> {
        let mut path = path.to_path_buf();
        if follows_links {
            path = self.target_of_own_link(&path).unwrap_or(path);
            path = self.recording.hard_links.get(&path).cloned().unwrap_or(path);
        } else if let Some(folder) = self.target_of_own_link(paths::parent(&path)) {
            path = folder.join(path.file_name().unwrap_or_default());
        }
        if self.is_left_out(&path) {
            return Ok(());
        }
        self.recording.written.insert(path.clone());
        if self.monitor.may_change(&path, follows_links) {
            return Ok(());
        }
        self.recording.refused.get_or_insert(path);
        Err(Early::Refused)
    }

    /// Notes that the program is about to create or empty `path`. If it cannot, what it later finds
    /// there is not its own, and what keeps it from writing is an input.
    fn take_over(&mut self, path: PathBuf) {
        if !self.is_input(&path) {
            return;
        }
        let place = if path.exists() { &path } else { paths::parent(&path) };
        if !self.is_confined && rustix::fs::access(place, rustix::fs::Access::WRITE_OK).is_ok() {
            self.recording.own.insert(path);
        } else {
            self.note_use(place);
        }
    }

    /// Where a path that seems to be the program's own really leads, if it has made links.
    fn target_of_own_link(&self, path: &Path) -> Option<PathBuf> {
        let is_own = || path.starts_with(self.workspace) || self.is_own(path);
        if !self.recording.has_made_symbolic_link || !is_own() {
            return None;
        }
        path.ancestors().find_map(|existing| {
            let mut real = fs::canonicalize(existing).ok()?;
            real.extend(path.strip_prefix(existing).ok()?);
            Some(real)
        })
    }

    fn is_input(&self, path: &Path) -> bool {
        !self.is_left_out(path) && !self.is_own(path)
    }

    fn is_own(&self, path: &Path) -> bool {
        let own = &self.recording.own;
        !own.is_empty() && path.ancestors().any(|folder| own.contains(folder))
    }

    fn is_left_out(&self, path: &Path) -> bool {
        match path.iter().nth(1).map(OsStr::as_bytes) {
            Some(b"proc" | b"sys") => true,
            Some(b"dev") if !path.starts_with("/dev/shm") => true,
            _ => path.starts_with(self.workspace),
        }
    }

    fn miss(&mut self, reason: &str) {
        if !self.recording.may_have_missed {
            tracing::debug!("process {} may use files unobserved: {reason}", self.caller.0);
        }
        self.recording.may_have_missed = true;
    }
}

/// The first word of a file's `#!` line.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::with_capacity(LONGEST_SHEBANG as usize);
    File::open(script).ok()?.take(LONGEST_SHEBANG).read_to_end(&mut start).ok()?;
    let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let word = line.split(|byte| b" \t\0".contains(byte)).find(|word| !word.is_empty())?;
    Some(OsStr::from_bytes(word).into())
}

//! Runs a solution that is a program: its files, its arguments, and what it leaves behind.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::named_files::{InputCopies, NamedFiles};
use super::verdict::{self, Fault};
use super::{Attempt, Judge, Trial, Worker};
use crate::build::{Executable, Invocation};
use crate::exec::cancel::Cancel;
use crate::exec::{Capture, Ending, FileMonitor, Finished, Launch, Runner, Spec, Workspace};
use crate::files::bytes::Bytes;
use crate::files::stable_link::StableLink;
use crate::files::{encoding, paths, system};
use crate::model::case::Part;
use crate::model::verdict::Verdict;
use crate::record::digest::digest;

/// With less room than this, a program that writes files may have failed for want of it.
const ROOM_FOR_A_FILE: u64 = 16 << 10;

/// A program that is about to start.
pub(super) struct Staged {
    pub spec: Spec,
    input_copies: InputCopies,
    _input: Option<InputPath>,
}

impl Judge<'_> {
    pub(super) fn run_process<'a>(
        &self,
        worker: &mut Worker,
        trial: &Trial<'a>,
        program: &Executable,
    ) -> io::Result<Attempt<'a>> {
        let runner = Runner::ready(&mut worker.solution)?;
        let staged = self.stage(runner, trial, program)?;
        let output_limit = trial.output_limit();
        let mut stdout = Capture::new(trial.expected.unwrap_or_default(), output_limit);
        let launch = self.launch(trial, program, staged.spec);
        let run = self.start(runner, launch, trial.stdin(), &mut stdout)?;

        let stdout_overflowed = stdout.has_overflowed();
        let files = NamedFiles::new(trial, &runner.workspace);
        let (output, missing_file) = output_of(trial, stdout.into_bytes()?, &files);
        let parts = other_parts(trial, &run, &files);
        let read_input = staged.input_copies.or_stdin(run.read_stdin, &runner.workspace);
        let mut printed = output.len() as u64;
        if trial.rules.output_limit_counts_stderr || wants(trial, &Part::Stderr) {
            printed += run.stderr_length;
        }
        let has_overflowed = stdout_overflowed
            || printed > output_limit
            || parts.iter().any(|(_, bytes)| bytes.len() as u64 > output_limit);
        let overflow = if has_overflowed { Some(output_limit) } else { None };

        let crash = program.crash(&run);
        let limits = verdict::solution_limits(trial.rules);
        let exit_code = wanted_exit_code(trial, &run);
        let fault = verdict::of_process(&run, &limits, overflow, exit_code, crash.as_ref());
        let own_exit_code = verdict::chosen_exit_code(&run);
        let mut attempt = Attempt { parts, ..Attempt::of_run(output, run) };
        attempt.facts.own_exit_code = own_exit_code;
        attempt.facts.read_input = read_input;
        if matches!(fault, Some((Verdict::RuntimeError, _))) {
            attempt.cause = crash.map(|crash| crash.summary);
        }
        let attempt = attempt.with(fault.or(missing_file));

        // A file that a full disk cut short is found wrong later, so this must come first.
        let is_at_risk = writes_files(trial) && !has_overflowed;
        if is_at_risk && system::room(&runner.workspace.scratch) < ROOM_FOR_A_FILE {
            let folder = std::env::temp_dir();
            let message = format!("{} is full; make room, or set TMPDIR", folder.display());
            return Ok(attempt.blamed_on_the_judge(message));
        }
        Ok(attempt)
    }

    pub(super) fn monitor_for(&self, trial: &Trial) -> Option<Arc<dyn FileMonitor>> {
        if trial.may_be_observed { self.monitor.clone() } else { None }
    }

    /// Adds the sandbox, the monitor and the debugging to a solution's process.
    pub(super) fn launch<'l>(
        &'l self,
        trial: &Trial,
        program: &'l Executable,
        spec: Spec,
    ) -> Launch<'l> {
        let mut launch = match (&self.confiner, &program.grants) {
            (Some(confiner), Some(grants)) => Launch::confined(spec, &confiner.sandbox, grants),
            _ => spec.into(),
        };
        launch.monitor = self.monitor_for(trial);
        if let Some(debugging) = &self.debugging {
            debugging.adjust(&mut launch.spec);
            launch.echo = Some(debugging.echo);
        }
        launch
    }

    pub(super) fn start(
        &self,
        runner: &mut Runner,
        launch: Launch,
        stdin: &[u8],
        stdout: &mut Capture,
    ) -> io::Result<Finished> {
        // A process that is not echoed is the judge's own business, such as asking for an outline.
        if let Some(debugging) = &self.debugging
            && !debugging.under.is_empty()
            && launch.echo.is_some()
        {
            return debugging.run_under(&runner.workspace, launch.spec, stdin, stdout);
        }
        let stdin = runner.workspace.stdin(stdin)?;
        runner.run(&launch, &stdin, stdout, self.cancel)
    }

    /// Writes the files that the solution is to find, and says how to start it.
    pub(super) fn stage(
        &self,
        runner: &Runner,
        trial: &Trial,
        program: &Executable,
    ) -> io::Result<Staged> {
        give_own_files(trial, program, &runner.workspace)?;
        let files = NamedFiles::new(trial, &runner.workspace);
        let mut input_copies = InputCopies::default();
        let mut named_files = give_files(trial, &files, &mut input_copies)?;
        named_files.extend(expected_file_names(trial));

        let argv = if program.is_call { &[] } else { trial.argv() };
        let mut input = None;
        if program.line.mentions("{input}") || argv.iter().any(|word| word.contains("{input}")) {
            let given = input.insert(InputPath::give(&runner.workspace, trial, self.cancel)?);
            input_copies.add(given.file.clone())?;
        }
        let mut limits = trial.enforced_limits();
        if writes_files(trial) {
            // One byte more shows that the limit was passed.
            limits.file_size = Some(trial.output_limit() + 1);
        }
        let invocation = Invocation {
            limits,
            may_start_warm: trial.arguments.is_empty() && trial.command().is_none(),
            arguments: trial.arguments.into(),
            argv,
            input_path: input.as_ref().map(|input| &*input.file),
            named_files,
        };

        let mut spec = program.spec(invocation, runner);
        if let Some(folder) = files.deeper_folder()? {
            spec.folder = folder.into();
        }
        for (name, value) in trial.command().iter().flat_map(|command| &command.env) {
            spec.env.retain(|(known, _)| known != &**name);
            spec.env.push((name.into(), value.into()));
        }
        if wants(trial, &Part::Stderr) {
            spec.stderr_kept = trial.output_limit() as usize;
        }
        Ok(Staged { spec, input_copies, _input: input })
    }
}

/// Writes the case's `files` and the `input_file` into the scratch folder, and makes the folders of
/// the `output_file`. Returns the names of them all.
fn give_files<'a>(
    trial: &Trial<'a>,
    files: &'a NamedFiles,
    input_copies: &mut InputCopies,
) -> io::Result<Vec<&'a str>> {
    let mut names = Vec::new();
    for (name, bytes) in trial.case.iter().flat_map(|(_, data)| &data.files) {
        files.give(name, bytes)?;
        names.push(*name);
    }
    for name in &files.inputs {
        input_copies.add(files.give(name, trial.input)?)?;
        names.push(name);
    }
    for name in &files.outputs {
        let path = files.make_room(name)?;
        // Only what the case gives may be there before the solution writes it.
        if !names.contains(&&**name) && path.is_file() {
            std::fs::remove_file(path)?;
        }
        names.push(name);
    }
    Ok(names)
}

/// Notes the files that a program has left in the scratch folder, if it failed.
pub(super) fn note_written_files(worker: &Worker, trial: &Trial, attempt: &mut Attempt) {
    let has_run = trial.programs.solution.executable().is_some_and(|program| !program.is_call);
    if has_run
        && Verdict::FAULTS.contains(&attempt.verdict)
        && let Some(runner) = &worker.solution
    {
        attempt.facts.written_files = NamedFiles::new(trial, &runner.workspace).written();
    }
}

/// Copies the files that a package or a hand-in has for the solution's working folder.
pub(super) fn give_own_files(
    trial: &Trial,
    program: &Executable,
    workspace: &Workspace,
) -> io::Result<()> {
    for (name, file) in &program.own_files {
        // An output file that was handed in must not pass for one that the solution wrote.
        let is_output = trial.rules.output_file.iter().any(|files| files.names.contains(name))
            || expected_file_names(trial).contains(&&**name);
        if !is_output {
            super::kattis::write_file(workspace, name, &std::fs::read(file)?)?;
        }
    }
    Ok(())
}

/// The solution's answer: its stdout, or its `output_file`. A file that is missing is a fault.
fn output_of<'a>(
    trial: &Trial,
    stdout: Bytes<'a>,
    files: &NamedFiles,
) -> (Bytes<'a>, Option<Fault>) {
    let mut output = stdout;
    if let Some(wanted) = &trial.rules.output_file {
        match files.outputs.iter().find_map(|name| files.read(name).ok()) {
            Some(written) => output = written,
            None if wanted.or_stdout => {}
            None => {
                let names = wanted.names.join(" or ");
                let message = format!("the output file {names} was not written");
                return (Bytes::Borrowed(b""), Some((Verdict::WrongAnswer, message)));
            }
        }
    }
    // On Windows, a program that prints a line feed writes CRLF.
    if cfg!(windows)
        && !trial.rules.keeps_bytes()
        && let Some(cleaned) = encoding::clean(&output)
    {
        output = Bytes::Owned(cleaned);
    }
    (output, None)
}

fn wanted_exit_code(trial: &Trial, run: &Finished) -> i32 {
    let allowed = verdict::allowed_exit_code(trial.rules, run);
    let Some(command) = trial.command() else { return allowed };
    // A bare `exit_code` is there for `bless` to fill in, so any code will do.
    if command.bare.contains(&Part::ExitCode)
        && let Ending::Exited(code) = run.ending
    {
        return code;
    }
    command.exit_code.unwrap_or(allowed)
}

/// Whether the case states this part of the outcome, or leaves it bare.
fn wants(trial: &Trial, part: &Part) -> bool {
    let Some(command) = trial.command() else { return false };
    command.bare.contains(part)
        || (*part == Part::Stderr && command.stderr.is_some())
        || (*part == Part::ExitCode && command.exit_code.is_some())
}

fn writes_files(trial: &Trial) -> bool {
    trial.rules.output_file.is_some() || !expected_file_names(trial).is_empty()
}

fn expected_file_names<'a>(trial: &Trial<'a>) -> Vec<&'a str> {
    let Some(command) = trial.command() else { return Vec::new() };
    let mut names: Vec<&str> = command.expected_files.iter().map(|(name, _)| &**name).collect();
    for part in &command.bare {
        if let Part::File(name) = part {
            names.push(name);
        }
    }
    names
}

/// The files, stderr and exit code that the case asks about.
fn other_parts(trial: &Trial, run: &Finished, files: &NamedFiles) -> Vec<(Part, Vec<u8>)> {
    let mut parts = Vec::new();
    for name in expected_file_names(trial) {
        if let Ok(written) = files.read(name) {
            parts.push((Part::File(name.into()), written.to_vec()));
        }
    }
    if wants(trial, &Part::Stderr) {
        parts.push((Part::Stderr, run.stderr.clone()));
    }
    if wants(trial, &Part::ExitCode)
        && let Ending::Exited(code) = run.ending
    {
        parts.push((Part::ExitCode, code.to_string().into()));
    }
    parts
}

/// `{input}`: a copy of the input under its own name. Programs print this path, so it goes through
/// a link that has the same name in every run.
struct InputPath {
    file: PathBuf,
    _link: Option<StableLink>,
}

impl InputPath {
    fn give(workspace: &Workspace, trial: &Trial, cancel: &Cancel) -> io::Result<Self> {
        let Some((suite, data)) = trial.case else {
            return Ok(Self { file: workspace.give("input", trial.input)?, _link: None });
        };
        let name = match data.case.input.as_ref().and_then(|input| input.path()) {
            // The workspace uses the name `stdin` itself.
            Some(path) if paths::file_name(path) != "stdin" => paths::file_name(path),
            _ => "input".into(),
        };
        let copy = workspace.give(&name, trial.input)?;
        let digest = digest([&suite.name, &data.case.name]);
        Ok(match StableLink::to(&workspace.given, &digest, || cancel.is_set()) {
            Some(link) => Self { file: link.path().join(&*name), _link: Some(link) },
            None => Self { file: copy, _link: None },
        })
    }
}

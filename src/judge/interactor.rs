//! Lets a solution talk to an interactor, and weighs what each side did.

use std::ffi::OsString;
use std::io;
use std::time::Duration;

use super::award::{MANAGER_OUTPUT, Said};
use super::checker::{self, INTERACTOR_OUTPUT};
use super::verdict::{self, Fault};
use super::{Attempt, Judge, Trial, Worker, kattis};
use crate::build::{Build, Executable, Invocation};
use crate::exec::dialogue::{self, Conversation};
use crate::exec::{Ending, Runner, Stop};
use crate::files::bytes::Bytes;
use crate::model::settings::Protocol;
use crate::model::units::{milliseconds, show_time};
use crate::model::verdict::Verdict;

/// The interactor waits for as long as the solution thinks. The dialogue notices if both hang.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);

impl Judge<'_> {
    pub(super) fn converse<'a>(
        &self,
        worker: &mut Worker,
        trial: &Trial,
        solution: &Executable,
        interactor: &Build,
    ) -> io::Result<Attempt<'a>> {
        let interactor = match checker::helper_executable(interactor, "interactor") {
            Ok(program) => program,
            Err(failed) => return Ok(*failed),
        };
        if let Some(message) = self.why_no_dialogue(trial) {
            return Ok(Attempt::unstarted(Verdict::JudgeError, message));
        }
        let protocol = trial.rules.protocol;
        let helper = Runner::ready(&mut worker.helper)?;
        let mut helper_spec = checker::helper_spec(helper, trial, interactor, None)?;
        helper_spec.limits.idle = ENDLESS;

        let runner = Runner::ready(&mut worker.solution)?;
        super::process::give_own_files(trial, solution, &runner.workspace)?;
        for (name, bytes) in trial.case.iter().flat_map(|(_, data)| &data.files) {
            kattis::write_file(&runner.workspace, name, bytes)?;
        }
        let mut spec = solution.spec(Invocation::new(trial.enforced_limits()), runner);
        // The input is the interactor's secret, so no argument leads to it.
        let argv = trial.argv().iter().filter(|word| !word.contains("{input}"));
        spec.words.extend(argv.map(OsString::from));
        if let Some(command) = trial.command() {
            spec.env.extend(command.env.iter().map(|(name, value)| (name.into(), value.into())));
        }
        let lets_it_finish =
            |ending: &Ending| accepts(ending, protocol) && protocol != Protocol::Game;
        let talk = dialogue::converse(
            (runner, self.launch(trial, solution, spec)),
            (helper, self.helper_launch(trial, helper_spec)),
            lets_it_finish,
            trial.output_limit(),
            self.cancel,
        )?;

        let own_fault = solutions_fault(trial, solution, &talk);
        let read = |name| helper.workspace.read_output(name).unwrap_or(Bytes::Borrowed(b""));
        let mut earned = None;
        let mut word = None;
        // CMS does not ask its manager about a solution that has failed, and an interactor that
        // was stopped with that solution has nothing to say.
        let is_asked = protocol != Protocol::Cms && !talk.interactor_was_cut_short;
        if is_asked || own_fault.is_none() {
            let run = &talk.interactor;
            let message = checker::feedback(helper, run, protocol, b"");
            // An interactor may well trip over the silence of a solution that has failed.
            let mut crash = None;
            if talk.interactor_came_first {
                crash = checker::own_crash(interactor, run, &talk.transcript);
            }
            word = verdict::of_helper("interactor", run, protocol, &message, crash.as_ref());
            if word.is_none() {
                let (workspace, stdout) = (&helper.workspace, &read(MANAGER_OUTPUT));
                let said = Said { run, workspace, stdout, message: &message };
                word = checker::take_points("interactor", &said, trial, &mut earned);
            }
        }

        let mut attempt = Attempt::of_run(read(INTERACTOR_OUTPUT), talk.solution);
        attempt.transcript = talk.transcript;
        attempt.earned = earned;
        attempt.facts.accesses.push(talk.interactor.accesses);
        if matches!(word, Some((Verdict::JudgeError, _))) {
            attempt.stderr = talk.interactor.stderr;
        }
        Ok(attempt.with(verdict::of_dialogue(own_fault, word, talk.interactor_came_first)))
    }

    fn why_no_dialogue(&self, trial: &Trial) -> Option<&'static str> {
        if self.debugging.as_ref().is_some_and(|debugging| !debugging.under.is_empty()) {
            return Some("--under cannot wrap a solution that talks to an interactor; drop it");
        }
        let command = trial.command()?;
        if command.states_an_outcome() || !command.bare.is_empty() || command.stdin.is_some() {
            return Some(
                "an interactive case can have `argv`, `env` and `files`, but no `stdin`, `expected_files`, `stderr` or `exit_code`",
            );
        }
        None
    }
}

fn accepts(ending: &Ending, protocol: Protocol) -> bool {
    verdict::word_of_exit(ending, protocol) == Some(true)
}

/// What the solution did wrong, whatever the interactor says.
fn solutions_fault(trial: &Trial, solution: &Executable, talk: &Conversation) -> Option<Fault> {
    let (rules, run, limit) = (trial.rules, &talk.solution, trial.output_limit());
    let has_overflowed =
        talk.has_overflowed || (rules.output_limit_counts_stderr && run.stderr_length > limit);
    let overflow = if has_overflowed { Some(limit) } else { None };
    let limits = verdict::solution_limits(rules);
    if talk.solution_was_held_back && overflow.is_none() {
        let waited = show_time(milliseconds(limits.idle));
        let message = format!("wrote faster than the interactor reads, and waited {waited} for it");
        return Some((Verdict::TimeLimit, message));
    }
    let (exit_code, crash) = (verdict::allowed_exit_code(rules, run), solution.crash(run));
    let fault = verdict::of_process(run, &limits, overflow, exit_code, crash.as_ref())?;

    // Being stopped because the interactor had left is no fault of the solution, and neither is
    // reading past the end of a game.
    let is_game_over = rules.protocol == Protocol::Game
        && talk.interactor_came_first
        && accepts(&talk.interactor.ending, rules.protocol);
    let is_excused = is_game_over || run.ending == Ending::Stopped(Stop::Asked);
    if is_excused && fault.0 == Verdict::RuntimeError { None } else { Some(fault) }
}

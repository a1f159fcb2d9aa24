//! Turns the facts of a run into a verdict. Every ranking of one fault over another is here.
//!
//! These functions only compute: they read no file and start no process.

use std::time::Duration;

use super::award::{TESTLIB_POINTS, testlib_points};
use crate::exec::{Ending, Finished, Limits, Stop};
use crate::language::uncaught::{Kind, Uncaught};
use crate::model::settings::{Protocol, Rules};
use crate::model::units::{GIB, milliseconds, show_size, show_time};
use crate::model::verdict::Verdict;
use crate::text;

/// A verdict other than AC, with its message.
pub type Fault = (Verdict, String);

pub fn solution_limits(rules: &Rules) -> Limits {
    let (cpu, memory) = (rules.time_limit, rules.memory_limit);
    Limits::new(cpu, 2 * cpu + Duration::from_secs(1), memory)
}

/// Generous, since a slow checker must not fail a right solution.
pub fn helper_limits(rules: &Rules) -> Limits {
    let own = solution_limits(rules);
    let cpu = rules.checker_time_limit.unwrap_or((2 * own.cpu).max(Duration::from_secs(10)));
    let idle =
        rules.checker_time_limit.unwrap_or_default().max(own.idle).max(Duration::from_secs(5));
    let promised = rules.kattis.map_or(0, |kattis| kattis.validator_memory);
    Limits { cpu, idle, memory: own.memory.max(2 * GIB).max(promised), ..own }
}

/// The code with which a program chose to exit. Runtimes, shells and sanitizers exit with a code too
/// after a crash, but never in silence, so with anything on stderr it is not known to be a choice.
pub fn chosen_exit_code(run: &Finished) -> Option<i32> {
    match run.ending {
        Ending::Exited(code) if run.stderr_length == 0 => Some(code),
        _ => None,
    }
}

/// The code with which it chose to exit if `allow_exit` has that, and else 0.
pub fn allowed_exit_code(rules: &Rules, run: &Finished) -> i32 {
    chosen_exit_code(run).filter(|code| rules.allow_exit.contains(code)).unwrap_or(0)
}

/// What went wrong in running, before the output is looked at. A limit outranks the signal that it
/// caused. `overflow` is the output limit, if it was passed.
pub fn of_process(
    run: &Finished,
    limits: &Limits,
    overflow: Option<u64>,
    exit_code: i32,
    crash: Option<&Uncaught>,
) -> Option<Fault> {
    let has_failed = run.ending != Ending::Exited(exit_code);
    let runtime_gave_up = crash.is_some_and(|crash| crash.kind == Kind::OutOfMemory);
    let time = |time: Duration| show_time(milliseconds(time));
    Some(match (&run.ending, overflow) {
        (Ending::NotStarted(_) | Ending::Lost, _) => {
            (Verdict::JudgeError, format!("the program {}", run.ending.describe()))
        }
        (_, Some(limit)) => {
            (Verdict::OutputLimit, format!("printed more than the limit of {}", show_size(limit)))
        }
        (Ending::Stopped(Stop::Processes), _) => (Verdict::RuntimeError, run.ending.describe()),
        _ if run.usage.memory > limits.memory || runtime_gave_up => (
            Verdict::MemoryLimit,
            format!("needed more memory than the limit of {}", show_size(limits.memory)),
        ),
        _ if run.usage.cpu > limits.cpu => (
            Verdict::TimeLimit,
            format!("used more CPU time than the limit of {}", time(limits.cpu)),
        ),
        (Ending::Stopped(Stop::Idle), _) => (
            Verdict::TimeLimit,
            format!(
                "was still waiting after {}, with a limit of {}",
                time(limits.idle),
                time(limits.cpu)
            ),
        ),
        _ if has_failed && exit_code != 0 => (
            Verdict::RuntimeError,
            format!("{}, where the case expects code {exit_code}", run.ending.describe()),
        ),
        _ if has_failed => match crash {
            Some(crash) => (Verdict::RuntimeError, crash.summary.clone()),
            None => (Verdict::RuntimeError, run.ending.describe()),
        },
        _ => return None,
    })
}

/// What the exit code alone means: `Some(true)` accepts or gives points, and `None` is a broken helper.
pub fn word_of_exit(ending: &Ending, protocol: Protocol) -> Option<bool> {
    match (protocol, ending) {
        (Protocol::Kattis, Ending::Exited(code @ (42 | 43))) => Some(*code == 42),
        (Protocol::Testlib | Protocol::Game, Ending::Exited(code @ (0 | 1 | 2 | 4 | 7 | 8))) => {
            Some(matches!(*code, 0 | TESTLIB_POINTS))
        }
        (Protocol::Cms, Ending::Exited(0)) => Some(true),
        (Protocol::CargoCompete | Protocol::Cph, Ending::Exited(code @ 0..126)) => Some(*code == 0),
        _ => None,
    }
}

/// The word of a checker or interactor; `None` accepts. An uncaught error exits with 1 or 2, which
/// would pass for a rejection. A failed assertion is one.
pub fn of_helper(
    role: &str,
    run: &Finished,
    protocol: Protocol,
    message: &[u8],
    crash: Option<&Uncaught>,
) -> Option<Fault> {
    let message = message.trim_ascii();
    let first_line = message.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let summary = match crash {
        Some(crash) => text::preview(crash.summary.as_bytes(), 200),
        None => text::preview(first_line, 200),
    };
    // Only these words tell testlib's `_pc(0)`, which may exit with 0, from an acceptance.
    let is_partial = matches!(protocol, Protocol::Testlib | Protocol::Game)
        && message.starts_with(b"partially correct");
    let broken = |what: String| Some((Verdict::JudgeError, format!("the {role} {what}")));
    let lacks_its_points =
        run.ending == Ending::Exited(TESTLIB_POINTS) && testlib_points(message).is_none();
    let word = word_of_exit(&run.ending, protocol).map(|accepts| accepts && !lacks_its_points);
    match (word, &run.ending) {
        (_, Ending::Exited(_)) if is_partial => Some((Verdict::WrongAnswer, summary)),
        (Some(true), _) => None,
        (Some(false), _)
            if protocol != Protocol::Kattis
                && crash.is_some_and(|crash| crash.kind != Kind::Assertion) =>
        {
            broken(format!("crashed: {summary}"))
        }
        (Some(false), _) if message.is_empty() => {
            Some((Verdict::WrongAnswer, format!("the {role} rejected it")))
        }
        (Some(false), _) => Some((Verdict::WrongAnswer, summary)),
        (None, Ending::Exited(code)) => {
            let codes = match protocol {
                Protocol::Kattis => "42 accepts and 43 rejects",
                Protocol::Cms => "it must exit with 0 and print a number from 0 to 1",
                _ => "0 accepts and 1 rejects",
            };
            broken(format!("exited with code {code}, where {codes}"))
        }
        (None, ending) => broken(ending.describe()),
    }
}

/// Ranks the faults of a dialogue: any JE, then a rejection that came before the solution ended,
/// then the solution's own fault, and last the interactor's word.
pub fn of_dialogue(
    solution: Option<Fault>,
    interactor: Option<Fault>,
    interactor_came_first: bool,
) -> Option<Fault> {
    let is_judges = |fault: &Option<Fault>| {
        fault.as_ref().is_some_and(|(verdict, _)| *verdict == Verdict::JudgeError)
    };
    if !is_judges(&solution) && (is_judges(&interactor) || interactor_came_first) {
        interactor.or(solution)
    } else {
        solution.or(interactor)
    }
}

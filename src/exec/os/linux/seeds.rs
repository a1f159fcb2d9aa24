//! In the judge: spreads the runs of one script over several warm interpreters.
//!
//! Python draws its hash seed when it starts, and a fork keeps it. With one interpreter, a solution
//! that depends on the order of a set would pass all its cases whenever that seed is lucky. The link
//! asks here which copy of the interpreter a launcher should use. Copies start only when they are
//! needed, so a run of one case starts one.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::exec::spec::{Spec, Warm};

/// This many runs of a script in a row never share an interpreter.
pub const SEEDS: u8 = 6;

/// In the sandbox a copy serves only one script, and starts more slowly than a cold run. So a
/// launcher makes further copies there only once the script has run this often.
const RUNS_BEFORE_COPIES_PAY: u32 = 2 * SEEDS as u32;

/// A launcher's process id, and the number of one of its copies.
type Interpreter = (i32, u8);

#[derive(Default)]
struct Runs {
    count: u32,
    /// The interpreters of the last few. A cold run has none.
    recent: VecDeque<Option<Interpreter>>,
}

#[derive(Default)]
struct History {
    runs_by_command: HashMap<Vec<OsString>, Runs>,
    /// For a launcher and the packages that its interpreters load, the copies by their last use.
    latest_first: HashMap<(i32, Vec<String>), Vec<u8>>,
}

static HISTORY: LazyLock<Mutex<History>> = LazyLock::new(Mutex::default);

/// A copy of this launcher that none of the script's last runs has used. `None` asks for a cold
/// start, which draws a seed of its own.
pub fn choose_copy(spec: &Spec, launcher: i32) -> Option<u8> {
    let Some(warm) = spec.warm.as_ref().filter(|warm| has_random_seed(spec, warm)) else {
        return Some(0);
    };
    let History { runs_by_command, latest_first } = &mut *HISTORY.lock();
    let runs = runs_by_command.entry(spec.words.clone()).or_default();
    let is_free = |copy: u8| !runs.recent.contains(&Some((launcher, copy)));
    let chosen = if spec.confinement.is_none() {
        // The copy that ran last is still in the processor's caches, and so forks fastest.
        let order = latest_first.entry((launcher, warm.packages.clone()));
        let order = order.or_insert_with(|| (0..SEEDS).collect());
        let place = order.iter().position(|&copy| is_free(copy))?;
        order[..=place].rotate_right(1);
        Some(order[0])
    } else {
        let copies = if runs.count < RUNS_BEFORE_COPIES_PAY { 1 } else { SEEDS };
        (0..copies).find(|&copy| is_free(copy))
    };

    runs.count = runs.count.saturating_add(1);
    runs.recent.push_back(chosen.map(|copy| (launcher, copy)));
    if runs.recent.len() == usize::from(SEEDS) {
        runs.recent.pop_front();
    }
    chosen
}

fn has_random_seed(spec: &Spec, warm: &Warm) -> bool {
    let Some(variable) = warm.seed_variable.as_deref() else { return false };
    let seed = match spec.env.iter().find(|(name, _)| name == variable) {
        Some((_, value)) => Some(value.clone()),
        None if spec.confinement.is_none() => std::env::var_os(variable),
        None => None,
    };
    seed.is_none_or(|seed| seed.is_empty() || seed == "random")
}

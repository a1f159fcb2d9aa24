//! Runs contenders in turn, so that a slow moment of the machine hits them all alike.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const ROUNDS: usize = 7;

/// Panics unless every case was accepted. It gets what the contender printed.
type Check = Box<dyn Fn(&str)>;

pub struct Contender {
    pub name: String,
    pub command: Command,
    pub check: Check,
    /// Comes before each start, and is not timed.
    prepare: Box<dyn Fn()>,
}

impl Contender {
    pub fn new(name: &str, folder: &Path, words: &[&str]) -> Self {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(folder).stdin(Stdio::null());
        // Each slows the start of the programs, which would hide the judge's share.
        command.env_remove("LD_LIBRARY_PATH").env_remove("NODE_EXTRA_CA_CERTS");
        Self { name: name.into(), command, check: Box::new(|_| {}), prepare: Box::new(|| {}) }
    }

    pub fn checked_by(self, check: impl Fn(&str) + 'static) -> Self {
        Self { check: Box::new(check), ..self }
    }

    pub fn prepared_by(self, prepare: impl Fn() + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn time(&mut self) -> Duration {
        (self.prepare)();
        let started = Instant::now();
        let output = self.command.output().expect("the contender starts");
        let elapsed = started.elapsed();
        let printed = [output.stdout, output.stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        assert!(output.status.success(), "{} failed:\n{printed}", self.name);
        (self.check)(&printed);
        elapsed
    }

    /// The most MB that a field of `/proc/PID/status` showed, in a run of its own.
    pub fn peak_megabytes(&mut self, field: &str) -> f64 {
        let mut child = self.command.stdout(Stdio::null()).spawn().expect("the contender starts");
        let mut peak = 0.0_f64;
        while child.try_wait().expect("it is our child").is_none() {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let line = status.lines().find_map(|line| line.strip_prefix(field));
            let kib = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok());
            peak = peak.max(kib.unwrap_or(0.0) * 1024.0 / 1e6);
            std::thread::sleep(Duration::from_micros(500));
        }
        peak
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// After one round unmeasured, to fill the caches.
pub fn compare(title: &str, rounds: usize, contenders: &mut [Contender]) {
    contenders.iter_mut().for_each(|one| _ = one.time());
    compare_at_once(title, rounds, contenders);
}

/// Prints each median, and the median of its ratios to the first contender in the same round.
pub fn compare_at_once(title: &str, rounds: usize, contenders: &mut [Contender]) {
    println!("\n{title}");
    let mut round =
        || contenders.iter_mut().map(|one| one.time().as_secs_f64()).collect::<Vec<_>>();
    let times: Vec<Vec<f64>> = (0..rounds).map(|_| round()).collect();
    for (at, contender) in contenders.iter().enumerate() {
        let milliseconds = 1000.0 * median(times.iter().map(|round| round[at]).collect());
        let ratio = median(times.iter().map(|round| round[at] / round[0]).collect());
        println!("  {:<34} {milliseconds:>10.2} ms {ratio:>8.2}x", contender.name);
    }
}

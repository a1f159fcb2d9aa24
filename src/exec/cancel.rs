//! Stopping early: on Ctrl-C, on SIGTERM, or when a run is out of date.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signal that arrived, or 0. Until the first use, signals end the process as usual.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(|| {
    let arrived = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        // Without the handler the signal still stops the run, only with no summary.
        _ = signal_hook::flag::register_usize(signal, arrived.clone(), signal as usize);
    }
    arrived
});

pub struct Cancel {
    asked: AtomicBool,
}

impl Cancel {
    pub fn new() -> Self {
        LazyLock::force(&SIGNAL);
        Self { asked: AtomicBool::new(false) }
    }

    pub fn ask(&self) {
        self.asked.store(true, Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.asked.load(Relaxed) || signal().is_some()
    }
}

pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Relaxed) as u8).filter(|&signal| signal != 0)
}

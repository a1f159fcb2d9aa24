//! The data that the stages hand on. No I/O happens here.

pub mod case;
pub mod comparison;
pub mod detail;
pub mod outcome;
pub mod problem;
pub mod program;
pub mod record;
pub mod settings;
pub mod units;
pub mod value;
pub mod verdict;

//! The data that the stages hand on: cases, settings, programs and verdicts. Every stage imports
//! it, so it must import none of them.

pub mod additions;
pub mod case;
pub mod check;
pub mod comparison;
pub mod demand;
pub mod diff;
pub mod error;
pub mod file_names;
pub mod file_patterns;
pub mod filter;
pub mod fingerprint;
pub mod glob;
pub mod glob_index;
pub mod input;
pub mod known_failures;
pub mod libraries;
pub mod package;
pub mod points;
pub mod program;
pub mod puzzle_part;
pub mod settings;
pub mod solved_by;
pub mod solver;
pub mod units;
pub mod value;
pub mod verdict;

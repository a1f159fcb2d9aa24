//! Small tools that every stage uses: paths, names, safe text and whole-file writes.

pub mod atomic;
pub mod order;
pub mod paths;
pub mod text;
pub mod words;

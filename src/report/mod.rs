//! Every report is drawn from the run record alone, and decides nothing.

mod block;
pub mod files;
pub mod github;
mod html;
mod junit;
mod markdown;
pub mod paint;
mod scores;
pub mod terminal;
pub mod view;

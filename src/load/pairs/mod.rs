//! Cases that are two files: an input and its expected output. The loader takes declared pairs
//! first, and conventional ones last. Half a pair becomes an incomplete case, and is never dropped.

mod conventional;
mod declared;
mod extras;
mod flat;
mod golden;
mod maker;
pub mod naming;
mod rivals;

pub use conventional::{LoneInputs, take_conventional};
pub use declared::{is_declared_answer, take_declared};

pub use extras::SideFiles;
pub use golden::ENDINGS as GOLDEN_ENDINGS;

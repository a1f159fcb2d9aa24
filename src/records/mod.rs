//! Run records: making one, reading one back, comparing two, and merging shards.

pub mod baseline;
pub mod merge;
mod read;
pub mod selection;

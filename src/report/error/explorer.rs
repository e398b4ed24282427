//! Failures that only the explorer in the browser can have.

use crate::text::grouped;

/// Why the explorer cannot answer a request from its page.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExplorerError {
    #[error("no world is open")]
    NoWorld,
    #[error(
        "{name}: the explorer cannot read the command's own maps. `dfmap export` makes a file that it can"
    )]
    Database { name: String },
    #[error("the explorer holds at most {} planets. The dfmap command has no such limit", grouped(*limit as u64))]
    TooManyPlanets { limit: usize },
    #[error("the scan that this browser saved is damaged: forget it, and scan again")]
    DamagedScan,
}

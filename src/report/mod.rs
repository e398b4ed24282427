//! What a job tells its caller: errors, warnings and progress.

mod error;
mod monitor;

pub use error::*;
pub use monitor::{Monitor, Progress, Task};

//! What a job tells its caller: errors, warnings and progress.

mod error;
mod monitor;
mod warning;

pub use error::*;
pub use monitor::{Monitor, Progress, Task};
pub use warning::Warning;

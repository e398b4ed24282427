//! What the player has chosen to play for, and how.

use super::{protocol::Failure, session::parse};
use crate::play::{rank::Query, sim::Goal};
use serde::Deserialize;
use std::time::Duration;

/// A missing choice has the default that the command uses.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choices {
    goal: String,
    /// In seconds.
    #[cfg_attr(test, ts(optional = nullable))]
    pace: Option<u32>,
    /// In seconds.
    #[cfg_attr(test, ts(optional = nullable))]
    horizon: Option<u32>,
}

impl Choices {
    pub fn goal(&self) -> Result<Goal, Failure> {
        parse(&self.goal)
    }

    pub fn query(&self) -> Result<Query, Failure> {
        let time = |seconds: Option<u32>| seconds.map(|seconds| Duration::from_secs(seconds.into()));
        let query = time(self.pace).into_iter().fold(Query::new().goal(self.goal()?), Query::pace);
        Ok(time(self.horizon).into_iter().fold(query, Query::horizon))
    }
}

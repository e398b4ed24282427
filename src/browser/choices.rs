//! What the player has chosen to play for, and how.

use super::{party::Party, protocol::Failure, session::parse};
use crate::{
    game::world::{Need, World},
    play::{rank::Query, sim::Goal},
    report::Error,
    text::hours_and_minutes,
};
use serde::{Deserialize, Serialize};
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
    /// What a home must have nearby, as the player typed it. Semicolons separate several needs.
    #[cfg_attr(test, ts(optional = nullable))]
    needs: Option<String>,
    /// Whom homes are chosen for, if not for one player: `team4` or `fair8`, for example.
    #[cfg_attr(test, ts(optional = nullable))]
    party: Option<String>,
}

/// The pace and the horizon that some choices come to, as text.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Timing {
    pace: String,
    horizon: String,
}

impl Choices {
    pub fn goal(&self) -> Result<Goal, Failure> {
        parse(&self.goal)
    }

    pub fn query(&self) -> Result<Query, Failure> {
        let time = |seconds: Option<u32>| seconds.map(|seconds| Duration::from_secs(seconds.into()));
        let query = time(self.pace).into_iter().fold(Query::new().goal(self.goal()?), Query::pace);
        let query = time(self.horizon).into_iter().fold(query, Query::horizon);
        Ok(self.needs()?.into_iter().fold(query, Query::needs))
    }

    fn needs(&self) -> Result<Vec<Need>, Failure> {
        self.needs
            .iter()
            .flat_map(|text| text.split(';'))
            .filter(|text| !text.trim().is_empty())
            .map(parse)
            .collect()
    }

    pub fn party(&self) -> Result<Option<Party>, Failure> {
        self.party.as_deref().map(parse).transpose()
    }

    /// Fails if a choice cannot be used in `world`.
    pub fn check(&self, world: &World) -> Result<Timing, Failure> {
        self.needs()?.iter().try_for_each(|need| need.check(world)).map_err(Error::from)?;
        let play = self.query()?.play(world);
        Ok(Timing { pace: hours_and_minutes(play.pace.0), horizon: hours_and_minutes(play.horizon.0) })
    }
}

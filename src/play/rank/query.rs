//! Which homes to rank, and how to play them.

use crate::{
    game::world::{Need, Seconds, World},
    geometry::{Coord, Rect, Region},
    play::{
        sim::{Goal, PlaySettings, StrategyKind},
        tuning::ranking as tuning,
    },
};
use std::time::Duration;

/// Which homes to rank, and how to play their openings.
///
/// By default, a query lists the best ten homes anywhere. It plays for [what the round scores](Goal::default_for), at
/// the usual pace of the world's fork.
#[derive(Clone, Debug)]
pub struct Query {
    pub(crate) rows: Rows,
    pub(crate) apart: Option<u32>,
    pub(crate) within: Region,
    pub(crate) avoid: Vec<Region>,
    pub(crate) needs: Vec<Need>,
    /// The goal, the horizon and the pace stay `None` unless they are given, because their defaults depend on the
    /// world.
    pub(crate) goal: Option<Goal>,
    pub(crate) horizon: Option<Seconds>,
    pub(crate) pace: Option<Seconds>,
    pub(crate) strategy: StrategyKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// Lists this many ranked homes, spaced apart.
    Best(usize),
    All,
}

impl Rows {
    /// The most homes to list, and the least distance between them. `apart` applies only to a list of the
    /// best homes.
    pub(super) fn count_and_distance(self, apart: u32) -> (usize, u32) {
        match self {
            Self::Best(rows) => (rows, apart),
            Self::All => (usize::MAX, 0),
        }
    }
}

impl Default for Query {
    fn default() -> Self {
        Self {
            rows: Rows::Best(10),
            apart: None,
            within: Rect::PLANE.into(),
            avoid: Vec::new(),
            needs: Vec::new(),
            goal: None,
            horizon: None,
            pace: None,
            strategy: StrategyKind::Planner,
        }
    }
}

impl Query {
    /// The longest allowed horizon or pace, in seconds.
    pub(crate) const MAX_SECONDS: u64 = 24 * 3600;

    /// The most needs that one query may have.
    pub const MAX_NEEDS: usize = 16;

    /// The default query.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists the best `count` homes.
    pub fn top(self, count: usize) -> Self {
        Self { rows: Rows::Best(count), ..self }
    }

    /// Lists every home, including the homes that are not ranked.
    pub fn all(self) -> Self {
        Self { rows: Rows::All, ..self }
    }

    /// Keeps the best homes at least this far from each other. The default is 300, or less in a dense world.
    pub fn apart(self, distance: u32) -> Self {
        Self { apart: Some(distance), ..self }
    }

    /// Considers only the homes in `region`.
    pub fn within(self, region: impl Into<Region>) -> Self {
        Self { within: region.into(), ..self }
    }

    /// Leaves out the homes in `region`. Call this again to leave out more regions.
    pub fn avoid(mut self, region: impl Into<Region>) -> Self {
        self.avoid.push(region.into());
        self
    }

    /// Considers only the homes that meet `need`, with the planets that are scanned. Call this again to add more needs.
    pub fn needs(mut self, need: Need) -> Self {
        self.needs.push(need);
        self
    }

    /// Plays for `goal`, and ranks by its score. Each goal has its own default horizon.
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Ends each opening after this long. A time below one second or above one day is changed to that limit.
    pub fn horizon(mut self, time: Duration) -> Self {
        self.horizon = Some(Seconds(time.as_secs().clamp(1, Self::MAX_SECONDS)));
        self
    }

    /// Waits this long between steps. The default is the [usual pace](World::usual_pace). A time below one second or above one day is changed to that limit.
    pub fn pace(mut self, time: Duration) -> Self {
        self.pace = Some(Seconds(time.as_secs().clamp(1, Self::MAX_SECONDS)));
        self
    }

    /// Chooses how the simulated player plays. The default is [`StrategyKind::Planner`].
    pub fn strategy(self, strategy: StrategyKind) -> Self {
        Self { strategy, ..self }
    }

    /// The settings with which this query plays openings in `world`.
    #[doc(hidden)]
    pub fn play(&self, world: &World) -> PlaySettings {
        let usual = PlaySettings::for_goal(self.goal.unwrap_or_else(|| Goal::default_for(world)));
        let horizon = self.horizon.unwrap_or(usual.horizon);
        PlaySettings {
            horizon,
            pace: self.pace.unwrap_or(world.usual_pace()),
            strategy: self.strategy,
            ..usual
        }
    }

    /// The same query, with the goal, horizon, pace and strategy of `play`.
    #[doc(hidden)]
    pub fn playing(self, play: &PlaySettings) -> Self {
        let &PlaySettings { goal, horizon, pace, strategy, .. } = play;
        Self { goal: Some(goal), horizon: Some(horizon), pace: Some(pace), strategy, ..self }
    }

    /// The default least distance between listed homes.
    pub(crate) fn usual_distance(world: &World) -> u32 {
        (tuning::APART_SPACINGS * world.spacing()).min(tuning::MAX_APART) as u32
    }

    pub(crate) fn allows(&self, at: Coord) -> bool {
        self.within.contains(at) && !self.avoid.iter().any(|region| region.contains(at))
    }

    pub(crate) fn allows_everywhere(&self) -> bool {
        self.within == Rect::PLANE.into() && self.avoid.is_empty()
    }
}

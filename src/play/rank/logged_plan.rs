//! A plan as it is printed: planets by their coordinates, and amounts in thousandths.

use crate::{
    game::world::{Energy, Level, PlanetType, Seconds, Silver},
    geometry::Coord,
    play::sim::{JunkTaken, Move, Plan, PlanetGraph, Upgrade, Withdrawal, engine::Branch},
};
use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct LoggedPlan {
    pub moves: Vec<LoggedMove>,
    pub upgrades: Vec<LoggedUpgrade>,
    pub withdrawals: Vec<LoggedWithdrawal>,
    /// Only under rules that make taking on a planet's junk a step of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub junk_taken: Vec<LoggedJunk>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LoggedMove {
    pub time: Seconds,
    pub from: Coord,
    pub to: Coord,
    pub sent: Energy,
    pub silver: Silver,
    pub abandons: bool,
    pub arriving: Energy,
    pub arrives: Seconds,
    pub captures: bool,
    /// The target's.
    pub level: Level,
    #[serde(rename = "type")]
    pub kind: PlanetType,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LoggedUpgrade {
    pub time: Seconds,
    pub at: Coord,
    pub branch: Branch,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LoggedWithdrawal {
    pub time: Seconds,
    pub at: Coord,
    pub silver: Silver,
    /// What the silver adds to the player's score in the game.
    pub points: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LoggedJunk {
    pub time: Seconds,
    pub at: Coord,
    pub junk: u64,
}

impl LoggedPlan {
    pub fn new(graph: &PlanetGraph, plan: &Plan) -> Self {
        let at = |index| graph.node(index).planet.at;
        let logged_move = |made: &Move| LoggedMove {
            time: made.time,
            from: at(made.from),
            to: at(made.to),
            sent: made.sent,
            silver: made.silver,
            abandons: made.abandons,
            arriving: made.arriving,
            arrives: made.arrives,
            captures: made.captures,
            level: Level(graph.node(made.to).planet.level),
            kind: graph.node(made.to).planet.kind,
        };
        let logged_upgrade =
            |&Upgrade { time, planet, branch }: &Upgrade| LoggedUpgrade { time, at: at(planet), branch };
        let logged_withdrawal = |&Withdrawal { time, planet, silver, points }: &Withdrawal| {
            LoggedWithdrawal { time, at: at(planet), silver, points }
        };
        let logged_junk = |&JunkTaken { time, planet }: &JunkTaken| LoggedJunk {
            time,
            at: at(planet),
            junk: graph.node(planet).stats.junk,
        };
        Self {
            moves: plan.moves.iter().map(logged_move).collect(),
            upgrades: plan.upgrades.iter().map(logged_upgrade).collect(),
            withdrawals: plan.withdrawals.iter().map(logged_withdrawal).collect(),
            junk_taken: plan.junk_taken.iter().map(logged_junk).collect(),
        }
    }
}

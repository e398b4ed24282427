//! Planning from a running game, and the transactions with which the plugin follows a plan.

use super::{
    choices::Choices,
    protocol::{Failure, FailureKind},
};
use crate::{
    draw::view::OpeningData,
    game::world::{Empire, PlanetSource, World, rules::ArrivalLimit},
    geometry::{Coord, Region},
    play::{
        rank::{Opening, RouteQuery, empire_opening, route},
        sim::{JunkTaken, Move, Needs, Prospect, ShipMove, Step, Upgrade, Withdrawal, route_planner::Effort},
    },
    report::{Error, Monitor, RouteError},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, time::Duration};

/// Which plan to make.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanQuery {
    /// The planet to take or to reinforce. Without a planet, the plan is for the goal of `choices`.
    to: Option<Coord>,
    choices: Choices,
    /// Whether a route or a race is searched only briefly.
    is_quick: bool,
    /// The player's planets that the plan may abandon, because an earlier plan captured them on its way.
    expendable: Vec<Coord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlanData {
    opening: OpeningData,
    /// One transaction for each of the opening's steps.
    transactions: Vec<Transaction>,
    /// What a route or a race must achieve. Null for a plan that is played for a score.
    finish: Option<Finish>,
    /// The least time between steps, in seconds.
    pace: u64,
    /// The most voyages that may be on their way to one planet.
    most_voyages: u8,
    /// Whether other players' voyages count towards that limit.
    counts_all_voyages: bool,
    /// A region that holds every unscanned planet that could give a better plan.
    still_to_scan: Option<Region>,
}

/// Planets are named by their ids. Amounts are in the game's own units.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Transaction {
    planet: String,
    needs_energy: f64,
    needs_silver: f64,
    action: Action,
}

#[derive(Serialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Action {
    /// `arriving` is the energy that the plan expects to arrive.
    Move {
        to: String,
        percent: u8,
        silver_percent: u8,
        abandons: bool,
        arriving: f64,
    },
    Upgrade {
        branch: u8,
    },
    Withdraw {
        silver: u64,
    },
    TakeJunk,
    MoveGearShip {
        to: String,
    },
    Prospect {
        needs_gear_ship: bool,
    },
    Find,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Finish {
    /// The ids of the planets to hold.
    targets: Vec<String>,
    /// In a race, the share of its energy cap that each target must hold before victory can be claimed.
    victory_percent: Option<u64>,
    /// Whether the target is the player's own planet already.
    is_reinforcement: bool,
    /// When a player whose transactions take a few seconds usually finishes.
    usual_seconds: f64,
}

impl PlanQuery {
    pub fn plan(
        &self,
        source: &dyn PlanetSource,
        empire: &Empire,
        monitor: &Monitor,
    ) -> Result<PlanData, Failure> {
        let world = source.world();
        let play = self.choices.query()?.play(world);
        let (empire, may_abandon) = (&self.with_kept_planets(empire), !self.expendable.is_empty());
        let opening = if self.to.is_some() || play.goal.is_time_trial() {
            let query = self.to.map_or_else(RouteQuery::to_victory, RouteQuery::to);
            let query = query.from_empire(empire).pace(Duration::from_secs(play.pace.0));
            let query = if may_abandon { query.may_abandon(true) } else { query };
            let quick = self.is_quick.then(|| route(source, &query.clone().effort(Effort::Quick), monitor));
            match quick {
                None | Some(Err(Error::Route(RouteError::NoWay { .. }))) => route(source, &query, monitor)?.0,
                Some(plan) => plan?.0,
            }
        } else {
            empire_opening(source, empire, &play, may_abandon, monitor)?
        };
        PlanData::new(world, &opening, play.pace.0)
    }

    /// No planner abandons a home. So every planet that is not expendable is marked as a home.
    fn with_kept_planets(&self, empire: &Empire) -> Empire {
        let expendable = BTreeSet::from_iter(&self.expendable);
        let mut empire = empire.clone();
        for (at, live) in empire.planets.iter_mut().filter(|_| !expendable.is_empty()) {
            live.is_home |= !expendable.contains(at);
        }
        empire
    }
}

impl PlanData {
    fn new(world: &World, opening: &Opening, pace: u64) -> Result<Self, Failure> {
        let finish = Finish {
            targets: opening.targets.iter().map(|&at| id_at(world, at)).collect::<Result<_, _>>()?,
            victory_percent: opening.is_victory.then(|| world.victory_energy_percent()),
            is_reinforcement: opening.reinforced_to.is_some(),
            usual_seconds: if opening.late.success_rate > 0.5 { -opening.late.score } else { -opening.score },
        };
        let arrivals = world.rules.moves().arrivals;
        let (ArrivalLimit::EachSide(most_voyages) | ArrivalLimit::InAll(most_voyages)) = arrivals;
        let transactions = opening.steps().iter().map(|step| Transaction::new(world, step));
        Ok(Self {
            opening: OpeningData::new(world, opening),
            transactions: transactions.collect::<Result<_, _>>()?,
            finish: opening.is_route().then_some(finish),
            pace,
            most_voyages,
            counts_all_voyages: matches!(arrivals, ArrivalLimit::InAll(_)),
            still_to_scan: opening.still_to_scan,
        })
    }
}

impl Transaction {
    fn new(world: &World, step: &Step<Coord>) -> Result<Self, Failure> {
        let (Needs { energy, silver }, action) = match *step {
            Step::Move(Move { needs, to, percent, silver_percent, abandons, arriving, .. }) => (
                needs,
                Action::Move {
                    to: id_at(world, to)?,
                    percent,
                    silver_percent,
                    abandons,
                    arriving: arriving.units(),
                },
            ),
            Step::Upgrade(Upgrade { needs, branch, .. }) => (needs, Action::Upgrade { branch: branch as u8 }),
            Step::Withdrawal(Withdrawal { needs, silver, .. }) => {
                (needs, Action::Withdraw { silver: silver.whole_units() })
            }
            Step::JunkTaken(JunkTaken { needs, .. }) => (needs, Action::TakeJunk),
            Step::ShipMove(ShipMove { to, .. }) => {
                (Needs::default(), Action::MoveGearShip { to: id_at(world, to)? })
            }
            Step::Prospect(Prospect { needs, needs_gear_ship, .. }) => {
                (needs, Action::Prospect { needs_gear_ship })
            }
            Step::Find(_) => (Needs::default(), Action::Find),
        };
        let planet = id_at(world, step.planet())?;
        Ok(Self { planet, needs_energy: energy.units(), needs_silver: silver.units(), action })
    }
}

/// Hashes the place again, because the game's map may have come from a faulty file.
fn id_at(world: &World, at: Coord) -> Result<String, Failure> {
    let missing = || format!("the map has a planet at {at}, but this world has no planet there");
    Ok(world.planet_at(at).ok_or_else(|| FailureKind::Refused.because(missing()))?.id.to_string())
}

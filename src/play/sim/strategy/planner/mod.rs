//! The opening planner, which is the default strategy. It puts a value on every planet at every level of
//! energy, and makes the moves that add more value to their target than they take from their source. The
//! difference is the move's *profit*.
//!
//! Captures, pooled attacks, feeding energy forward, carrying silver and abandoning all follow from that one
//! comparison. This file decides when each planet looks for a step.
//!
//! | File | Job |
//! |---|---|
//! | `curves` | Quick estimates of growth, and of the energy that a move loses |
//! | `valuation` | What a planet's energy is worth |
//! | `prizes` | The planets that a goal wants for their own sake, and which way they lie |
//! | `foundries`, `rips` | Whether an artifact can be collected, and whether silver can be withdrawn |
//! | `neighbours` | The planets that a sender considers sending to |
//! | `rated_moves` | The gain and the cost of a move to each neighbour |
//! | `choice` | Choosing the best of those moves |
//! | `silver` | Carrying silver, buying upgrades and withdrawing |
//! | `junk` | The price of space junk, and shedding junk |

mod choice;
mod curves;
mod foundries;
mod junk;
mod neighbours;
mod prizes;
mod rated_moves;
mod rips;
mod silver;
#[cfg(test)]
mod tests;
mod valuation;

pub use curves::GrowthCurve;

use super::{PlayerContext, Strategy};
use crate::{
    game::world::{Energy, PlanetType, Seconds, Silver, rules::EnergyRules},
    geometry::Coord,
    play::{
        sim::{
            PlanetGraph, PlanetIndex, PlaySettings,
            engine::{Action, Game},
            sparse_map::SparseMap,
        },
        tuning::{PlannerParams, opening as tuning},
    },
};
use curves::{EnergyModel, Linear, Logistic, display_units};
use junk::JunkBudget;
use neighbours::Neighbour;
use prizes::Prizes;
use std::{cmp::Reverse, collections::BinaryHeap, mem};
use valuation::Outlook;

pub fn start(graph: &PlanetGraph, settings: &PlaySettings) -> Box<dyn Strategy> {
    let params = settings.params_in(graph.world);
    if graph.world.rules.moves().energy == EnergyRules::Logistic {
        Box::new(Planner::<Logistic>::new(graph, settings, params))
    } else {
        Box::new(Planner::<Linear>::new(graph, settings, params))
    }
}

struct Planner<M> {
    outlook: Outlook<M>,
    prizes: Prizes,
    junk: JunkBudget,
    /// The least time between steps, in seconds.
    pace: f32,
    /// The average profit of recent moves. The price of a turn depends on it.
    usual_profit: f32,
    memories: SparseMap<PlanetMemory>,
    /// When each planet next looks for a step. An entry is skipped if its time is no longer the planet's
    /// `next_turn`.
    schedule: BinaryHeap<Reverse<ScheduledTurn>>,
}

/// A time and a planet packed into one number, so that the heap can compare entries without branching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ScheduledTurn(u128);

impl ScheduledTurn {
    fn new(time: Seconds, planet: PlanetIndex) -> Self {
        Self(u128::from(time.0) << 64 | u128::from(planet))
    }

    fn time(self) -> Seconds {
        Seconds((self.0 >> 64) as u64)
    }

    fn planet(self) -> PlanetIndex {
        self.0 as PlanetIndex
    }
}

/// What the planner remembers about one of the player's planets.
#[derive(Default)]
struct PlanetMemory {
    next_turn: Seconds,
    /// The number of turns in a row in which the planet was ready, but had nothing to do.
    idle_turns: u8,
    /// Whether the planet had no neighbour worth capturing when it last looked.
    is_interior: bool,
    /// The planets that this planet considers sending to. They are found at its first review.
    neighbours: Vec<Neighbour>,
    /// Until the next review, only the neighbours whose profit was above this value are rated.
    shortlist_profit: f32,
    next_review: Seconds,
    /// The position of the prize towards which this planet's energy should flow.
    destination: Option<Coord>,
    /// The value that abandoning the planet would lose for each unit of junk, if the planet may be abandoned.
    shedding_cost: Option<f32>,
}

impl<M: EnergyModel> Planner<M> {
    fn new(graph: &PlanetGraph, settings: &PlaySettings, params: PlannerParams) -> Self {
        Self {
            outlook: Outlook::new(graph.world, settings, params),
            prizes: Prizes::new(graph.world, settings.goal, settings.reach_in(graph), params.goal),
            junk: JunkBudget::default(),
            pace: settings.pace.0.max(1) as f32,
            usual_profit: 0.0,
            memories: SparseMap::new(graph.size()),
            schedule: BinaryHeap::new(),
        }
    }

    /// The profit that a step must exceed to be worth a turn. The price rises when planets have to queue for
    /// their turns.
    #[inline]
    fn turn_price(&self, turns_waited: f32) -> f32 {
        let params = &self.outlook.params;
        params.rules.turn_value
            + params.goal.turn_weight
                * self.usual_profit
                * (params.rules.least_profit_share + params.rules.turn_backlog * turns_waited)
    }

    /// Gives one planet its turn. Returns the planet's step if one is worth taking, and the seconds until its
    /// next turn.
    fn take_turn(
        &mut self,
        game: &Game,
        context: &mut PlayerContext,
        planet: PlanetIndex,
        memory: &mut PlanetMemory,
    ) -> (Option<Action>, f32) {
        let state = game.current_state(planet);
        if self.prizes.must_fill(game.node(planet), &state) {
            // The foundry keeps its energy. Finding its artifact gives it a new turn.
            return (None, self.outlook.seconds_left);
        }
        let sender = self.sender(game, planet, state, memory.is_interior);
        if let Some(action) = self.spend_silver(game, &sender) {
            memory.next_review = game.now;
            return (Some(action), 0.0);
        }
        let choice = self.choose(game, context, &sender, memory);
        memory.shedding_cost = self.shedding_cost(game, &sender);
        if let Some(junk) = choice.lacks_room_for {
            self.junk.want_room(game, junk);
        }
        let Some(rated_move) = choice.rated_move else {
            return (None, self.wait(game, planet, state.energy, state.silver.amount, memory));
        };
        if game.stored_state(rated_move.to).junk > 0 {
            self.junk.want_room(game, 0);
        }
        // One very profitable capture is capped, so that it does not make ordinary moves look too poor for a
        // turn.
        let profit = choice.profit * self.prizes.priority(sender.node.planet.at);
        self.usual_profit += (profit
            .min(tuning::MAX_PROFIT_FACTOR * self.usual_profit + tuning::MAX_PROFIT_OFFSET)
            - self.usual_profit)
            / tuning::PROFITS_AVERAGED;
        memory.idle_turns = 0;
        let energy = Energy(state.energy.0.saturating_sub(1000 * rated_move.sent as u64));
        let silver = Silver(state.silver.amount.0.saturating_sub(1000 * rated_move.silver as u64));
        (Some(rated_move.action(planet)), self.wait(game, planet, energy, silver, memory))
    }

    /// The seconds until the next turn of a planet that holds `energy` and `silver`. A planet that is not
    /// ready waits until it is. A ready planet with nothing to do waits longer each time.
    fn wait(
        &self,
        game: &Game,
        planet: PlanetIndex,
        energy: Energy,
        silver: Silver,
        memory: &mut PlanetMemory,
    ) -> f32 {
        let Outlook { params, time_factor, .. } = &self.outlook;
        let node = game.node(planet);
        let share = display_units(energy) / node.curve.cap;
        let ready_share = self.outlook.ready_share(node);
        let wait = if share < ready_share {
            // A large planet may have enough for a good move long before it is ready.
            M::seconds_between(node.curve, share, ready_share + tuning::READY_MARGIN)
                .min(params.rules.check_seconds * time_factor)
        } else {
            memory.idle_turns = (memory.idle_turns + 1).min(tuning::MAX_IDLE_DOUBLINGS);
            let first_wait = (params.rules.idle_wait * 4.0 * node.curve.time_scale)
                .min(tuning::MAX_FIRST_IDLE_WAIT * time_factor);
            // The growing empire creates new chances, so no wait may be a large share of the game so far.
            (first_wait * f32::from(1_u16 << (memory.idle_turns - 1)))
                .min(first_wait + params.rules.longest_idle_share * game.now.0 as f32)
        };
        // Silver scores points only if it is sent to a rip before the end.
        let has_silver = silver > Silver::ZERO || node.stats.silver_growth > 0;
        let wait = if has_silver && !self.prizes.rips.is_empty() {
            wait.min(
                (tuning::SILVER_WAIT_SHARE * self.outlook.seconds_left)
                    .max(tuning::LEAST_SILVER_WAIT * time_factor),
            )
        } else {
            wait
        };
        Self::seconds_to_fill(node, silver).map_or(wait, |filling| wait.min(filling)) + 1.0
    }

    fn schedule_after(&mut self, game: &Game, seconds: f32, planet: PlanetIndex, memory: PlanetMemory) {
        let time = game.now + Seconds(seconds as u64);
        self.memories.insert(planet, PlanetMemory { next_turn: time, ..memory });
        self.schedule.push(Reverse(ScheduledTurn::new(time, planet)));
    }
}

impl<M: EnergyModel> Strategy for Planner<M> {
    fn next_turn(&self) -> Option<Seconds> {
        self.schedule.peek().map(|Reverse(turn)| turn.time()).filter(|_| !self.prizes.is_exhausted())
    }

    fn decide(&mut self, game: &Game, context: &mut PlayerContext) -> Option<Action> {
        self.outlook.set_time(game.now);
        self.prizes.update(game, context.player, self.outlook.seconds_left);
        if let Some(action) = self.shed_junk(game, context) {
            return Some(action);
        }
        let Reverse(turn) = self.schedule.pop()?;
        let planet = turn.planet();
        self.memories.get(planet).filter(|memory| memory.next_turn == turn.time())?;
        if game.stored_state(planet).owner != Some(context.player) {
            self.memories.remove(planet);
            // The planet is lost. Moves to it that were ruled out as backward may now be attacks.
            self.memories
                .values_mut()
                .flat_map(|memory| &mut memory.neighbours)
                .for_each(|neighbour| neighbour.is_backward = false);
            return None;
        }
        self.price_junk(game, context);
        let mut memory = mem::take(self.memories.get_mut(planet)?);
        let (action, wait) = self.take_turn(game, context, planet, &mut memory);
        if matches!(action, Some(Action::Abandon { .. })) {
            self.memories.remove(planet);
        } else {
            self.schedule_after(game, wait, planet, memory);
        }
        action
    }

    fn on_energy_received(&mut self, game: &Game, planet: PlanetIndex) {
        let node = game.node(planet);
        let mut memory = match self.memories.get_mut(planet) {
            Some(memory) if memory.next_turn <= game.now => return,
            Some(memory) => PlanetMemory { idle_turns: 0, ..mem::take(memory) },
            None => {
                if self.schedule.is_empty() && self.memories.count() == 0 {
                    self.prizes.list_large_prizes(game, node.planet.at, self.outlook.seconds_left);
                }
                self.prizes.on_capture(planet, node);
                PlanetMemory::default()
            }
        };
        let state = game.stored_state(planet);
        let silver = state.silver.amount;
        let can_spend = silver > Silver::ZERO
            && (node.planet.kind == PlanetType::SpacetimeRip
                || game.upgrade_cost(planet).is_some_and(|cost| cost <= silver));
        let wakes =
            can_spend || display_units(state.energy) > self.outlook.params.rules.wake_share * node.curve.cap;
        let wait = if wakes { 0.0 } else { self.wait(game, planet, state.energy, silver, &mut memory) };
        self.schedule_after(game, wait, planet, memory);
    }
}

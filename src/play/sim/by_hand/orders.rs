//! Turning a planner's steps into orders, which say what to wait for and where to set the sliders.
//!
//! A late player's planets never hold exactly what the planner's did. So many simulated late players take the steps
//! side by side, and each order waits only for amounts that all of those players reach.

use super::{LatePlayer, LateResult, Lateness, Sliders, sliders::most_safe_percent};
use crate::{
    game::world::{ArtifactSearch, Energy, Seconds, Silver},
    play::{
        sim::{
            Condition, Needs, PLAYER, PlanetIndex,
            engine::{Action, Game, PlanetState, physics},
        },
        tuning::by_hand as tuning,
    },
    report::{Error, Task},
};
use rayon::prelude::*;

/// One step, as a person follows it.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    /// The step starts no earlier than this.
    pub time: Seconds,
    /// The planner's action. The amounts of a move come from `sliders` instead.
    action: Action,
    needs: Needs,
    sliders: Sliders,
}

impl Order {
    /// Whether the order can be given at `time`, if nothing arrives before then.
    pub(super) fn is_ready(&self, game: &Game, time: Seconds) -> bool {
        let Some(planet) = self.action.source() else { return true };
        let state = game.state_at(planet, time);
        let is_allowed = match self.action {
            Action::MoveShip { from, to } => {
                return game.has_gear_ship_on(PLAYER, from, time) && game.accepts_voyage(PLAYER, to);
            }
            Action::Prospect { .. } => game.is_equipped_at(PLAYER, planet, time),
            Action::Send { to, .. } => game.accepts_voyage(PLAYER, to),
            Action::Abandon { to, .. } => state.pending == 0 && game.accepts_voyage(PLAYER, to),
            _ => true,
        };
        is_allowed
            && state.owner == Some(PLAYER)
            && state.energy >= self.needs.energy
            && state.silver.amount >= self.needs.silver
    }

    /// What a person sends if they give the order now.
    pub(super) fn action_in(&self, game: &Game) -> Action {
        let Action::Send { from, to, .. } = self.action else { return self.action };
        let state = game.current_state(from);
        self.sliders.action(from, to, state.energy, state.silver.amount)
    }
}

/// A whole plan, as a person follows it.
pub struct Orders<'a, 'g> {
    start: &'a Game<'g>,
    /// What the plan must achieve, unless it is an opening.
    condition: Option<&'a Condition>,
    lateness: Lateness,
    pub list: Vec<Order>,
}

impl<'a, 'g> Orders<'a, 'g> {
    /// Writes orders for `steps`, which a planner took from `start`. A step is left out if some late player could not
    /// take it.
    pub fn new(
        start: &'a Game<'g>,
        steps: &[(Seconds, Action)],
        pace: Seconds,
        condition: Option<&'a Condition>,
        task: &Task,
    ) -> Result<Self, Error> {
        let lateness = Lateness::at_pace(pace);
        let extremes = [lateness.least, lateness.most].map(|always| Lateness { least: always, most: always });
        let habits = extremes.into_iter().chain(std::iter::repeat_n(lateness, tuning::RUNS_TO_WRITE_ORDERS));
        let mut writer = OrderWriter {
            planned: start.clone(),
            on_time: LatePlayer::new(start, condition, Lateness::NONE, 0),
            late: (0..)
                .zip(habits)
                .map(|(seed, habit)| LatePlayer::new(start, condition, habit, seed))
                .collect(),
        };
        let mut list: Vec<Order> = Vec::new();
        for &(time, action) in steps {
            task.monitor().check()?;
            if writer.on_time.met_at.is_some() && writer.late.iter().all(|player| player.met_at.is_some()) {
                break;
            }
            writer.planned.run_until(time);
            let time = list.last().map_or(time, |last| time.max(last.time + pace));
            list.extend(writer.write(Order {
                time,
                action,
                needs: Needs::default(),
                sliders: Sliders::default(),
            }));
            _ = writer.planned.act(PLAYER, action);
        }
        Ok(Self { start, condition, lateness, list })
    }

    /// A player who has given every order in its planned second. That player's plan shows each order's needs and
    /// sliders.
    pub fn follow_on_time(&self) -> LatePlayer<'a, 'g> {
        let mut player = LatePlayer::new(self.start, self.condition, Lateness::NONE, 0);
        for order in &self.list {
            player.follow(order);
            if let Some(step) = player.game.last_step(PLAYER) {
                step.set_instructions(order.needs, order.sliders);
            }
        }
        player
    }

    /// Lets new late players follow the orders. `score` finishes a player's game, and returns `None` if it is lost.
    pub fn follow_late(&self, score: impl Fn(&mut LatePlayer) -> Option<f64> + Sync) -> LateResult {
        let run = |number: u64| {
            // These seeds differ from the seeds of the players for whom the orders were written.
            let mut player = LatePlayer::new(self.start, self.condition, self.lateness, u64::MAX - number);
            self.list.iter().for_each(|order| player.follow(order));
            let score = score(&mut player);
            (score.unwrap_or(f64::MIN), score.is_some() && !player.has_failed_step)
        };
        LateResult::of_runs((0..tuning::RUNS_TO_TEST_ORDERS).into_par_iter().map(run).collect())
    }
}

/// Several games that have all been played up to the same step.
struct OrderWriter<'a, 'g> {
    /// The planner's own game, which has margins.
    planned: Game<'g>,
    on_time: LatePlayer<'a, 'g>,
    late: Vec<LatePlayer<'a, 'g>>,
}

impl OrderWriter<'_, '_> {
    /// Completes an order that so far has only its time and its action, and lets every player follow it.
    fn write(&mut self, draft: Order) -> Option<Order> {
        let planet = draft.action.source()?;
        let will_be_ready = |player: &LatePlayer| can_start_soon(&player.game, draft, planet);
        let can_start = will_be_ready(&self.on_time)
            && self.late.iter().all(will_be_ready)
            && self.on_time.wait_for(&draft);
        let draft = Order { time: self.on_time.game.now, ..draft };
        if !can_start || !self.late.iter_mut().all(|player| player.wait_for(&draft)) {
            return None;
        }
        let order = match draft.action {
            Action::Send { to, .. } | Action::Abandon { to, .. } => self.for_move(draft, planet, to)?,
            Action::Upgrade { .. } => {
                let cost = Silver::from_units(self.on_time.game.upgrade_cost(planet)?.0.div_ceil(1000));
                let needs = Needs { energy: Energy::ZERO, silver: cost };
                (self.silver_soon(planet, tuning::LONGEST_WAIT) >= cost)
                    .then_some(Order { needs, ..draft })?
            }
            Action::Withdraw { silver, .. } => {
                let silver = silver.min(self.silver_soon(planet, tuning::USUAL_WAIT));
                let needs = Needs { energy: Energy::ZERO, silver };
                (silver > Silver::ZERO).then_some(Order {
                    action: Action::Withdraw { planet, silver },
                    needs,
                    ..draft
                })?
            }
            Action::Prospect { .. } => {
                let energy =
                    Energy::from_units(self.on_time.game.energy_to_prospect(planet).0.div_ceil(1000));
                Order { needs: Needs { energy, silver: Silver::ZERO }, ..draft }
            }
            Action::TakeJunk { .. }
            | Action::MoveShip { .. }
            | Action::Find { .. }
            | Action::ClaimVictory => draft,
        };
        self.on_time.wait_for(&order).then_some(())?;
        let order = Order { time: self.on_time.game.now, ..order };
        self.on_time.game.act(PLAYER, order.action_in(&self.on_time.game)).ok()?;
        self.late.iter_mut().for_each(|player| player.follow(&order));
        Some(order)
    }

    fn for_move(&self, draft: Order, from: PlanetIndex, to: PlanetIndex) -> Option<Order> {
        let planned = self.planned.current_state(from);
        let late: Vec<_> =
            self.late.iter().map(|player| fullest_state(&player.game, from, tuning::USUAL_WAIT)).collect();
        let on_time = self.on_time.game.current_state(from);
        let energy = self.energy_to_wait_for(from, &late).min(planned.energy).min(on_time.energy);
        let energy = Energy((energy.0 as f64 * tuning::NEEDED_SHARE) as u64);
        let silver = late.iter().chain([&planned, &on_time]).map(|state| state.silver.amount).min()?;
        let needs = Needs {
            energy: Energy::from_units(energy.whole_units()),
            silver: Silver::from_units(silver.whole_units()),
        };
        let game = &self.on_time.game;
        let delivers = |stats, sent| {
            let decay = game.edge_with(from, to, &stats).map(|edge| edge.decay);
            decay
                .is_some_and(|decay| physics::arriving(game.rules.energy, &stats, decay, sent) > Energy::ZERO)
        };
        let Action::Send { energy: sent, silver: carried, .. } = draft.action else {
            let order = Order { needs, sliders: Sliders { energy: 100, silver: 100 }, ..draft };
            return delivers(game.abandoning_stats(from), needs.energy).then_some(order);
        };

        let usual = Sliders::to_send(&self.planned, from, &planned, sent, carried);
        let mut least_held = planned;
        least_held.silver.amount = needs.silver;
        // An upgrade needs all of its silver, even if the sender holds less than was planned.
        let silver = Sliders::to_send(&self.planned, from, &least_held, sent, carried).silver;
        let most = late.iter().map(|state| most_safe_percent(&self.planned, from, state) as u8).min()?;
        let is_enough = |&percent: &u8| {
            delivers(
                game.node(from).stats,
                Energy::from_units(needs.energy.whole_units() * u64::from(percent) / 100),
            )
        };
        let sliders = Sliders { energy: (usual.energy.min(most)..=most).find(is_enough)?, silver };
        let needs = Needs { silver: if sliders.silver > 0 { needs.silver } else { Silver::ZERO }, ..needs };
        Some(Order { needs, sliders, ..draft })
    }

    /// The energy that any late player can expect on `planet`, judging by the `states` that these players reach.
    fn energy_to_wait_for(&self, planet: PlanetIndex, states: &[PlanetState]) -> Energy {
        let mut energies: Vec<_> = states.iter().map(|state| state.energy).collect();
        energies.sort_unstable();
        let lowest = energies[0];
        // Another player may hold even less. Unless growth would soon make up for that, the order asks for less.
        let spread = (energies[energies.len() / 4] - lowest).0 as f64 * tuning::SPREAD_FACTOR;
        let unlucky = Energy(lowest.0.saturating_sub(spread as u64));
        let game = &self.on_time.game;
        let node = game.node(planet);
        let later =
            physics::grown(game.rules.energy, &node.stats, node.planet.kind, unlucky, tuning::RARE_WAIT);
        // A planet above its cap only loses energy, so a player who comes too late would wait in vain. A small excess
        // is not worth that risk.
        let cap = node.stats.energy_cap as f64;
        let is_small_excess = later.0 as f64 > cap && (later.0 as f64) < cap * tuning::SMALL_EXCESS;
        lowest.min(if is_small_excess { Energy((cap / tuning::SMALL_EXCESS) as u64) } else { later })
    }

    /// The whole units of silver that every player will have on `planet` within `wait`.
    fn silver_soon(&self, planet: PlanetIndex, wait: Seconds) -> Silver {
        let players = self.late.iter().chain([&self.on_time]);
        let least = players.map(|player| fullest_state(&player.game, planet, wait).silver.amount).min();
        Silver::from_units(least.unwrap_or_default().whole_units())
    }
}

/// Whether the player of `game` can start `order` on `planet` without a long wait.
fn can_start_soon(game: &Game, order: Order, planet: PlanetIndex) -> bool {
    let soon = order.time.max(game.now) + tuning::LONGEST_WAIT;
    let state = game.stored_state(planet);
    let will_own = || state.owner == Some(PLAYER) || game.forecast(planet, soon).owner == Some(PLAYER);
    // Every later step of the gear ship depends on this step, so the ship is worth a longer wait.
    let ship_lands_by = order.time.max(game.now) + tuning::PATIENCE;
    match order.action {
        Action::MoveShip { .. } => game.has_gear_ship_on(PLAYER, planet, ship_lands_by),
        Action::Prospect { .. } => {
            will_own()
                && game.is_equipped_at(PLAYER, planet, ship_lands_by)
                && game.forecast(planet, soon).energy >= game.energy_to_prospect(planet)
        }
        Action::Find { .. } => will_own() && state.artifact_search == ArtifactSearch::Prospected,
        _ => will_own(),
    }
}

/// The state of `planet`, with the most energy and the most silver that it will hold within `wait`.
fn fullest_state(game: &Game, planet: PlanetIndex, wait: Seconds) -> PlanetState {
    let end = game.now + wait;
    let arrivals =
        game.voyages_to(planet).into_iter().map(|voyage| voyage.arrives).filter(|&time| time < end);
    let mut fullest = game.current_state(planet);
    for state in arrivals.chain([end]).map(|time| game.forecast(planet, time)) {
        if state.owner == Some(PLAYER) {
            fullest.energy = fullest.energy.max(state.energy);
            fullest.silver.amount = fullest.silver.amount.max(state.silver.amount);
        }
    }
    fullest
}

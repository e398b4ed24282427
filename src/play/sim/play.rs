//! Playing a game: strategies take turns on the engine, no faster than a person could by hand.

use super::{
    Goal, LateResult, PLAYER, Plan, PlanetGraph, PlanetIndex, Reach, StrategyKind,
    by_hand::{is_possible_by_hand, set_by_sliders},
    engine::{Action, Game, PlayerId},
    strategy::{Collector, PlayerContext, Strategy},
    unsupported_rules,
};
use crate::{
    game::world::{Energy, Seconds, World},
    geometry::Coord,
    play::tuning::{PlannerParams, opening as tuning},
    report::{Error, Monitor},
    text::hours_and_minutes,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{array, collections::VecDeque};

/// How an opening is played.
#[derive(Clone, Copy, Debug)]
pub struct PlaySettings {
    pub goal: Goal,
    /// When the opening ends, and its score is taken.
    pub horizon: Seconds,
    /// The least time between a player's actions.
    pub pace: Seconds,
    pub strategy: StrategyKind,
    /// Parameters for the opening planner, to use in place of the tuned parameters.
    pub planner_params: Option<PlannerParams>,
}

impl Default for PlaySettings {
    fn default() -> Self {
        Self::for_goal(Goal::Energy)
    }
}

/// Which run to play. The plain run has no randomness. In a varied run, the pace and the choices vary by a
/// seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Plain,
    Seeded { seed: u64, run: u64 },
}

impl Variation {
    /// The source of one player's luck, which depends only on the seed, the run and the player's home.
    fn generator(self, home: Coord) -> Option<Pcg32> {
        let Self::Seeded { seed, run } = self else { return None };
        let place = u64::from(home.x.cast_unsigned()) << 32 | u64::from(home.y.cast_unsigned());
        let mix = |mixed: u64, part: u64| Pcg32::seed_from_u64(mixed).random::<u64>() ^ part;
        Some(Pcg32::seed_from_u64(mix(mix(seed, run), place)))
    }
}

/// A player's home, team and strategy.
pub struct Player {
    pub home: PlanetIndex,
    /// Players of one team leave each other's planets alone.
    pub team: Option<u8>,
    pub strategy: Box<dyn Strategy>,
}

/// What one player did and achieved, in an opening or on a route.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub plan: Plan,
    /// The planets that the player owns at the end, sorted.
    pub owned: Vec<PlanetIndex>,
    /// See [`Goal`].
    pub score: f64,
    /// The time at which the player reached the score. That is the time of a capture for the centre, and of
    /// a find for artifacts. Otherwise it is the end of the game.
    pub scored_at: Seconds,
    /// The effort of the player's strategy: see [`PlayerContext::effort`]. A route has no strategy, so its
    /// effort is 0.
    pub effort: u32,
    /// How the plan turns out for a person. It is measured only for a plan that a person will follow.
    pub late: LateResult,
}

impl Outcome {
    /// Scores a player in a game that is over, and removes the player's plan from the game.
    pub fn of(game: &mut Game, player: PlayerId, goal: Goal) -> Self {
        let owned = game.owned(player);
        let score = goal.measure(game, player);
        let scored_at = goal.time_of_score(game, player, score);
        Self { score, scored_at, plan: game.take_plan(player), owned, ..Self::default() }
    }
}

impl PlaySettings {
    /// The default settings for `goal`: the default strategy, a step every ten seconds, and the goal's usual
    /// horizon.
    pub fn for_goal(goal: Goal) -> Self {
        Self {
            goal,
            horizon: goal.default_horizon(),
            pace: Seconds(10),
            strategy: StrategyKind::Planner,
            planner_params: None,
        }
    }

    /// The opening planner's parameters for these settings.
    pub(super) fn params_in(&self, world: &World) -> PlannerParams {
        self.planner_params.unwrap_or_else(|| PlannerParams::tuned_for(world, self.goal))
    }

    /// What a score measures, such as `energy held after 2h`. The text names the unit if the unit is not
    /// obvious.
    pub fn score_meaning(&self, world: &World) -> String {
        let name = self.goal.score_name();
        let unit = self.goal.unit(world);
        let horizon = hours_and_minutes(self.horizon.0);
        let after = if self.goal.is_time_trial() { String::new() } else { format!(" after {horizon}") };
        if name.contains(unit) { format!("{name}{after}") } else { format!("{name}{after}, in {unit}") }
    }

    pub fn play_alone(
        &self,
        graph: &PlanetGraph,
        home: PlanetIndex,
        variation: Variation,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        let [outcome] = self.play(graph, [self.player(graph, home)], variation, monitor)?;
        Ok(outcome)
    }

    pub(crate) fn reach_in(&self, graph: &PlanetGraph) -> Reach {
        let reach = Reach::new(graph.world, self).min(graph.reach);
        Reach { targets: reach.targets.saturating_add(graph.empire_width), ..reach }
    }

    /// A player without a team, who follows the strategy of these settings.
    pub fn player(&self, graph: &PlanetGraph, home: PlanetIndex) -> Player {
        Player { home, team: None, strategy: self.strategy.start(graph, self) }
    }

    /// Plays one game in which the player on each of `homes` is on the team that comes with that home.
    pub fn play_in_teams(
        &self,
        graph: &PlanetGraph,
        homes: impl IntoIterator<Item = (PlanetIndex, u8)>,
        variation: Variation,
        monitor: &Monitor,
    ) -> Result<Vec<Outcome>, Error> {
        let players =
            homes.into_iter().map(|(home, team)| Player { team: Some(team), ..self.player(graph, home) });
        self.play_all(graph, players.collect(), variation, monitor)
    }

    /// Like [`Self::play_all`], for a fixed number of players.
    pub fn play<const N: usize>(
        &self,
        graph: &PlanetGraph,
        players: [Player; N],
        variation: Variation,
        monitor: &Monitor,
    ) -> Result<[Outcome; N], Error> {
        let mut outcomes = self.play_all(graph, players.into(), variation, monitor)?.into_iter();
        Ok(array::from_fn(|_| outcomes.next().unwrap_or_default()))
    }

    /// Plays one game, in which each player can capture the planets of other teams. Fails if the game is
    /// cancelled, or if the world has a rule that the engine does not follow.
    pub fn play_all(
        &self,
        graph: &PlanetGraph,
        players: Vec<Player>,
        variation: Variation,
        monitor: &Monitor,
    ) -> Result<Vec<Outcome>, Error> {
        let mut game = Game::empty(graph);
        let join = |player: Player| {
            let id = game.join(player.home, player.team);
            ActivePlayer::new(&game, id, player, self, variation)
        };
        let active_players = players.into_iter().map(join).collect();
        self.play_to_horizon(game, active_players, monitor)
    }

    /// Plays a plain run for the first player of a game that is already set up. `home` is one of that player's planets.
    pub(super) fn play_from(
        &self,
        start: &Game,
        home: PlanetIndex,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        let active = ActivePlayer::new(start, PLAYER, self.player(start.graph, home), self, Variation::Plain);
        Ok(self.play_to_horizon(start.clone(), vec![active], monitor)?.remove(PLAYER))
    }

    /// The active players are the game's first players, in order. Any other players do nothing.
    fn play_to_horizon(
        &self,
        mut game: Game,
        mut active_players: Vec<ActivePlayer>,
        monitor: &Monitor,
    ) -> Result<Vec<Outcome>, Error> {
        unsupported_rules::check_moves(game.graph.world)?;
        loop {
            // Turns at the same time are ordered by home, so that the order of `players` does not matter.
            let turns = active_players
                .iter()
                .filter_map(|active| Some((active.next_turn(&game)?, active.player.home, active.id())));
            let turn = turns.min().filter(|&(time, ..)| time < self.horizon);
            let until = turn.map_or(self.horizon, |(time, ..)| time);
            if let Some(arrival) = game.advance(until) {
                if let Some(active) = active_players.get_mut(arrival.voyage.player)
                    && arrival.voyage.arriving > Energy::ZERO
                {
                    active.on_arrival(&game, arrival.voyage.to);
                }
            } else if let Some((_, _, id)) = turn {
                monitor.check()?;
                active_players[id].take_turn(&mut game);
            } else {
                return Ok(active_players
                    .iter()
                    .map(|active| active.outcome(&mut game, self.goal))
                    .collect());
            }
        }
    }
}

/// A player during a game.
struct ActivePlayer {
    player: Player,
    context: PlayerContext,
    pace: Seconds,
    /// When the pause after the last action ends.
    free_at: Seconds,
    /// Planets whose junk the player must still take on. The player does that before any move, whatever the
    /// strategy.
    awaiting_junk: VecDeque<PlanetIndex>,
    /// Collects artifacts, if the goal wants them. Its steps come before the strategy's.
    collector: Option<Collector>,
}

impl ActivePlayer {
    fn new(game: &Game, id: PlayerId, player: Player, play: &PlaySettings, variation: Variation) -> Self {
        let home = player.home;
        let at = game.node(home).planet.at;
        let mut active = Self {
            player,
            context: PlayerContext::new(game, id, at, play.reach_in(game.graph), variation.generator(at)),
            pace: play.pace,
            free_at: Seconds::ZERO,
            awaiting_junk: VecDeque::new(),
            collector: play.goal.collects_artifacts(game.graph.world).then(|| Collector::new(game, id, play)),
        };
        active.free_at = active.delay();
        for planet in [home].into_iter().chain(game.owned(id).into_iter().filter(|&planet| planet != home)) {
            active.context.reserve_junk(game, planet);
            active.on_arrival(game, planet);
        }
        active
    }

    fn id(&self) -> PlayerId {
        self.context.player
    }

    /// A random extra delay for the next pause, on top of the pace.
    fn delay(&mut self) -> Seconds {
        let Some(random) = &mut self.context.random else { return Seconds::ZERO };
        Seconds((self.pace.0 as f32 * tuning::PACE_JITTER * random.random::<f32>()).round() as u64)
    }

    fn next_turn(&self, game: &Game) -> Option<Seconds> {
        let wanted = [
            self.awaiting_junk.front().map(|_| game.now),
            self.collector.as_ref().and_then(Collector::next_turn),
            self.player.strategy.next_turn(),
        ];
        let wanted = wanted.into_iter().flatten().min()?;
        Some(wanted.max(self.free_at).max(game.now))
    }

    fn on_arrival(&mut self, game: &Game, planet: PlanetIndex) {
        let state = game.stored_state(planet);
        if state.owner != Some(self.context.player) {
            return;
        }
        if !state.awaits_junk {
            self.player.strategy.on_energy_received(game, planet);
            self.tell_collector(game, planet);
        } else if !self.awaiting_junk.contains(&planet) {
            self.awaiting_junk.push_back(planet);
        }
    }

    fn tell_collector(&mut self, game: &Game, planet: PlanetIndex) {
        if let Some(collector) = &mut self.collector {
            collector.consider(game, planet);
        }
    }

    fn decide(&mut self, game: &Game) -> Option<Action> {
        let is_due = |turn: Option<Seconds>| turn.is_some_and(|time| time <= game.now);
        if let Some(collector) = self.collector.as_mut().filter(|collector| is_due(collector.next_turn())) {
            collector.decide(game, &mut self.context)
        } else if let Some(planet) = self.awaiting_junk.pop_front() {
            Some(Action::TakeJunk { planet })
        } else {
            self.player.strategy.decide(game, &mut self.context)
        }
    }

    fn take_turn(&mut self, game: &mut Game) {
        self.context.effort += tuning::TURN_EFFORT;
        let Some(action) = self.decide(game) else { return };
        debug_assert!(is_possible_by_hand(game, action), "{action:?}");
        // A refused action still costs a turn, as it would for a person.
        self.free_at = game.now + self.pace + self.delay();
        match (action, game.act(self.id(), set_by_sliders(game, action))) {
            (Action::Send { to, .. } | Action::Abandon { to, .. }, Ok(_)) => {
                self.context.reserve_junk(game, to);
                self.tell_collector(game, to);
            }
            // After either step, the planet is free to send.
            (Action::TakeJunk { planet } | Action::Find { planet }, Ok(_)) => self.on_arrival(game, planet),
            (Action::Prospect { planet } | Action::Find { planet }, Err(_)) => {
                self.collector.iter_mut().for_each(|collector| collector.give_up(planet));
            }
            _ => {}
        }
    }

    fn outcome(&self, game: &mut Game, goal: Goal) -> Outcome {
        Outcome { effort: self.context.effort, ..Outcome::of(game, self.id(), goal) }
    }
}

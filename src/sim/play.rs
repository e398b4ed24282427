//! Strategies taking turns on the engine, within what a person can do by hand.

use super::{
    PlanetGraph, PlanetIndex, PlannerParams, StrategyKind,
    engine::{Action, Arrival, Game, PlayerId},
    strategy::{PlayerContext, Strategy, most_by_hand},
};
use crate::{
    geometry::Coord,
    world::{Energy, Seconds},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{array, collections::VecDeque};

/// In a varied run, each pause is longer than the pace by up to this share of it.
const PACE_JITTER: f32 = 0.5;
/// A turn takes as much thought as weighing this many routes.
const TURN_EFFORT: u32 = 5;

/// How an opening is played.
#[derive(Clone, Copy, Debug)]
pub struct PlaySettings {
    /// When the opening ends, and its score is taken.
    pub horizon: Seconds,
    /// The least time between a player's actions.
    pub pace: Seconds,
    pub strategy: StrategyKind,
    /// In place of those tuned for the world's rules.
    pub planner_params: Option<PlannerParams>,
}

impl Default for PlaySettings {
    fn default() -> Self {
        Self {
            horizon: Seconds(2 * 3600),
            pace: Seconds(10),
            strategy: StrategyKind::Planner,
            planner_params: None,
        }
    }
}

/// Which run this is: the plain one, or one whose pace and choices vary by a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Plain,
    Seeded { seed: u64, run: u64 },
}

impl Variation {
    /// A player's luck depends on the seed, the run and the home, and on nothing else.
    fn generator(self, home: Coord) -> Option<Pcg32> {
        let Self::Seeded { seed, run } = self else { return None };
        let place = u64::from(home.x.cast_unsigned()) << 32 | u64::from(home.y.cast_unsigned());
        let mix = |mixed: u64, part: u64| Pcg32::seed_from_u64(mixed).random::<u64>() ^ part;
        Some(Pcg32::seed_from_u64(mix(mix(seed, run), place)))
    }
}

/// One side of a game.
pub struct Player {
    pub home: PlanetIndex,
    pub strategy: Box<dyn Strategy>,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub time: Seconds,
    pub from: PlanetIndex,
    pub to: PlanetIndex,
    pub sent: Energy,
    pub arriving: Energy,
    pub arrives: Seconds,
    /// Whether it took its target before the opening ended.
    pub captures: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct JunkTaken {
    pub time: Seconds,
    pub planet: PlanetIndex,
}

/// How one player's opening went.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub moves: Vec<Move>,
    pub junk_taken: Vec<JunkTaken>,
    /// Sorted.
    pub owned: Vec<PlanetIndex>,
    /// The energy on owned planets at the end, in display units.
    pub score: f64,
    /// See [`PlayerContext::effort`].
    pub effort: u32,
}

impl PlaySettings {
    pub fn play_alone(&self, graph: &PlanetGraph, home: PlanetIndex, variation: Variation) -> Outcome {
        let [outcome] = self.play(graph, [self.player(graph, home)], variation);
        outcome
    }

    /// A player who follows these settings' strategy.
    pub fn player(&self, graph: &PlanetGraph, home: PlanetIndex) -> Player {
        Player { home, strategy: self.strategy.start(graph, self) }
    }

    /// Plays one game, in which each player can take the others' planets.
    pub fn play<const N: usize>(
        &self,
        graph: &PlanetGraph,
        players: [Player; N],
        variation: Variation,
    ) -> [Outcome; N] {
        let mut game = Game::new(graph, &players.each_ref().map(|player| player.home));
        let mut ids = 0..;
        let mut sides =
            players.map(|player| Side::join(&game, ids.next().unwrap_or(0), player, self.pace, variation));
        // Every player's moves, by the number of their voyage.
        let mut moves: Vec<(PlayerId, Move)> = Vec::with_capacity(1024);
        loop {
            // Simultaneous turns go by home, so that the order of the players does not matter.
            let turns =
                (0..N).filter_map(|id| Some((sides[id].next_turn(&game)?, sides[id].player.home, id)));
            let turn = turns.min().filter(|&(time, ..)| time < self.horizon);
            let until = turn.map_or(self.horizon, |(time, ..)| time);
            if let Some(Arrival { voyage, captures }) = game.advance(until) {
                moves[voyage.number].1.captures = captures;
                sides[voyage.player].on_arrival(&game, voyage.to);
            } else if let Some((_, _, id)) = turn {
                moves.extend(sides[id].take_turn(&mut game).map(|made| (id, made)));
            } else {
                return array::from_fn(|id| sides[id].outcome(&game, &moves));
            }
        }
    }
}

/// A player during a game.
struct Side {
    player: Player,
    context: PlayerContext,
    pace: Seconds,
    /// When the pause after the last action ends.
    free_at: Seconds,
    /// Planets whose junk is yet to be taken on. Whatever the strategy, that comes before any move.
    awaiting_junk: VecDeque<PlanetIndex>,
    junk_taken: Vec<JunkTaken>,
}

impl Side {
    fn join(game: &Game, id: PlayerId, player: Player, pace: Seconds, variation: Variation) -> Self {
        let home = player.home;
        let at = game.node(home).planet.at;
        let mut side = Self {
            player,
            context: PlayerContext::new(id, at, variation.generator(at)),
            pace,
            free_at: Seconds::ZERO,
            awaiting_junk: VecDeque::new(),
            junk_taken: Vec::new(),
        };
        side.free_at = side.delay();
        side.context.reserve_junk(game, home);
        side.on_arrival(game, home);
        side
    }

    /// How much longer than the pace the next pause is.
    fn delay(&mut self) -> Seconds {
        let Some(random) = &mut self.context.random else { return Seconds::ZERO };
        Seconds((self.pace.0 as f32 * PACE_JITTER * random.random::<f32>()).round() as u64)
    }

    fn next_turn(&self, game: &Game) -> Option<Seconds> {
        let wanted = if self.awaiting_junk.is_empty() { self.player.strategy.next_turn()? } else { game.now };
        Some(wanted.max(self.free_at).max(game.now))
    }

    fn on_arrival(&mut self, game: &Game, planet: PlanetIndex) {
        let state = game.stored_state(planet);
        if state.owner != Some(self.context.player) {
            return;
        }
        if !state.awaits_junk {
            self.player.strategy.on_energy_received(game, planet);
        } else if !self.awaiting_junk.contains(&planet) {
            self.awaiting_junk.push_back(planet);
        }
    }

    /// Returns the move that was made, if the turn went to one.
    fn take_turn(&mut self, game: &mut Game) -> Option<Move> {
        self.context.effort += TURN_EFFORT;
        let action = match self.awaiting_junk.pop_front() {
            Some(planet) => Action::TakeJunk { planet },
            None => self.player.strategy.decide(game, &mut self.context)?,
        };
        // A refused action costs a turn, as it would a person.
        let time = game.now;
        self.free_at = time + self.pace + self.delay();
        match action {
            Action::Send { from, route, energy } => {
                debug_assert!(
                    energy.0 % 1000 == 0 && energy <= most_by_hand(game.current_state(from).energy)
                );
                let voyage = game.act(self.context.player, action).ok()??;
                self.context.reserve_junk(game, route.to);
                Some(Move {
                    time,
                    from,
                    to: route.to,
                    sent: energy,
                    arriving: voyage.arriving,
                    arrives: voyage.arrives,
                    captures: false,
                })
            }
            Action::TakeJunk { planet } => {
                game.act(self.context.player, action).ok()?;
                self.junk_taken.push(JunkTaken { time, planet });
                self.player.strategy.on_energy_received(game, planet);
                None
            }
        }
    }

    fn outcome(&self, game: &Game, moves: &[(PlayerId, Move)]) -> Outcome {
        let id = self.context.player;
        let (mut owned, energies): (Vec<_>, Vec<_>) = game.holdings(id).unzip();
        owned.sort_unstable();
        Outcome {
            moves: moves.iter().filter(|(mover, _)| *mover == id).map(|&(_, made)| made).collect(),
            junk_taken: self.junk_taken.clone(),
            owned,
            score: energies.into_iter().sum::<Energy>().units(),
            effort: self.context.effort,
        }
    }
}

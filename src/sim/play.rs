//! Strategies taking turns on the engine, within what a person can do by hand.

use super::{
    Galaxy, Index, Temper,
    galaxy::Lane,
    game::{Game, Player},
    naive::Naive,
    planner::Planner,
};
use crate::geometry::Coord;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// In a varied run, each pause is up to this much longer than the pace.
const PACE_JITTER: f32 = 0.5;
/// In a varied run, each choice's worth is misjudged by up to this much.
const CHOICE_JITTER: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Takes the nearest planet that one sender can capture.
    Naive,
    /// Weighs value against cost and time, minds the junk limit, pools attacks and feeds forward.
    Planner,
}

/// How to play.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    /// The second at which the score is taken.
    pub horizon: u64,
    /// The fewest seconds between a player's moves.
    pub pace: u64,
    pub strategy: Strategy,
    pub temper: Temper,
}

impl Default for Play {
    fn default() -> Self {
        Self { horizon: 2 * 3600, pace: 10, strategy: Strategy::Planner, temper: Temper::TUNED }
    }
}

/// Which run this is: the plain one, or one whose pace and choices vary by a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variation {
    Plain,
    Seeded { seed: u64, run: u64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub time: u64,
    pub from: Index,
    pub to: Index,
    pub sent: u64,
    pub arriving: u64,
    pub arrives: u64,
    /// Whether it took its target, before the horizon.
    pub captures: bool,
}

/// How one player's opening went.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub moves: Vec<Move>,
    /// Sorted.
    pub owned: Vec<Index>,
    /// The energy on owned planets at the horizon, in display units.
    pub score: f64,
    /// The turns that the strategy took, five times over, and the lanes that it weighed: its cost.
    pub effort: u32,
}

pub(super) struct Order {
    pub from: Index,
    pub lane: Lane,
    pub sent: u64,
}

/// A strategy's mind during one game.
pub(super) trait Mind {
    /// The next time at which it may want to move.
    fn wakes(&self) -> Option<u64>;

    /// A move to make now. Without one, it must not wake again for the same reason.
    fn decide(&mut self, game: &Game, seat: &mut Seat) -> Option<Order>;

    /// Energy has arrived at a planet that is now the player's.
    fn received(&mut self, game: &Game, planet: Index);
}

/// What a strategy knows of its player.
pub(super) struct Seat {
    pub player: Player,
    pub effort: u32,
    home: Coord,
    random: Option<Pcg32>,
}

impl Seat {
    /// From the player's home.
    pub fn distance(&self, at: Coord) -> f32 {
        at.distance(self.home) as f32
    }

    /// A factor near 1 by which a choice is misjudged.
    #[inline]
    pub fn misjudgement(&mut self) -> f32 {
        self.random.as_mut().map_or(1.0, |random| 1.0 + CHOICE_JITTER * (2.0 * random.random::<f32>() - 1.0))
    }

    fn dawdle(&mut self, pace: u64) -> u64 {
        self.random
            .as_mut()
            .map_or(0, |random| (pace as f32 * PACE_JITTER * random.random::<f32>()).round() as u64)
    }
}

/// The most that a person can send from a planet that holds `energy`: 98%, in whole units.
pub(super) fn most_by_hand(energy: u64) -> u64 {
    energy * 98 / 100 / 1000 * 1000
}

impl Play {
    pub fn solo(&self, galaxy: &Galaxy, home: Index, variation: Variation) -> Outcome {
        let [outcome] = self.game(galaxy, [home], variation);
        outcome
    }

    /// Plays from one or two homes at once.
    pub fn game<const N: usize>(
        &self,
        galaxy: &Galaxy,
        homes: [Index; N],
        variation: Variation,
    ) -> [Outcome; N] {
        match self.strategy {
            Strategy::Naive => self.run(galaxy, homes, variation, homes.map(|_| Naive::new(self))),
            Strategy::Planner => {
                self.run(galaxy, homes, variation, homes.map(|_| Planner::new(self, galaxy)))
            }
        }
    }

    fn run<const N: usize>(
        &self,
        galaxy: &Galaxy,
        homes: [Index; N],
        variation: Variation,
        mut minds: [impl Mind; N],
    ) -> [Outcome; N] {
        let mut game = Game::new(galaxy, &homes);
        let mut seats: [Seat; N] = std::array::from_fn(|player| {
            let home = galaxy.node(homes[player]).planet.at;
            Seat { player, effort: 0, home, random: generator(variation, home) }
        });
        let mut ready: [u64; N] = std::array::from_fn(|player| seats[player].dawdle(self.pace));
        for (mind, home) in minds.iter_mut().zip(homes) {
            mind.received(&game, home);
        }

        let mut log: Vec<(Player, Move)> = Vec::with_capacity(1024);
        loop {
            // Simultaneous turns go by home, so that the order of the homes does not matter.
            let turns = (0..N).filter_map(|player| {
                Some((minds[player].wakes()?.max(ready[player]).max(game.now), homes[player], player))
            });
            let turn = turns.min().filter(|&(time, ..)| time < self.horizon);
            if let Some((voyage, captures)) = game.advance(turn.map_or(self.horizon, |(time, ..)| time)) {
                log[voyage.number].1.captures = captures;
                if game.state(voyage.to).owner == Some(voyage.player) {
                    minds[voyage.player].received(&game, voyage.to);
                }
                continue;
            }
            let Some((time, _, player)) = turn else { break };
            seats[player].effort += 5;
            let Some(Order { from, lane, sent }) = minds[player].decide(&game, &mut seats[player]) else {
                continue;
            };
            debug_assert!(sent % 1000 == 0 && sent <= most_by_hand(game.refreshed(from).energy));
            // A refused move costs a turn, as it would a person.
            if let Ok(voyage) = game.depart(player, from, lane, sent) {
                let (arriving, arrives) = (voyage.arriving, voyage.arrives);
                log.push((
                    player,
                    Move { time, from, to: lane.to, sent, arriving, arrives, captures: false },
                ));
            }
            ready[player] = time + self.pace + seats[player].dawdle(self.pace);
        }

        std::array::from_fn(|player| {
            let (mut owned, energies): (Vec<_>, Vec<_>) = game.holdings(player).unzip();
            owned.sort_unstable();
            let moves = log.iter().filter(|(mover, _)| *mover == player).map(|&(_, made)| made).collect();
            Outcome {
                moves,
                owned,
                effort: seats[player].effort,
                score: energies.iter().sum::<u64>() as f64 / 1000.0,
            }
        })
    }
}

/// A player's luck depends on the seed, the run and the home, and on nothing else.
fn generator(variation: Variation, home: Coord) -> Option<Pcg32> {
    let Variation::Seeded { seed, run } = variation else { return None };
    let place = u64::from(home.x.cast_unsigned()) << 32 | u64::from(home.y.cast_unsigned());
    let mixed =
        [run, place].into_iter().fold(seed, |mixed, part| Pcg32::seed_from_u64(mixed).random::<u64>() ^ part);
    Some(Pcg32::seed_from_u64(mixed))
}

//! Choosing where the gear ship flies next.
//!
//! The ship looks a few foundries ahead, and prefers points that come sooner, because the empire keeps capturing more
//! foundries. A ship flies at the speed of the planet that it leaves, so it may first hop to a faster planet nearby.

use super::PlayerContext;
use crate::{
    game::world::Seconds,
    play::{
        sim::{LevelClass, PlanetIndex, engine::Game},
        tuning::opening as tuning,
    },
};

/// A foundry that the ship could visit.
#[derive(Clone, Copy)]
pub struct Stop {
    pub planet: PlanetIndex,
    /// From when the player owns the foundry.
    pub ready: Seconds,
    pub points: f32,
}

pub struct Tour<'a, 'g> {
    pub game: &'a Game<'g>,
    /// The time that each step takes.
    pub pause: Seconds,
    pub last_prospect: Seconds,
    /// Points that come this many seconds later count 1/e as much.
    pub patience: f32,
}

/// A way to reach a stop from the ship's present planet.
struct Approach {
    stop: Stop,
    /// The planet to fly to now: either the stop, or a faster planet on the way.
    first_planet: PlanetIndex,
    prospect_at: Seconds,
}

impl Tour<'_, '_> {
    /// The planet that the ship on `from` should be at next, or `None` if it can reach no stop in time.
    pub fn next_planet(
        &self,
        context: &PlayerContext,
        from: PlanetIndex,
        stops: Vec<Stop>,
    ) -> Option<PlanetIndex> {
        if stops.is_empty() {
            return None;
        }
        let faster_planets = self.faster_planets(context, from);
        let mut approaches: Vec<_> = stops
            .into_iter()
            .filter_map(|stop| self.quickest_approach(context, from, &faster_planets, stop))
            .collect();
        let rate = |approach: &Approach| {
            approach.stop.points / (approach.prospect_at + self.pause + self.pause - self.game.now).0 as f32
        };
        approaches.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
        approaches.truncate(tuning::TOUR_CANDIDATES);

        let stops: Vec<_> = approaches.iter().map(|approach| approach.stop).collect();
        let values =
            (0..stops.len()).map(|first| self.value(&stops, first, approaches[first].prospect_at, 0));
        let (_, best) = values.zip(&approaches).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(best.first_planet)
    }

    /// The value of prospecting `stops[index]` at `time`, and of the best stops after it. `visited` has a bit for each
    /// earlier stop.
    fn value(&self, stops: &[Stop], index: usize, time: Seconds, visited: u32) -> f32 {
        let visited = visited | 1 << index;
        let here = stops[index].points * (-((time - self.game.now).0 as f32) / self.patience).exp();
        if visited.count_ones() >= tuning::TOUR_LOOKAHEAD {
            return here;
        }
        let from = self.game.node(stops[index].planet);
        let seconds_per_unit = tuning::USUAL_SHORTCUT * 100.0 / from.stats.speed.max(1) as f64;
        let onward = (0..stops.len()).filter(|next| visited >> next & 1 == 0).filter_map(|next| {
            let distance = from.planet.at.distance(self.game.graph.node(stops[next].planet).planet.at);
            let lands = time + self.pause + self.pause + Seconds((distance * seconds_per_unit) as u64);
            let prospect_at = lands.max(stops[next].ready);
            (prospect_at < self.last_prospect).then(|| self.value(stops, next, prospect_at, visited))
        });
        here + onward.fold(0.0, f32::max)
    }

    fn quickest_approach(
        &self,
        context: &PlayerContext,
        from: PlanetIndex,
        faster_planets: &[(PlanetIndex, Seconds)],
        stop: Stop,
    ) -> Option<Approach> {
        let approach = |first_planet, flying: Seconds| Approach {
            stop,
            first_planet,
            prospect_at: (self.game.now + flying).max(stop.ready),
        };
        let direct = if from == stop.planet {
            Some(approach(from, Seconds::ZERO))
        } else if self.is_open(context, stop.planet) {
            self.flight(from, stop.planet).map(|flying| approach(stop.planet, flying))
        } else {
            return None;
        };
        let with_hop = faster_planets.iter().filter_map(|&(faster, hop)| {
            Some(approach(faster, hop + self.pause + self.flight(faster, stop.planet)?))
        });
        // Of equal times the first wins, so the ship makes no hop that saves nothing.
        let quickest = direct.into_iter().chain(with_hop).min_by_key(|approach| approach.prospect_at)?;
        (quickest.prospect_at < self.last_prospect).then_some(quickest)
    }

    /// The planets near `from` that are faster than it, each with the time of the flight there.
    fn faster_planets(&self, context: &PlayerContext, from: PlanetIndex) -> Vec<(PlanetIndex, Seconds)> {
        let graph = self.game.graph;
        let node = self.game.node(from);
        let radius =
            (tuning::SHIP_HOP_SPACINGS * graph.world.spacing()).min(context.reach.longest_move.into());
        let nearby =
            LevelClass::ALL.into_iter().flat_map(|class| graph.indices_within(node.planet.at, class, radius));
        let is_useful = |&planet: &PlanetIndex| {
            let other = self.game.node(planet);
            other.stats.speed > node.stats.speed
                && context.distance_from_home(other.planet.at) <= context.reach.targets as f32
                && self.game.stored_state(planet).owner.is_none_or(|owner| owner == context.player)
                && self.is_open(context, planet)
        };
        let mut faster: Vec<_> = nearby
            .filter(is_useful)
            .filter_map(|planet| Some((planet, self.flight(from, planet)?)))
            .collect();
        faster.sort_unstable();
        faster
    }

    fn is_open(&self, context: &PlayerContext, planet: PlanetIndex) -> bool {
        !context.must_avoid(self.game, planet) && self.game.accepts_voyage(context.player, planet)
    }

    /// The time from sending the ship until the player can use it again.
    fn flight(&self, from: PlanetIndex, to: PlanetIndex) -> Option<Seconds> {
        Some(self.game.edge_with(from, to, &self.game.node(from).stats)?.time.max(self.pause))
    }
}

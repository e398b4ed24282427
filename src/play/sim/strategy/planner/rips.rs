//! The player's spacetime rips. When playing for points, silver scores only after it has been carried to one of them.

use super::curves::quick_exp;
use crate::{
    game::world::{PlanetType, Silver},
    geometry::Coord,
    play::{
        sim::{
            Node, PlanetIndex,
            engine::{Game, PlayerId},
        },
        tuning::opening as tuning,
    },
};

#[derive(Default)]
pub struct Rips(Vec<Rip>);

struct Rip {
    planet: PlanetIndex,
    at: Coord,
    /// From 0 to 1. A small rip takes little silver at a time, so it is of less use.
    usefulness: f32,
}

impl Rips {
    pub fn on_capture(&mut self, planet: PlanetIndex, node: &Node) {
        if node.planet.kind == PlanetType::SpacetimeRip {
            let cap = Silver(node.stats.silver_cap).units() as f32;
            self.0.push(Rip {
                planet,
                at: node.planet.at,
                usefulness: cap / (cap + tuning::HALF_USEFUL_RIP_CAP),
            });
        }
    }

    pub fn forget_lost(&mut self, game: &Game, player: PlayerId) {
        self.0.retain(|rip| game.stored_state(rip.planet).owner == Some(player));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How easily silver on `from` can reach a rip, from 0 to 1.
    pub fn nearness(&self, from: &Node) -> f32 {
        self.0.iter().map(|rip| rip.nearness(from)).fold(0.0, f32::max)
    }

    /// The most useful rips that `from` can reach in one move.
    pub fn in_range(&self, from: &Node) -> Vec<PlanetIndex> {
        let longest_move = tuning::MAX_EDGE_RANGES * from.stats.range as f64;
        let mut rips: Vec<_> =
            self.0.iter().filter(|rip| rip.at.distance(from.planet.at) < longest_move).collect();
        rips.sort_by(|a, b| b.nearness(from).total_cmp(&a.nearness(from)));
        rips.iter().take(tuning::RIPS_PER_PLANET).map(|rip| rip.planet).collect()
    }
}

impl Rip {
    fn nearness(&self, from: &Node) -> f32 {
        let ranges = self.at.distance(from.planet.at) as f32 / from.stats.range.max(1) as f32;
        self.usefulness * quick_exp(-ranges / tuning::RIP_NEARNESS_RANGES)
    }
}

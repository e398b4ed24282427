//! Finds where a home could be. This needs only the terrain, so no locations are hashed.

use super::{SpawnCheck, is_provable};
use crate::{
    game::{
        hash::Noise,
        world::{Terrain, World, rules::Site},
    },
    geometry::{CHUNK, Coord, Coverage, Overlap, Region, Spiral, Square, best_first, squared},
    report::{Error, Monitor},
};
use std::collections::BTreeSet;

pub struct SpawnArea<'w> {
    terrain: Terrain<'w>,
    /// See [`Self::edges`].
    edges: Vec<u64>,
}

/// Orders squares by their distance from a place, for [`best_first`].
///
/// In a vast ring, billions of squares are about equally far from the centre, and sorting them exactly would
/// visit them all. So beyond a million units, only the highest bits of a distance count. Among squares at the
/// same distance, the smallest comes first.
pub(super) fn distance_order(square: Square, from: Coord) -> (u128, u32) {
    const EXACT_BELOW: u128 = 1 << 40;
    const KEPT_BITS: u32 = 4;
    let distance_squared = square.rect().nearest(from).distance_squared(from);
    if distance_squared < EXACT_BELOW {
        return (distance_squared, 0);
    }
    let dropped_bits = distance_squared.ilog2() - KEPT_BITS;
    (distance_squared >> dropped_bits << dropped_bits, square.side)
}

impl<'w> SpawnArea<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { terrain: world.terrain(), edges: Self::edges(world) }
    }

    /// The squared distances from the origin at which a ring of spawn area can end, going outwards.
    pub(super) fn edges(world: &World) -> Vec<u64> {
        let radii = world.rules.borders().iter().copied().chain([world.radius()]).map(u64::from);
        radii
            .flat_map(|radius| [radius.pow(2).saturating_sub(1), radius.pow(2), (radius + 1).pow(2) - 1])
            .collect()
    }

    /// Whether there is any cell on which the client's search could land a player.
    pub fn exists(world: &World, monitor: &Monitor) -> Result<bool, Error> {
        let _task = monitor.task("Finding the spawn area", "tile", None);
        let exists = SpawnArea::squares(world, 256, Coord::ORIGIN, monitor).next().is_some();
        if !exists {
            monitor.check()?;
        }
        Ok(exists)
    }

    /// Whether `region` contains some spawn area that is not in `scanned`.
    pub fn is_partly_unscanned(world: &World, region: Region, scanned: &Coverage) -> bool {
        let mut area = SpawnArea::new(world);
        let mut waiting = Square::QUADRANTS.to_vec();
        while let Some(square) = waiting.pop() {
            let matters =
                region.overlap(square.rect()) != Overlap::None && scanned.overlap(square) != Overlap::Whole;
            if !matters || !area.may_allow(SpawnCheck::Both, square) {
                continue;
            }
            if square.side > CHUNK {
                waiting.extend(square.quarters());
            } else if area.find_in(square).is_some() {
                return true;
            }
        }
        false
    }

    /// Whether `check` might allow a cell of `square`. An answer of false is certain, and an answer of true
    /// is not.
    pub fn may_allow(&mut self, check: SpawnCheck, square: Square) -> bool {
        let world = self.terrain.world;
        self.may_hold(square, |site| check.allows(world, site))
    }

    /// Whether a cell of `square` inside the world might pass `test`. Only an answer of false is certain.
    fn may_hold(&mut self, square: Square, test: impl Fn(Site) -> bool) -> bool {
        let (nearest, farthest) = square.rect().distances_squared(Coord::ORIGIN);
        if nearest > squared(self.terrain.world.radius()) {
            return false;
        }
        // Any range of allowed distances either ends at an edge or reaches the square's far corner, so it is
        // enough to test those distances.
        let inside = nearest as u64..farthest as u64;
        let distances = self.edges.iter().copied().filter(|edge| inside.contains(edge)).chain([inside.end]);
        let is_allowed =
            |perlin| distances.clone().any(|distance_squared| test(Site { distance_squared, perlin }));
        self.terrain.perlin.range(square).any(is_allowed)
    }

    /// The nearest cell to `from` that is inside the world and passes `test`, if there is one within `limit`.
    pub fn nearest(world: &World, from: Coord, limit: u32, test: impl Fn(Site) -> bool) -> Option<Coord> {
        let mut area = SpawnArea::new(world);
        let mut terrain = world.terrain();
        let distance = |square: Square| square.rect().nearest(from).distance_squared(from);
        let wanted = |square| {
            (distance(square) <= squared(limit) && area.may_hold(square, &test)).then(|| distance(square))
        };
        let mut best: Option<(u128, Coord)> = None;
        for chunk in best_first(CHUNK, wanted) {
            if best.is_some_and(|(least, _)| least <= distance(chunk)) {
                break;
            }
            let passing =
                chunk.rect().coords().filter(|&at| world.region().contains(at) && test(terrain.site(at)));
            best = passing.map(|at| (at.distance_squared(from), at)).chain(best).min();
        }
        best.map(|(_, at)| at)
    }

    /// The squared distances from the origin at which the space type or the answer of `check` can change,
    /// starting with zero. Between two of these distances, the space type and the answer depend only on the
    /// perlin.
    pub fn ring_starts(&self, check: SpawnCheck) -> Vec<u64> {
        let after_edges: BTreeSet<u64> = self.edges.iter().map(|edge| edge + 1).chain([0]).collect();
        let mut starts = after_edges.clone();
        for (&first, &next) in after_edges.iter().zip(after_edges.iter().skip(1)) {
            starts
                .extend(Noise::RANGE.filter_map(|perlin| self.first_allowed(check, perlin, first, next - 1)));
        }
        starts.into_iter().collect()
    }

    /// The least squared distance from `low` to `high` that `check` allows. There must be no edge in that
    /// range.
    fn first_allowed(&self, check: SpawnCheck, perlin: u8, mut low: u64, mut high: u64) -> Option<u64> {
        let allows = |distance_squared| check.allows(self.terrain.world, Site { distance_squared, perlin });
        allows(high).then_some(())?;
        while low < high {
            let middle = low.midpoint(high);
            if allows(middle) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Some(low)
    }

    /// Whether the client's search looks into `chunk` at all.
    pub fn is_searched(&mut self, chunk: Square) -> bool {
        let world = self.terrain.world;
        let center = chunk.center();
        let inner_edge_squared =
            |coordinate: i32| (i64::from(coordinate).abs() - i64::from(CHUNK / 2)).pow(2).unsigned_abs();
        let nearest_corner =
            Site { distance_squared: inner_edge_squared(center.x) + inner_edge_squared(center.y), perlin: 0 };
        let radii = world.rules.radii();
        nearest_corner.cmp_distance(radii.inner).is_ge()
            && nearest_corner.cmp_distance(radii.outer).is_lt()
            && world.params.in_spawn_band((self.terrain.perlin.at(center).hundredths() / 100) as u8)
    }

    /// A cell of `square` on which the client's search could land a player.
    pub fn find_in(&mut self, square: Square) -> Option<Coord> {
        if !self.may_allow(SpawnCheck::Both, square) {
            return None;
        }
        if square.side > CHUNK {
            return square.quarters().into_iter().find_map(|quarter| self.find_in(quarter));
        }
        if !self.is_searched(square) {
            return None;
        }
        let world = self.terrain.world;
        square
            .rect()
            .coords()
            .find(|&at| is_provable(at) && SpawnCheck::Both.allows(world, self.terrain.site(at)))
    }

    /// The squares of this side that contain some spawn area, nearest to `from` first. The list ends early if
    /// `monitor` cancels the work.
    pub fn squares(
        world: &'w World,
        side: u32,
        from: Coord,
        monitor: &Monitor,
    ) -> impl Iterator<Item = Square> {
        let mut rough = Self::new(world);
        let mut exact = Self::new(world);
        let order = move |square| {
            let is_possible = !monitor.is_cancelled() && rough.may_allow(SpawnCheck::Both, square);
            is_possible.then(|| distance_order(square, from))
        };
        best_first(side, order).filter(move |&square| exact.find_in(square).is_some())
    }

    /// The chunks in which the client's search from `center` could stop, in the order in which the client
    /// visits them. The list ends early if `monitor` cancels the work.
    pub fn search_order(&mut self, center: Coord, monitor: &Monitor) -> impl Iterator<Item = Square> {
        // Most searches end within this many steps. Further out, squares with no spawn area are skipped as a
        // whole.
        const NEAR_STEPS: u64 = 33 * 33;
        let spiral = Spiral { start: Square::chunk(center) };
        let near = (0..NEAR_STEPS).filter_map(move |step| spiral.square(step));
        let mut far_area = Self::new(self.terrain.world);
        let far = best_first(CHUNK, move |square| {
            let is_possible = !monitor.is_cancelled() && far_area.may_allow(SpawnCheck::Client, square);
            is_possible.then(|| spiral.step(square))
        });
        near.chain(far.filter(move |&chunk| spiral.step(chunk) >= NEAR_STEPS))
            .filter(|&chunk| self.is_searched(chunk))
    }
}

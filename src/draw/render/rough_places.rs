//! The boxes that stand for mined planets in a picture that is handed out.
//!
//! A plain grid would not hide a home. Players know that a home is in the spawn area, and a square of a grid may
//! hold only a sliver of that area. So the world is cut into boxes that have equal shares of the spawn area.
//! The boxes do not depend on which planets are marked, so every place in a box gives the same picture.

use crate::{
    game::{spawn::SpawnCheck, world::World},
    geometry::{Coord, Rect},
};

/// The spawn area is measured on a grid with this many points along each side.
const SAMPLES_ACROSS: i64 = 96;
/// A box must hold at least this many points, or its spawn area cannot be estimated well.
const LEAST_SAMPLES: usize = 16;
/// The spawn area in a box is large enough to hold this many planets, on average.
const LEAST_PLANETS: f64 = 32.0;
/// The world is at most this many boxes across.
const MOST_BOXES_ACROSS: u64 = 8;

pub struct RoughPlaces {
    world_bounds: Rect,
    /// The points of the grid at which a player could join.
    samples: Vec<Coord>,
    /// How many of those points each box must hold.
    samples_in_box: usize,
}

impl RoughPlaces {
    pub fn new(world: &World) -> Self {
        let world_bounds = world.region().bounds();
        let side = world_bounds.width() as i64;
        let along = |index: i64| (world_bounds.x0 + (2 * index + 1) * side / (2 * SAMPLES_ACROSS)) as i32;
        let column = |x| (0..SAMPLES_ACROSS).map(move |y| Coord::new(along(x), along(y)));
        let check = SpawnCheck::to_join(world);
        let mut terrain = world.terrain();
        let can_join = |&at: &Coord| world.region().contains(at) && check.allows(world, terrain.site(at));
        let samples = (0..SAMPLES_ACROSS).flat_map(column).filter(can_join).collect();

        let planets_per_sample = (side as f64 / SAMPLES_ACROSS as f64).powi(2) * world.planet_chance();
        let samples_in_box = LEAST_SAMPLES.max((LEAST_PLANETS / planets_per_sample).ceil() as usize);
        Self { world_bounds, samples, samples_in_box }
    }

    /// The box that holds `at`.
    pub fn around(&self, at: Coord) -> Rect {
        if !self.world_bounds.contains(at) {
            return self.beyond_world(at);
        }
        let mut rect = self.world_bounds;
        while let Some([low, high]) = self.halves(rect) {
            rect = if low.contains(at) { low } else { high };
        }
        rect
    }

    /// Cuts the longer side of `rect` so that the two parts have equal spawn areas. Returns `None` if either
    /// part would be too small.
    fn halves(&self, rect: Rect) -> Option<[Rect; 2]> {
        let is_wide = rect.width() >= rect.height();
        let inside = self.samples.iter().filter(|&&at| rect.contains(at));
        let mut positions: Vec<i64> = inside.map(|at| if is_wide { at.x } else { at.y }.into()).collect();
        positions.sort_unstable();
        let cut = *positions.get(positions.len() / 2)?;
        let halves = if is_wide {
            [Rect { x1: cut, ..rect }, Rect { x0: cut, ..rect }]
        } else {
            [Rect { y1: cut, ..rect }, Rect { y0: cut, ..rect }]
        };
        let least_side = self.world_bounds.width() / MOST_BOXES_ACROSS;
        let is_large = |half: &Rect| half.width().min(half.height()) >= least_side;
        let samples_below = positions.partition_point(|&position| position < cut);
        (samples_below >= self.samples_in_box && halves.iter().all(is_large)).then_some(halves)
    }

    /// Beyond the world, the boxes are as large as the world.
    fn beyond_world(&self, at: Coord) -> Rect {
        let (start, side) = (self.world_bounds.x0, self.world_bounds.width() as i64);
        let [x0, y0] =
            [at.x, at.y].map(|position| start + (i64::from(position) - start).div_euclid(side) * side);
        let rect = Rect { x0, y0, x1: x0 + side, y1: y0 + side };
        rect.intersection(Rect::PLANE).expect("the box holds a coordinate of the plane")
    }
}

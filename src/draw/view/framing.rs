//! Choosing the rectangle that a picture shows.

use crate::{
    draw::view::whole_world,
    game::world::{Empire, World},
    geometry::{Coord, Coverage, Rect},
    play::rank::Opening,
};
use std::iter;

/// A picture of an opening shows at least this far around the home.
const LEAST_AROUND_HOME: u32 = 200;
/// A picture of an empire shows at least this far around the player's planets.
const LEAST_AROUND_EMPIRE: u32 = 800;

/// A view of the scanned area, which includes the nearest part of the rim if the rim is close. If that view
/// would cover most of the world, the whole world is shown instead.
pub fn scanned_area(world: &World, coverage: &Coverage) -> Rect {
    let Some(scanned) = coverage.bounds() else { return whole_world(world) };
    let with_rim = scanned.hull(Rect::cell(nearest_on_rim(world, scanned.center())));
    let shown = if longer_side(with_rim) <= 2 * longer_side(scanned) { with_rim } else { scanned };
    let is_most_of_world = longer_side(shown) > u64::from(world.radius()) * 6 / 5;
    if is_most_of_world { whole_world(world) } else { square_around(shown) }
}

/// A view of a home, and of every planet that its opening captures or sends from.
pub fn opening(opening: &Opening) -> Rect {
    let around_home = Rect::cell(opening.home.at).grown(LEAST_AROUND_HOME);
    let used =
        opening.plan.moves().flat_map(|made| iter::once(made.from).chain(made.captures.then_some(made.to)));
    square_around(used.map(Rect::cell).fold(around_home, Rect::hull))
}

/// A view of all the player's planets, and of what lies around them.
pub fn empire(empire: &Empire) -> Rect {
    let bounds = empire.place_set().bounds;
    square_around(bounds.grown((longer_side(bounds) as u32 / 4).max(LEAST_AROUND_EMPIRE)))
}

pub fn longer_side(rect: Rect) -> u64 {
    rect.width().max(rect.height())
}

/// A square with the same centre, and a side that is a tenth longer.
fn square_around(rect: Rect) -> Rect {
    Rect::cell(rect.center()).grown((longer_side(rect) * 11 / 20) as u32)
}

fn nearest_on_rim(world: &World, to: Coord) -> Coord {
    let radius = f64::from(world.radius());
    let (sin, cos) = f64::from(to.y).atan2(to.x.into()).sin_cos();
    Coord::new((radius * cos) as i32, (radius * sin) as i32)
}

//! Overlays: the owners, targets, plans and threats that are drawn on top of a map.
//!
//! An overlay is a list of shapes in the world's coordinates. The PNG, the offline page, the explorer and the plugin
//! all draw these shapes, and make their legends from them.

use super::palette::{self, Rgb};
use crate::{
    game::world::{Empire, Owner, World},
    geometry::Coord,
    play::{
        rank::Opening,
        sim::{Move, ShipMove, Step},
        threats::Threat,
    },
};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// How much wider than an owner's ring another ring is, so that both show on one planet.
const OUTER_RING_GAP: f32 = 4.0;

/// Shapes that mean the same thing, and share one row of the legend. A group is never empty.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShapeGroup {
    /// What the legend calls these shapes.
    pub name: &'static str,
    #[cfg_attr(test, ts(as = "String"))]
    pub colour: Rgb,
    pub shapes: Vec<Shape>,
}

/// `level` is the level of the planet that a shape touches, which decides how large that planet is drawn. Widths and
/// gaps are in pixels, for a picture that is 1,000 pixels wide. Times are in seconds from the start of a plan.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "is", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Shape {
    /// A faint line for all the moves between two planets. The times are those of the first and the last arrival.
    Line {
        from: Coord,
        to: Coord,
        width: f32,
        first: u64,
        last: u64,
    },
    /// One voyage. `step` is the number of the plan's step that sends it, counted from 1.
    Arrow {
        from: Coord,
        to: Coord,
        level: u8,
        leaves: u64,
        arrives: u64,
        step: Option<usize>,
    },
    Ring {
        at: Coord,
        level: u8,
        gap: f32,
    },
    Sights {
        at: Coord,
        level: u8,
    },
}

impl Shape {
    /// The place that the shape surrounds or points to.
    pub fn place(&self) -> Coord {
        let (Self::Line { to: at, .. }
        | Self::Arrow { to: at, .. }
        | Self::Ring { at, .. }
        | Self::Sights { at, .. }) = *self;
        at
    }
}

fn group(name: &'static str, colour: Rgb, shapes: impl Iterator<Item = Shape>) -> Option<ShapeGroup> {
    Some(ShapeGroup { name, colour, shapes: shapes.collect() }).filter(|group| !group.shapes.is_empty())
}

fn level_at(world: &World, at: Coord) -> u8 {
    world.planet_at(at).map_or(0, |planet| planet.level)
}

/// A ring around each owned planet. The player's rings come last, and so are drawn on top.
pub fn owners(empire: &Empire) -> Vec<ShapeGroup> {
    let side = |name, colour, is_member: fn(&Owner) -> bool| {
        let members = empire
            .all_planets()
            .filter(|live| live.owner.as_ref().is_some_and(is_member))
            .map(|live| live.planet);
        group(
            name,
            colour,
            members.map(|planet| Shape::Ring { at: planet.at, level: planet.level, gap: 0.0 }),
        )
    };
    let sides = [
        side("opponent's", palette::OPPONENTS, Owner::is_opponent),
        side("teammate's", palette::TEAMMATES, |owner| matches!(owner, Owner::Teammate(_))),
        side("yours", palette::YOURS, |owner| *owner == Owner::Player),
    ];
    sides.into_iter().flatten().collect()
}

pub fn targets(world: &World, places: &[Coord]) -> Option<ShapeGroup> {
    group(
        "target",
        palette::TARGET,
        places.iter().map(|&at| Shape::Sights { at, level: level_at(world, at) }),
    )
}

/// The planets that a plan starts from, and an arrow for each capture and each flight of the gear ship. A route
/// also has its target, and the paths along which it pools energy.
pub fn plan(world: &World, opening: &Opening) -> Vec<ShapeGroup> {
    let captures = opening.plan.numbered_captures().map(|(number, made)| {
        let &Move { from, to, level, time, arrives, .. } = made;
        Shape::Arrow { from, to, level: level.0, leaves: time.0, arrives: arrives.0, step: Some(number) }
    });
    let ship_moves = (1..).zip(opening.steps()).filter_map(|(number, step)| {
        let &Step::ShipMove(ShipMove { from, to, time, arrives, .. }) = step else { return None };
        let (level, leaves, arrives) = (level_at(world, to), time.0, arrives.0);
        Some(Shape::Arrow { from, to, level, leaves, arrives, step: Some(number) })
    });
    let senders: BTreeSet<_> = opening.plan.moves().map(|made| made.from).chain([opening.home.at]).collect();
    let starts = senders.into_iter().filter(|&at| opening.is_start(at));
    let rings = starts.map(|at| Shape::Ring { at, level: level_at(world, at), gap: OUTER_RING_GAP });
    // The targets of a race are drawn even without a plan.
    let own_targets = if opening.is_victory { &[] } else { &opening.targets[..] };
    let groups = [
        opening.is_route().then(|| flows(opening)).flatten(),
        group("capture", palette::GOLD, captures),
        group("gear ship", palette::GEAR_SHIP, ship_moves),
        group("start", palette::GOLD, rings),
        targets(world, own_targets),
    ];
    groups.into_iter().flatten().collect()
}

/// One line for all the moves from one planet to another. The more energy arrives, the wider the line.
fn flows(route: &Opening) -> Option<ShapeGroup> {
    let mut flows = BTreeMap::new();
    for made in route.plan.moves() {
        let (energy, _, last) = flows.entry((made.from, made.to)).or_insert((0.0, made.arrives.0, 0));
        *energy += made.arriving.0 as f32;
        *last = made.arrives.0;
    }
    let most = flows.values().map(|&(energy, ..)| energy).fold(1.0, f32::max);
    let lines = flows.into_iter().map(|((from, to), (energy, first, last))| Shape::Line {
        from,
        to,
        width: 1.0 + 6.0 * (energy / most).sqrt(),
        first,
        last,
    });
    group("energy sent", palette::FEED, lines)
}

/// Sights on each planet that will fall, a ring around each planet that could fall, and an arrow for each attack that is under way.
pub fn threats(threats: &[Threat]) -> Vec<ShapeGroup> {
    let (falling, others): (Vec<_>, Vec<_>) = threats.iter().partition(|threat| threat.falls);
    let sights = falling.into_iter().map(|&Threat { at, level, .. }| Shape::Sights { at, level });
    let at_risk = others.into_iter().filter(|threat| threat.could_fall);
    // This ring lies outside the ring that marks the start of a plan.
    let rings = at_risk.map(|&Threat { at, level, .. }| Shape::Ring { at, level, gap: 2.0 * OUTER_RING_GAP });
    let arrows = threats.iter().flat_map(|&Threat { at: to, level, ref attacks, .. }| {
        attacks.iter().filter(|attack| attack.under_way).filter_map(move |attack| {
            Some(Shape::Arrow { from: attack.from?, to, level, leaves: 0, arrives: 0, step: None })
        })
    });
    let groups = [
        group("could fall", palette::WARNING, rings),
        group("will fall", palette::OPPONENTS, sights),
        group("attack under way", palette::OPPONENTS, arrows),
    ];
    groups.into_iter().flatten().collect()
}

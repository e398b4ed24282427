//! Finding groups: planets that have several matching planets nearby.

mod point_tree;

use super::Map;
use crate::{
    game::world::{Filter, World},
    geometry::Coord,
    report::{Error, Monitor, RequestError},
};
use point_tree::PointTree;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The most matching planets that a search for groups can handle.
const MAX_MATCHES: usize = 1_000_000;
/// The default radius in a world of the usual density.
const USUAL_RADIUS: f64 = 1000.0;
/// The range of densities that count as usual.
const USUAL_CELLS_PER_PLANET: (f64, f64) = (10_000.0, 20_000.0);

/// Matching planets that are all near `center`, which is a planet of any kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group {
    /// The planet in the middle of the group. It need not match the filter itself.
    pub center: Coord,
    /// Nearest first.
    pub members: Vec<Coord>,
}

impl Group {
    /// A radius that holds about as many planets of `world` as 1,000 does in an official round.
    pub fn default_radius(world: &World) -> u32 {
        let cells_per_planet = 1.0 / world.planet_chance();
        let (least, most) = USUAL_CELLS_PER_PLANET;
        (USUAL_RADIUS * (cells_per_planet / cells_per_planet.clamp(least, most)).sqrt()).round() as u32
    }

    /// The distance from the centre to the farthest member, rounded up.
    pub fn radius(&self) -> u32 {
        self.members.last().map_or(0, |&farthest| farthest.distance(self.center).ceil() as u32)
    }
}

/// How good a centre is. More members is better, and then a smaller radius is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    members: u32,
    /// Zero until the centre is among the leaders, because finding the farthest member is slow.
    radius: Reverse<u32>,
    center: Reverse<Coord>,
}

/// The matching planets that are in no group yet.
struct Matches {
    tree: PointTree,
    radius: u32,
    least: usize,
}

impl Matches {
    /// The best standing that `center` could have, unless there are too few matches around it.
    fn best_possible_standing(&self, center: Coord) -> Option<Standing> {
        let members = self.tree.count_within(center, self.radius);
        (members >= self.least).then_some(Standing {
            members: members as u32,
            radius: Reverse(0),
            center: Reverse(center),
        })
    }

    /// Counts the members of `earlier` again. If the count is unchanged, also works out the exact radius.
    fn revised(&self, earlier: &Standing) -> Option<Standing> {
        let center = earlier.center.0;
        let mut now = self.best_possible_standing(center)?;
        if now.members == earlier.members {
            let farthest = (self.tree.farthest_within(center, self.radius, 0) as f64).sqrt();
            now.radius = Reverse(farthest.ceil() as u32);
        }
        Some(now)
    }

    fn take_group(&mut self, center: Coord) -> Group {
        let mut members = Vec::new();
        self.tree.take_within(center, self.radius, &mut members);
        members.sort_unstable_by_key(|&member| (member.distance_squared(center), member));
        Group { center, members }
    }
}

/// Finds up to `limit` groups, each with at least `least` matching planets within `radius` of its centre. The
/// largest group comes first. No planet is a member of two groups, so the groups are in different places.
pub fn groups(
    map: &Map,
    filter: Filter,
    least: usize,
    radius: u32,
    limit: usize,
    monitor: &Monitor,
) -> Result<Vec<Group>, Error> {
    let task = monitor.task("Finding groups", "planet", None);
    let centers = Filter { regions: filter.regions.clone(), ..Filter::default() };
    let places = map.select(filter).take(MAX_MATCHES + 1).map(|planet| task.advance(1).and(Ok(planet?.at)));
    let mut places: Vec<_> = places.collect::<Result<_, Error>>()?;
    if places.len() > MAX_MATCHES {
        return Err(RequestError::TooManyMatches { limit: MAX_MATCHES }.into());
    }
    let mut matches = Matches { tree: PointTree::new(&mut places), radius, least };

    let mut waiting = BinaryHeap::new();
    for planet in map.select(centers) {
        waiting.extend(matches.best_possible_standing(planet?.at));
        task.advance(1)?;
    }
    let mut groups = Vec::new();
    while let Some(earlier) = waiting.pop().filter(|_| groups.len() < limit) {
        monitor.check()?;
        // If a better group has taken some of this centre's members, the centre goes back into the heap with
        // its lower standing.
        match matches.revised(&earlier) {
            Some(now) if now == earlier => groups.push(matches.take_group(now.center.0)),
            lower => waiting.extend(lower),
        }
    }
    Ok(groups)
}

//! Places that have several planets of a kind around them.

use super::Map;
use crate::{Error, Monitor, geometry::Coord, text::grouped, world::Filter};
use rstar::RTree;
use std::{cmp::Reverse, collections::BinaryHeap};

/// Groups are sought among at most this many matching planets.
const MAX_MATCHES: usize = 1_000_000;

/// Some matching planets, and a planet of any kind that has them all around it.
pub struct Group {
    pub center: Coord,
    /// Nearest first.
    pub members: Vec<Coord>,
}

impl Group {
    /// The distance from the centre to the farthest member, rounded up.
    pub fn radius(&self) -> u32 {
        self.members.last().map_or(0, |&farthest| farthest.distance(self.center).ceil() as u32)
    }
}

/// A place's standing among others: by its number of members, and then by how near they are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    members: u32,
    radius: Reverse<u32>,
    center: Reverse<Coord>,
}

/// The matching planets that are in no group yet.
struct Matches {
    tree: RTree<[f64; 2]>,
    radius: f64,
    least: usize,
}

fn point(at: Coord) -> [f64; 2] {
    [at.x.into(), at.y.into()]
}

impl Matches {
    fn around(&self, center: Coord) -> impl Iterator<Item = Coord> {
        let points = self.tree.locate_within_distance(point(center), self.radius * self.radius);
        points.map(|&[x, y]| Coord::new(x as i32, y as i32))
    }

    /// Nothing, if there are too few matches around `center`.
    fn standing(&self, center: Coord) -> Option<Standing> {
        let mut members = 0;
        let mut farthest = 0.0_f64;
        for member in self.around(center) {
            members += 1;
            farthest = farthest.max(member.distance(center));
        }
        let standing = Standing { members, radius: Reverse(farthest.ceil() as u32), center: Reverse(center) };
        (members as usize >= self.least).then_some(standing)
    }

    fn take_group(&mut self, center: Coord) -> Group {
        let mut members: Vec<_> = self.around(center).collect();
        members.sort_unstable_by_key(|&member| (member.distance_squared(center), member));
        for &member in &members {
            self.tree.remove(&point(member));
        }
        Group { center, members }
    }
}

/// Up to `limit` planets that each have at least `least` matching ones within `radius`, those with most first.
/// No planet is a member of two groups, so each is a different place.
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
    let places = map.select(filter).take(MAX_MATCHES + 1).map(|planet| Ok(point(planet?.at)));
    let places: Vec<_> = places.collect::<Result<_, Error>>()?;
    if places.len() > MAX_MATCHES {
        return Err(Error::Request(format!(
            "groups are sought among at most {} planets, and more match: narrow the filters or the region",
            grouped(MAX_MATCHES as u64)
        )));
    }
    let mut matches = Matches { tree: RTree::bulk_load(places), radius: radius.into(), least };

    let mut waiting = BinaryHeap::new();
    for planet in map.select(centers) {
        waiting.extend(matches.standing(planet?.at));
        task.advance(1)?;
    }
    let mut groups = Vec::new();
    while let Some(earlier) = waiting.pop().filter(|_| groups.len() < limit) {
        monitor.check()?;
        // A place that has lost members to a better one waits for its new turn.
        match matches.standing(earlier.center.0) {
            Some(now) if now == earlier => groups.push(matches.take_group(now.center.0)),
            lower => waiting.extend(lower),
        }
    }
    Ok(groups)
}

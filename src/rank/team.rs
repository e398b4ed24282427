//! Homes for a guild: close together, and safe from each other's links.

use super::{Home, Query, Ranking, could_scan_more, rank};
use crate::{Error, Monitor, SpawnError, geometry::Region, spawn::ChunkScanner, world::PlanetSource};

/// How many of the best places are tried as the team's middle.
const PLACES: usize = 6;

/// The best `size` homes within `spread` of one of them, and at least the query's distance from each other.
///
/// Each link lands on its own home whoever joins first. If a stranger takes a member's home, that member's
/// link still does not land on another's.
pub fn team(
    source: &dyn PlanetSource,
    query: &Query,
    size: usize,
    spread: Option<u32>,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Ranking, Error> {
    let world = source.world();
    let apart = query.apart.unwrap_or(Query::usual_distance(world) / 2);
    let spread = spread.unwrap_or(Query::usual_distance(world) * 10 / 3);
    let task = monitor.task("Finding a team's homes", "place", None);
    let mut ranking = rank(source, &query.clone().top(PLACES).apart(spread), scanner, monitor)?;
    if let Some(shortage) = ranking.shortage {
        return Err(SpawnError::from(shortage).into());
    }

    let mut best: Vec<Home> = Vec::new();
    for middle in &ranking.homes {
        let around = query.clone().all().apart(apart).within(Region::disc(middle.planet.at, spread));
        let mut members: Vec<Home> = Vec::new();
        for home in rank(source, &around, scanner, monitor)?.homes {
            let is_eligible = home.score.is_some() && query.allows(home.planet.at);
            if members.len() < size
                && is_eligible
                && members.iter().all(|member| can_be_teammates(&home, member, apart))
            {
                members.push(Home {
                    percentile: home.score.and_then(|score| ranking.percentile(score)),
                    ..home
                });
            }
        }
        if size_and_score(&members) > size_and_score(&best) {
            best = members;
        }
        task.advance(1)?;
    }
    if best.len() < size {
        let could_scan_more = could_scan_more(world, query, &source.scanned_area()?, ranking.counts);
        return Err(
            SpawnError::TeamDoesNotFit { size, found: best.len(), spread, apart, could_scan_more }.into()
        );
    }
    ranking.homes = best;
    Ok(ranking)
}

fn can_be_teammates(a: &Home, b: &Home, apart: u32) -> bool {
    a.planet.at.distance(b.planet.at) >= apart.into()
        && a.if_taken != Some(b.planet.at)
        && b.if_taken != Some(a.planet.at)
}

fn size_and_score(team: &[Home]) -> (usize, f64) {
    (team.len(), team.iter().filter_map(|home| home.score).sum())
}

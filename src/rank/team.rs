//! Homes for a guild: close together, and safe from each other's links.

use super::{Home, Query, Ranking, Rows, rank};
use crate::{Error, geometry::Region, map::Map, scan::Scanner};

/// How many of the best places are tried as the team's middle.
const PLACES: usize = 6;

/// The best `size` homes within `radius` of one of them, and at least `query.apart` from each other.
///
/// Each link lands on its own home whoever joins first. If a stranger takes a member's home, that
/// member's link still does not land on another's.
pub fn team(
    map: &Map,
    query: &Query,
    size: usize,
    radius: u32,
    scanner: &mut Scanner,
) -> Result<Ranking, Error> {
    let mut ranking =
        rank(map, &Query { rows: Rows::Best(PLACES), apart: radius, ..query.clone() }, scanner)?;
    let mut best: Vec<Home> = Vec::new();
    for middle in &ranking.homes {
        let around =
            Query { rows: Rows::All, within: Region::disc(middle.planet.at, radius), ..query.clone() };
        let mut members: Vec<Home> = Vec::new();
        for home in rank(map, &around, scanner)?.homes {
            let suits = |other: &Home| {
                let (here, there) = (home.planet.at, other.planet.at);
                here.distance(there) >= query.apart.into()
                    && home.if_taken != Some(there)
                    && other.if_taken != Some(here)
            };
            if members.len() < size
                && home.score.is_some()
                && query.admits(home.planet.at)
                && members.iter().all(suits)
            {
                members.push(Home { percentile: home.score.map(|score| ranking.percentile(score)), ..home });
            }
        }
        let merit = |team: &[Home]| (team.len(), team.iter().filter_map(|home| home.score).sum::<f64>());
        if merit(&members) > merit(&best) {
            best = members;
        }
    }
    if best.len() < size {
        return Err(Error::Request(format!(
            "a team of {size} does not fit: the most found within {radius} of one home and {} apart is {}. \
             Raise --spread, lower --apart, or scan more ground",
            query.apart,
            best.len()
        )));
    }
    ranking.homes = best;
    Ok(ranking)
}

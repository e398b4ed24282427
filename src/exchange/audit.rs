//! Comparing a map's rows with the planets that the reference computes.

use crate::{
    game::{
        map_file::recompute,
        world::{Origin, Planet},
    },
    geometry::{Coord, Coverage, Overlap, Square},
    report::Error,
    store::map::{Map, StoredRow},
};
use rayon::prelude::*;

/// The result of checking one row.
pub struct Finding {
    pub row: StoredRow,
    /// The planet that really is at the row's coordinates, if there is one.
    pub truth: Option<Planet>,
    pub problem: Option<&'static str>,
}

pub struct Audit {
    /// The scanned area, as it was when it was last read.
    scanned: Coverage,
}

pub fn is_covered(area: &Coverage, at: Coord) -> bool {
    area.overlap(Square::chunk(at)) == Overlap::Whole
}

impl Audit {
    pub fn new(map: &Map) -> Result<Self, Error> {
        Ok(Self { scanned: map.readable_coverage()? })
    }

    pub fn check(&mut self, map: &Map, rows: Vec<StoredRow>) -> Result<Vec<Finding>, Error> {
        let is_unscanned = |scanned: &Coverage, planet: &Planet| {
            planet.origin == Origin::Mined && !is_covered(scanned, planet.at)
        };
        // A scan that is still running may have added to the scanned area since it was last read.
        if rows.iter().filter_map(|row| row.planet.as_ref()).any(|planet| is_unscanned(&self.scanned, planet))
        {
            self.scanned = map.readable_coverage()?;
        }
        let truths = recompute(map.world(), rows.par_iter().map(|row| row.at.unwrap_or(Coord::ORIGIN)));
        let finding = |(row, (_, truth)): (StoredRow, (_, Option<Planet>))| {
            let (truth, problem) = match truth {
                _ if row.at.is_none() => (None, Some("a planet's coordinates are out of range")),
                None => (None, Some("there is no planet here")),
                Some(truth) if is_unscanned(&self.scanned, &truth) => {
                    (None, Some("it lies in an area that is not scanned"))
                }
                Some(_) if row.planet.map(|planet| map.as_in_this_version(planet)) != truth => {
                    (truth, Some("its id or facts are wrong"))
                }
                Some(_) => (truth, None),
            };
            Finding { row, truth, problem }
        };
        Ok(rows.into_iter().zip(truths).map(finding).collect())
    }
}

//! Reading planets for an export. An export must fail, rather than miss a planet or give a wrong planet.
//!
//! Planets are read in whole blocks, and compared with the blocks' checksums. If checksums are missing or do
//! not match, the whole file is checked once, and the planets are recomputed.

use super::audit::Audit;
use crate::{
    game::world::{Origin, Planet},
    geometry::{Rect, Square},
    report::{Error, Monitor, Warning},
    store::map::{BLOCK_SIDE, Map, ReadBlocks, RowCursor},
};

/// The user is warned before more planets than this are recomputed. Fewer take too little time to need a
/// warning.
const MANY_PLANETS: u64 = 100_000;

pub struct CheckedPlanets<'a> {
    map: &'a Map,
    monitor: &'a Monitor,
    /// A rectangle around the whole area that will be read.
    bounds: Rect,
    is_recomputed: bool,
    /// The square that was read last, and its planets by x and then by y.
    last_read: Option<(Square, Vec<Planet>)>,
}

impl<'a> CheckedPlanets<'a> {
    pub fn new(map: &'a Map, bounds: Rect, monitor: &'a Monitor) -> Result<Self, Error> {
        let mut planets = Self { map, monitor, bounds, is_recomputed: false, last_read: None };
        if !map.has_all_checksums()? {
            planets.recompute_all()?;
        }
        Ok(planets)
    }

    /// The planets that a miner finds in `square`, by x and then by y.
    pub fn in_square(&mut self, square: Square) -> Result<Vec<Planet>, Error> {
        let holds_square = |outer: Square| outer.side >= square.side && outer.rect().contains(square.corner);
        let (outer, planets) = match self.last_read.take() {
            Some((outer, planets)) if holds_square(outer) => (outer, planets),
            _ => {
                let blocks = Square::around(square.corner, square.side.max(BLOCK_SIDE));
                (blocks, self.read(blocks)?)
            }
        };
        let rect = square.rect();
        let first = planets.partition_point(|planet| i64::from(planet.at.x) < rect.x0);
        let columns = planets[first..].iter().take_while(|planet| i64::from(planet.at.x) < rect.x1);
        let inside = columns.filter(|planet| rect.contains(planet.at)).copied().collect();
        self.last_read = Some((outer, planets));
        Ok(inside)
    }

    fn read(&mut self, blocks: Square) -> Result<Vec<Planet>, Error> {
        let world = self.map.world();
        let ReadBlocks { mut planets, matches_checksums } = self.map.read_blocks(blocks)?;
        let is_impossible = |planet: &Planet| planet.origin == Origin::Mined && !world.is_minable(planet.id);
        if !self.is_recomputed && (!matches_checksums || planets.iter().any(is_impossible)) {
            // If the map is damaged, the damage is most likely in these blocks. Checking them first finds it
            // sooner.
            self.map.check_blocks(blocks.rect())?;
            self.recompute_all()?;
        }
        planets.retain(|planet| world.is_minable(planet.id));
        Ok(planets)
    }

    /// Checks the whole file, and recomputes every planet whose x is within the export's bounds. Any y
    /// counts, because a damaged y moves a planet out of its chunk.
    fn recompute_all(&mut self) -> Result<(), Error> {
        if self.map.rough_planet_count().is_some_and(|count| count > MANY_PLANETS) {
            self.monitor.warn(Warning::MissingChecksums { map: self.map.path().into() });
        }
        self.map.check_pages(self.monitor)?;
        let task = self.monitor.task("Recomputing", "planet", None);
        let mut audit = Audit::new(self.map)?;
        let mut cursor = RowCursor::before_column(self.bounds.x0);
        while !cursor.is_past_column(self.bounds.x1 - 1)
            && let Some(rows) = self.map.rows_after(&mut cursor)?
        {
            task.advance(rows.len() as u64)?;
            for finding in audit.check(self.map, rows)? {
                let Some(problem) = finding.problem else { continue };
                let place = finding.row.at.map(|at| format!("at {at}, ")).unwrap_or_default();
                return Err(self.map.damaged(format!("{place}{problem}")));
            }
        }
        if !self.map.has_right_level_counts(self.monitor)? {
            return Err(self.map.damaged("its planets do not match its stored counts"));
        }
        self.is_recomputed = true;
        Ok(())
    }
}

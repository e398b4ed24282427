//! Checking planets as they are read, so that damage cannot change an answer.
//!
//! There are two ways to check a planet. Comparing its block with the block's checksum is quick, but reads the whole
//! block. Recomputing the planet from its coordinates is slow, but needs no checksum and no other row.

use super::{BLOCK_SIDE, Checksums, Map};
use crate::{
    game::world::{Bonus, Levels, Planet, Terrain, World},
    geometry::{Coord, Coverage, Overlap, Rect, Square},
    report::{Error, Monitor},
};
use rayon::prelude::*;
use std::collections::HashSet;

/// Up to this many planets, checksums are always compared. That takes about a tenth of a second, and also
/// finds lost planets.
const ALWAYS_COMPARED_PLANETS: f64 = 250_000.0;
/// Recomputing this many planets takes well under a second.
const PLANETS_PER_STEP: usize = 4096;
const MAX_REMEMBERED_PLANETS: usize = 2_000_000;

/// What has been checked since the map was opened or last written.
pub(super) struct Checked {
    /// The world that the rows were written for. The map may be read with another world, which has newer
    /// placed planets.
    stored_world: World,
    /// The area in which checksums have been looked for.
    visited: Coverage,
    /// The blocks whose minable planets are all known to be right.
    sound: Coverage,
    recomputed: HashSet<Coord>,
}

impl Checked {
    pub fn nothing(stored_world: &World) -> Self {
        Self {
            stored_world: stored_world.clone(),
            visited: Coverage::default(),
            sound: Coverage::default(),
            recomputed: HashSet::new(),
        }
    }

    fn includes(&self, planet: &Planet) -> bool {
        let has_checksum = self.stored_world.is_minable(planet.id);
        (has_checksum && self.sound.overlap(Square::chunk(planet.at)) == Overlap::Whole)
            || self.recomputed.contains(&planet.at)
    }
}

pub struct ReadBlocks {
    /// By x and then by y.
    pub planets: Vec<Planet>,
    pub matches_checksums: bool,
}

impl Map {
    /// Checks `planets`, which were read from `rect` without a check. Fails if one of them is wrong.
    pub(crate) fn check_planets(
        &self,
        planets: &[Planet],
        rect: Rect,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let task = monitor.task("Checking planets", "planet", None);
        if !self.is_recomputing_quicker(planets.len() as f64, self.planets_with_checksums(rect)?) {
            self.check_blocks_until_cancelled(rect, monitor)?;
        }
        planets.chunks(PLANETS_PER_STEP).try_for_each(|step| {
            self.recompute_unchecked(step)?;
            task.advance(step.len() as u64)
        })
    }

    /// Whether recomputing the planets of these levels is quicker than comparing the checksums of all planets.
    pub(super) fn are_levels_quicker_to_recompute(&self, levels: Levels) -> Result<bool, Error> {
        let counts: Vec<_> = self.level_counts()?.into_iter().map(|count| count as f64).collect();
        let wanted =
            (0..10).zip(&counts).filter(|&(level, _)| levels.contains(level)).map(|(_, count)| count);
        Ok(self.is_recomputing_quicker(wanted.sum(), counts.iter().sum()))
    }

    fn is_recomputing_quicker(&self, recomputed_planets: f64, compared_planets: f64) -> bool {
        // The time to recompute a planet, in units of the time to read one row.
        let cost = 3.0 + self.world.hash().multiplications() as f64 / 10.0;
        compared_planets > ALWAYS_COMPARED_PLANETS && recomputed_planets * cost < compared_planets
    }

    /// Recomputes each of `planets` that has not been checked yet, and fails if one is wrong.
    pub(super) fn recompute_unchecked(&self, planets: &[Planet]) -> Result<(), Error> {
        let checked = &mut *self.checked.borrow_mut();
        let unchecked: Vec<_> = planets.iter().filter(|planet| !checked.includes(planet)).collect();
        let world = &checked.stored_world;
        let wrong = unchecked
            .par_iter()
            .with_min_len(16)
            .map_init(|| world.terrain(), |terrain, planet| (!is_right(terrain, planet)).then_some(planet))
            .find_map_first(|wrong| wrong);
        if let Some(planet) = wrong {
            return Err(self.wrong_planet(planet));
        }
        if checked.recomputed.len() > MAX_REMEMBERED_PLANETS {
            checked.recomputed.clear();
        }
        checked.recomputed.extend(unchecked.iter().map(|planet| planet.at));
        Ok(())
    }

    /// Fails if a block that touches `rect` has lost a planet or holds a wrong planet. Each block is checked
    /// once. A block that has no checksum is skipped, and [`Self::recompute_unchecked`] checks its planets
    /// instead.
    pub(crate) fn check_blocks(&self, rect: Rect) -> Result<(), Error> {
        self.check_blocks_until_cancelled(rect, &Monitor::new())
    }

    fn check_blocks_until_cancelled(&self, rect: Rect, monitor: &Monitor) -> Result<(), Error> {
        let whole_blocks = |square: Square| Square::around(square.corner, square.side.max(BLOCK_SIDE));
        let mut waiting: Vec<_> = Square::enclosing(rect).map(whole_blocks).collect();
        while let Some(square) = waiting.pop() {
            let is_touched = square.rect().intersection(rect).is_some();
            if !is_touched || self.checked.borrow().visited.overlap(square) == Overlap::Whole {
                continue;
            }
            if self.has_checksums_in(square)? {
                if square.side > BLOCK_SIDE {
                    waiting.extend(square.quarters());
                    continue;
                }
                monitor.check()?;
                self.check_block(square)?;
            }
            self.checked.borrow_mut().visited.insert(square);
        }
        Ok(())
    }

    fn check_block(&self, block: Square) -> Result<(), Error> {
        let read = self.read_blocks(block)?;
        // A mismatch is not proof of damage, because dfmap 0.1.0 adds correct planets without updating the
        // checksum.
        if !read.matches_checksums {
            self.recompute_unchecked(&read.planets)?;
        }
        self.checked.borrow_mut().sound.insert(block);
        Ok(())
    }

    pub(crate) fn wrong_planet(&self, planet: &Planet) -> Error {
        self.damaged(format!("the planet at {} is wrong", planet.at))
    }

    /// Reads a square of whole blocks, and fails if any of them has lost a planet.
    pub(crate) fn read_blocks(&self, blocks: Square) -> Result<ReadBlocks, Error> {
        let (planets, recorded) = self.planets_and_checksums(blocks)?;
        let found = Checksums::of(&self.world, &planets);
        if let Some(block) = recorded.blocks_with_losses(&found).first() {
            let Rect { x0, y0, x1, y1 } = block.rect();
            return Err(self.damaged(format!("planets are lost between ({x0}, {y0}) and ({x1}, {y1})")));
        }
        Ok(ReadBlocks { planets, matches_checksums: found == recorded })
    }
}

fn is_right(terrain: &mut Terrain, stored: &Planet) -> bool {
    // The junk bonus is ignored. It depends on the game's version, and a map's version can be changed.
    let without_junk = |planet: Planet| Planet { bonuses: planet.bonuses - Bonus::SpaceJunk, ..planet };
    let truth = terrain.planet(stored.at, terrain.world.hash().id(stored.at));
    truth.map(without_junk) == Some(without_junk(*stored))
}

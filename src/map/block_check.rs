//! Checking the blocks that a read touches against their checksums, so that damage cannot change an answer.

use super::{BLOCK_SIDE, Checksums, Map};
use crate::{
    Error,
    geometry::{Overlap, Rect, Square},
    world::Planet,
};

pub struct ReadBlocks {
    /// By x and then by y.
    pub planets: Vec<Planet>,
    pub matches_checksums: bool,
}

impl Map {
    /// Fails if a block that touches `rect` has lost a planet or holds a wrong one. Each block is checked once.
    /// One without a checksum, as in a map from 0.1.0, is not checked.
    pub(crate) fn check_blocks(&self, rect: Rect) -> Result<(), Error> {
        let whole_blocks = |square: Square| Square::around(square.corner, square.side.max(BLOCK_SIDE));
        let mut waiting: Vec<_> = Square::enclosing(rect).map(whole_blocks).collect();
        while let Some(square) = waiting.pop() {
            let is_touched = square.rect().intersection(rect).is_some();
            if !is_touched || self.checked.borrow().overlap(square) == Overlap::Whole {
                continue;
            }
            if self.has_checksums_in(square)? {
                if square.side > BLOCK_SIDE {
                    waiting.extend(square.quarters());
                    continue;
                }
                self.check_block(square)?;
            }
            self.checked.borrow_mut().insert(square);
        }
        Ok(())
    }

    fn check_block(&self, block: Square) -> Result<(), Error> {
        let read = self.read_blocks(block)?;
        if read.matches_checksums {
            return Ok(());
        }
        // 0.1.0 may have added right planets to the block.
        let mut terrain = self.world.terrain();
        let mut is_wrong =
            |planet: &Planet| terrain.planet(planet.at, self.world.hash().id(planet.at)) != Some(*planet);
        let wrong = read.planets.iter().find(|planet| is_wrong(planet));
        wrong.map_or(Ok(()), |planet| Err(self.wrong_planet(planet)))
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

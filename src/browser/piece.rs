//! A piece is a part of a map. Workers pass pieces to each other, and the browser saves a scan as pieces.

use super::protocol::{Failure, FailureKind};
use crate::{
    game::hash::LocationId,
    geometry::{Coord, Square},
    kernel::Hit,
};

/// Each piece starts with these bytes. Browsers hold saved pieces, so a new format needs a new mark.
const MARK: [u8; 4] = *b"dfp1";

/// Some squares, and every planet that can be mined in them. The reference hash has confirmed each planet.
///
/// In bytes, a piece is the mark and then the three lists. Each list starts with its length. Numbers have 32
/// bits, and are little-endian. Several pieces may follow one another.
#[derive(Default)]
pub struct Piece {
    pub hashed: Vec<Square>,
    /// These squares came from a file, so some of their planets may be missing.
    pub imported: Vec<Square>,
    pub hits: Vec<Hit>,
}

impl Piece {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MARK.to_vec();
        for squares in [&self.hashed, &self.imported] {
            bytes.extend((squares.len() as u32).to_le_bytes());
            for Square { corner, side } in squares {
                bytes.extend(
                    [corner.x.to_le_bytes(), corner.y.to_le_bytes(), side.to_le_bytes()].as_flattened(),
                );
            }
        }
        bytes.extend((self.hits.len() as u32).to_le_bytes());
        for Hit { at, id } in &self.hits {
            bytes.extend([at.x.to_le_bytes(), at.y.to_le_bytes()].as_flattened());
            bytes.extend(id.bytes());
        }
        bytes
    }

    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>, Failure> {
        let damaged = || {
            FailureKind::DamagedScan.because("the scan that this browser saved is damaged. Press \"Forget this scan\" under Settings, and scan again")
        };
        let mut reader = Reader(bytes);
        let mut pieces = Vec::new();
        while !reader.0.is_empty() {
            pieces.push(reader.piece().ok_or_else(damaged)?);
        }
        Ok(pieces)
    }
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn piece(&mut self) -> Option<Piece> {
        self.bytes().filter(|&mark| mark == MARK)?;
        Some(Piece {
            hashed: self.list(Self::square)?,
            imported: self.list(Self::square)?,
            hits: self.list(Self::hit)?,
        })
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..u32::from_le_bytes(self.bytes()?)).map(|_| item(self)).collect()
    }

    fn square(&mut self) -> Option<Square> {
        Square::new(self.coord()?, u32::from_le_bytes(self.bytes()?))
    }

    fn hit(&mut self) -> Option<Hit> {
        Some(Hit { at: self.coord()?, id: LocationId(self.bytes()?) })
    }

    fn coord(&mut self) -> Option<Coord> {
        Some(Coord::new(i32::from_le_bytes(self.bytes()?), i32::from_le_bytes(self.bytes()?)))
    }

    fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }
}

//! A part of a map, in the form in which workers hand it on and the browser saves it.

use crate::{
    game::hash::LocationId,
    geometry::{Coord, Square},
    kernel::Hit,
    report::{Error, ExplorerError},
};

/// Starts each piece. Browsers hold saved pieces, so another format needs another mark.
const MARK: [u8; 4] = *b"dfp1";

/// Some squares, and every planet that can be mined in them. The reference has confirmed each.
///
/// As bytes it is the mark and then the three lists, each after its length. Numbers have 32 bits, and are
/// little-endian. Pieces may follow one another.
#[derive(Default)]
pub struct Piece {
    pub hashed: Vec<Square>,
    /// These came from a file, and may lack planets.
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

    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        let mut reader = Reader(bytes);
        let mut pieces = Vec::new();
        while !reader.0.is_empty() {
            pieces.push(reader.piece().ok_or(ExplorerError::DamagedScan)?);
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

//! Areas made of whole chunks, such as what a map has scanned.

use crate::geometry::{CHUNK, Coord, Overlap, Rect, Region, Square, squared};
use std::collections::BTreeMap;

/// An area, stored as the fewest aligned squares that make it up. The number of squares grows with the length
/// of the area's outline, and not with the area's size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Each square's key is the start of its [`Square::z_range`].
    squares: BTreeMap<i64, Square>,
}

impl Coverage {
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.squares.values().copied()
    }

    pub fn cells(&self) -> u64 {
        self.squares().map(Square::cells).fold(0, u64::saturating_add)
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.squares().map(Square::rect).reduce(Rect::hull)
    }

    /// How much of `square` is covered.
    pub fn overlap(&self, square: Square) -> Overlap {
        let z = square.z_range();
        match self.squares.range(..z.end).next_back() {
            Some((_, last)) if last.z_range().end <= z.start => Overlap::None,
            Some((_, last)) if last.side >= square.side => Overlap::Whole,
            Some(_) => Overlap::Part,
            None => Overlap::None,
        }
    }

    pub fn insert(&mut self, mut square: Square) {
        if self.overlap(square) == Overlap::Whole {
            return;
        }
        while let Some(parent) = square.parent() {
            let present = |quarter: &Square| {
                *quarter == square || self.squares.get(&quarter.z_range().start) == Some(quarter)
            };
            if !parent.quarters().iter().all(present) {
                break;
            }
            square = parent;
        }
        self.squares.extract_if(square.z_range(), |_, _| true).for_each(drop);
        self.squares.insert(square.z_range().start, square);
    }

    /// The parts of `within` that `region` touches and that this area lacks. They are made of whole chunks,
    /// and are found lazily.
    pub fn gaps(
        &self,
        region: Region,
        within: impl IntoIterator<Item = Square>,
    ) -> impl Iterator<Item = Square> {
        let mut waiting: Vec<_> = within.into_iter().collect();
        std::iter::from_fn(move || {
            loop {
                let square = waiting.pop()?;
                let wanted = region.overlap(square.rect());
                if wanted == Overlap::None {
                    continue;
                }
                match self.overlap(square) {
                    Overlap::Whole => {}
                    Overlap::None if wanted == Overlap::Whole || square.side == CHUNK => return Some(square),
                    _ => waiting.extend(square.quarters().into_iter().rev()),
                }
            }
        })
    }

    /// The part of this area that `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        other.gaps(Rect::PLANE.into(), self.squares()).collect()
    }

    /// The part of this area that is also in `other`.
    pub fn shared_with(&self, other: &Self) -> Self {
        self.without(&self.without(other))
    }

    pub fn covers(&self, region: Region) -> bool {
        self.gaps(region, Square::enclosing(region.bounds())).next().is_none()
    }

    /// Whether this area covers all of `region` that lies strictly inside a world of this radius.
    pub fn covers_inside(&self, region: Region, radius: u32) -> bool {
        let mut waiting: Vec<_> = Square::enclosing(region.bounds()).collect();
        while let Some(square) = waiting.pop() {
            let matters = square.rect().distances_squared(Coord::ORIGIN).0 < squared(radius)
                && region.overlap(square.rect()) != Overlap::None;
            if matters && self.overlap(square) != Overlap::Whole {
                if square.side == CHUNK {
                    return false;
                }
                waiting.extend(square.quarters());
            }
        }
        true
    }

    /// Takes the part of `region` that lies inside a world of this radius, and returns the share of that part
    /// which this area covers. Returns `None` if there is no such part. Edges are measured to within a
    /// thousandth of the part's width.
    pub fn share_inside(&self, region: Region, radius: u32) -> Option<f64> {
        let world = Region::disc(Coord::ORIGIN, radius);
        let bounds = region.bounds().intersection(world.bounds())?;
        let finest_side = u64::from(CHUNK).max(bounds.width().max(bounds.height()) >> 10);
        let mut cells = 0.0;
        let mut covered = 0.0;
        let mut waiting: Vec<_> = Square::enclosing(bounds).collect();
        while let Some(square) = waiting.pop() {
            let overlaps = [region, world].map(|region| region.overlap(square.rect()));
            if overlaps.contains(&Overlap::None) {
                continue;
            }
            if overlaps.contains(&Overlap::Part) && u64::from(square.side) > finest_side {
                waiting.extend(square.quarters());
                continue;
            }
            cells += square.cells() as f64;
            covered += match self.overlap(square) {
                Overlap::Whole => square.cells(),
                _ => self.squares.range(square.z_range()).map(|(_, inner)| inner.cells()).sum(),
            } as f64;
        }
        (cells > 0.0).then(|| covered / cells)
    }

    /// Counts the cells of this area that lie in chunks which `region` touches.
    pub fn cells_in(&self, region: Region) -> u64 {
        self.squares().map(|square| region.cells_in(square)).fold(0, u64::saturating_add)
    }
}

impl FromIterator<Square> for Coverage {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut coverage = Self::default();
        coverage.extend(squares);
        coverage
    }
}

impl Extend<Square> for Coverage {
    fn extend<I: IntoIterator<Item = Square>>(&mut self, squares: I) {
        squares.into_iter().for_each(|square| self.insert(square));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn chunks(squares: impl Iterator<Item = Square>) -> BTreeSet<Square> {
        squares.flat_map(|square| Square::tiling(square.rect(), CHUNK)).collect()
    }

    #[test]
    fn gaps_and_coverage_divide_a_region_between_them() {
        let scattered =
            |n: i32| Square::around(Coord::new(n * 37 % 301 - 150, n * 91 % 283 - 140), 16 << (n % 3));
        let mut coverage: Coverage = (0..40).map(scattered).collect();
        assert_eq!(coverage, (0..40).rev().map(scattered).collect());
        assert_eq!(chunks(coverage.squares()), chunks((0..40).map(scattered)));

        let region = Region::disc(Coord::new(9, -20), 130);
        let wanted: BTreeSet<_> =
            region.bounds().coords().filter(|&at| region.contains(at)).map(Square::chunk).collect();
        let gaps: Vec<_> = coverage.gaps(region, Square::QUADRANTS).collect();
        assert_eq!(chunks(gaps.iter().copied()), &wanted - &chunks(coverage.squares()));
        assert_eq!(
            gaps.iter().map(|gap| gap.cells()).sum::<u64>(),
            region.cells() - coverage.cells_in(region)
        );

        assert!(!coverage.covers(region));
        gaps.into_iter().for_each(|gap| coverage.insert(gap));
        assert!(coverage.covers(region));
    }
}

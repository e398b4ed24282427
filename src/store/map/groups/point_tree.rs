//! A k-d tree of points, from which points can be removed. Each node knows how many points it holds, so the
//! tree counts the points in a disc without visiting each of them. The R-tree in `rstar` cannot do that.

use crate::geometry::{Coord, Overlap, Rect, Region, squared};
use std::mem;

/// A node with at most this many places is not divided.
const LEAF_PLACES: usize = 16;

pub struct PointTree {
    /// A rectangle around the places that are left, if any are.
    bounds: Option<Rect>,
    count: usize,
    contents: Contents,
}

enum Contents {
    Places(Vec<Coord>),
    Halves(Box<[PointTree; 2]>),
}

impl PointTree {
    pub fn new(places: &mut [Coord]) -> Self {
        let contents = match bounds_of(places) {
            Some(bounds) if places.len() > LEAF_PLACES => {
                let middle = places.len() / 2;
                let is_wide = bounds.width() > bounds.height();
                places.select_nth_unstable_by_key(middle, |at| if is_wide { at.x } else { at.y });
                let (low, high) = places.split_at_mut(middle);
                Contents::Halves(Box::new([Self::new(low), Self::new(high)]))
            }
            _ => Contents::Places(places.to_vec()),
        };
        let mut tree = Self { bounds: None, count: 0, contents };
        tree.summarise();
        tree
    }

    fn summarise(&mut self) {
        (self.bounds, self.count) = match &self.contents {
            Contents::Places(places) => (bounds_of(places), places.len()),
            Contents::Halves(halves) => (
                halves.iter().filter_map(|half| half.bounds).reduce(Rect::hull),
                halves.iter().map(|half| half.count).sum(),
            ),
        };
    }

    fn overlap(&self, region: Region) -> Overlap {
        self.bounds.map_or(Overlap::None, |bounds| region.overlap(bounds))
    }

    pub fn count_within(&self, center: Coord, radius: u32) -> usize {
        match (self.overlap(Region::disc(center, radius)), &self.contents) {
            (Overlap::None, _) => 0,
            (Overlap::Whole, _) => self.count,
            (_, Contents::Places(places)) => {
                places.iter().filter(|&&at| is_within(at, center, radius)).count()
            }
            (_, Contents::Halves(halves)) => {
                halves.iter().map(|half| half.count_within(center, radius)).sum()
            }
        }
    }

    /// The greatest squared distance from `center` to a place within `radius`, or `at_least` if that is more.
    pub fn farthest_within(&self, center: Coord, radius: u32, at_least: u128) -> u128 {
        let farthest_corner =
            |tree: &Self| tree.bounds.map_or(0, |bounds| bounds.distances_squared(center).1);
        if farthest_corner(self) <= at_least || self.overlap(Region::disc(center, radius)) == Overlap::None {
            return at_least;
        }
        match &self.contents {
            Contents::Places(places) => places
                .iter()
                .filter(|&&at| is_within(at, center, radius))
                .fold(at_least, |farthest, at| farthest.max(at.distance_squared(center))),
            Contents::Halves(halves) => {
                let [mut first, mut second] = halves.each_ref();
                if farthest_corner(first) < farthest_corner(second) {
                    mem::swap(&mut first, &mut second);
                }
                second.farthest_within(center, radius, first.farthest_within(center, radius, at_least))
            }
        }
    }

    /// Moves the places within `radius` of `center` from the tree to `taken`.
    pub fn take_within(&mut self, center: Coord, radius: u32, taken: &mut Vec<Coord>) {
        if self.overlap(Region::disc(center, radius)) == Overlap::None {
            return;
        }
        match &mut self.contents {
            Contents::Places(places) => {
                taken.extend(places.extract_if(.., |at| is_within(*at, center, radius)))
            }
            Contents::Halves(halves) => {
                halves.iter_mut().for_each(|half| half.take_within(center, radius, taken))
            }
        }
        self.summarise();
    }
}

fn bounds_of(places: &[Coord]) -> Option<Rect> {
    places.iter().copied().map(Rect::cell).reduce(Rect::hull)
}

fn is_within(at: Coord, center: Coord, radius: u32) -> bool {
    at.distance_squared(center) <= squared(radius)
}

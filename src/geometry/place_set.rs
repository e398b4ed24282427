//! A set of places, such as a player's planets, from which distances are measured.

use super::{Coord, Rect, Region};
use rstar::{RTree, primitives::GeomWithData};

#[derive(Clone, Debug)]
pub struct PlaceSet {
    tree: RTree<GeomWithData<[f64; 2], Coord>>,
    /// The smallest rectangle that holds every place.
    pub bounds: Rect,
}

/// A place, in the form that an R-tree takes.
pub fn point(at: Coord) -> [f64; 2] {
    [at.x.into(), at.y.into()]
}

impl PlaceSet {
    /// An empty set measures from the origin.
    pub fn new(places: impl IntoIterator<Item = Coord>) -> Self {
        let places: Vec<_> = places.into_iter().collect();
        let bounds =
            places.iter().copied().map(Rect::cell).reduce(Rect::hull).unwrap_or(Rect::cell(Coord::ORIGIN));
        let tree = RTree::bulk_load(places.into_iter().map(|at| GeomWithData::new(point(at), at)).collect());
        Self { tree, bounds }
    }

    /// The place that is nearest to `at`.
    pub fn nearest(&self, at: Coord) -> Coord {
        if self.tree.size() == 1 {
            return self.bounds.center();
        }
        self.tree.nearest_neighbor(point(at)).map_or(Coord::ORIGIN, |entry| entry.data)
    }

    pub fn distance(&self, at: Coord) -> f64 {
        self.nearest(at).distance(at)
    }

    /// Whether `at` lies in the disc of this radius around any place.
    pub fn is_within(&self, at: Coord, radius: u32) -> bool {
        Region::disc(self.nearest(at), radius).contains(at)
    }

    /// A disc that holds everything within `margin` of any place.
    pub fn disc_around(&self, margin: u32) -> Region {
        Region::disc(self.bounds.center(), self.radius().saturating_add(margin))
    }

    /// A distance that no cell of `rect` is nearer than. A part of `rect` never gets a smaller distance.
    pub fn least_distance(&self, rect: Rect) -> f64 {
        let half_diagonal = (rect.width() as f64).hypot(rect.height() as f64) / 2.0;
        (self.distance(rect.center()) - half_diagonal).max(0.0)
    }

    /// The places within `radius` of `at`, in no order.
    pub fn within(&self, at: Coord, radius: f64) -> impl Iterator<Item = Coord> {
        self.tree.locate_within_distance(point(at), radius * radius).map(|entry| entry.data)
    }

    /// The greatest distance from the middle of `bounds` to a place.
    pub fn radius(&self) -> u32 {
        let middle = self.bounds.center();
        self.tree.iter().map(|entry| entry.data.distance(middle)).fold(0.0, f64::max).ceil() as u32
    }
}

//! Cuts a region off at the world's rim, so that a suggested scan does not hash cells where nobody can play.

use super::{CHUNK, Coord, Rect, Region};
use std::f64::consts::PI;

impl Region {
    /// A smaller region that still touches every chunk which this region shares with a world of this radius.
    ///
    /// The result is whichever has the least area: this region, the whole world, or the rectangle around the
    /// shared part. A region that lies wholly inside the world, or wholly outside it, is returned as it is.
    pub(crate) fn cut_at_rim(self, world_radius: u32) -> Self {
        let world = Self::disc(Coord::ORIGIN, world_radius);
        let Some(mut shared) = self.bounds().intersection(world.bounds()) else { return self };
        if let Self::Disc { center, radius } = self {
            let around = around_overlap(center, radius, world_radius);
            let Some(smaller) = around.and_then(|around| around.intersection(shared)) else { return self };
            shared = smaller;
        }
        let choices = [self, world, shared.into()];
        choices.into_iter().min_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(self)
    }

    fn area(self) -> f64 {
        match self {
            Self::Rect(rect) => rect.cells() as f64,
            Self::Disc { radius, .. } => PI * f64::from(radius).powi(2),
        }
    }
}

/// A rectangle around every chunk that touches both the disc and the world, if they overlap.
fn around_overlap(center: Coord, radius: u32, world_radius: u32) -> Option<Rect> {
    // A chunk that touches a disc lies inside that disc once its radius has grown by the chunk's diagonal.
    let [radius, world_radius] =
        [radius, world_radius].map(|radius| f64::from(radius) + 1.5 * f64::from(CHUNK));
    let [x, y] = [center.x, center.y].map(f64::from);

    // In each direction, the overlap ends either at the outermost point of one circle or where the circles
    // cross.
    let mut points = Vec::new();
    for [dx, dy] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
        let of_disc = [x + dx * radius, y + dy * radius];
        let of_world = [dx * world_radius, dy * world_radius];
        points.extend((of_disc[0].hypot(of_disc[1]) <= world_radius).then_some(of_disc));
        points.extend(((of_world[0] - x).hypot(of_world[1] - y) <= radius).then_some(of_world));
    }
    let distance = x.hypot(y);
    if distance > (radius - world_radius).abs() && distance <= radius + world_radius {
        let along = (distance.powi(2) + world_radius.powi(2) - radius.powi(2)) / (2.0 * distance);
        let across = (world_radius.powi(2) - along.powi(2)).max(0.0).sqrt();
        let crossing = |side: f64| [(along * x - side * y) / distance, (along * y + side * x) / distance];
        points.extend([across, -across].map(crossing));
    }
    points.into_iter().map(|[x, y]| Rect::cell(Coord::new(x as i32, y as i32))).reduce(Rect::hull)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Coverage, Square};

    #[test]
    fn a_cut_region_covers_all_that_lay_inside_the_world() {
        for (x, y) in [(0, 0), (90, -20), (300, 0), (-215, 215), (10, -420), (333, 301)] {
            for radius in [30, 130, 290, 310, 500, 2000] {
                let region = Region::disc(Coord::new(x, y), radius);
                let cut = region.cut_at_rim(300);
                let scanned: Coverage = Coverage::default().gaps(cut, Square::QUADRANTS).collect();
                assert!(scanned.covers_inside(region, 300), "{region:?} is cut to {cut:?}");
            }
        }
    }

    #[test]
    fn only_a_region_that_crosses_the_rim_is_cut() {
        let cut = |x, radius| Region::disc(Coord::new(x, 0), radius).cut_at_rim(1500);
        assert_eq!(cut(100, 1000), Region::disc(Coord::new(100, 0), 1000));
        assert_eq!(cut(5000, 100), Region::disc(Coord::new(5000, 0), 100));
        assert_eq!(cut(700, 12_816), Region::disc(Coord::ORIGIN, 1500));
        let Region::Rect(rect) = cut(1490, 500) else { panic!("half of the disc is outside") };
        assert_eq!([rect.x0, rect.x1], [990, 1501]);
    }
}

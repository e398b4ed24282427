//! The order in which the client visits chunks.

use super::{Coord, Square};

/// A spiral of equal squares. It goes one step north from the start, and then winds clockwise.
#[derive(Clone, Copy, Debug)]
pub struct Spiral {
    pub start: Square,
}

impl Spiral {
    /// The square that the spiral visits at `step`, or `None` if that square lies outside the plane.
    pub fn square(self, step: u64) -> Option<Square> {
        // Ring r has 8r steps, and its first step has the number (2r - 1)^2.
        let ring = step.isqrt().div_ceil(2) as i64;
        let (dx, dy) = if ring == 0 {
            (0, 0)
        } else {
            let along = step as i64 - (2 * ring - 1).pow(2);
            let offset = along % (2 * ring) + 1 - ring;
            match along / (2 * ring) {
                0 => (offset, ring),
                1 => (ring, -offset),
                2 => (-offset, -ring),
                _ => (-ring, offset),
            }
        };
        let rect = self.start.rect();
        let side = self.start.side;
        let corner = Coord::checked(rect.x0 + dx * i64::from(side), rect.y0 + dy * i64::from(side))?;
        Some(Square { corner, side })
    }

    /// The step that visits `square`. If `square` is larger than the spiral's squares, the result is no later
    /// than the step of any square inside it.
    pub fn step(self, square: Square) -> u64 {
        let nearest = Square::around(square.rect().nearest(self.start.corner), self.start.side).rect();
        let start = self.start.rect();
        let side = i64::from(self.start.side);
        let (dx, dy) = ((nearest.x0 - start.x0) / side, (nearest.y0 - start.y0) / side);
        let ring = dx.abs().max(dy.abs());
        if ring == 0 {
            return 0;
        }
        let along = match (dx, dy) {
            _ if square.side > self.start.side => 0,
            _ if dx == -ring && dy > -ring => 7 * ring + dy - 1,
            _ if dy == -ring && dx < ring => 5 * ring - dx - 1,
            _ if dx == ring && dy < ring => 3 * ring - dy - 1,
            _ => ring + dx - 1,
        };
        ((2 * ring - 1).pow(2) + along) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walks_as_the_client_does() {
        let spiral = Spiral { start: Square::chunk(Coord::new(3, 3)) };
        let xs = [0, 0, 1, 1, 1, 0, -1, -1, -1, -1, 0, 1, 2, 2];
        let ys = [0, 1, 1, 0, -1, -1, -1, 0, 1, 2, 2, 2, 2, 1];
        for (step, (x, y)) in (0..).zip(xs.into_iter().zip(ys)) {
            assert_eq!(spiral.square(step).unwrap().corner, Coord::new(16 * x, 16 * y));
        }
    }

    #[test]
    fn step_inverts_square_and_bounds_larger_ones() {
        let spiral = Spiral { start: Square::chunk(Coord::new(-70, 200)) };
        for step in 0..2000 {
            let chunk = spiral.square(step).unwrap();
            assert_eq!(spiral.step(chunk), step);
            assert!(spiral.step(Square::around(chunk.corner, 64)) <= step);
        }
    }
}

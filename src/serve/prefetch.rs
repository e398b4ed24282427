//! Guessing a client's next chunks from its last ones.
//!
//! The client mines along a spiral whose centre it does not say. A new trail is taken to start at
//! its centre. If that proves wrong it is taken to go straight on, until two turns give the centre.

use crate::geometry::{Coord, Spiral, Square};

/// A client passes over the chunks that it has. This many steps on still counts as following.
const MOST_SKIPPED: u64 = 64;

#[derive(Clone, Debug)]
pub struct Trail {
    last: Square,
    spiral: Option<Spiral>,
    /// The last step, in chunks.
    heading: Option<(i64, i64)>,
    /// Where the client last turned.
    corner: Option<Square>,
    /// How many chunks running were foreseen.
    pub streak: usize,
}

impl Trail {
    pub fn new(first: Square) -> Self {
        Self { last: first, spiral: Some(Spiral { start: first }), heading: None, corner: None, streak: 0 }
    }

    fn offset(from: Square, to: Square) -> (i64, i64) {
        let (from, to, side) = (from.rect(), to.rect(), i64::from(from.side));
        ((to.x0 - from.x0) / side, (to.y0 - from.y0) / side)
    }

    fn moved(from: Square, (dx, dy): (i64, i64)) -> Option<Square> {
        let (rect, side) = (from.rect(), i64::from(from.side));
        Some(Square { corner: Coord::checked(rect.x0 + dx * side, rect.y0 + dy * side)?, ..from })
    }

    /// Moves on to `next`, if the same client could have asked for it.
    pub fn follow(&mut self, next: Square) -> bool {
        if next.side != self.last.side {
            return false;
        }
        let on_spiral = self.spiral.is_some_and(|spiral| {
            (1..=MOST_SKIPPED).contains(&spiral.step(next).wrapping_sub(spiral.step(self.last)))
        });
        let step = Some(Self::offset(self.last, next)).filter(|(dx, dy)| dx.abs() + dy.abs() == 1);
        // A neighbour that the spiral would reach only later is a step of some other spiral.
        let foreseen = self.ahead().next() == Some(next) || (on_spiral && step.is_none());
        if !foreseen && step.is_none() {
            return false;
        }
        let turned = step.is_some() && self.heading.is_some() && step != self.heading;
        if !foreseen {
            self.spiral = self
                .corner
                .zip(self.heading)
                .filter(|_| turned)
                .and_then(|(corner, heading)| Self::centre(corner, self.last, heading));
        }
        self.corner = if turned { Some(self.last) } else { self.corner.filter(|_| step.is_some()) };
        self.streak = if foreseen { self.streak + 1 } else { 0 };
        (self.last, self.heading) = (next, step);
        true
    }

    /// The spiral that has a side from `start` to `end`.
    fn centre(start: Square, end: Square, heading: (i64, i64)) -> Option<Spiral> {
        let (dx, dy) = Self::offset(start, end);
        let ring = (dx.abs() + dy.abs()) / 2;
        let inwards = match heading {
            (0, 1) => (ring, ring),
            (1, 0) => (ring, -ring - 1),
            (0, _) => (-ring, -ring),
            _ => (-ring, ring),
        };
        Some(Spiral { start: Self::moved(start, inwards)? })
    }

    /// The chunks that the client is expected to ask for, in order.
    pub fn ahead(&self) -> impl Iterator<Item = Square> + use<> {
        let Self { last, spiral, heading, .. } = *self;
        let here = spiral.map_or(0, |spiral| spiral.step(last));
        (1..).map_while(move |steps: i64| match spiral {
            Some(spiral) => spiral.square(here + steps.unsigned_abs()),
            None => heading.and_then(|(dx, dy)| Self::moved(last, (dx * steps, dy * steps))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spiral_is_foreseen_wherever_it_is_joined() {
        let spiral = Spiral { start: Square::around(Coord::new(-5000, 700), 256) };
        for first in [0, 1, 2, 7, 30, 55, 100, 1234, 1250, 1270, 1290] {
            let mut trail = Trail::new(spiral.square(first).unwrap());
            let misses = (first + 1..first + 300).map(|step| spiral.square(step).unwrap()).filter(|&next| {
                let foreseen = trail.ahead().next() == Some(next);
                assert!(trail.follow(next));
                !foreseen
            });
            assert!(misses.count() <= if first == 0 { 0 } else { 3 }, "from step {first}");
        }
    }

    #[test]
    fn skipped_chunks_keep_the_trail_and_strangers_do_not() {
        let spiral = Spiral { start: Square::around(Coord::ORIGIN, 64) };
        let mut trail = Trail::new(spiral.start);
        assert!(trail.follow(spiral.square(12).unwrap()));
        assert_eq!(trail.ahead().next(), spiral.square(13));
        assert!(
            !trail.follow(spiral.square(5000).unwrap()) && !trail.follow(Square::around(Coord::ORIGIN, 16))
        );
    }
}

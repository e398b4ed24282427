//! Predicting which chunks a client will ask for next, from the chunks that it has asked for.
//!
//! The client mines along a spiral, but does not say where the spiral's centre is. The first guess is that a
//! new client starts at the centre. If that guess proves wrong, the client is expected to go straight on.
//! Once it has turned twice, the turns show where the centre is.

use crate::geometry::{Coord, Spiral, Square};

/// A client skips the chunks that it already has, so it may jump up to this many steps along its spiral.
const MAX_SKIPPED_STEPS: u64 = 64;

/// A distance to the east and to the north, counted in chunks.
type Offset = (i64, i64);

/// Tracks one client's path.
#[derive(Clone, Debug)]
pub struct Predictor {
    last: Square,
    spiral: Option<Spiral>,
    /// The direction of the last step, if that step was to a neighbouring chunk.
    heading: Option<Offset>,
    last_turn: Option<Square>,
    /// How many chunks in a row were predicted.
    pub streak: usize,
}

impl Predictor {
    pub fn new(first: Square) -> Self {
        Self { last: first, spiral: Some(Spiral { start: first }), heading: None, last_turn: None, streak: 0 }
    }

    /// If this client could have asked for `next`, records that step and returns true.
    pub fn follow(&mut self, next: Square) -> bool {
        if next.side != self.last.side {
            return false;
        }
        let step = Some(offset(self.last, next)).filter(|(dx, dy)| dx.abs() + dy.abs() == 1);
        // A step to a neighbour never counts as a skip. If this spiral reaches that neighbour only later, the
        // client must be on a different spiral.
        let was_predicted = self.ahead().next() == Some(next) || (step.is_none() && self.may_skip_to(next));
        if !was_predicted && step.is_none() {
            return false;
        }
        let has_turned = step.is_some() && self.heading.is_some() && step != self.heading;
        if was_predicted {
            self.streak += 1;
        } else {
            self.streak = 0;
            self.spiral = if has_turned { self.spiral_from_turns() } else { None };
        }
        if has_turned {
            self.last_turn = Some(self.last);
        } else if step.is_none() {
            self.last_turn = None;
        }
        self.last = next;
        self.heading = step;
        true
    }

    fn may_skip_to(&self, next: Square) -> bool {
        self.spiral.is_some_and(|spiral| {
            let steps = spiral.step(next).wrapping_sub(spiral.step(self.last));
            (1..=MAX_SKIPPED_STEPS).contains(&steps)
        })
    }

    /// The spiral that has one straight side running from the last turn to the last chunk.
    fn spiral_from_turns(&self) -> Option<Spiral> {
        let turn = self.last_turn?;
        let (dx, dy) = offset(turn, self.last);
        let ring = (dx.abs() + dy.abs()) / 2;
        let to_centre = match self.heading? {
            (0, 1) => (ring, ring),
            (1, 0) => (ring, -ring - 1),
            (0, _) => (-ring, -ring),
            _ => (-ring, ring),
        };
        Some(Spiral { start: moved(turn, to_centre)? })
    }

    /// The chunks that the client is expected to ask for, in order.
    pub fn ahead(&self) -> impl Iterator<Item = Square> + use<> {
        let Self { last, spiral, heading, .. } = *self;
        let here = spiral.map_or(0, |spiral| spiral.step(last));
        (1..).map_while(move |steps: i64| match spiral {
            Some(spiral) => spiral.square(here + steps.unsigned_abs()),
            None => heading.and_then(|(dx, dy)| moved(last, (dx * steps, dy * steps))),
        })
    }
}

fn offset(from: Square, to: Square) -> Offset {
    let chunks =
        |from_edge: i32, to_edge: i32| (i64::from(to_edge) - i64::from(from_edge)) / i64::from(from.side);
    (chunks(from.corner.x, to.corner.x), chunks(from.corner.y, to.corner.y))
}

/// The chunk at an offset from `from`, or `None` if it lies beyond 32-bit coordinates.
fn moved(from: Square, (dx, dy): Offset) -> Option<Square> {
    let rect = from.rect();
    let side = i64::from(from.side);
    Some(Square { corner: Coord::checked(rect.x0 + dx * side, rect.y0 + dy * side)?, ..from })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spiral_is_predicted_wherever_it_is_joined() {
        let spiral = Spiral { start: Square::around(Coord::new(-5000, 700), 256) };
        for first in [0, 1, 2, 7, 30, 55, 100, 1234, 1250, 1270, 1290] {
            let mut predictor = Predictor::new(spiral.square(first).unwrap());
            let misses = (first + 1..first + 300).map(|step| spiral.square(step).unwrap()).filter(|&next| {
                let was_predicted = predictor.ahead().next() == Some(next);
                assert!(predictor.follow(next));
                !was_predicted
            });
            assert!(misses.count() <= if first == 0 { 0 } else { 3 }, "from step {first}");
        }
    }

    #[test]
    fn a_client_may_skip_chunks_but_not_jump_far_or_change_their_size() {
        let spiral = Spiral { start: Square::around(Coord::ORIGIN, 64) };
        let mut predictor = Predictor::new(spiral.start);
        assert!(predictor.follow(spiral.square(12).unwrap()));
        assert_eq!(predictor.ahead().next(), spiral.square(13));
        assert!(
            !predictor.follow(spiral.square(5000).unwrap())
                && !predictor.follow(Square::around(Coord::ORIGIN, 16))
        );
    }
}

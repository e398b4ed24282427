//! Deciding which request's tile is hashed next.
//!
//! Requests are in two groups, small and large, which take alternate turns. Within each group, the requests
//! also take turns. So however many large requests there are, a single small request waits for only one other
//! tile before each of its own.

use std::collections::VecDeque;

/// A request with at most this many tiles is small. That is a side of 1024, the largest that the game's
/// plugins offer.
const MAX_SMALL_TILES: usize = 16;

/// The tiles that each request still waits for. The request whose turn it is comes first.
type Group<T> = VecDeque<VecDeque<T>>;

pub struct Turns<T> {
    small: Group<T>,
    large: Group<T>,
    is_small_turn: bool,
}

impl<T> Default for Turns<T> {
    fn default() -> Self {
        Self { small: Group::new(), large: Group::new(), is_small_turn: true }
    }
}

impl<T> Turns<T> {
    pub fn add(&mut self, tiles: VecDeque<T>) {
        let group = if tiles.len() <= MAX_SMALL_TILES { &mut self.small } else { &mut self.large };
        group.push_back(tiles);
    }

    /// Finds the tile whose turn it is, and returns what `if_waiting` gives for that tile. A tile for which
    /// `if_waiting` gives `None` is removed.
    pub fn peek<U>(&mut self, if_waiting: impl Fn(&T) -> Option<U>) -> Option<U> {
        first_waiting(self.current_group(), &if_waiting).or_else(|| {
            self.is_small_turn = !self.is_small_turn;
            first_waiting(self.current_group(), &if_waiting)
        })
    }

    /// The tiles of every request, some of which may no longer be waiting.
    pub fn tiles(&self) -> impl Iterator<Item = &T> {
        self.small.iter().chain(&self.large).flatten()
    }

    pub fn end_turn(&mut self) {
        let group = self.current_group();
        if !group.is_empty() {
            group.rotate_left(1);
        }
        self.is_small_turn = !self.is_small_turn;
    }

    fn current_group(&mut self) -> &mut Group<T> {
        if self.is_small_turn { &mut self.small } else { &mut self.large }
    }
}

fn first_waiting<T, U>(group: &mut Group<T>, if_waiting: impl Fn(&T) -> Option<U>) -> Option<U> {
    while let Some(tiles) = group.front_mut() {
        while let Some(tile) = tiles.front() {
            if let Some(found) = if_waiting(tile) {
                return Some(found);
            }
            tiles.pop_front();
        }
        group.pop_front();
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_requests_get_every_other_turn_and_none_is_left_out() {
        let mut turns = Turns::default();
        for tiles in [100..120, 200..220, 300..320, 1..3, 7..8] {
            turns.add(tiles.collect());
        }
        let mut order = Vec::new();
        while let Some(tile) = turns.peek(|&tile| Some(tile).filter(|tile| !order.contains(tile))) {
            order.push(tile);
            turns.end_turn();
        }
        assert_eq!(order[..8], [1, 100, 7, 200, 2, 300, 101, 201]);
        assert_eq!(order.len(), 63);
    }
}

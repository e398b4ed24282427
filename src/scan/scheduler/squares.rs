//! Cutting a plan's squares into batches.

use crate::{
    geometry::{CHUNK, Square},
    kernel::Batch,
    scan::Plan,
};
use std::time::Duration;

const MAX_BATCH_SQUARES: usize = 4096;
/// If a plan is slow to find its squares, a batch waits this long for more of them.
const MAX_GATHERING_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct BatchSize {
    /// The most cells that the batch may hold. A batch always has room for one chunk.
    pub most: u64,
    /// Once the batch holds more cells than this, no square is split to fill the rest.
    pub enough: u64,
}

/// The squares that no worker has yet been given.
pub struct SquareQueue<'a> {
    pub plan: Plan<'a>,
    /// Quarters of split squares, and squares that were given back. The last of these is handed out first, and all
    /// of them come before the rest of the plan.
    next: Vec<Square>,
    taken_cells: u64,
    is_plan_exhausted: bool,
}

impl<'a> SquareQueue<'a> {
    pub fn new(plan: Plan<'a>) -> Self {
        Self { is_plan_exhausted: plan.cells == 0, plan, next: Vec::new(), taken_cells: 0 }
    }

    /// About how many cells are left. It is zero once the plan has given more cells than it expected to.
    pub fn expected_cells(&self) -> u64 {
        self.plan.cells.saturating_sub(self.taken_cells)
    }

    /// Whether no square is left. The end of the plan is found only by trying to take another square.
    pub fn is_empty(&self) -> bool {
        self.is_plan_exhausted && self.next.is_empty()
    }

    pub fn give_back(&mut self, squares: impl Iterator<Item = Square>) {
        self.next.extend(squares);
    }

    /// The squares of one batch, or none if none are left.
    pub fn take(&mut self, size: BatchSize, now: impl Fn() -> Duration) -> Vec<Square> {
        let mut squares = Vec::new();
        let mut cells = 0;
        let mut columns = 0;
        let deadline = now() + MAX_GATHERING_TIME;
        while squares.len() < MAX_BATCH_SQUARES
            && (squares.is_empty() || (now() < deadline && !self.plan.stop.is_raised()))
            && let Some(square) = self.pop()
        {
            let can_split = square.side > CHUNK;
            let has_room = columns + u64::from(square.side) <= Batch::MAX_COLUMNS;
            if has_room && (cells + square.cells() <= size.most || (cells == 0 && !can_split)) {
                cells += square.cells();
                columns += u64::from(square.side);
                squares.push(square);
            } else if cells <= size.enough && can_split && (has_room || cells == 0) {
                self.next.extend(square.quarters().into_iter().rev());
            } else {
                self.next.push(square);
                break;
            }
        }
        self.taken_cells += cells;
        squares
    }

    fn pop(&mut self) -> Option<Square> {
        if !self.next.is_empty() || self.is_plan_exhausted {
            return self.next.pop();
        }
        let square = self.plan.squares.next();
        // A plan gives up its search when the scan stops, and that does not make the plan complete.
        self.is_plan_exhausted = square.is_none() && !self.plan.stop.is_raised();
        square
    }
}

//! Limits the memory that waiting requests and unsent replies may take.

use super::{reply::Refusal, request::Request};
use hyper::StatusCode;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const TOTAL_BYTES: usize = 128 << 20;
/// A request must leave this much of the budget free, or its own cost if that is less. This stops the largest
/// requests from shutting out medium ones.
const RESERVE_BYTES: usize = 16 << 20;
/// A request that costs at most this much is always accepted. The limit on connections bounds the total of
/// such requests.
const SMALL_BYTES: usize = 128 << 10;

/// The cost of one queued tile.
const TILE_BYTES: usize = 1024;
/// The cost of one planet, which is held in its tile, in the chunk and in the JSON.
const PLANET_BYTES: usize = 200;

pub struct Budget(Arc<Semaphore>);

/// One request's share of the budget. Dropping it gives the share back.
pub struct Reservation {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Budget {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(TOTAL_BYTES)))
    }

    pub fn reserve(&self, request: &Request) -> Result<Reservation, Refusal> {
        let cost = request.tiles().count() * TILE_BYTES + request.likely_planets() as usize * PLANET_BYTES;
        if cost <= SMALL_BYTES {
            return Ok(Reservation { _permit: None });
        }
        let permit = self.0.clone().try_acquire_many_owned(cost as u32).ok();
        match permit.filter(|_| self.0.available_permits() >= cost.min(RESERVE_BYTES)) {
            Some(permit) => Ok(Reservation { _permit: Some(permit) }),
            None => Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "too many large requests are waiting: try again shortly, or use a smaller sideLength",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use std::iter;

    #[test]
    fn large_requests_leave_room_for_smaller_ones_and_give_theirs_back() {
        let budget = Budget::new();
        let reserve = |side: i64| {
            let fields = [0, 0, side, 16384, 1].map(|number| json!(number));
            budget.reserve(&Request::new(fields.each_ref()).unwrap()).ok()
        };
        let largest: Vec<_> = iter::from_fn(|| reserve(16384)).collect();
        let middling: Vec<_> = iter::from_fn(|| reserve(4096)).collect();
        assert_eq!(largest.len(), 16);
        assert!(middling.len() >= 16);
        assert!(reserve(2048).is_some() && reserve(16384).is_none());
        drop(largest);
        assert!(reserve(16384).is_some());
    }
}

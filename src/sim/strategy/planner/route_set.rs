//! A set of one planet's routes, by their places in its list.

/// Routes beyond the first [`Self::CAPACITY`] are never in a set. Only many ties can make so many.
#[derive(Clone, Copy, Default)]
pub struct RouteSet(u64);

impl RouteSet {
    pub const CAPACITY: usize = 64;

    pub fn first(count: usize) -> Self {
        Self(u64::MAX.unbounded_shr((Self::CAPACITY - count.min(Self::CAPACITY)) as u32))
    }

    pub fn insert(&mut self, route: usize) {
        self.0 |= 1 << route;
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In rising order.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<usize> for RouteSet {
    fn from_iter<I: IntoIterator<Item = usize>>(routes: I) -> Self {
        Self(routes.into_iter().fold(0, |bits, route| bits | 1 << route))
    }
}

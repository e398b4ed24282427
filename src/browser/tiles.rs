//! Handing out the tiles to hash, in the order that `dfmap explore` takes them.

use super::Host;
use crate::{
    draw::view::whole_world,
    game::{
        spawn::{TileOrder, best_start, check_world},
        world::World,
    },
    geometry::{CHUNK, Coord, Coverage, Overlap, Rect, Region, Square, best_first},
    kernel::{Batch, gpu::HIT_CAPACITY},
    play::{
        rank::race_region,
        sim::{Goal, PlaySettings, Reach},
    },
    report::{Error, Monitor, SpawnError},
};
use std::{collections::HashSet, iter, sync::Arc};

const TILE_SIDE: u32 = 256;
const MOST_TILES_IN_A_BATCH: usize = (Batch::MAX_COLUMNS / TILE_SIDE as u64) as usize;
/// The search for the spawn area is given up after this long.
const SEARCH_MILLISECONDS: f64 = 30_000.0;
/// The view of a scan's start reaches this many times the distance between planets.
const SPACINGS_AROUND_START: f64 = 24.0;

type Squares = Box<dyn Iterator<Item = Square>>;

pub struct Tiles {
    world: &'static World,
    host: Arc<dyn Host>,
    start: Option<Coord>,
    order: Squares,
    /// These come first, and the last of them soonest.
    next: Vec<Square>,
    /// Taken, and neither hashed nor given back.
    in_flight: HashSet<Square>,
}

impl Tiles {
    pub(super) fn new(world: &'static World, host: Arc<dyn Host>) -> Self {
        Self {
            world,
            host,
            start: None,
            order: Box::new(iter::empty()),
            next: Vec::new(),
            in_flight: HashSet::new(),
        }
    }

    /// Returns a view of where the scan starts.
    pub fn aim(
        &mut self,
        scanned: &Coverage,
        view: Option<Rect>,
        play: &PlaySettings,
        leaders: &[Coord],
        monitor: &Monitor,
    ) -> Result<Rect, Error> {
        let world = self.world;
        let claimed = scanned.squares().chain(self.in_flight.iter().copied()).collect();
        let race = (play.goal == Goal::Target).then(|| race_region(world)).transpose()?;
        let shown = if let Some(region) = view.map(Region::from).or(race) {
            let middle = region.bounds().center();
            let distance = move |square: Square| square.rect().nearest(middle).distance_squared(middle);
            self.order = missing(world, region, claimed, distance);
            region.bounds()
        } else {
            let start = self.start(monitor)?;
            let mut order = TileOrder::new(world, start, leaders, Reach::new(world, play).total());
            self.order = missing(world, world.region(), claimed, move |square| order.place(square));
            let around = (SPACINGS_AROUND_START * world.spacing()) as u32;
            if 2 * around < world.radius() { Rect::cell(start).grown(around) } else { whole_world(world) }
        };
        self.next.clear();
        Ok(shown)
    }

    fn start(&mut self, monitor: &Monitor) -> Result<Coord, Error> {
        if let Some(start) = self.start {
            return Ok(start);
        }
        let host = self.host.clone();
        let deadline = host.milliseconds() + SEARCH_MILLISECONDS;
        let timed = monitor.clone().also_cancel_when(move || host.milliseconds() > deadline);
        match check_world(self.world, &timed).and_then(|()| best_start(self.world, &timed)) {
            Err(Error::Interrupted) => Err(SpawnError::SpawnAreaNotFound.into()),
            found => Ok(*self.start.insert(found?.unwrap_or(Coord::ORIGIN))),
        }
    }

    /// Up to this many cells, but at least a chunk. There are none once all are taken.
    pub fn take(&mut self, cells: u64) -> Vec<Square> {
        let budget = cells.min(self.world.params.planet_rarity.saturating_mul(u64::from(HIT_CAPACITY) / 2));
        let mut tiles = Vec::new();
        let mut total = 0;
        while tiles.len() < MOST_TILES_IN_A_BATCH
            && let Some(square) = self.next.pop().or_else(|| self.order.next())
        {
            let can_split = square.side > CHUNK;
            if total + square.cells() <= budget || (total == 0 && !can_split) {
                total += square.cells();
                tiles.push(square);
            } else if total == 0 {
                self.next.extend(square.quarters().into_iter().rev());
            } else {
                self.next.push(square);
                break;
            }
        }
        self.in_flight.extend(&tiles);
        tiles
    }

    pub fn release(&mut self, tile: &Square) {
        self.in_flight.remove(tile);
    }
}

/// What `claimed` lacks of the world's part of `region`, in order of `key`, which is as for [`best_first`].
fn missing<K: Ord + 'static>(
    world: &World,
    region: Region,
    claimed: Coverage,
    mut key: impl FnMut(Square) -> K + 'static,
) -> Squares {
    let regions = [region, world.region()];
    let skipped = claimed.clone();
    let tiles = best_first(TILE_SIDE, move |square| {
        let is_inside = regions.iter().all(|region| region.overlap(square.rect()) != Overlap::None);
        (is_inside && skipped.overlap(square) != Overlap::Whole).then(|| key(square))
    });
    Box::new(
        tiles.flat_map(move |tile| {
            claimed.gaps(regions[0], claimed.gaps(regions[1], [tile])).collect::<Vec<_>>()
        }),
    )
}

//! The main job: scan where players can spawn, and rank the homes there.

use crate::{
    Error, Monitor, SpawnError,
    geometry::Coord,
    map::Map,
    rank::{Query, Ranking, has_rankable_home},
    scan::{Plan, Scanner, Summary},
    sim::Reach,
    spawn::{best_start, check_world, tile_order},
    text::span,
    world::World,
};
use std::time::{Duration, Instant};

/// Small, so that the scanned patch is round from the first seconds.
const TILE_SIDE: u32 = 256;
const USUAL_TIME: Duration = Duration::from_secs(30);
/// A scan that goes on past its time looks this often for a home that can be ranked.
const EXTRA_TIME: Duration = Duration::from_secs(5);
/// However short the time limit, the search for the spawn area may take this long.
const LEAST_SEARCH_TIME: Duration = Duration::from_secs(2);

/// Scans a world outwards from its spawn area, and ranks the homes that it finds.
///
/// By default it scans for 30 seconds, and then on until a home can be ranked. The order depends on the world
/// alone, so exploring a map again widens the same patch.
#[derive(Clone, Debug)]
pub struct Explore {
    extent: Extent,
    start: Option<Coord>,
    query: Query,
}

#[derive(Clone, Copy, Debug)]
enum Extent {
    AtLeast(Duration),
    AtMost(Duration),
    WholeWorld,
}

/// What exploring did and found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// What was added to the map.
    pub scan: Summary,
    /// The homes in the whole map.
    pub ranking: Ranking,
}

/// Where a scan is to start, and when the work on it began.
pub struct ExploreStart {
    pub at: Coord,
    began: Instant,
}

impl Default for Explore {
    fn default() -> Self {
        Self { extent: Extent::AtLeast(USUAL_TIME), start: None, query: Query::new() }
    }
}

impl Explore {
    /// The default way to explore.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scans for this long, whether or not a home can then be ranked.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { extent: Extent::AtMost(time), ..self }
    }

    /// Scans for this long, and then on until a home can be ranked.
    pub fn at_least(self, time: Duration) -> Self {
        Self { extent: Extent::AtLeast(time), ..self }
    }

    /// Scans the whole world, even one in which no one can spawn.
    pub fn whole_world(self) -> Self {
        Self { extent: Extent::WholeWorld, ..self }
    }

    /// Starts here, and not where there is most room to spawn.
    pub fn near(self, start: Coord) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Ranks by this query.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }

    /// Adds to `map`, which must be open for writing. The scanner's monitor sees the progress. If it
    /// cancels, what was scanned is kept, and this fails with [`Error::Interrupted`].
    pub fn run(&self, map: &mut Map, scanner: &mut Scanner) -> Result<Exploration, Error> {
        let start = self.find_start(map.world(), &scanner.monitor)?;
        let scan = self.scan(map, &start, scanner)?;
        scanner.monitor.check()?;
        Ok(Exploration { scan, ranking: self.query.rank(map, scanner)? })
    }

    /// Fails if no one can spawn in `world`, unless all of it is to be scanned.
    pub(crate) fn find_start(&self, world: &World, monitor: &Monitor) -> Result<ExploreStart, Error> {
        let began = Instant::now();
        let timed = match self.extent {
            Extent::AtMost(limit) | Extent::AtLeast(limit) => {
                monitor.clone().also_cancel_when(move || began.elapsed() >= limit.max(LEAST_SEARCH_TIME))
            }
            Extent::WholeWorld => monitor.clone(),
        };
        let found = check_world(world, &timed).and_then(|()| match self.start {
            Some(at) => Ok(Some(at)),
            None => best_start(world, &timed),
        });
        monitor.check()?;
        let at = match found {
            Err(Error::Interrupted) => return Err(SpawnError::SpawnAreaNotFound.into()),
            Err(Error::Spawn(no_homes)) if matches!(self.extent, Extent::WholeWorld) => {
                monitor.warn(no_homes.to_string());
                self.start
            }
            found => found?,
        };
        Ok(ExploreStart { at: at.unwrap_or(Coord::ORIGIN), began })
    }

    /// A cancelled scan ends early, without an error.
    pub(crate) fn scan(
        &self,
        map: &mut Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Summary, Error> {
        let (Extent::AtLeast(time) | Extent::AtMost(time)) = self.extent else {
            let region = map.world().region();
            map.write(|writer| writer.add_region(region))?;
            return self.scan_for(None, map, start, scanner);
        };
        let time_left = time.saturating_sub(start.began.elapsed()).max(time / 2);
        let mut summary = self.scan_for(Some(time_left), map, start, scanner)?;
        if matches!(self.extent, Extent::AtMost(_)) || !self.needs_more(map, scanner)? {
            return Ok(summary);
        }
        scanner.monitor.warn(format!(
            "no home can be ranked after {}, so the scan goes on until one can",
            span(time.as_secs_f64())
        ));
        let _task = scanner.monitor.task("Scanning until a home can be ranked", "cell", None);
        loop {
            let more = self.scan_for(Some(EXTRA_TIME), map, start, scanner)?;
            summary.cells += more.cells;
            summary.planets += more.planets;
            summary.time += more.time;
            summary.stopped_early = more.stopped_early;
            if !more.kernels.is_empty() {
                summary.kernels = more.kernels;
            }
            if !self.needs_more(map, scanner)? {
                return Ok(summary);
            }
        }
    }

    /// Whether no home can be ranked yet, and there is more to scan.
    fn needs_more(&self, map: &Map, scanner: &Scanner) -> Result<bool, Error> {
        Ok(!scanner.monitor.is_cancelled()
            && !map.covers(map.world().region())?
            && !has_rankable_home(map, &self.query)?)
    }

    fn scan_for(
        &self,
        time_limit: Option<Duration>,
        map: &mut Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Summary, Error> {
        let world = map.world().clone();
        let scanned = map.coverage()?;
        let reach = Reach::new(&world, &self.query.play).total();
        let mut plan =
            Plan::ordered(world.region(), &scanned, TILE_SIDE, tile_order(&world, start.at, reach));
        plan.time_limit = time_limit;
        scanner.run(&world, plan, |tiles| map.store(&tiles))
    }
}

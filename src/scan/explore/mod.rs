//! The main job: scan where players can spawn, and rank the homes there.

mod required_region;

use crate::{
    game::{
        spawn::{TileOrder, TilePlace, best_start, check_world, seeded_start},
        world::World,
    },
    geometry::{Coord, Coverage, Region},
    play::{
        rank::{Query, Ranking, has_rankable_home, rank, rank_unexplained},
        sim::Reach,
    },
    report::{Error, Monitor, RouteError, SpawnError},
    scan::{Plan, Scanner, Shard, Summary},
    store::map::Map,
    text::span,
};
use std::time::{Duration, Instant};

/// Small, so that the scanned patch is round from the first seconds. It is also the unit of shards.
const TILE_SIDE: u32 = Shard::SIDE;
const USUAL_TIME: Duration = Duration::from_secs(30);
/// A scan that goes on past its time looks this often for a home that can be ranked.
const EXTRA_TIME: Duration = Duration::from_secs(5);
/// However short the time limit, the search for the spawn area may take this long.
const LEAST_SEARCH_TIME: Duration = Duration::from_secs(2);
/// These shares of the time go to widening the patch and, at most, to finding its leaders. The rest is for
/// scanning around those.
const WIDENING_SHARE: f64 = 0.5;
const RANKING_SHARE: f64 = 0.2;
/// A scan that is shorter than this only widens the patch.
const LEAST_TIME_FOR_LEADERS: Duration = Duration::from_secs(5);
const LEADERS: usize = 5;

/// Scans a world outwards from its spawn area, and ranks the homes that it finds.
///
/// By default it scans for 30 seconds, and then on until a home can be ranked. Half of the time widens one patch.
/// The rest goes first to whatever could change the scores of the best homes so far. The start depends on the world
/// alone, so exploring a map again widens the same patch.
#[derive(Clone, Debug)]
pub struct Explore {
    extent: Extent,
    start: Start,
    shard: Shard,
    query: Query,
}

#[derive(Clone, Copy, Debug)]
enum Start {
    MostRoom,
    Near(Coord),
    Seeded(u64),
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
    /// The homes in the whole map or, with a seed, in the patch that it picked.
    pub ranking: Ranking,
}

/// Where a scan is to start, and when the work on it began.
pub struct ExploreStart {
    pub at: Coord,
    began: Instant,
}

impl Default for Explore {
    fn default() -> Self {
        Self {
            extent: Extent::AtLeast(USUAL_TIME),
            start: Start::MostRoom,
            shard: Shard::ALL,
            query: Query::new(),
        }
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
        Self { start: Start::Near(start), ..self }
    }

    /// Starts in a part of the spawn area that `seed` picks, and ranks only the homes of the patch around it.
    /// Without a seed, everyone who explores a world starts in the same place.
    pub fn seed(self, seed: u64) -> Self {
        Self { start: Start::Seeded(seed), ..self }
    }

    /// Scans only a share of the patch. No home can be ranked until the shares are merged.
    #[doc(hidden)]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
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
        map.warn_of_planets_beyond_rim(&scanner.monitor)?;
        Ok(Exploration { scan, ranking: self.rank(map, &start, scanner)? })
    }

    pub(crate) fn rank(
        &self,
        map: &Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Ranking, Error> {
        let monitor = scanner.monitor.clone();
        rank(map, &self.listed(map, start)?, scanner, &monitor)
    }

    /// The query for the homes that are listed in the end.
    fn listed(&self, map: &Map, start: &ExploreStart) -> Result<Query, Error> {
        if matches!(self.start, Start::Seeded(_)) && self.required_region(map.world())?.is_none() {
            self.in_patch(map, start)
        } else {
            Ok(self.query.clone())
        }
    }

    /// The query, for the homes that are nearer to the start than the patch's edge. A map may have other patches.
    fn in_patch(&self, map: &Map, start: &ExploreStart) -> Result<Query, Error> {
        let world = map.world();
        let next_tile = self.plan(world, &map.coverage()?, start, &[]).squares.next();
        Ok(match next_tile.map(|tile| self.order(world, start, &[]).place(tile)) {
            Some(TilePlace::NearSpawnArea((distance_squared, _))) if self.query.allows_everywhere() => {
                // Scanning around the leaders carries the patch this much farther.
                let radius = distance_squared.isqrt() + u128::from(self.reach(world));
                self.query.clone().within(Region::disc(start.at, radius.try_into().unwrap_or(u32::MAX)))
            }
            _ => self.query.clone(),
        })
    }

    /// Fails if no one can spawn in `world`, unless all of it is to be scanned.
    pub(crate) fn find_start(&self, world: &World, monitor: &Monitor) -> Result<ExploreStart, Error> {
        world.check_real_hash()?;
        let began = Instant::now();
        let timed = match self.extent {
            Extent::AtMost(limit) | Extent::AtLeast(limit) => {
                monitor.clone().also_cancel_when(move || began.elapsed() >= limit.max(LEAST_SEARCH_TIME))
            }
            Extent::WholeWorld => monitor.clone(),
        };
        let found = check_world(world, &timed).and_then(|()| match self.start {
            Start::MostRoom => best_start(world, &timed),
            Start::Near(at) => Ok(Some(at)),
            Start::Seeded(seed) => seeded_start(world, seed, &timed),
        });
        monitor.check()?;
        let at = match found {
            Err(Error::Interrupted) => return Err(SpawnError::SpawnAreaNotFound.into()),
            Err(Error::Spawn(no_homes)) if matches!(self.extent, Extent::WholeWorld) => {
                monitor.warn(no_homes.to_string());
                if let Start::Near(at) = self.start { Some(at) } else { None }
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
        if let Some(region) = self.required_region(map.world())? {
            return self.scan_region(region, map, scanner);
        }
        let (Extent::AtLeast(time) | Extent::AtMost(time)) = self.extent else {
            let region = map.world().region();
            map.write(|writer| writer.add_region(region))?;
            return self.scan_for(None, map, start, &[], scanner);
        };
        let time_left = time.saturating_sub(start.began.elapsed()).max(time / 2);
        let mut summary = self.scan_in_stages(time_left, map, start, scanner)?;
        if matches!(self.extent, Extent::AtMost(_)) || !self.needs_more(map, start, scanner)? {
            return Ok(summary);
        }
        scanner.monitor.warn(format!(
            "no home can be ranked after {}, so the scan goes on until one can",
            span(time.as_secs_f64())
        ));
        let _task = scanner.monitor.task("Scanning until a home can be ranked", "cell", None);
        loop {
            add_to(&mut summary, self.scan_for(Some(EXTRA_TIME), map, start, &[], scanner)?);
            if !self.needs_more(map, start, scanner)? {
                return Ok(summary);
            }
        }
    }

    /// Widens the patch, and then scans around its leaders.
    fn scan_in_stages(
        &self,
        time: Duration,
        map: &mut Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Summary, Error> {
        if time < LEAST_TIME_FOR_LEADERS || self.shard != Shard::ALL {
            return self.scan_for(Some(time), map, start, &[], scanner);
        }
        let began = Instant::now();
        let mut summary = self.scan_for(Some(time.mul_f64(WIDENING_SHARE)), map, start, &[], scanner)?;
        if summary.stopped_early && !scanner.monitor.is_cancelled() {
            let leaders = self.provisional_leaders(time.mul_f64(RANKING_SHARE), map, start, scanner)?;
            let time_left = time.saturating_sub(began.elapsed());
            if !time_left.is_zero() {
                add_to(&mut summary, self.scan_for(Some(time_left), map, start, &leaders, scanner)?);
            }
        }
        Ok(summary)
    }

    /// The best homes whose scores more scanning could change. There are none if ranking outlasts `time_limit`, or if
    /// the world cannot be planned in. Neither is a reason to end the scan.
    fn provisional_leaders(
        &self,
        time_limit: Duration,
        map: &Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Vec<Coord>, Error> {
        let began = Instant::now();
        let timed = scanner.monitor.clone().also_cancel_when(move || began.elapsed() >= time_limit);
        let query = match self.start {
            Start::MostRoom => self.query.clone(),
            Start::Near(_) | Start::Seeded(_) => self.in_patch(map, start)?,
        };
        let homes = match rank_unexplained(map, &query.top(LEADERS), scanner, &timed) {
            Err(Error::Interrupted | Error::Route(RouteError::UnsupportedRule { .. })) => Vec::new(),
            ranking => ranking?.homes,
        };
        Ok(homes.iter().filter(|home| home.still_to_scan.is_some()).map(|home| home.planet.at).collect())
    }

    /// Whether no home can be ranked yet, and scanning more could change that.
    fn needs_more(&self, map: &Map, start: &ExploreStart, scanner: &Scanner) -> Result<bool, Error> {
        if scanner.monitor.is_cancelled() || self.shard != Shard::ALL || map.covers(map.world().region())? {
            return Ok(false);
        }
        match has_rankable_home(map, &self.listed(map, start)?, &scanner.monitor) {
            Err(Error::Interrupted) => Ok(false),
            has_home => Ok(!has_home?),
        }
    }

    fn scan_for(
        &self,
        time_limit: Option<Duration>,
        map: &mut Map,
        start: &ExploreStart,
        leaders: &[Coord],
        scanner: &mut Scanner,
    ) -> Result<Summary, Error> {
        let world = map.world().clone();
        let scanned = map.coverage()?;
        let plan = Plan { time_limit, ..self.plan(&world, &scanned, start, leaders) };
        scanner.run(&world, plan, |tiles| map.store(&tiles))
    }

    fn plan<'a>(
        &self,
        world: &'a World,
        scanned: &'a Coverage,
        start: &ExploreStart,
        leaders: &[Coord],
    ) -> Plan<'a> {
        let shard = self.shard;
        let mut order = self.order(world, start, leaders);
        let place = move |square| shard.touches(square).then(|| order.place(square));
        let plan = Plan::ordered(world.region(), scanned, TILE_SIDE, place);
        if shard == Shard::ALL {
            plan
        } else {
            Plan { cells: shard.missing_cells(world.region(), scanned), ..plan }
        }
    }

    fn order<'w>(&self, world: &'w World, start: &ExploreStart, leaders: &[Coord]) -> TileOrder<'w> {
        TileOrder::new(world, start.at, leaders, self.reach(world))
    }

    fn reach(&self, world: &World) -> u32 {
        Reach::new(world, &self.query.play(world)).total()
    }
}

fn add_to(summary: &mut Summary, more: Summary) {
    summary.cells += more.cells;
    summary.planets += more.planets;
    summary.time += more.time;
    summary.stopped_early = more.stopped_early;
    if !more.kernels.is_empty() {
        summary.kernels = more.kernels;
    }
}

//! The main job: scan where players can spawn, and rank the homes there.

mod cost;
mod required_region;

use crate::{
    game::{
        spawn::{TileOrder, TilePlace},
        world::World,
    },
    geometry::{Coord, Coverage, Region},
    play::{
        rank::{Query, Ranking, has_rankable_home, rank, rank_unexplained},
        sim::Reach,
    },
    report::{Error, Monitor, RouteError, Warning},
    scan::{
        Plan, Scanner, Shard, Start, Summary,
        ranking_times::{self, LEADERS, Stage, TimedStages},
    },
    store::map::Map,
};
use std::time::{Duration, Instant};

/// However short the time limit, the search for the spawn area may take this long.
const LEAST_SEARCH_TIME: Duration = Duration::from_secs(2);

/// Scans a world outwards from its spawn area, and ranks the homes that it finds.
///
/// By default it has its ranking after about 30 seconds, unless no home can be ranked by then. The first half of the time widens
/// one patch. The second half goes first to the areas that could change the scores of the best homes so far. The patch
/// starts where the terrain gives the query's goal its best odds, so exploring a map again widens the same patch.
#[derive(Clone, Debug)]
pub struct Explore {
    extent: Extent,
    start: Start,
    shard: Shard,
    query: Query,
}

/// How much to scan.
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
    /// The homes in the whole map or, with a seed, in the patch that the seed picked.
    pub ranking: Ranking,
}

/// Where a scan is to start, and when the search for that place began.
pub struct ExploreStart {
    pub at: Coord,
    began: Instant,
}

impl Default for Explore {
    fn default() -> Self {
        Self {
            extent: Extent::AtLeast(Self::USUAL_TIME),
            start: Start::BestOdds,
            shard: Shard::ALL,
            query: Query::new(),
        }
    }
}

impl Explore {
    pub(crate) const USUAL_TIME: Duration = Duration::from_secs(30);

    /// The default way to explore.
    pub fn new() -> Self {
        Self::default()
    }

    /// Scans for this long, whether or not a home can then be ranked.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { extent: Extent::AtMost(time), ..self }
    }

    /// Spends about this long on scanning and ranking, and scans for longer only if no home can be ranked by then.
    pub fn at_least(self, time: Duration) -> Self {
        Self { extent: Extent::AtLeast(time), ..self }
    }

    /// Scans the whole world, even if no one can spawn in it.
    pub fn whole_world(self) -> Self {
        Self { extent: Extent::WholeWorld, ..self }
    }

    /// Starts here, instead of where the goal has its best odds.
    pub fn near(self, start: Coord) -> Self {
        Self { start: Start::Near(start), ..self }
    }

    /// Starts in a part of the spawn area that `seed` picks, and ranks only the homes of the patch around it.
    /// Without a seed, everyone who explores a world starts in the same place.
    pub fn seed(self, seed: u64) -> Self {
        Self { start: Start::Seeded(seed), ..self }
    }

    /// Scans only a share of the patch. No home can be ranked until the shares are merged.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Ranks by this query.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }

    /// Adds to `map`, which must be open for writing. The scanner's monitor receives the progress. If the
    /// monitor cancels, what was scanned is kept, and this fails with [`Error::Interrupted`].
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

    /// The query, limited to homes that are nearer to the start than the patch's edge is. A map may have other patches.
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

    /// Fails if no one can spawn in `world`, unless the whole world is to be scanned.
    pub(crate) fn find_start(&self, world: &World, monitor: &Monitor) -> Result<ExploreStart, Error> {
        // The scheduler would refuse this world too, but only after the slow search for the spawn area.
        world.check_real_hash()?;
        let began = Instant::now();
        let timed = match self.extent {
            Extent::AtMost(limit) | Extent::AtLeast(limit) => {
                monitor.clone().also_cancel_when(move || began.elapsed() >= limit.max(LEAST_SEARCH_TIME))
            }
            Extent::WholeWorld => monitor.clone(),
        };
        let found = self.start.find(world, &self.query.play(world), &timed);
        monitor.check()?;
        let at = match found {
            Err(Error::Spawn(no_homes)) if matches!(self.extent, Extent::WholeWorld) => {
                monitor.warn(Warning::NoHomesInWorld(no_homes));
                if let Start::Near(at) = self.start { at } else { Coord::ORIGIN }
            }
            found => found?,
        };
        Ok(ExploreStart { at, began })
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
        let allows_overtime = matches!(self.extent, Extent::AtLeast(_));
        let mut stages = TimedStages::new(time_left, self.shard == Shard::ALL, allows_overtime);

        let began = Instant::now();
        let mut summary = Summary::default();
        let mut leaders = Vec::new();
        let mut overtime_task = None;
        while let Some(stage) = stages.next(began.elapsed()) {
            let (limit, around) = match stage {
                Stage::FindLeaders(limit) => {
                    leaders = self.find_leaders(limit, map, start, scanner)?;
                    continue;
                }
                Stage::CheckForHome if self.needs_more(map, start, scanner)? => continue,
                Stage::CheckForHome => break,
                Stage::Widen(limit) => (limit, &[][..]),
                Stage::ScanAroundLeaders(limit) => (limit, &leaders[..]),
                Stage::Overtime(limit) => {
                    overtime_task.get_or_insert_with(|| {
                        scanner.monitor.warn(Warning::ScanExtended { after: time });
                        scanner.monitor.task("Scanning until a home can be ranked", "cell", None)
                    });
                    (limit, &[][..])
                }
            };
            add_to(&mut summary, self.scan_for(Some(limit), map, start, around, scanner)?);
            if !summary.stopped_early || scanner.monitor.is_cancelled() {
                break;
            }
        }
        Ok(summary)
    }

    /// The best homes whose scores more scanning could change. The list is empty if ranking takes longer than
    /// `time_limit`, or if the world has a rule that the planner does not support. Neither is a reason to end the scan.
    fn find_leaders(
        &self,
        time_limit: Duration,
        map: &Map,
        start: &ExploreStart,
        scanner: &mut Scanner,
    ) -> Result<Vec<Coord>, Error> {
        let began = Instant::now();
        let timed = scanner.monitor.clone().also_cancel_when(move || began.elapsed() >= time_limit);
        let query = match self.start {
            Start::BestOdds => self.query.clone(),
            Start::Near(_) | Start::Seeded(_) => self.in_patch(map, start)?,
        };
        match rank_unexplained(map, &query.top(LEADERS), scanner, &timed) {
            Err(Error::Interrupted | Error::Route(RouteError::UnsupportedRule { .. })) => Ok(Vec::new()),
            ranking => Ok(ranking_times::leaders(&ranking?.homes)),
        }
    }

    /// Whether no home can be ranked yet, and scanning more could change that.
    fn needs_more(&self, map: &Map, start: &ExploreStart, scanner: &Scanner) -> Result<bool, Error> {
        if scanner.monitor.is_cancelled() || map.covers(map.world().region())? {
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
        Plan::spawn_area(world, scanned, self.order(world, start, leaders), self.shard)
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

//! Flags that several commands take, and how their values are read.

mod place;
mod values;

pub use place::{Disc, Place, Places};
pub use values::{distance, duration, game_seconds, seed, whole, whole_in};

use super::{Usage, progress};
use crate::{
    game::{
        config::unambiguous_decimal,
        forks::Fork,
        world::{ArtifactType, Biome, Bonus, Filter, Levels, PlanetType, Seconds, Space},
    },
    geometry::{Coord, Rect, Region},
    kernel::KernelChoice,
    play::{
        rank::Query,
        sim::{Goal, StrategyKind},
    },
    report::Error,
    scan::Scanner,
};
use anyhow::Result;
use clap::{Args, ValueEnum};
use std::num::NonZeroUsize;
use values::{MAX_DISTANCE, assignment, gpu_number, threads};

#[derive(Args)]
#[command(next_help_heading = "World and hardware")]
pub struct GlobalArgs {
    /// Change one of the world's keys. `dfmap info` lists them. May be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Use this fork's rules: official, arena, ares, punk or aztec [default: detected]
    #[arg(long, global = true, value_name = "NAME", value_parser = |name: &str| Fork::named(name).map(|rules| rules.name))]
    pub rules: Option<&'static str>,
    /// The world's current radius. In most games it grows as players join
    #[arg(long, global = true, value_name = "R", value_parser = whole(1..=MAX_DISTANCE))]
    pub world_radius: Option<u32>,
    /// Number of players who have joined; used to estimate the world's current radius
    #[arg(long, global = true, value_name = "N", value_parser = distance, conflicts_with = "world_radius")]
    pub joined: Option<u32>,
    /// The world's current inner radius. Only the ares and punk rules have one
    #[arg(long, global = true, value_name = "R", value_parser = inner_radius)]
    pub inner_radius: Option<u32>,
    /// The URL of an Ethereum node. dfmap uses it to read a contract, or to update a map or a world file that
    /// names its contract
    #[arg(long, global = true, value_name = "URL")]
    pub rpc: Option<String>,
    /// Which kernels do the hashing: auto, gpu, cuda, cpu, or any of cuda-int, cuda-fp64, gpu-wide,
    /// gpu-narrow, ifma, ifma256, avx2, avx2-int, neon and portable, separated by commas
    #[arg(long, global = true, value_name = "NAME", default_value = "auto")]
    pub kernel: KernelChoice,
    /// Use only these GPUs, by the numbers that `dfmap bench` shows [default: every GPU]
    #[arg(long, global = true, value_name = "N[,N]", value_delimiter = ',', value_parser = gpu_number)]
    pub device: Vec<usize>,
    /// Number of CPU threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", env = "RAYON_NUM_THREADS", hide_env_values = true, value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
}

impl GlobalArgs {
    pub fn scanner(&self) -> Scanner {
        let scanner = Scanner::new()
            .kernels(self.kernel.clone())
            .devices(self.device.clone())
            .monitor(progress::monitor());
        if let Some(threads) = self.threads { scanner.threads(threads) } else { scanner }
    }
}

/// Punk's client shows its inner radius as a fraction, which is rounded up.
fn inner_radius(text: &str) -> Result<u32, String> {
    let rounded_up = unambiguous_decimal(&text.into()).map(|radius| radius.ceil().to_string());
    distance(rounded_up.as_deref().unwrap_or(text))
}

/// The part of the plane that a command works on.
#[derive(Args)]
pub struct RegionArgs {
    /// A rectangle, given by any two opposite corners. It includes its lower edges and excludes its upper edges
    #[arg(long, value_name = "X0,Y0,X1,Y1", conflicts_with = "radius")]
    rect: Option<Rect>,
    /// A disc of this radius, around --center
    #[arg(long, value_name = "R", value_parser = distance)]
    radius: Option<u32>,
    /// The disc's centre [default: 0,0]
    #[arg(long, value_name = "X,Y", requires = "radius")]
    center: Option<Place>,
}

impl RegionArgs {
    /// The region asked for, if one was.
    pub fn region(&self, places: &Places) -> Result<Option<Region>> {
        let center = places.find_if_given(&self.center)?.unwrap_or(Coord::ORIGIN);
        let reach = center.x.unsigned_abs().max(center.y.unsigned_abs());
        if self.radius.is_some_and(|radius| reach + radius > MAX_DISTANCE + 1) {
            return Err(Usage(format!(
                "--radius around {center} reaches beyond 32-bit coordinates: use a smaller radius, or use --rect"
            ))
            .into());
        }
        Ok(self.rect.map(Region::Rect).or(self.radius.map(|radius| Region::disc(center, radius))))
    }
}

/// Which planets a command is about.
#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub struct FilterArgs {
    #[command(flatten)]
    area: RegionArgs,
    /// Only planets near this place. --within says how near
    #[arg(long, value_name = "X,Y", requires = "within")]
    near: Option<Place>,
    /// The greatest distance from --near
    #[arg(long, value_name = "R", value_parser = distance, requires = "near")]
    within: Option<u32>,
    /// Only these levels, such as 4, 3-5, 4.. (4 and above) or ..2 (2 and below)
    #[arg(long, value_name = "LEVELS")]
    level: Option<Levels>,
    /// Only these types: any of planet, asteroid-field, foundry, spacetime-rip, quasar
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',')]
    kinds: Vec<PlanetType>,
    /// Only in these kinds of space: any of nebula, space, deep-space, dead-space
    #[arg(long, value_name = "SPACES", value_delimiter = ',')]
    space: Vec<Space>,
    /// Only these biomes: any of ocean, forest, grassland, tundra, swamp, desert, ice, wasteland, lava, corrupted
    #[arg(long, value_name = "BIOMES", value_delimiter = ',')]
    biome: Vec<Biome>,
    /// Only planets with all of these bonuses: energy-cap, energy-growth, range, speed, defense, space-junk
    #[arg(long, value_name = "BONUSES", value_delimiter = ',')]
    bonus: Vec<Bonus>,
    /// Only foundries that yield these artifacts, in a lobby whose artifacts are predictable: any of monolith,
    /// colossus, pyramid, wormhole, planetary-shield, photoid-cannon, bloom-filter, black-domain
    #[arg(long, value_name = "TYPES", value_delimiter = ',')]
    artifact: Vec<ArtifactType>,
}

impl FilterArgs {
    pub fn filter(&self, places: &Places) -> Result<Filter> {
        let near = places
            .find_if_given(&self.near)?
            .zip(self.within)
            .map(|(center, radius)| Region::disc(center, radius));
        let filter = Filter {
            regions: self.area.region(places)?.into_iter().chain(near).collect(),
            levels: self.level.unwrap_or_default(),
            kinds: self.kinds.clone(),
            spaces: self.space.clone(),
            biomes: self.biome.clone(),
            bonuses: self.bonus.iter().copied().collect(),
            artifacts: self.artifact.clone(),
        };
        filter.check(&places.world).map_err(Error::from)?;
        Ok(filter)
    }

    /// The place that distances are measured from, if one is given.
    pub fn center(&self, places: &Places) -> Result<Option<Coord>> {
        places.find_if_given(if self.near.is_some() { &self.near } else { &self.area.center })
    }

    pub fn has_near_without_within(&self) -> bool {
        self.near.is_some() && self.within.is_none()
    }

    pub fn within_without_near(&self) -> Option<u32> {
        self.within.filter(|_| self.near.is_none())
    }

    /// The view and the filter for a picture. There, `--rect` and `--radius` choose the view, and hide no
    /// planet inside that view.
    pub fn view_and_filter(&self, places: &Places) -> Result<(Option<Rect>, Filter)> {
        let mut filter = self.filter(places)?;
        let view = filter.regions.first().map(|region| region.bounds());
        if let Some(area) = self.area.region(places)? {
            filter.regions[0] = area.bounds().into();
        }
        Ok((view, filter))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum StrategyName {
    /// Weighs the value of each move against its cost and time, stays within the junk limit, attacks from
    /// several planets at once, and passes energy on to the frontier
    Default,
    /// Always takes the nearest planet that a single move can capture
    Naive,
}

/// How openings are simulated.
#[derive(Args)]
#[command(next_help_heading = "Simulation")]
pub struct SimulationArgs {
    /// What to play for: points, energy, silver, artifacts, center or target [default: what the round scores, or
    /// energy if that is not known]
    #[arg(long = "for", value_name = "GOAL")]
    goal: Option<Goal>,
    /// How long each simulated opening lasts, up to 24h [default: 2h for energy; 4h for the other goals]
    #[arg(long, value_name = "TIME", value_parser = game_seconds)]
    horizon: Option<Seconds>,
    /// The shortest time that the player needs between two steps [default: 10s, or 1m in Aztec]
    #[arg(long, value_name = "TIME", value_parser = game_seconds)]
    pace: Option<Seconds>,
    /// How the simulated player plays
    #[arg(long, value_name = "NAME", default_value = "default", ignore_case = true)]
    strategy: StrategyName,
}

impl SimulationArgs {
    /// A query for the best ten homes anywhere, which plays them as these flags say.
    pub fn query(&self) -> Query {
        let strategy = match self.strategy {
            StrategyName::Default => StrategyKind::Planner,
            StrategyName::Naive => StrategyKind::Naive,
        };
        Query { goal: self.goal, horizon: self.horizon, pace: self.pace, strategy, ..Query::new() }
    }
}

//! The planets that games are played on, and the *edges* between them. An edge is a move that is worth
//! considering.

use super::{
    PlaySettings,
    engine::{PlanetState, SilverStock, physics},
    strategy::GrowthCurve,
};
use crate::{
    game::world::{Energy, Level, Planet, PlanetSource, Seconds, Silver, Stats, World, rules::MoveRules},
    geometry::{Coord, Coverage, Rect, Region, point},
    play::tuning::opening as tuning,
    report::{Error, Monitor},
};
use rstar::{RTree, primitives::GeomWithData};
use std::{array, sync::OnceLock};

/// A planet's index in its graph. Indices are in the order of coordinates, so ties are broken the same way in
/// every graph.
pub type PlanetIndex = u32;

/// A planet's level, with all levels from 5 up counted as one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LevelClass(u8);

impl LevelClass {
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub fn of(level: Level) -> Self {
        Self(level.0.min(5))
    }

    /// The index of this class in tables that have a row for each class.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// How far from its home an opening looks.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The greatest distance from the home to a target.
    pub targets: u32,
    /// The greatest length of an edge.
    pub longest_move: u32,
}

impl Reach {
    /// For a graph whose edges are never used.
    pub const NONE: Self = Self { targets: 0, longest_move: 0 };

    /// The reach for these settings. It is limited by the time available for travel and, in a dense world, by
    /// the number of planets that lie nearer.
    pub fn new(world: &World, play: &PlaySettings) -> Self {
        let spacing = world.spacing();
        let travelled = play.horizon.0 as f64 * world.base_stats().speed as f64 / 100.0;
        let targets = (tuning::REACH_TRAVEL_SHARE * travelled)
            .min(tuning::MAX_REACH_SPACINGS * spacing)
            .clamp(tuning::MIN_REACH, tuning::MAX_REACH);
        // A longer game allows longer moves, because larger planets with longer ranges come into play.
        let longest_move = (tuning::LONGEST_MOVE_SPACINGS * spacing)
            .min(tuning::LONGEST_MOVE_DISTANCE)
            .max(tuning::LONGEST_MOVE_REACH_SHARE * targets)
            .min(targets);
        Self { targets: targets as u32, longest_move: longest_move as u32 }
    }

    /// The smaller of the two reaches, field by field.
    pub fn min(self, other: Self) -> Self {
        Self {
            targets: self.targets.min(other.targets),
            longest_move: self.longest_move.min(other.longest_move),
        }
    }

    /// No planet beyond this distance from the home can change an opening.
    pub fn total(self) -> u32 {
        self.targets + self.longest_move
    }
}

/// A planet with its stats, its growth curve and its edges.
#[derive(Clone)]
pub struct Node {
    pub planet: Planet,
    pub stats: Stats,
    /// The points for the planet's artifact, or 0 if the planet is not a foundry.
    pub artifact_points: f64,
    pub(super) curve: GrowthCurve,
    edges: OnceLock<Box<[Edge]>>,
}

impl Node {
    fn new(planet: Planet, stats: Stats, artifact_points: f64) -> Self {
        Self { planet, stats, artifact_points, curve: GrowthCurve::new(&stats), edges: OnceLock::new() }
    }

    /// The same planet with other stats.
    pub(super) fn with_stats(&self, stats: Stats) -> Self {
        Self::new(self.planet, stats, self.artifact_points)
    }

    pub fn class(&self) -> LevelClass {
        LevelClass::of(Level(self.planet.level))
    }

    /// The moves that are worth considering from this planet, shortest first. They are found on first use.
    #[inline]
    pub fn edges(&self, graph: &PlanetGraph) -> &[Edge] {
        self.edges.get_or_init(|| graph.find_edges(self))
    }
}

/// A move that a planet can make.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: PlanetIndex,
    pub distance: u32,
    pub time: Seconds,
    /// See [`physics::decay`].
    pub decay: f64,
}

/// The planets that games are played on. Many games can share one graph.
pub struct PlanetGraph<'w> {
    pub world: &'w World,
    pub reach: Reach,
    /// In a graph around a whole empire, the greatest distance between two of the player's planets.
    pub empire_width: u32,
    rules: MoveRules,
    nodes: Vec<Node>,
    /// In a running game, each planet's state if no player owns it. Otherwise this is empty.
    pub(super) live_states: Vec<PlanetState>,
    /// The planets that can send moves, but cannot receive any, such as the player's planets outside the world.
    outside: Vec<PlanetIndex>,
    /// For each node, whether the running game has already touched its planet.
    is_taken: Vec<bool>,
    by_class: [RTree<GeomWithData<[f64; 2], PlanetIndex>>; 6],
}

impl<'w> PlanetGraph<'w> {
    /// Loads every planet of `source` that can matter to an opening from a home inside `areas`.
    pub fn load(
        source: &'w dyn PlanetSource,
        areas: impl IntoIterator<Item = Rect>,
        reach: Reach,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        Ok(Self::new(source.world(), Self::planets_around(source, areas, reach, monitor)?, reach))
    }

    /// The planets of `source` that are within `reach` of any of `areas`.
    pub fn planets_around(
        source: &dyn PlanetSource,
        areas: impl IntoIterator<Item = Rect>,
        reach: Reach,
        monitor: &Monitor,
    ) -> Result<Vec<Planet>, Error> {
        let mut planets = Vec::new();
        let mut loaded = Vec::<Rect>::new();
        for area in areas.into_iter().map(|area| area.grown(reach.total())) {
            let overlapping: Vec<_> =
                loaded.iter().filter_map(|earlier| earlier.intersection(area)).collect();
            let is_new = |planet: &Planet| !overlapping.iter().any(|earlier| earlier.contains(planet.at));
            planets.extend(source.planets_in_with_progress(area, monitor)?.into_iter().filter(is_new));
            loaded.push(area);
        }
        Ok(planets)
    }

    /// A graph of `planets`, without the planets to which the contract allows no move.
    pub fn new(world: &'w World, mut planets: Vec<Planet>, reach: Reach) -> Self {
        planets.retain(|planet| world.allows_moves_to(planet));
        let mut graph = Self::with_stats(world, planets, reach, |planet| world.stats(planet));
        graph.is_taken = graph.nodes.iter().map(|node| world.is_taken(&node.planet)).collect();
        graph
    }

    /// A graph of exactly these planets, none of which counts as taken.
    pub(super) fn with_stats(
        world: &'w World,
        mut planets: Vec<Planet>,
        reach: Reach,
        stats: impl Fn(&Planet) -> Stats,
    ) -> Self {
        planets.sort_by_key(|planet| planet.at);
        planets.dedup_by_key(|planet| planet.at);
        let nodes: Vec<_> = planets
            .into_iter()
            .map(|planet| Node::new(planet, stats(&planet), world.artifact_points(&planet)))
            .collect();
        let by_class = array::from_fn(|class| {
            let members = (0..).zip(&nodes).filter(|(_, node)| node.class().index() == class);
            RTree::bulk_load(
                members.map(|(index, node)| GeomWithData::new(point(node.planet.at), index)).collect(),
            )
        });
        let outside = (0..).zip(&nodes).filter(|(_, node)| !world.allows_moves_to(&node.planet));
        Self {
            world,
            reach,
            empire_width: 0,
            rules: world.rules.moves(),
            live_states: Vec::new(),
            outside: outside.map(|(index, _)| index).collect(),
            is_taken: vec![false; nodes.len()],
            nodes,
            by_class,
        }
    }

    /// The state in which a planet starts, unless a game gives it to a player.
    #[inline]
    pub fn first_state(&self, index: PlanetIndex) -> PlanetState {
        self.live_states.get(index as usize).copied().unwrap_or_else(|| {
            let Node { planet, stats, .. } = self.node(index);
            PlanetState {
                energy: Energy(stats.pirates),
                silver: SilverStock::mined(Silver(stats.silver), planet, self.rules),
                junk: stats.junk,
                ..PlanetState::default()
            }
        })
    }

    /// Treats a planet as if it lay outside the world, so that no move goes there.
    pub fn put_outside(&mut self, index: PlanetIndex) {
        if let Err(position) = self.outside.binary_search(&index) {
            self.outside.insert(position, index);
        }
    }

    #[inline]
    pub fn is_outside(&self, index: PlanetIndex) -> bool {
        !self.outside.is_empty() && self.outside.binary_search(&index).is_ok()
    }

    /// The region that an opening from `home` depends on, or `None` if all of that region is in `scanned`.
    pub fn unscanned_around(&self, home: Coord, scanned: &Coverage) -> Option<Region> {
        let region = Region::disc(home, self.reach.total());
        let rim = self.world.radius();
        (!scanned.covers_inside(region, rim)).then(|| region.cut_at_rim(rim))
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// A planet with the stats that it starts with.
    #[inline]
    pub fn node(&self, index: PlanetIndex) -> &Node {
        &self.nodes[index as usize]
    }

    /// Whether the running game has already touched a planet, which may therefore belong to another player.
    #[inline]
    pub fn is_taken(&self, index: PlanetIndex) -> bool {
        self.is_taken[index as usize]
    }

    /// Every planet, sorted by x and then by y.
    pub fn planets(&self) -> impl Iterator<Item = (PlanetIndex, &Planet)> {
        (0..).zip(self.nodes.iter().map(|node| &node.planet))
    }

    pub fn find(&self, at: Coord) -> Option<PlanetIndex> {
        self.nodes.binary_search_by_key(&at, |node| node.planet.at).ok().map(|index| index as PlanetIndex)
    }

    /// The planets of one class within `radius` of `at`, in no order.
    pub fn within(&self, at: Coord, class: LevelClass, radius: f64) -> impl Iterator<Item = &Node> {
        self.indices_within(at, class, radius).map(|index| self.node(index))
    }

    /// Like [`Self::within`], but gives the planets' indices.
    pub fn indices_within(
        &self,
        at: Coord,
        class: LevelClass,
        radius: f64,
    ) -> impl Iterator<Item = PlanetIndex> {
        self.by_class[class.index()]
            .locate_within_distance(point(at), radius * radius)
            .map(|entry| entry.data)
    }

    /// The other planets of one class around `at`, nearest first, with their distances.
    fn nearest(&self, at: Coord, class: LevelClass) -> impl Iterator<Item = (PlanetIndex, f64)> {
        let entries = self.by_class[class.index()].nearest_neighbor_iter_with_distance_2(point(at));
        entries.filter(|&(_, squared)| squared > 0.0).map(|(entry, squared)| (entry.data, squared.sqrt()))
    }

    fn find_edges(&self, from: &Node) -> Box<[Edge]> {
        if from.stats.speed == 0 {
            return Box::default();
        }
        let longest =
            f64::from(self.reach.longest_move).min(tuning::MAX_EDGE_RANGES * from.stats.range as f64);
        let wanted_by_class = LevelClass::ALL.into_iter().zip(tuning::EDGES_BY_LEVEL[from.class().index()]);
        let mut edges = Vec::new();
        for (class, wanted) in wanted_by_class.filter(|&(_, wanted)| wanted > 0) {
            let mut last_distance = 0.0;
            for (count, (to, distance)) in self.nearest(from.planet.at, class).enumerate() {
                // Planets at the same distance are all included, because the tree returns them in an
                // arbitrary order.
                if distance > longest || (count >= wanted && distance > last_distance) {
                    break;
                }
                last_distance = distance;
                edges.push(self.edge(&from.stats, to, distance.ceil() as u32));
            }
        }
        edges.sort_unstable_by_key(|edge| (edge.distance, edge.to));
        edges.into()
    }

    /// The edge between any two planets, for a sender with these stats. Returns `None` if the sender has no
    /// speed.
    pub fn edge_between(&self, from: PlanetIndex, to: PlanetIndex, sender: &Stats) -> Option<Edge> {
        let distance = self.node(from).planet.at.distance(self.node(to).planet.at).ceil() as u32;
        (from != to && sender.speed > 0).then(|| self.edge(sender, to, distance))
    }

    fn edge(&self, sender: &Stats, to: PlanetIndex, distance: u32) -> Edge {
        let travel = self.world.travel(distance.into(), sender.speed, self.node(to).planet.kind);
        let decay = physics::decay(self.world.rules.moves().energy, sender, travel.distance);
        Edge { to, distance, time: travel.time, decay }
    }
}

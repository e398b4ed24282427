//! The planets that openings are played on, and the lanes between them.

use super::{physics, worth::Curve};
use crate::{
    Error,
    geometry::{Coord, Coverage, Rect, Region},
    map::Map,
    world::{Planet, Stats, World, rules::Site},
};
use rstar::{RTree, primitives::GeomWithData};
use std::sync::OnceLock;

/// A planet's place in its galaxy. Indices follow coordinates, so ties fall alike in any galaxy.
pub type Index = u32;

/// Planets are indexed by level, with 4 and above together.
pub const CLASSES: usize = 5;

/// How many of the nearest planets of each class a planet of each class considers.
const NEIGHBOURS: [[usize; CLASSES]; CLASSES] =
    [[6, 4, 2, 1, 1], [2, 6, 4, 2, 1], [0, 3, 8, 4, 2], [0, 1, 10, 6, 3], [0, 0, 10, 8, 4]];

/// How far an opening looks.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// No target is farther from the home.
    pub targets: u32,
    /// No move is longer.
    pub lane: u32,
}

impl Reach {
    /// Limited by the time to travel, and in a dense world by how much lies nearer.
    pub fn new(world: &World, horizon: u64) -> Self {
        let spacing = world.spacing();
        let travel = horizon as f64 * world.base_speed() as f64 / 100.0;
        let targets = (0.65 * travel).min(60.0 * spacing).clamp(100.0, 20_000.0);
        Self { targets: targets as u32, lane: (14.0 * spacing).min(1500.0).min(targets) as u32 }
    }

    /// No planet beyond this distance from the home can change an opening.
    pub fn total(self) -> u32 {
        self.targets + self.lane
    }
}

pub struct Node {
    pub planet: Planet,
    pub stats: Stats,
    pub(super) curve: Curve,
    lanes: OnceLock<Box<[Lane]>>,
}

impl Node {
    pub fn class(&self) -> usize {
        usize::from(self.planet.level).min(CLASSES - 1)
    }
}

/// A move that a planet can make.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub to: Index,
    pub distance: u32,
    pub seconds: u64,
    pub decay: f64,
}

pub struct Galaxy<'w> {
    pub world: &'w World,
    pub reach: Reach,
    nodes: Vec<Node>,
    by_class: [RTree<GeomWithData<[f64; 2], Index>>; CLASSES],
}

fn point(at: Coord) -> [f64; 2] {
    [at.x.into(), at.y.into()]
}

impl<'w> Galaxy<'w> {
    /// Everything in `map` that can matter to openings from homes inside `areas`.
    pub fn load(map: &'w Map, areas: impl IntoIterator<Item = Rect>, reach: Reach) -> Result<Self, Error> {
        let (mut planets, mut loaded) = (Vec::new(), Vec::<Rect>::new());
        for area in areas.into_iter().map(|area| area.grown(reach.total())) {
            for planet in map.planets(area) {
                planets.extend(
                    Some(planet?).filter(|planet| !loaded.iter().any(|earlier| earlier.contains(planet.at))),
                );
            }
            loaded.push(area);
        }
        Ok(Self::new(map.world(), planets, reach))
    }

    /// Leaves out the planets to which the contract allows no move.
    pub fn new(world: &'w World, mut planets: Vec<Planet>, reach: Reach) -> Self {
        let radii = world.rules.radii();
        planets.retain(|planet| {
            let site = Site::new(planet.at, planet.perlin);
            site.versus(radii.inner).is_ge() && site.versus(radii.outer).is_lt()
        });
        planets.sort_by_key(|planet| planet.at);
        let nodes: Vec<_> = planets
            .into_iter()
            .map(|planet| {
                let stats = world.stats(&planet);
                Node { planet, stats, curve: Curve::new(&stats), lanes: OnceLock::new() }
            })
            .collect();
        let by_class = std::array::from_fn(|class| {
            let members = (0..).zip(&nodes).filter(|(_, node)| node.class() == class);
            RTree::bulk_load(
                members.map(|(index, node)| GeomWithData::new(point(node.planet.at), index)).collect(),
            )
        });
        Self { world, reach, nodes, by_class }
    }

    /// The scan that would settle an opening from `home`, if unscanned ground could change it.
    pub fn unsettled(&self, coverage: &Coverage, home: Coord) -> Option<Region> {
        Some(Region::disc(home, self.reach.total()))
            .filter(|&region| !coverage.covers_inside(region, self.world.radius()))
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn node(&self, index: Index) -> &Node {
        &self.nodes[index as usize]
    }

    /// Every planet, by x and then by y.
    pub fn planets(&self) -> impl Iterator<Item = (Index, &Planet)> {
        (0..).zip(self.nodes.iter().map(|node| &node.planet))
    }

    pub fn find(&self, at: Coord) -> Option<Index> {
        self.nodes.binary_search_by_key(&at, |node| node.planet.at).ok().map(|index| index as Index)
    }

    /// The planets of one class around `at`, nearest first, with their distances.
    pub fn nearest(&self, at: Coord, class: usize) -> impl Iterator<Item = (Index, f64)> {
        self.by_class[class]
            .nearest_neighbor_iter_with_distance_2(point(at))
            .map(|(entry, squared)| (entry.data, squared.sqrt()))
    }

    /// The planets of one class within `radius` of `at`, in no order.
    pub fn within(&self, at: Coord, class: usize, radius: f64) -> impl Iterator<Item = &Node> {
        self.by_class[class]
            .locate_within_distance(point(at), radius * radius)
            .map(|entry| self.node(entry.data))
    }

    /// The moves worth considering from a planet, shortest first.
    #[inline]
    pub fn lanes(&self, from: Index) -> &[Lane] {
        self.node(from).lanes.get_or_init(|| self.find_lanes(from))
    }

    fn find_lanes(&self, from: Index) -> Box<[Lane]> {
        let Node { planet, stats, .. } = self.node(from);
        // Beyond four ranges, next to nothing arrives even from a full planet.
        let longest = f64::from(self.reach.lane).min(4.0 * stats.range as f64);
        let mut lanes = Vec::new();
        for (class, wanted) in NEIGHBOURS[self.node(from).class()]
            .into_iter()
            .enumerate()
            .filter(|&(_, wanted)| wanted > 0 && stats.speed > 0)
        {
            let mut last = 0.0;
            for (count, (to, distance)) in
                self.nearest(planet.at, class).filter(|&(to, _)| to != from).enumerate()
            {
                // All of a tie are taken, since the index orders them by chance.
                if distance > longest || (count >= wanted && distance > last) {
                    break;
                }
                last = distance;
                let distance = distance.ceil() as u32;
                let route = self.world.route(distance.into(), stats.speed, self.node(to).planet.kind);
                lanes.push(Lane {
                    to,
                    distance,
                    seconds: route.seconds,
                    decay: physics::decay(stats, route.distance),
                });
            }
        }
        lanes.sort_unstable_by_key(|lane| (lane.distance, lane.to));
        lanes.into()
    }
}

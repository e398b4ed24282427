//! A map that is held in memory, and grows a piece at a time.

use super::{
    piece::Piece,
    protocol::{Failure, FailureKind},
    warnings,
};
use crate::{
    draw::view::{MAX_PLANETS, PlanetTable, Profiles, packed_coverage},
    game::{
        map_file::{Census, grown_radius},
        world::{Planet, PlanetSource, Terrain, World},
    },
    geometry::{Coord, Coverage, Rect},
    kernel::Hit,
    report::{Error, Monitor, Warning},
    scan::ranking_times::MapSize,
    text::{grouped, percent},
};
use serde::Serialize;
use std::collections::BTreeMap;

/// The page can take in this many planets at once without a visible pause.
const MOST_PLANETS_IN_NEWS: usize = 20_000;

/// What has been added to the map since the viewer last asked.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct News {
    planets: PlanetTable,
    /// Whether more new planets are waiting to be sent.
    has_more: bool,
    /// All the scanned squares, packed, or null if nothing is scanned.
    coverage: Option<String>,
    size: MapSize,
    /// The share of the world that is scanned, from 0 to 1.
    share: f64,
    /// The same share as text, such as "12%".
    percent: String,
    /// Set if an imported map shows that the world has grown beyond the radius that it was opened with.
    outgrown: Option<Outgrown>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Outgrown {
    warning: String,
    /// The smallest radius at which the game would have mined the map's planets.
    radius: u32,
}

pub struct MemoryMap {
    terrain: Terrain<'static>,
    scanned: Coverage,
    hashed: Coverage,
    planets: BTreeMap<Coord, Planet>,
    /// The places of the planets that the viewer has not been given yet.
    unreported: Vec<Coord>,
    profiles: Profiles,
    /// The smallest world in which the game would have mined the imported planets.
    least_radius: u32,
}

impl MemoryMap {
    pub fn new(world: &'static World) -> Self {
        let planets: BTreeMap<_, _> =
            world.known_planets().into_iter().map(|planet| (planet.at, planet)).collect();
        Self {
            terrain: world.terrain(),
            scanned: Coverage::default(),
            hashed: Coverage::default(),
            unreported: planets.keys().copied().collect(),
            planets,
            profiles: Profiles::default(),
            least_radius: 0,
        }
    }

    pub fn scanned(&self) -> &Coverage {
        &self.scanned
    }

    pub fn check_room(&self) -> Result<(), Failure> {
        if self.planets.len() < MAX_PLANETS { Ok(()) } else { Err(map_is_full()) }
    }

    pub fn add(&mut self, Piece { hashed, imported, hits }: Piece) {
        self.hashed.extend(hashed.iter().copied());
        self.scanned.extend(hashed);
        let world = self.terrain.world;
        let mut census = Census::default();
        for Hit { at, id } in hits {
            let Some(planet) = self.terrain.planet(at, id) else { continue };
            census.add(world, &planet);
            if self.planets.insert(at, planet).is_none() {
                self.unreported.push(at);
            }
        }
        // A scan that the browser saved earlier may include imported squares that visibly lack planets.
        let imported = Coverage::from_iter(imported).without(&self.hashed);
        let findings =
            census.findings(world, &imported, &Monitor::new()).expect("this monitor never cancels");
        self.least_radius = self.least_radius.max(findings.least_radius);
        self.scanned.extend(imported.without(&findings.incomplete).squares());
    }

    pub fn to_piece(&self) -> Piece {
        Piece {
            hashed: self.hashed.squares().collect(),
            imported: self.scanned.squares().collect(),
            hits: self.planets.values().map(|planet| Hit { at: planet.at, id: planet.id }).collect(),
        }
    }

    pub fn news(&mut self) -> News {
        let world = self.terrain.world;
        let places = self.unreported.split_off(self.unreported.len().saturating_sub(MOST_PLANETS_IN_NEWS));
        let cells = self.scanned.cells();
        let share = self.scanned.share_inside(world.region(), world.radius()).unwrap_or_default();
        News {
            planets: self.profiles.table(world, places.iter().map(|at| &self.planets[at])),
            has_more: !self.unreported.is_empty(),
            coverage: (cells > 0).then(|| packed_coverage(&self.scanned)),
            size: MapSize { cells, planets: self.planets.len() as u64 },
            share,
            percent: percent(share),
            outgrown: grown_radius(world, self.least_radius).map(|needed| Outgrown {
                warning: warnings::text(&Warning::PlanetsBeyondRim { radius: world.radius(), needed }),
                radius: needed,
            }),
        }
    }
}

pub fn map_is_full() -> Failure {
    let limit = grouped(MAX_PLANETS as u64);
    FailureKind::MapFull
        .because(format!("the explorer holds at most {limit} planets. The dfmap command has no such limit"))
}

impl PlanetSource for MemoryMap {
    fn world(&self) -> &World {
        self.terrain.world
    }

    fn scanned_area(&self) -> Result<Coverage, Error> {
        Ok(self.scanned.clone())
    }

    fn hashed_area(&self) -> Result<Coverage, Error> {
        Ok(self.hashed.clone())
    }

    fn planets_in(&self, rect: Rect) -> Result<Vec<Planet>, Error> {
        let columns = Coord::new(rect.x0 as i32, i32::MIN)..=Coord::new((rect.x1 - 1) as i32, i32::MAX);
        Ok(self
            .planets
            .range(columns)
            .map(|(_, &planet)| planet)
            .filter(|planet| rect.contains(planet.at))
            .collect())
    }
}

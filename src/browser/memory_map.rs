//! A map that is held in memory, and grows a piece at a time.

use super::piece::Piece;
use crate::{
    draw::view::{MAX_PLANETS, Profiles, packed_coverage},
    game::{
        map_file::Census,
        world::{Planet, PlanetSource, Terrain, World},
    },
    geometry::{Coord, Coverage, Rect},
    kernel::Hit,
    report::{Error, ExplorerError, Monitor},
    text::percent,
};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The page takes in this many planets without a pause that shows.
const MOST_PLANETS_IN_NEWS: usize = 20_000;

pub struct MemoryMap {
    terrain: Terrain<'static>,
    scanned: Coverage,
    hashed: Coverage,
    planets: BTreeMap<Coord, Planet>,
    /// The places of the planets that the viewer has not had.
    unreported: Vec<Coord>,
    profiles: Profiles,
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
        }
    }

    pub fn scanned(&self) -> &Coverage {
        &self.scanned
    }

    pub fn check_room(&self) -> Result<(), Error> {
        if self.planets.len() < MAX_PLANETS { Ok(()) } else { Err(too_many_planets()) }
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
        self.scanned.extend(imported.without(&findings.incomplete).squares());
    }

    pub fn to_piece(&self) -> Piece {
        Piece {
            hashed: self.hashed.squares().collect(),
            imported: self.scanned.squares().collect(),
            hits: self.planets.values().map(|planet| Hit { at: planet.at, id: planet.id }).collect(),
        }
    }

    pub fn news(&mut self) -> Value {
        let world = self.terrain.world;
        let places = self.unreported.split_off(self.unreported.len().saturating_sub(MOST_PLANETS_IN_NEWS));
        let cells = self.scanned.cells();
        let share = self.scanned.share_inside(world.region(), world.radius()).unwrap_or_default();
        json!({
            "planets": self.profiles.table(world, places.iter().map(|at| &self.planets[at])),
            "hasMore": !self.unreported.is_empty(),
            "coverage": (cells > 0).then(|| packed_coverage(&self.scanned)),
            "cells": cells,
            "share": share,
            "percent": percent(share),
        })
    }
}

pub fn too_many_planets() -> Error {
    ExplorerError::TooManyPlanets { limit: MAX_PLANETS }.into()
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

//! Bringing a map's world up to date from another description of the same universe, such as a newer world file.
//!
//! `game/config/refresh.rs` decides which values are newer. This module applies that decision to a map.

use super::{Journal, Map};
use crate::{
    game::world::World,
    report::{Error, MapProblem, Monitor},
};
use std::path::Path;

impl Map {
    /// Like [`Self::edit`], and tells `monitor` which stored values change and which are kept.
    pub fn refresh(path: impl AsRef<Path>, given: &World, monitor: &Monitor) -> Result<Self, Error> {
        let mut map = Self::edit_provisionally(path.as_ref(), given, Journal::WriteAhead, monitor)?;
        map.keep();
        Ok(map)
    }

    /// Fails unless `world` is the same universe as this map's world.
    pub(crate) fn check_universe(&self, world: &World) -> Result<(), Error> {
        let differences = self.world.differences(world);
        if differences.is_empty() {
            Ok(())
        } else {
            Err(self.error(MapProblem::OtherUniverse { differences }))
        }
    }

    /// What this map's world would be after a refresh from `given`. Nothing is saved.
    pub(crate) fn refreshed_world(&self, given: &World) -> Result<World, Error> {
        self.check_universe(given)?;
        self.world.refreshed_by(given)
    }

    /// Like [`Self::refreshed_world`], and tells `monitor` which stored values change and which are kept.
    pub(crate) fn announce_refresh(&self, given: &World, monitor: &Monitor) -> Result<World, Error> {
        let refreshed = self.refreshed_world(given)?;
        if let Some(changes) = self.world.describe_changes(&refreshed, self.path.display()) {
            monitor.note(&changes);
        }
        self.note_kept_values(given, &refreshed, monitor);
        Ok(refreshed)
    }

    /// Tells `monitor` which of this map's stored values `refreshed` keeps, although `given` has other values.
    pub(crate) fn note_kept_values(&self, given: &World, refreshed: &World, monitor: &Monitor) {
        let changes = given.changes_to(refreshed);
        let kept: Vec<_> =
            changes.iter().map(|change| format!("{} is {}", change.name, change.after)).collect();
        if !kept.is_empty() {
            monitor.note(&format!("Keeping what {} has stored: {}.", self.path.display(), kept.join("; ")));
        }
    }

    /// Makes this map read as if it had been refreshed from `given`. Radii and rules of play are not saved.
    ///
    /// If the game has revealed planets since the map was last written, this **writes to the map**: a revealed planet
    /// is a row in the file, so it cannot exist only in memory. The taken planets are then saved too.
    pub(crate) fn save_reveals_and_read_as(mut self, given: &World) -> Result<Self, Error> {
        let world = self.refreshed_world(given)?;
        if world.known_planets() != self.world.known_planets() {
            let later = self.world.with_live_planets_of(&world)?;
            let Some(later) = later.filter(|later| later.known_planets() == world.known_planets()) else {
                return Err(self.error(MapProblem::OtherPlacedPlanets));
            };
            let path = self.path.clone();
            drop(self);
            Self::edit(&path, &later)?;
            self = Self::open(path)?;
        }
        self.world = world;
        Ok(self)
    }
}

//! Choosing the place from which a scan of the spawn area spreads.

use crate::{
    game::{
        spawn::{best_start, check_world, seeded_start},
        world::World,
    },
    geometry::Coord,
    report::{Error, Monitor, SpawnError},
};

/// How to choose the place.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// Where there is most room to spawn. This depends on the world alone.
    MostRoom,
    Near(Coord),
    /// In the part of the spawn area that this seed picks.
    Seeded(u64),
}

impl Start {
    /// Fails if no one can spawn in `world`. The search can be slow, so `monitor` should cancel it after some time.
    /// The error is then [`SpawnError::SpawnAreaNotFound`].
    pub fn find(self, world: &World, monitor: &Monitor) -> Result<Coord, Error> {
        let found = check_world(world, monitor).and_then(|()| match self {
            Self::MostRoom => best_start(world, monitor),
            Self::Near(at) => Ok(Some(at)),
            Self::Seeded(seed) => seeded_start(world, seed, monitor),
        });
        match found {
            Err(Error::Interrupted) => Err(SpawnError::SpawnAreaNotFound.into()),
            found => Ok(found?.unwrap_or(Coord::ORIGIN)),
        }
    }
}

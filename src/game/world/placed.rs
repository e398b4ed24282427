//! Planets that are known without mining: planned by the admin, or revealed in a running game.

use super::{ListedPlanet, Named, Origin, Planet, PlanetType, World};
use crate::{
    game::forks::{PlacedPlanets, mimc_rounds_giving},
    geometry::Coord,
    report::{ConfigProblem, Warning},
};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub level: u8,
    pub kind: PlanetType,
    pub origin: Origin,
    /// Whether players may choose this planet as their home, in a world with `MANUAL_SPAWN`.
    is_spawn: bool,
    is_owned: bool,
}

impl Placed {
    fn new(listed: &ListedPlanet, origin: Origin) -> Option<Self> {
        Some(Self {
            level: listed.level?.0,
            kind: PlanetType::from_number(listed.planet_type?)?,
            origin,
            is_spawn: listed.is_spawn_planet,
            is_owned: listed.is_owned,
        })
    }
}

impl World {
    /// The planets that are known without mining.
    pub(crate) fn known_planets(&self) -> Vec<Planet> {
        let mut terrain = self.terrain();
        self.placed.keys().filter_map(|&at| terrain.planet(at, self.hash().id(at))).collect()
    }

    /// Whether players may choose `planet` as their home, in a world with `MANUAL_SPAWN`.
    pub(crate) fn is_spawn_planet(&self, planet: &Planet) -> bool {
        self.placed.get(&planet.at).is_some_and(|placed| placed.is_spawn)
    }

    /// Whether `planet` is the kind of planet that can be a home: either a spawn planet, or a plain planet of
    /// level 0.
    pub(crate) fn is_kind_of_home(&self, planet: &Planet) -> bool {
        self.is_spawn_planet(planet) || (planet.level, planet.kind) == (0, PlanetType::Planet)
    }

    /// Whether a player is known to have touched `planet`, so that it can no longer be a home.
    pub fn is_taken(&self, planet: &Planet) -> bool {
        self.chain.taken.contains(&planet.id) || self.is_owned(planet)
    }

    /// Whether `planet` is placed or revealed, and the world file showed that a player owned it.
    pub(crate) fn is_owned(&self, planet: &Planet) -> bool {
        self.placed.get(&planet.at).is_some_and(|placed| placed.is_owned)
    }

    /// The spawn planet on which the player has already joined, if the world shows that.
    ///
    /// Arena joins a lobby's last free spawn without asking, so its world file is often saved after joining.
    pub(crate) fn joined_spawn(&self) -> Option<Planet> {
        let spawns: Vec<_> = self.placed.iter().filter(|(_, placed)| placed.is_spawn).collect();
        let stated =
            self.params.revealed_planets.iter().find(|listed| listed.is_my_home).map(ListedPlanet::at);
        let at = match spawns[..] {
            [(&only, _)] => only,
            _ => stated?,
        };
        self.planet_at(at).filter(|planet| self.is_spawn_planet(planet) && self.is_taken(planet))
    }

    /// Placing a planet marks it as touched. In a fork where a placed planet stays free until someone owns
    /// it, this removes such planets from the taken planets.
    pub(super) fn free_unowned_placed_planets(&mut self) {
        if self.fork.placed_planets != PlacedPlanets::FreeUntilOwned {
            return;
        }
        let hash = self.hash();
        for listed in self.params.revealed_planets.iter().filter(|listed| !listed.is_owned) {
            // A mined home must be untouched. So a revealed planet that could be a mined home stays taken.
            let has_role = listed.is_spawn_planet || listed.is_target_planet;
            if has_role || listed.level.is_some_and(|level| level.0 > 0) {
                let id = hash.id(listed.at());
                if self.chain.taken.contains(&id) {
                    Arc::make_mut(&mut self.chain).taken.remove(&id);
                }
            }
        }
    }
}

/// The planets that the configuration plans and the planets that the game has revealed. Where both have a
/// planet at one place, the revealed planet wins.
pub fn all(world: &World, warnings: &mut Vec<Warning>) -> Result<BTreeMap<Coord, Placed>, ConfigProblem> {
    let mut all = planned(world, warnings)?;
    all.extend(revealed_in_console(world, warnings));
    for revealed in &world.chain.revealed {
        let (is_spawn, is_owned) =
            all.get(&revealed.at).map_or((false, false), |placed| (placed.is_spawn, placed.is_owned));
        let origin = Origin::Revealed;
        all.insert(
            revealed.at,
            Placed { level: revealed.level, kind: revealed.kind, origin, is_spawn, is_owned },
        );
    }
    Ok(all)
}

fn planned(world: &World, warnings: &mut Vec<Warning>) -> Result<BTreeMap<Coord, Placed>, ConfigProblem> {
    let mut planned = BTreeMap::new();
    let count = world.params.planned_planets().count();
    if count > 0 && !world.params.admin_can_add_planets {
        warnings.push(Warning::PlannedPlanetsForbidden { count: count as u64 });
        return Ok(planned);
    }
    for listed in world.params.planned_planets() {
        let at = listed.at();
        let id = world.hash().id(at);
        if let Some(stated) = listed.location.filter(|&stated| stated != id && world.params.layer.is_none()) {
            if let Some(rounds) = mimc_rounds_giving(stated, world.params.planethash_key, at) {
                return Err(ConfigProblem::OtherHashRounds { at, rounds });
            }
            warnings.push(Warning::WrongPlanetId { at });
        }
        if listed.require_valid_location_id && !world.is_minable(id) {
            warnings.push(Warning::PlannedPlanetNotMinable { at });
            continue;
        }
        let placed = Placed::new(listed, Origin::Placed)
            .ok_or_else(|| format!("the planet planned at {at} needs a level and a planetType"))?;
        if planned.insert(at, placed).is_some_and(|other| other != placed) {
            return Err(format!("two different planets are placed at {at}: remove one").into());
        }
    }
    Ok(planned)
}

fn revealed_in_console(world: &World, warnings: &mut Vec<Warning>) -> BTreeMap<Coord, Placed> {
    let mut revealed = BTreeMap::new();
    for listed in &world.params.revealed_planets {
        let at = listed.at();
        let may_be_placed = world.fork.placed_planets != PlacedPlanets::Impossible;
        let stated = Placed::new(listed, Origin::Revealed).filter(|_| may_be_placed);
        let natural = || {
            let planet = world.planet_at(at)?;
            Some(Placed {
                level: planet.level,
                kind: planet.kind,
                origin: Origin::Revealed,
                is_spawn: false,
                is_owned: listed.is_owned,
            })
        };
        match stated.or_else(natural) {
            Some(placed) => _ = revealed.insert(at, placed),
            None => warnings.push(Warning::RevealedPlanetUnknown { at }),
        }
    }
    revealed
}

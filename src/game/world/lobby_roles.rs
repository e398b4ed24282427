//! Arena's race: the spawn planets, the targets, and the homes that each planet blocks.

use super::{ListedPlanet, Planet, World};
use crate::{game::hash::LocationId, geometry::Coord};
use std::collections::{BTreeMap, BTreeSet};

/// How many of a lobby's planets go into one transaction.
const PLACED_AT_A_TIME: usize = 24;

/// The roles that a lobby's author has given to the placed planets.
#[derive(Debug, Default)]
pub(super) struct Roles {
    /// The spawn planets, in the order in which the contract lists them.
    spawns: Vec<Coord>,
    /// The target planets, sorted by place.
    targets: Vec<Coord>,
    /// For each planet that blocks some homes, the ids of those homes.
    blocked_homes: BTreeMap<Coord, BTreeSet<LocationId>>,
}

impl Roles {
    /// `world.placed` must already be filled in.
    pub(super) fn of(world: &World) -> Self {
        let hash = world.hash();
        let params = &world.params;
        let mut listed: Vec<&ListedPlanet> = params.planned_planets().collect();
        if !params.admin_planets.is_empty() {
            // The host's page places the planets in batches. It sorts each batch by the planets' decimal ids,
            // compared as text.
            for batch in listed.chunks_mut(PLACED_AT_A_TIME) {
                batch.sort_by_cached_key(|planet| hash.id(planet.at()).to_number().to_string());
            }
        }
        listed.splice(0..0, &params.revealed_planets);
        listed.retain(|planet| world.placed.contains_key(&planet.at()));

        // If the user changes the hash key, the ids in the configuration are out of date. Each id is
        // therefore turned back into a place, which is then hashed with the current key.
        let places: BTreeMap<LocationId, Coord> =
            listed.iter().filter_map(|planet| Some((planet.location?, planet.at()))).collect();
        let current_id = |id: &LocationId| places.get(id).map_or(*id, |&at| hash.id(at));

        let mut roles = Self::default();
        let mut spawns = BTreeSet::new();
        for planet in listed {
            let at = planet.at();
            if planet.is_spawn_planet && spawns.insert(at) {
                roles.spawns.push(at);
            }
            if planet.is_target_planet && params.target_planets {
                roles.targets.push(at);
            }
            let by_place = planet.blocked_planet_locs.iter().map(|&home| hash.id(home));
            for home in planet.blocked_planet_ids.iter().map(current_id).chain(by_place) {
                roles.blocked_homes.entry(at).or_default().insert(home);
            }
        }
        roles.targets.sort();
        roles.targets.dedup();
        roles
    }

    fn lists(&self, planet: Coord, home: &Planet) -> bool {
        self.blocked_homes.get(&planet).is_some_and(|homes| homes.contains(&home.id))
    }
}

#[doc(hidden)]
impl World {
    /// Whether the game is won by holding target planets.
    pub fn is_race(&self) -> bool {
        !self.roles.targets.is_empty()
    }

    /// The target planets, ordered by x and then by y. The list is empty unless `TARGET_PLANETS` is true.
    pub fn targets(&self) -> &[Coord] {
        &self.roles.targets
    }

    pub fn is_target(&self, at: Coord) -> bool {
        self.roles.targets.binary_search(&at).is_ok()
    }

    /// How many targets a player must hold at the same time to win.
    pub fn targets_required(&self) -> usize {
        self.params.targets_required_for_victory.max(1) as usize
    }

    /// The percentage of its energy cap that a target must hold to count towards victory. Builds that require
    /// a target to be held for some blocks do not test its energy at all.
    pub fn victory_energy_percent(&self) -> u64 {
        match self.params.target_planet_hold_blocks_required {
            Some(_) => 0,
            None => self.params.claim_victory_energy_percent,
        }
    }

    /// Whether a player's home can decide where they may send moves, or which targets count for them.
    pub fn has_blocks(&self) -> bool {
        (self.params.block_moves || self.params.block_capture) && !self.roles.blocked_homes.is_empty()
    }

    /// Whether the player who joined on `home` is forbidden to send anything to the planet at `to`.
    pub fn blocks_move(&self, home: &Planet, to: Coord) -> bool {
        self.params.block_moves && self.roles.lists(to, home)
    }

    /// Whether `target` can never count towards victory for the player who joined on `home`. That player may
    /// still own the planet.
    pub fn blocks_capture(&self, home: &Planet, target: Coord) -> bool {
        self.params.block_capture && self.roles.lists(target, home)
    }

    /// Whether some player must have joined on `planet` before anyone can move. With `CONFIRM_START`, the game starts
    /// only when every spawn planet has a player.
    pub fn must_be_joined(&self, planet: &Planet) -> bool {
        self.params.confirm_start && self.is_spawn_planet(planet)
    }

    /// The spawn planets that nobody owns. The client's menu numbers them from 1, in this order.
    pub fn spawn_menu(&self) -> Vec<Planet> {
        let spawns = self.roles.spawns.iter().filter_map(|&at| self.planet_at(at));
        spawns.filter(|planet| !self.is_taken(planet)).collect()
    }

    /// Whether a mothership doubles a home's energy growth from the start.
    pub fn has_mothership_at_home(&self) -> bool {
        self.rules.ships_at_home().mothership
    }

    /// Whether a whale doubles a home's silver growth from the start.
    pub fn has_whale_at_home(&self) -> bool {
        self.rules.ships_at_home().whale
    }
}

//! Planets whose level and type were decided by someone, and not by their hash.

use super::{Origin, PlanetType, World};
use crate::{
    config::PlannedPlanet,
    geometry::Coord,
    hash::{LocationId, Mimc},
    world::VariantArray,
};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub level: u8,
    pub kind: PlanetType,
    pub origin: Origin,
    /// Whether players may choose it, where they spawn by hand.
    pub spawn: bool,
}

/// The planets that the configuration plans, and over them those that the chain has revealed.
pub fn all(world: &World, warnings: &mut Vec<String>) -> Result<BTreeMap<Coord, Placed>, String> {
    let mut planned = world.config.planned_planets(world.rule_set)?;
    if !world.params.admin_can_add_planets && !planned.is_empty() {
        warnings.push(format!(
            "{} planned planets are left out, because ADMIN_CAN_ADD_PLANETS is false",
            planned.len()
        ));
        planned.clear();
    }
    let mut all = BTreeMap::new();
    for plan in planned {
        let at = Coord::new(plan.x, plan.y);
        if !can_be_made(world, &plan, warnings)? {
            continue;
        }
        let kind = PlanetType::VARIANTS[usize::from(plan.planet_type)];
        let placed = Placed { level: plan.level, kind, origin: Origin::Placed, spawn: plan.is_spawn_planet };
        if all.insert(at, placed).is_some_and(|other| other != placed) {
            return Err(format!("two different planets are placed at {at}: remove one"));
        }
    }
    for revealed in &world.chain.revealed {
        let spawn = all.get(&revealed.at).is_some_and(|placed| placed.spawn);
        all.insert(
            revealed.at,
            Placed { level: revealed.level, kind: revealed.kind, origin: Origin::Revealed, spawn },
        );
    }
    Ok(all)
}

fn can_be_made(world: &World, plan: &PlannedPlanet, warnings: &mut Vec<String>) -> Result<bool, String> {
    let (at, mimc) = (Coord::new(plan.x, plan.y), world.hash().mimc());
    let stated = plan.location.as_deref().map(str::parse::<LocationId>).transpose()?;
    if let Some(stated) = stated.filter(|&stated| stated != mimc.id(at)) {
        // Nothing else in a configuration tells Arena's early builds from its later ones.
        if let Some(rounds) =
            [5, Mimc::FULL_ROUNDS].into_iter().find(|&rounds| Mimc { rounds, ..mimc }.id(at) == stated)
        {
            return Err(format!(
                "the planet at {at} has the id of a {rounds}-round hash: add --set MIMC_ROUNDS={rounds}"
            ));
        }
        warnings
            .push(format!("the planet at {at} does not hash to its stated location: check PLANETHASH_KEY"));
    }
    let refused = plan.require_valid_location_id && !world.is_minable(mimc.id(at));
    if refused {
        warnings.push(format!("the planet planned at {at} is left out: it has requireValidLocationId, and no planet hashes there"));
    }
    Ok(!refused)
}

//! Routes to a planet that the player or a teammate already owns.

use super::PlanningArea;
use crate::{
    game::world::{Empire, Energy, LivePlanet, LiveVoyage, Owner, Silver},
    play::{
        rank::Opening,
        sim::route_planner::{Effort, Objective, Targets},
        threats::{Threat, threat_to},
        tuning::route as tuning,
    },
    report::{Error, Monitor, Warning},
};

/// Plans to leave `asked` energy on `planet`. If no amount is asked for, the plan meets the worst danger that it can.
/// Every plan also withstands the attacks that are under way.
pub fn plan(
    area: &PlanningArea,
    empire: &Empire,
    planet: &LivePlanet,
    asked: Option<Energy>,
    objective: Objective,
    monitor: &Monitor,
) -> Result<Opening, Error> {
    let at = planet.planet.at;
    let to_hold = |empire: &Empire, energy, forbids_falling| {
        let objective =
            Objective { targets: Targets::Planet(planet.planet, energy), forbids_falling, ..objective };
        let plan = area.plan(empire, &objective, Effort::Full, monitor);
        plan.map(|plan| plan.map(|plan| Opening { reinforced_to: Some(energy), ..plan }))
    };
    let threat = threat_to(area.world, empire, planet);
    if asked.is_none() && threat.could_fall && !threat.worst_case.is_empty() {
        match to_hold(&with_worst_case_sent(empire, &threat), Energy::ZERO, true)? {
            Ok(plan) => return Ok(plan),
            Err(_) => monitor.warn(Warning::CannotWithstandThreat { at }),
        }
    }
    let full =
        Energy::from_units((planet.stats.energy_cap as f64 * tuning::REINFORCED_SHARE / 1000.0) as u64);
    let energy = asked.unwrap_or(if threat.falls { Energy::ZERO } else { full });
    match to_hold(empire, energy, true)? {
        Err(_) if threat.falls => {
            let plan = to_hold(empire, energy, false)??;
            monitor.warn(Warning::FallsBeforeHelp { at });
            Ok(plan)
        }
        plan => Ok(plan?),
    }
}

/// `empire` as it would be if the most dangerous opponent had just attacked with everything.
fn with_worst_case_sent(empire: &Empire, threat: &Threat) -> Empire {
    let mut attacked = empire.clone();
    attacked.voyages.extend(threat.worst_case.iter().map(|attack| LiveVoyage {
        player: Owner::Opponent(attack.player.as_str().into()),
        from: None,
        to: threat.id,
        energy: attack.energy,
        silver: Silver::ZERO,
        arrives: attack.seconds,
    }));
    attacked.voyages.sort_by_key(|voyage| voyage.to);
    attacked
}

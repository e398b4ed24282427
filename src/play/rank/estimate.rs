//! A cheap estimate of how well a home will do. It only decides which homes are worth playing.

use crate::{
    game::world::{Level, Stats, World},
    geometry::Coord,
    play::{
        sim::{Goal, LevelClass, Node, PlanetGraph, PlaySettings},
        tuning::ranking as tuning,
    },
};

/// Estimates a home's strength from the energy growth around it and, for goals other than energy, from how
/// near the goal's prizes are. The number is only good for comparing homes.
pub fn estimated_strength(graph: &PlanetGraph, play: &PlaySettings, home: Coord) -> f64 {
    let reach = f64::from(graph.reach.targets);
    let spacing = (graph.world.spacing() * reach / tuning::USUAL_REACH).sqrt();
    let weighted_growth = |(&class, (weight, half_spacings)): (&LevelClass, (f64, f64))| {
        weight * nearby(graph, home, class, half_spacings * spacing, |node| node.stats.energy_growth as f64)
    };
    let growth: f64 = LevelClass::ALL[1..]
        .iter()
        .zip(tuning::GROWTH_WEIGHTS.into_iter().zip(tuning::GROWTH_HALF_DISTANCES))
        .map(weighted_growth)
        .sum();

    // The worth of the prizes near the home, plus 1 so that a home without prizes is still ordered by its
    // growth.
    let prizes = |worth: &dyn Fn(&Node) -> f64| {
        let of_level = |level| {
            nearby(graph, home, LevelClass::of(Level(level)), tuning::PRIZE_HALF_REACH * reach, worth)
        };
        1.0 + tuning::PRIZE_LEVELS.into_iter().map(of_level).sum::<f64>()
    };
    match play.goal {
        Goal::Energy | Goal::Target => growth,
        Goal::Points | Goal::Silver | Goal::Artifacts => {
            growth * prizes(&|node| prize_worth(graph.world, play, &node.stats, node.artifact_points))
        }
        // Twice the growth carries an empire about a quarter of the reach farther.
        Goal::Center => {
            growth.max(1.0).log2() * reach * tuning::CENTER_GAIN_PER_DOUBLING - home.distance(Coord::ORIGIN)
        }
    }
}

/// Roughly how much owning a planet adds to the score, for the goals that count silver or artifacts. The number is
/// only good for comparing planets.
pub(super) fn prize_worth(world: &World, play: &PlaySettings, stats: &Stats, artifact_points: f64) -> f64 {
    let silver = stats.silver_growth as f64;
    let artifact = if play.goal.collects_artifacts(world) { artifact_points } else { 0.0 };
    match play.goal {
        Goal::Silver => silver,
        Goal::Points => {
            let withdrawn = tuning::WITHDRAWN_SHARE * silver / 1000.0 * play.horizon.0 as f64;
            withdrawn * world.points_per_silver() + artifact
        }
        _ => artifact,
    }
}

/// The sum of `worth` over the planets of one class around `home`. A planet's worth is halved for every
/// `half_distance` between the planet and the home.
fn nearby(
    graph: &PlanetGraph,
    home: Coord,
    class: LevelClass,
    half_distance: f64,
    worth: impl Fn(&Node) -> f64,
) -> f64 {
    // The parts are whole numbers, so that the order in which they are added cannot change the sum.
    let parts = graph
        .within(home, class, tuning::MAX_HALF_DISTANCES * half_distance)
        .map(|node| (worth(node) * (-node.planet.at.distance(home) / half_distance).exp2()) as u128);
    parts.sum::<u128>() as f64
}

//! A cheap estimate of how a home will do, which decides only whether it is worth playing.

use crate::{
    game::world::{Level, PlanetType},
    geometry::Coord,
    play::{
        sim::{Goal, LevelClass, Node, PlanetGraph, PlaySettings, expected_artifact_points},
        tuning::ranking as tuning,
    },
};

/// The growth around `home` and, for another goal than energy, how near its prizes are. Only the order matters.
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

    // Larger planets than these are seldom taken in an opening.
    let prizes = |worth: &dyn Fn(&Node) -> f64| {
        let of_level = |level| {
            nearby(graph, home, LevelClass::of(Level(level)), tuning::PRIZE_HALF_REACH * reach, worth)
        };
        1.0 + tuning::PRIZE_LEVELS.into_iter().map(of_level).sum::<f64>()
    };
    let artifact_points = |node: &Node| match node.planet.kind {
        PlanetType::Foundry => expected_artifact_points(graph.world, node.planet.level),
        _ => 0.0,
    };
    match play.goal {
        Goal::Energy | Goal::Target => growth,
        Goal::Silver => growth * prizes(&|node| node.stats.silver_growth as f64),
        Goal::Artifacts => growth * prizes(&artifact_points),
        // Twice the growth carries an empire about a quarter of the reach farther.
        Goal::Center => {
            growth.max(1.0).log2() * reach * tuning::CENTER_GAIN_PER_DOUBLING - home.distance(Coord::ORIGIN)
        }
    }
}

/// The sum of `worth` over the planets of a class around `home`, each halved for every `half_distance` to it.
fn nearby(
    graph: &PlanetGraph,
    home: Coord,
    class: LevelClass,
    half_distance: f64,
    worth: impl Fn(&Node) -> f64,
) -> f64 {
    // Whole numbers, so that the order of the sum cannot matter.
    let parts = graph
        .within(home, class, tuning::MAX_HALF_DISTANCES * half_distance)
        .map(|node| (worth(node) * (-node.planet.at.distance(home) / half_distance).exp2()) as u128);
    parts.sum::<u128>() as f64
}

//! Searches for the planner's constants, with an evolution strategy, and prints the best.
//!
//! It plays on made-up planets over real terrain, under keys that `openings` does not use.
//! Usage: `cargo bench --bench planner_params -- [GENERATIONS] [aztec]`

use dfmap::{
    Coord, LocationId, Planet, World,
    internal::{
        sim::{
            Outcome, PlanetGraph, PlanetIndex, PlannerParams, PlaySettings, Reach, StrategyKind, Variation,
        },
        spawn::SpawnCheck,
        world::rules::EnergyRules,
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use std::{env, ops::Range, time::Instant};

const RADIUS: i32 = 12_000;
const TERRAIN_KEYS: Range<u64> = 9000..9024;
const HOMES_A_WORLD: usize = 200;
/// Each generation plays this many homes, under this many random changes and their opposites.
const HOMES_A_GENERATION: usize = 100;
const CHANGES: usize = 12;
const HOMES_REPORTED: usize = 300;
/// The next generation starts from the mean of this many of the best.
const SURVIVORS: usize = 6;
/// Ten thousand of effort cost 4% of the score.
const EFFORT_PRICE: f64 = 4e-6;

type Home<'a> = (&'a PlanetGraph<'a>, PlanetIndex);

fn made_up_planets(world: &World, cells_a_planet: i32, random: &mut Pcg32) -> Vec<Planet> {
    let mut terrain = world.terrain();
    let planet = |_| {
        let at = Coord::new(random.random_range(-RADIUS..RADIUS), random.random_range(-RADIUS..RADIUS));
        let digits =
            format!("00000000{:024x}{:032x}", random.random::<u128>() >> 32, random.random::<u128>());
        terrain.planet(at, digits.parse::<LocationId>().ok()?)
    };
    (0..4 * RADIUS * RADIUS / cells_a_planet).filter_map(planet).collect()
}

fn play(strategy: StrategyKind, params: PlannerParams, homes: &[Home]) -> Vec<Outcome> {
    let settings = PlaySettings { strategy, planner_params: Some(params), ..PlaySettings::default() };
    homes.par_iter().map(|&(graph, home)| settings.play_alone(graph, home, Variation::Plain)).collect()
}

/// `params`, with each value multiplied by e to its shift.
fn shifted(mut params: PlannerParams, shifts: &[f32]) -> PlannerParams {
    params.values_mut().zip(shifts).for_each(|(value, shift)| *value *= shift.exp());
    params
}

fn next_generation(
    mut params: PlannerParams,
    step: f32,
    homes: &[Home],
    random: &mut Pcg32,
) -> PlannerParams {
    let sample: Vec<_> =
        (0..HOMES_A_GENERATION).map(|_| homes[random.random_range(0..homes.len())]).collect();
    // Logarithms, so that the weak homes count too.
    let merit = |outcome: &Outcome| outcome.score.ln() - EFFORT_PRICE * f64::from(outcome.effort);
    let mut trials = Vec::new();
    for _ in 0..CHANGES {
        let shifts: Vec<f32> = params.values_mut().map(|_| random.random_range(-step..step)).collect();
        let opposite = shifts.iter().map(|shift| -shift).collect();
        for shifts in [shifts, opposite] {
            let fitness: f64 =
                play(StrategyKind::Planner, shifted(params, &shifts), &sample).iter().map(merit).sum();
            trials.push((fitness, shifts));
        }
    }
    trials.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mean_shift = |index: usize| {
        trials[..SURVIVORS].iter().map(|(_, shifts)| shifts[index]).sum::<f32>() / SURVIVORS as f32
    };
    shifted(params, &(0..trials[0].1.len()).map(mean_shift).collect::<Vec<_>>())
}

fn report(name: &str, strategy: StrategyKind, params: PlannerParams, homes: &[Home]) {
    let start = Instant::now();
    let mut outcomes = play(strategy, params, homes);
    let each = start.elapsed() * rayon::current_num_threads() as u32 / homes.len() as u32;
    outcomes.sort_by(|a, b| a.score.total_cmp(&b.score));
    let effort = outcomes.iter().map(|outcome| outcome.effort).sum::<u32>() / homes.len() as u32;
    let median = outcomes[outcomes.len() / 2].score;
    println!("{name}: median {median:.0} over {} homes, effort {effort} and {each:.2?} each", homes.len());
}

fn main() {
    let generations: u16 = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let (preset, rules, cells_a_planet) = match env::args().any(|argument| argument == "aztec") {
        true => ("aztec", EnergyRules::Linear, 16_384),
        false => ("round5", EnergyRules::Logistic, 12_000),
    };
    let base = World::preset(preset).unwrap().with("WORLD_RADIUS", &RADIUS.to_string()).unwrap();
    let worlds: Vec<_> =
        TERRAIN_KEYS.map(|key| base.with("SPACETYPE_KEY", &key.to_string()).unwrap()).collect();
    let mut random = Pcg32::seed_from_u64(1);
    let graph = |world| {
        let reach = Reach::new(world, &PlaySettings::default());
        PlanetGraph::new(world, made_up_planets(world, cells_a_planet, &mut random), reach)
    };
    let graphs: Vec<_> = worlds.iter().map(graph).collect();
    let mut homes: Vec<Home> = Vec::new();
    for graph in &graphs {
        let own = graph.planets().filter(|(_, planet)| SpawnCheck::Both.accepts(graph.world, planet));
        let mut own: Vec<_> = own.collect();
        // Ids are random, so this is a fair sample.
        own.sort_by_key(|(_, planet)| planet.id);
        homes.extend(own.into_iter().take(HOMES_A_WORLD).map(|(index, _)| (graph, index)));
    }

    let mut params = PlannerParams::tuned_for(rules);
    for generation in 0..generations {
        let step = 0.3 * (1.0 - 0.8 * f32::from(generation) / f32::from(generations));
        params = next_generation(params, step, &homes, &mut random);
    }
    println!("{params:.3?}");
    let homes: Vec<_> = homes.iter().copied().step_by(homes.len().div_ceil(HOMES_REPORTED)).collect();
    report("Naive", StrategyKind::Naive, params, &homes);
    report("The planner", StrategyKind::Planner, params, &homes);
    if rules == EnergyRules::Linear {
        report(
            "With round 5's constants",
            StrategyKind::Planner,
            PlannerParams::tuned_for(EnergyRules::Logistic),
            &homes,
        );
    }
}

//! Searches for the planner's constants, and prints the best.
//!
//! Each step plays one home under a random change of every constant and under its opposite, and moves a little
//! towards the better. It plays on made-up planets over real terrain, under keys that `openings` does not use.
//! For another goal than energy, only that goal's constants change.
//! Usage: `cargo run --release --example tune-planner -- [STEPS] [aztec|punk-r1] [GOAL]`

use dfmap::{
    Coord, Goal, LocationId, Monitor, Planet, World,
    internal::{
        sim::{PlanetGraph, PlanetIndex, PlannerParams, PlaySettings, Reach, Variation},
        spawn::SpawnCheck,
        world::Seconds,
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{env, ops::Range};

const RADIUS: i32 = 12_000;
/// Punk's homes lie in a ring, at about this distance from the origin.
const PUNK_RING: i32 = 87_000;
const TERRAIN_KEYS: Range<u64> = 9000..9024;
const HOMES_A_WORLD: usize = 100;
const HOMES_REPORTED: usize = 200;
/// What is played, in turn: a multiple of the goal's horizon, and a pace.
const GAMES: [(u64, u64); 8] = [(1, 10), (1, 60), (1, 10), (2, 10), (1, 10), (4, 60), (1, 10), (4, 10)];
/// A change multiplies each constant by e to this power, or divides it.
const CHANGE: f32 = 0.15;
/// The first steps go this far for each unit of merit, and the last a seventh as far.
const FIRST_RATE: f32 = 0.15;
/// One lucky game counts for no more than this.
const LARGEST_GAIN: f64 = 0.4;
/// Twice the effort must gain about a tenth of the score.
const EFFORT_PRICE: f64 = 0.15;

type Home<'a> = (&'a PlanetGraph<'a>, PlanetIndex);

fn made_up_planets(world: &World, center_y: i32, random: &mut Pcg32) -> Vec<Planet> {
    let mut terrain = world.terrain();
    let planet = |_| {
        let at =
            Coord::new(random.random_range(-RADIUS..RADIUS), center_y + random.random_range(-RADIUS..RADIUS));
        let digits =
            format!("00000000{:024x}{:032x}", random.random::<u128>() >> 32, random.random::<u128>());
        terrain.planet(at, digits.parse::<LocationId>().ok()?)
    };
    (0..(f64::from(4 * RADIUS * RADIUS) * world.planet_chance()) as usize).filter_map(planet).collect()
}

/// `params`, with each value that the search may change multiplied by e to `scale` times its direction.
fn shifted(mut params: PlannerParams, goal: Goal, directions: &[f32], scale: f32) -> PlannerParams {
    let shift = |(value, direction): (&mut f32, &f32)| *value *= (scale * direction).exp();
    if goal == Goal::Energy {
        params.values_mut().zip(directions).for_each(shift);
    } else {
        params.goal.values_mut().zip(directions).for_each(shift);
    }
    params
}

/// On a scale on which weak homes count as much as strong ones.
fn merit(play: &PlaySettings, (graph, home): Home, run: u64) -> f64 {
    let outcome = play.play_alone(graph, home, Variation::Seeded { seed: 7, run }, &Monitor::new()).unwrap();
    let score = match play.goal {
        Goal::Center => outcome.score / 3000.0,
        Goal::Artifacts => (outcome.score + 1e6).ln(),
        _ => (outcome.score + 1000.0).ln(),
    };
    score - EFFORT_PRICE * f64::from(outcome.effort + 1000).ln()
}

fn search(mut params: PlannerParams, usual: PlaySettings, homes: &[Home], steps: u64) -> PlannerParams {
    let mut random = Pcg32::seed_from_u64(2);
    for (step, (multiple, pace)) in (0..steps).zip(GAMES.into_iter().cycle()) {
        let home = homes[random.random_range(0..homes.len())];
        let directions: Vec<_> =
            params.values_mut().map(|_| if random.random() { CHANGE } else { -CHANGE }).collect();
        let merit_at = |scale| {
            let planner_params = Some(shifted(params, usual.goal, &directions, scale));
            let horizon = Seconds(multiple * usual.horizon.0);
            merit(&PlaySettings { planner_params, horizon, pace: Seconds(pace), ..usual }, home, step)
        };
        let (forward, backward) = rayon::join(|| merit_at(1.0), || merit_at(-1.0));
        let rate = FIRST_RATE * (1.0 - 0.85 * step as f32 / steps as f32);
        let gain = (forward - backward).clamp(-LARGEST_GAIN, LARGEST_GAIN) as f32;
        params = shifted(params, usual.goal, &directions, rate * gain);
    }
    params
}

fn main() {
    let steps = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let usual =
        PlaySettings::for_goal(env::args().find_map(|argument| argument.parse().ok()).unwrap_or_default());
    let is_named = |preset: &&str| env::args().any(|argument| argument == *preset);
    let preset = ["aztec", "punk-r1"].into_iter().find(is_named).unwrap_or("round5");
    let center_y = if preset == "punk-r1" { PUNK_RING } else { 0 };
    let base = World::preset(preset).unwrap().with("WORLD_RADIUS", &(center_y + RADIUS).to_string()).unwrap();
    let worlds: Vec<_> =
        TERRAIN_KEYS.map(|key| base.with("SPACETYPE_KEY", &key.to_string()).unwrap()).collect();
    let mut random = Pcg32::seed_from_u64(1);
    let longest = PlaySettings { horizon: Seconds(4 * usual.horizon.0), ..usual };
    let graph = |world| {
        PlanetGraph::new(world, made_up_planets(world, center_y, &mut random), Reach::new(world, &longest))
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

    let present = PlannerParams::tuned_for(&base, usual.goal);
    let found = search(present, usual, &homes, steps);
    println!("{found:.3?}");
    for (name, params) in [("The present constants", present), ("These", found)] {
        let play = PlaySettings { planner_params: Some(params), ..usual };
        let sample = homes.iter().step_by(homes.len().div_ceil(HOMES_REPORTED));
        let scores: Vec<_> = sample
            .map(|&(graph, home)| {
                play.play_alone(graph, home, Variation::Plain, &Monitor::new()).unwrap().score
            })
            .collect();
        println!("{name}: a mean score of {:.0}", scores.iter().sum::<f64>() / scores.len() as f64);
    }
}

//! Searches for better parameters for the opening planner, and writes them to a data file.
//!
//! Usage: `cargo run --release --example tune-planner -- [STEPS] [aztec|punk-r1] [GOAL]`
//!
//! Each step of the search changes every parameter at random, and plays one home with that change and with the
//! opposite change. The parameters then move a little towards the better game, but never leave their ranges.
//!
//! For the energy goal, the search varies the parameters of the preset's rules. For any other goal, it varies only
//! the parameters of that goal. The games use made-up planets on real terrain, under keys that the `openings`
//! benchmark does not use. With no steps, the tuner only lists every tuned number.

use dfmap::{
    Coord, Goal, LocationId, Monitor, Planet, World,
    internal::{
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Reach, Variation},
        spawn::SpawnCheck,
        tuning::{self, Parameter, TunedValues},
        world::Seconds,
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::{env, error::Error, fs, ops::Range};

/// The file that the tuner writes, in the current folder, and the file that it can replace.
const OUTPUT_FILE: &str = "planner_params.toml";
const DATA_FILE: &str = "src/play/tuning/planner_params.toml";

/// Planets are made up within a square that extends this far from its centre.
const RADIUS: i32 = 12_000;
/// Punk's homes lie in a ring, at about this distance from the origin.
const PUNK_RING: i32 = 87_000;
/// The search makes one world for each of these values of `SPACETYPE_KEY`.
const TERRAIN_KEYS: Range<u64> = 9000..9024;
const HOMES_PER_WORLD: usize = 100;
/// How many homes are played at the end, to compare the new values with the present values.
const HOMES_REPORTED: usize = 200;
/// The games that the steps play in turn. Each is a multiple of the goal's usual horizon, and a pace in seconds.
const GAMES: [(u64, u64); 8] = [(1, 10), (1, 60), (1, 10), (2, 10), (1, 10), (4, 60), (1, 10), (4, 10)];
/// A random change multiplies or divides each parameter by e to this power.
const CHANGE: f32 = 0.15;
/// The share of the change that the first steps keep, for each unit of merit gained. The last keep a seventh as much.
const FIRST_RATE: f32 = 0.15;
/// The most merit that one step can gain, so that a lucky game cannot throw the search off.
const LARGEST_GAIN: f64 = 0.4;
/// The price of the planner's effort. Twice the effort must raise the score by about a tenth.
const EFFORT_PRICE: f64 = 0.15;

type Home<'a> = (&'a PlanetGraph<'a>, PlanetIndex);

/// What one run of the tuner searches on.
struct Search<'a> {
    /// The world whose rules are played.
    world: &'a World,
    usual: PlaySettings,
    homes: Vec<Home<'a>>,
}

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

/// Multiplies each value of `parameters` by e to the next of `exponents`, and keeps the value in its range.
fn shift(parameters: Vec<Parameter>, mut exponents: impl Iterator<Item = f32>) {
    for Parameter { definition, values } in parameters {
        let (min, max) = (*definition.range.start() as f32, *definition.range.end() as f32);
        for (value, exponent) in values.iter_mut().zip(&mut exponents) {
            *value = (*value * exponent.exp()).clamp(min, max);
        }
    }
}

/// How well one game went, less the price of its effort. The scale lets weak homes count as much as strong homes.
fn merit(play: &PlaySettings, (graph, home): Home, run: u64) -> f64 {
    let outcome = play.play_alone(graph, home, Variation::Seeded { seed: 7, run }, &Monitor::new()).unwrap();
    let score = match play.goal {
        Goal::Center => outcome.score / 3000.0,
        Goal::Artifacts => (outcome.score + 1e6).ln(),
        Goal::Points => (outcome.score + 10_000.0).ln(),
        _ => (outcome.score + 1000.0).ln(),
    };
    score - EFFORT_PRICE * f64::from(outcome.effort + 1000).ln()
}

impl Search<'_> {
    fn settings(&self, values: &TunedValues) -> PlaySettings {
        PlaySettings {
            planner_params: Some(values.clone().params(self.world, self.usual.goal)),
            ..self.usual
        }
    }

    /// `values` after `scale` times a change. The change has one exponent for each value that is searched.
    fn changed(&self, values: &TunedValues, change: &[f32], scale: f32) -> TunedValues {
        let mut values = values.clone();
        shift(
            values.searched_parameters(self.world, self.usual.goal),
            change.iter().map(|part| scale * part),
        );
        values
    }

    fn run(&self, steps: u64) -> TunedValues {
        let mut values = TunedValues::current();
        let searched = values.searched_parameters(self.world, self.usual.goal);
        let count: usize = searched.iter().map(|parameter| parameter.values.len()).sum();
        let mut random = Pcg32::seed_from_u64(2);
        for (step, (multiple, pace)) in (0..steps).zip(GAMES.into_iter().cycle()) {
            let home = self.homes[random.random_range(0..self.homes.len())];
            let change: Vec<_> = (0..count).map(|_| if random.random() { CHANGE } else { -CHANGE }).collect();
            let merit_at = |scale| {
                let play = self.settings(&self.changed(&values, &change, scale));
                let horizon = Seconds(multiple * play.horizon.0);
                merit(&PlaySettings { horizon, pace: Seconds(pace), ..play }, home, step)
            };
            let (forward, backward) = rayon::join(|| merit_at(1.0), || merit_at(-1.0));
            let rate = FIRST_RATE * (1.0 - 0.85 * step as f32 / steps as f32);
            let gain = (forward - backward).clamp(-LARGEST_GAIN, LARGEST_GAIN) as f32;
            values = self.changed(&values, &change, rate * gain);
        }
        values
    }

    fn mean_score(&self, values: &TunedValues) -> f64 {
        let play = self.settings(values);
        let sample = self.homes.iter().step_by(self.homes.len().div_ceil(HOMES_REPORTED));
        let score = |&(graph, home): &Home| {
            play.play_alone(graph, home, Variation::Plain, &Monitor::new()).unwrap().score
        };
        sample.clone().map(score).sum::<f64>() / sample.len() as f64
    }
}

fn list_tuned_numbers() {
    for (group, definition, values) in tuning::all() {
        let values: Vec<_> = values.into_iter().map(|value| value as f32).collect();
        println!("{group}.{} = {values:?} ({:?}, {:?})", definition.name, definition.unit, definition.range);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut steps, mut preset, mut goal) = (0, "round5".to_owned(), Goal::Energy);
    for argument in env::args().skip(1) {
        match (argument.parse(), argument.parse()) {
            (Ok(number), _) => steps = number,
            (_, Ok(named)) if named != Goal::Target => goal = named,
            _ if ["round5", "aztec", "punk-r1"].contains(&argument.as_str()) => preset = argument,
            _ => {
                return Err(format!(
                    "{argument} is not a number of steps, aztec, punk-r1 or an opening's goal"
                )
                .into());
            }
        }
    }
    if steps == 0 {
        list_tuned_numbers();
        return Ok(());
    }

    let usual = PlaySettings::for_goal(goal);
    let center_y = if preset == "punk-r1" { PUNK_RING } else { 0 };
    let base = World::preset(&preset)?.with("WORLD_RADIUS", &(center_y + RADIUS).to_string())?;
    // The table for points is tuned on silver alone, because a game mixes it with the table for artifacts.
    let base = if goal == Goal::Points {
        base.with("ARTIFACT_POINT_VALUES", "[0, 0, 0, 0, 0, 0]")?.with("SILVER_SCORE_VALUE", "100")?
    } else {
        base
    };
    let worlds = TERRAIN_KEYS
        .map(|key| base.with("SPACETYPE_KEY", &key.to_string()))
        .collect::<Result<Vec<_>, _>>()?;
    let mut random = Pcg32::seed_from_u64(1);
    let longest = PlaySettings { horizon: Seconds(4 * usual.horizon.0), ..usual };
    let graph = |world| {
        PlanetGraph::new(world, made_up_planets(world, center_y, &mut random), Reach::new(world, &longest))
    };
    let graphs: Vec<_> = worlds.iter().map(graph).collect();
    let mut search = Search { world: &base, usual, homes: Vec::new() };
    for graph in &graphs {
        let mut homes: Vec<_> =
            graph.planets().filter(|(_, planet)| SpawnCheck::Both.accepts(graph.world, planet)).collect();
        // Ids are random, so the homes with the lowest ids are a fair sample.
        homes.sort_by_key(|(_, planet)| planet.id);
        search.homes.extend(homes.into_iter().take(HOMES_PER_WORLD).map(|(index, _)| (graph, index)));
    }

    let found = search.run(steps);
    println!("The present values give a mean score of {:.0}.", search.mean_score(&TunedValues::current()));
    println!("The new values give a mean score of {:.0}.", search.mean_score(&found));
    fs::write(OUTPUT_FILE, found.into_toml())?;
    println!("Wrote {OUTPUT_FILE}. To use the new values, move that file to {DATA_FILE}.");
    Ok(())
}

//! Searches for the planner's constants, with an evolution strategy, and prints the best.
//!
//! It plays on made-up planets over real terrain, under keys that `openings` does not use.
//! Usage: `cargo bench --bench temper -- GENERATIONS`

use dfmap::{
    Coord, LocationId, Planet, World,
    internal::{
        sim::{Galaxy, Index, Play, Reach, Strategy, Temper, Variation},
        spawn::Judge,
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use std::{env, time::Instant};

const RADIUS: i32 = 12_000;

fn made_up_planets(world: &World, random: &mut Pcg32) -> Vec<Planet> {
    let mut terrain = world.terrain();
    let planet = |_| {
        let at = Coord::new(random.random_range(-RADIUS..RADIUS), random.random_range(-RADIUS..RADIUS));
        let id: LocationId =
            format!("00000000{:024x}{:032x}", random.random::<u128>() >> 32, random.random::<u128>())
                .parse()
                .ok()?;
        terrain.planet(at, id)
    };
    (0..4 * RADIUS * RADIUS / 12_000).filter_map(planet).collect()
}

fn main() {
    let generations = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let mut random = Pcg32::seed_from_u64(1);
    let round5 = World::preset("round5").unwrap();
    let worlds: Vec<_> =
        (9000..9024).map(|key| round5.with("SPACETYPE_KEY", &key.to_string()).unwrap()).collect();
    let (mut galaxies, mut homes) = (Vec::new(), Vec::<(usize, Index)>::new());
    for world in &worlds {
        let planets = made_up_planets(world, &mut random);
        let galaxy = Galaxy::new(world, planets.clone(), Reach::new(world, Play::default().horizon));
        let own = planets.iter().filter(|planet| Judge::Both.accepts(world, planet)).take(200);
        homes.extend(own.filter_map(|home| Some((galaxies.len(), galaxy.find(home.at)?))));
        galaxies.push(galaxy);
    }
    let outcomes = |play: Play, homes: &[(usize, Index)]| -> Vec<(f64, u32)> {
        let solo = |&(galaxy, home): &(usize, Index)| play.solo(&galaxies[galaxy], home, Variation::Plain);
        homes.par_iter().map(solo).map(|outcome| (outcome.score, outcome.effort)).collect()
    };

    let mut temper = Temper::TUNED;
    for generation in 0..generations {
        let sample: Vec<_> = (0..100).map(|_| homes[random.random_range(0..homes.len())]).collect();
        let step = 0.3 * (1.0 - 0.8 * generation as f32 / generations as f32);
        let mut trials = Vec::new();
        for _ in 0..12 {
            let shifts: Vec<f32> = temper.knobs().map(|_| random.random_range(-step..step)).collect();
            for sign in [1.0, -1.0] {
                let (mut trial, shifts) =
                    (temper, shifts.iter().map(|shift| sign * shift).collect::<Vec<_>>());
                trial.knobs().zip(&shifts).for_each(|(knob, shift)| *knob *= shift.exp());
                // Logarithms, so that the weak homes count too. Ten thousand of effort cost 4% of the score.
                let merit = |(score, effort): (f64, u32)| score.ln() - 4e-6 * f64::from(effort);
                let fitness: f64 =
                    outcomes(Play { temper: trial, ..Play::default() }, &sample).into_iter().map(merit).sum();
                trials.push((fitness, shifts));
            }
        }
        trials.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (index, knob) in temper.knobs().enumerate() {
            *knob *= (trials[..6].iter().map(|(_, shifts)| shifts[index]).sum::<f32>() / 6.0).exp();
        }
    }

    println!("{temper:.3?}");
    for strategy in [Strategy::Naive, Strategy::Planner] {
        let start = Instant::now();
        let (mut scores, effort): (Vec<_>, Vec<_>) =
            outcomes(Play { strategy, temper, ..Play::default() }, &homes).into_iter().unzip();
        let effort = effort.iter().sum::<u32>() / homes.len() as u32;
        scores.sort_by(f64::total_cmp);
        let each = start.elapsed() * rayon::current_num_threads() as u32 / homes.len() as u32;
        println!(
            "{strategy:?}: median {:.0} over {} homes, effort {effort} and {each:.2?} each",
            scores[scores.len() / 2],
            scores.len()
        );
    }
}

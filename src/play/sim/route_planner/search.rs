//! Simulated annealing over schemes. Many start, and after each round the better half go on.

use super::{
    changes::changed,
    course::Course,
    follow::{Run, follow},
    scheme::Scheme,
};
use crate::report::Error;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use std::mem;

/// Costs are logarithms of seconds, so these are shares of a plan's time.
const FIRST_TEMPERATURE: f64 = 0.003;
const LAST_TEMPERATURE: f64 = 0.0003;
const COST_OF_A_STEP: f64 = 0.000_05;
const COST_OF_A_ROLE: f64 = 0.000_5;

/// The price of missing energy rises by this factor with each try from a scheme that loses, and otherwise falls.
const PRICE_STEP: f64 = 1.002;
const FIRST_PRICE: f64 = 0.5;
const PRICES: std::ops::Range<f64> = 0.02..4.0;
/// Spare energy is worth this share of that price, up to this much of what was needed.
const SPARE_PRICE: f64 = 0.5;
const MOST_DELIVERED: f64 = 1.5;

/// A walk ends its round after this many tries, for each role of its best scheme, that have not bettered it.
const FRUITLESS_TRIES: usize = 1000;
/// Progress is reported after about this much work, since most trials take only microseconds.
const WORK_BETWEEN_REPORTS: u64 = 20_000;

/// The quickest run that wins, from `work` spent on improving `seeds`.
pub fn best_run(course: &Course, seeds: Vec<Scheme>, work: u64) -> Result<Option<Run>, Error> {
    // Over many hours, a chain's small planets can use up all the steps by feeding one another.
    let start = |(number, seed): (u64, Scheme)| {
        Walk::new(course, seed.clone(), number).or_else(|| Walk::new(course, seed.without_relaying(), number))
    };
    let mut walks: Vec<_> = (0..).zip(seeds).filter_map(start).collect();
    let rounds = walks.len().next_power_of_two().ilog2().max(2);
    for round in 0..rounds {
        if let [only] = &walks[..] {
            walks.extend(Walk::new(course, only.best.0.clone(), u64::MAX));
        }
        let share = work / u64::from(rounds) / walks.len().max(1) as u64;
        let temperature = |done: f64| {
            let share_of_search = (f64::from(round) + done) / f64::from(rounds);
            FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE).powf(share_of_search)
        };
        walks.par_iter_mut().try_for_each(|walk| walk.go_on(course, share, temperature))?;
        walks.sort_by(|a, b| quickness(&a.best.1).total_cmp(&quickness(&b.best.1)));
        walks.truncate(walks.len().div_ceil(2).max(2));
    }
    Ok(walks.into_iter().next().map(|walk| walk.best.1))
}

/// Lower for the better of two runs that win.
fn quickness(run: &Run) -> f64 {
    (run.seconds + 1.0).ln() + COST_OF_A_STEP * run.steps.len() as f64
}

/// One line of the search.
///
/// It does best at the edge between winning and losing, where more energy shows at once. So a scheme that falls
/// short is allowed, at a price that keeps the walk near that edge.
struct Walk {
    scheme: Scheme,
    run: Run,
    price: f64,
    random: Pcg32,
    best: (Scheme, Run),
}

impl Walk {
    /// `None` unless the scheme wins. `number` seeds its luck.
    fn new(course: &Course, mut scheme: Scheme, number: u64) -> Option<Self> {
        course.task.advance(1).ok()?;
        let run = Some(follow(course, &scheme)).filter(|run| run.is_won)?;
        let best = (scheme.clone(), run.clone());
        scheme.finish = scheme.finish.min(run.seconds);
        let run = follow(course, &scheme);
        Some(Self { scheme, run, price: FIRST_PRICE, random: Pcg32::seed_from_u64(number), best })
    }

    fn cost(&self, scheme: &Scheme, run: &Run) -> f64 {
        let price = if run.is_won { SPARE_PRICE * self.price } else { self.price };
        let delivered = run.delivered.clamp(1e-6, MOST_DELIVERED);
        quickness(run) - price * delivered.ln() + COST_OF_A_ROLE * scheme.roles.len() as f64
    }

    /// `temperature` takes the share of the work that is done.
    fn go_on(&mut self, course: &Course, work: u64, temperature: impl Fn(f64) -> f64) -> Result<(), Error> {
        let mut done = 0;
        let mut fruitless = 0;
        let mut unreported_trials = 0;
        let mut next_report = 0;
        while done < work && fruitless < FRUITLESS_TRIES * self.best.0.roles.len() {
            course.task.monitor().check()?;
            if done >= next_report {
                course.task.advance(mem::take(&mut unreported_trials))?;
                next_report = done + WORK_BETWEEN_REPORTS;
            }
            unreported_trials += 1;
            let scheme = changed(course, &self.scheme, self.run.seconds, &mut self.random);
            let run = follow(course, &scheme);
            done += run.work;
            fruitless += 1;
            if run.is_won && quickness(&run) < quickness(&self.best.1) {
                self.best = (scheme.clone(), run.clone());
                fruitless = 0;
            }
            let allowed = -temperature(done as f64 / work as f64) * self.random.random::<f64>().ln();
            if run.delivered > 0.0 && self.cost(&scheme, &run) <= self.cost(&self.scheme, &self.run) + allowed
            {
                self.scheme = scheme;
                self.run = run;
            }
            let step = if self.run.is_won { 1.0 / PRICE_STEP } else { PRICE_STEP };
            self.price = (self.price * step).clamp(PRICES.start, PRICES.end);
        }
        Ok(())
    }
}

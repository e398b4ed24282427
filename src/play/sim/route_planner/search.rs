//! Simulated annealing over policies. The search starts from many policies, and keeps the better half after
//! each round.

use super::{
    changes::changed,
    policy::{NO_FINISH, Policy},
    problem::Problem,
    trial::{Trial, play_trial},
};
use crate::{play::tuning::route as tuning, report::Error};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use std::mem;

/// How to run one search.
#[derive(Clone, Copy)]
pub struct Annealing {
    /// In the units of [`Trial::work`].
    pub work: u64,
    /// 1 starts at the usual first temperature, and 0 starts at the last temperature.
    pub heat: f64,
    pub seed: u64,
}

/// Improves `policies`. Returns the best few, each with its trial, best first.
pub fn improve(
    problem: &Problem,
    policies: Vec<Policy>,
    annealing: Annealing,
) -> Result<Vec<(Policy, Trial)>, Error> {
    let seed = |number: usize| annealing.seed << 32 | number as u64;
    let start = |(number, policy)| Annealer::new(problem, policy, seed(number));
    let mut annealers: Vec<_> = policies.into_par_iter().enumerate().filter_map(start).collect();
    let rounds = annealers.len().next_power_of_two().ilog2().max(2);
    let (first, last) = (tuning::FIRST_TEMPERATURE, tuning::LAST_TEMPERATURE);
    for round in 0..rounds {
        if let [only] = &annealers[..] {
            annealers.extend(Annealer::new(problem, only.best.0.clone(), seed(u32::MAX as usize)));
        }
        let share = annealing.work / u64::from(rounds) / annealers.len().max(1) as u64;
        let temperature = |done: f64| {
            let share_left = 1.0 - (f64::from(round) + done) / f64::from(rounds);
            last * (first / last).powf(annealing.heat * share_left)
        };
        annealers.par_iter_mut().try_for_each(|annealer| annealer.anneal(problem, share, temperature))?;
        annealers.sort_by(|a, b| rank(&a.best.1).total_cmp(&rank(&b.best.1)));
        annealers.truncate(annealers.len().div_ceil(2).max(2));
    }
    Ok(annealers.into_iter().map(|annealer| annealer.best).collect())
}

/// The cost of a plan's time and steps. The better plan has the lower cost.
pub fn cost_of(seconds: f64, steps: usize) -> f64 {
    (seconds + 1.0 + tuning::SECONDS_FOR_A_STEP * steps as f64).ln() + tuning::COST_OF_A_STEP * steps as f64
}

/// Orders trials, best first: the winning trials by their cost, and then the others by how near they came.
fn rank(trial: &Trial) -> f64 {
    const LOSING: f64 = 1e3;
    if trial.is_won { cost_of(trial.seconds, trial.steps.len()) } else { LOSING - trial.delivered }
}

/// A first policy has no finishing time, and usually wins by feeding for as long as it takes. If it does not, this tries
/// some simple changes, and returns the best.
fn made_to_win(problem: &Problem, policy: Policy) -> (Policy, Trial) {
    let tried = |policy: Policy| {
        let trial = play_trial(problem, &policy);
        (policy, trial)
    };
    let plain = tried(policy.clone());
    if plain.1.is_won || policy.finish != NO_FINISH {
        return plain;
    }
    // In a plan of many hours, the small planets of a chain can use up all the steps by feeding one another.
    let unrelayed = tried(policy.clone().without_relaying());
    if unrelayed.1.is_won || !problem.is_contested {
        return unrelayed;
    }
    // A defender who regrows between waves can be beaten only by moves that land together.
    let timed = tuning::FIRST_FINISHES.map(|finish| tried(Policy { finish, ..policy.clone() }));
    timed.into_iter().min_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1))).unwrap_or(plain)
}

/// Improves one policy by simulated annealing.
///
/// The search does best at the boundary between winning and losing, where any extra energy makes a difference
/// at once. So a policy that delivers too little energy is allowed, at a `price` that keeps the search near
/// that boundary.
struct Annealer {
    policy: Policy,
    trial: Trial,
    price: f64,
    random: Pcg32,
    best: (Policy, Trial),
}

impl Annealer {
    /// Returns `None` if `policy` is hopeless.
    fn new(problem: &Problem, policy: Policy, seed: u64) -> Option<Self> {
        problem.task.advance(1).ok()?;
        let best = made_to_win(problem, policy);
        let (mut policy, trial) = best.clone();
        if !trial.is_won && policy.finish == NO_FINISH {
            return None;
        }
        policy.finish = policy.finish.min(trial.seconds);
        let trial = play_trial(problem, &policy);
        Some(Self {
            policy,
            trial,
            price: tuning::FIRST_SHORTFALL_PRICE,
            random: Pcg32::seed_from_u64(seed),
            best,
        })
    }

    fn cost(&self, policy: &Policy, trial: &Trial) -> f64 {
        let price = if trial.is_won { tuning::SPARE_ENERGY_PRICE * self.price } else { self.price };
        let delivered = trial.delivered.clamp(1e-6, tuning::MAX_DELIVERED);
        cost_of(trial.seconds, trial.steps.len()) - price * delivered.ln()
            + tuning::COST_OF_A_PARTICIPANT * policy.participants.len() as f64
    }

    /// Runs one round. `temperature` takes the share of the round's work that is done, and gives the
    /// temperature.
    fn anneal(
        &mut self,
        problem: &Problem,
        work: u64,
        temperature: impl Fn(f64) -> f64,
    ) -> Result<(), Error> {
        let mut done = 0;
        let mut fruitless = 0;
        let mut unreported_trials = 0;
        let mut next_report = 0;
        while done < work && fruitless < tuning::FRUITLESS_TRIES * self.best.0.participants.len() {
            problem.task.monitor().check()?;
            if done >= next_report {
                problem.task.advance(mem::take(&mut unreported_trials))?;
                next_report = done + tuning::WORK_BETWEEN_REPORTS;
            }
            unreported_trials += 1;
            let policy = changed(problem, &self.policy, self.trial.seconds, &mut self.random);
            let trial = play_trial(problem, &policy);
            done += trial.work;
            fruitless += 1;
            if rank(&trial) < rank(&self.best.1) {
                self.best = (policy.clone(), trial.clone());
                fruitless = 0;
            }
            let allowed = -temperature(done as f64 / work as f64) * self.random.random::<f64>().ln();
            // A trial that delivers nothing is no guide, unless the present trial delivers nothing either.
            if (trial.delivered > 0.0 || self.trial.delivered <= 0.0)
                && self.cost(&policy, &trial) <= self.cost(&self.policy, &self.trial) + allowed
            {
                self.policy = policy;
                self.trial = trial;
            }
            let step = if self.trial.is_won {
                1.0 / tuning::SHORTFALL_PRICE_STEP
            } else {
                tuning::SHORTFALL_PRICE_STEP
            };
            // Until some trial has won, only delivering more energy matters.
            let highest = if self.best.1.is_won {
                tuning::MAX_SHORTFALL_PRICE
            } else {
                tuning::DESPERATE_SHORTFALL_PRICE
            };
            self.price = (self.price * step).clamp(tuning::MIN_SHORTFALL_PRICE, highest);
        }
        Ok(())
    }
}

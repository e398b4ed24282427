//! Simulated annealing over policies. The search starts from many policies, and keeps the better half after
//! each round.

use super::{
    changes::changed,
    policy::Policy,
    problem::Problem,
    trial::{Trial, play_trial},
};
use crate::{play::tuning::route as tuning, report::Error};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use std::mem;

/// Spends `work` on improving `first_policies`, and returns the quickest trial that wins.
pub fn best_trial(problem: &Problem, first_policies: Vec<Policy>, work: u64) -> Result<Option<Trial>, Error> {
    // In a plan of many hours, the small planets of a chain can use up all the steps by feeding one another.
    // Such a policy gets a second chance without that feeding.
    let start = |(number, policy): (u64, Policy)| {
        Annealer::new(problem, policy.clone(), number)
            .or_else(|| Annealer::new(problem, policy.without_relaying(), number))
    };
    let mut annealers: Vec<_> = (0..).zip(first_policies).filter_map(start).collect();
    let rounds = annealers.len().next_power_of_two().ilog2().max(2);
    for round in 0..rounds {
        if let [only] = &annealers[..] {
            annealers.extend(Annealer::new(problem, only.best.0.clone(), u64::MAX));
        }
        let share = work / u64::from(rounds) / annealers.len().max(1) as u64;
        let temperature = |done: f64| {
            let share_of_search = (f64::from(round) + done) / f64::from(rounds);
            tuning::FIRST_TEMPERATURE
                * (tuning::LAST_TEMPERATURE / tuning::FIRST_TEMPERATURE).powf(share_of_search)
        };
        annealers.par_iter_mut().try_for_each(|annealer| annealer.anneal(problem, share, temperature))?;
        annealers.sort_by(|a, b| time_cost(&a.best.1).total_cmp(&time_cost(&b.best.1)));
        annealers.truncate(annealers.len().div_ceil(2).max(2));
    }
    Ok(annealers.into_iter().next().map(|annealer| annealer.best.1))
}

/// The cost of a winning trial's time and steps. The better trial has the lower cost.
fn time_cost(trial: &Trial) -> f64 {
    (trial.seconds + 1.0).ln() + tuning::COST_OF_A_STEP * trial.steps.len() as f64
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
    /// Returns `None` unless `policy` wins. `number` is the seed of the annealer's random changes.
    fn new(problem: &Problem, mut policy: Policy, number: u64) -> Option<Self> {
        problem.task.advance(1).ok()?;
        let trial = Some(play_trial(problem, &policy)).filter(|trial| trial.is_won)?;
        let best = (policy.clone(), trial.clone());
        policy.finish = policy.finish.min(trial.seconds);
        let trial = play_trial(problem, &policy);
        Some(Self {
            policy,
            trial,
            price: tuning::FIRST_SHORTFALL_PRICE,
            random: Pcg32::seed_from_u64(number),
            best,
        })
    }

    fn cost(&self, policy: &Policy, trial: &Trial) -> f64 {
        let price = if trial.is_won { tuning::SPARE_ENERGY_PRICE * self.price } else { self.price };
        let delivered = trial.delivered.clamp(1e-6, tuning::MAX_DELIVERED);
        time_cost(trial) - price * delivered.ln()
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
            if trial.is_won && time_cost(&trial) < time_cost(&self.best.1) {
                self.best = (policy.clone(), trial.clone());
                fruitless = 0;
            }
            let allowed = -temperature(done as f64 / work as f64) * self.random.random::<f64>().ln();
            if trial.delivered > 0.0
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
            self.price = (self.price * step).clamp(tuning::MIN_SHORTFALL_PRICE, tuning::MAX_SHORTFALL_PRICE);
        }
        Ok(())
    }
}

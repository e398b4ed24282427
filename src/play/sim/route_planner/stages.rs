//! The stages of a search. Each stage plans for a quicker pace than the stage before, and continues from that stage's
//! best policies, beside the first policies.
//!
//! A search for one pace repeats exactly the stages of every slower standard pace, and keeps their plans. So a quicker
//! pace does not give a slower plan.

use super::{
    Effort, first_policies,
    policy::Policy,
    problem::Problem,
    search::{self, Annealing},
    tidy::tidied,
};
use crate::{
    game::world::Seconds,
    play::{
        sim::{
            Outcome, PLAYER,
            by_hand::{LatePlayer, Orders},
            engine::Action,
        },
        tuning::{by_hand, route as tuning},
    },
    report::Error,
};
use std::mem;

impl Effort {
    /// The pace of each stage, and the work that it may do.
    fn stages(self, pace: Seconds) -> Vec<(Seconds, u64)> {
        match self {
            Self::SingleChain => vec![(pace, 0)],
            Self::Quick => vec![(pace, tuning::QUICK_WORK)],
            Self::Full => {
                let standard = tuning::STAGE_PACES.into_iter().zip(tuning::STAGE_WORK);
                let mut stages: Vec<_> = standard.filter(|&(other, _)| other >= pace).collect();
                if !tuning::STAGE_PACES.contains(&pace) {
                    stages.push((pace, tuning::OTHER_PACE_WORK));
                }
                stages
            }
        }
    }
}

/// The best plan that the search finds, and whether any trial won at all.
#[derive(Default)]
pub struct Found {
    pub best: Option<Outcome>,
    pub has_winning_trial: bool,
    /// The best policies of the last stage.
    pub policies: Vec<Policy>,
    /// The time of the quickest reliable plan so far.
    quickest: Option<Seconds>,
}

impl Found {
    /// Keeps the better of the present plan and `other`. A plan with fewer steps may be very slightly slower.
    fn consider(&mut self, other: Outcome) {
        let cost = |plan: &Outcome| search::cost_of(-plan.late.score, plan.plan.steps.len());
        let is_better = match (&self.best, self.quickest) {
            (None, _) => true,
            (Some(best), None) => other.late.success_rate > best.late.success_rate,
            (Some(best), Some(quickest)) => {
                other.late.is_reliable()
                    && other.scored_at.0 as f64 <= tuning::MOST_SLOWING * quickest.0 as f64
                    && cost(&other) < cost(best)
            }
        };
        if is_better {
            let time = other.late.is_reliable().then_some(other.scored_at);
            self.quickest = self.quickest.into_iter().chain(time).min();
            self.best = Some(other);
        }
    }
}

pub fn search_in_stages(problem: &mut Problem, pace: Seconds, effort: Effort) -> Result<Found, Error> {
    let mut found = Found::default();
    let mut stages = effort.stages(pace);
    // A player who has voyages under way is probably planning again, and should not get a slower plan than before.
    if problem.start.has_sent_voyages(PLAYER) {
        let shorter = |(pace, work)| (pace, (work as f64 * tuning::REPLANNING_WORK_SHARE) as u64);
        stages = stages.into_iter().flat_map(|stage| [shorter(stage); 2]).collect();
    }
    problem.set_play(stages[0].0, by_hand::LOSSES[0]);
    let first = first_policies(problem, effort);
    for (seed, (pace, work)) in (0..).zip(stages) {
        found.policies.extend(first.iter().cloned());
        run_stage(problem, pace, Annealing { work, heat: 1.0, seed }, &mut found)?;
    }
    Ok(found)
}

/// Searches for one stage, from `policies` that were found for a similar problem at the same pace.
pub fn adapt(problem: &mut Problem, pace: Seconds, policies: Vec<Policy>) -> Result<Found, Error> {
    let mut found = Found { policies, ..Found::default() };
    run_stage(problem, pace, Annealing { work: tuning::OTHER_PACE_WORK, heat: 1.0, seed: 0 }, &mut found)?;
    Ok(found)
}

/// Improves the policies in `found`, and widens the margins until the stage's plan is reliable.
fn run_stage(
    problem: &mut Problem,
    pace: Seconds,
    mut annealing: Annealing,
    found: &mut Found,
) -> Result<(), Error> {
    let repair_work = (annealing.work as f64 * tuning::REPAIR_WORK_SHARE) as u64;
    for loss in by_hand::LOSSES {
        problem.set_play(pace, loss);
        let trials: Vec<_>;
        (found.policies, trials) =
            search::improve(problem, mem::take(&mut found.policies), annealing)?.into_iter().unzip();
        let Some(winner) = trials.first().filter(|trial| trial.is_won) else { break };
        found.has_winning_trial = true;
        let plan = playable(problem, &winner.steps)?;
        let is_reliable = plan.as_ref().is_some_and(|plan| plan.late.is_reliable());
        plan.into_iter().for_each(|plan| found.consider(plan));
        if is_reliable {
            break;
        }
        annealing = Annealing { work: repair_work, heat: tuning::REPAIR_HEAT, ..annealing };
    }
    Ok(())
}

/// Turns a winning trial's steps into a plan for a person. Returns `None` if that plan does not win.
fn playable(problem: &Problem, steps: &[(Seconds, Action)]) -> Result<Option<Outcome>, Error> {
    let Some(steps) = tidied(problem, steps.into()) else { return Ok(None) };
    let mut orders =
        Orders::new(&problem.start, &steps, problem.pace(), Some(&problem.condition), problem.task)?;
    let Some(met_at) = orders.follow_on_time().finish() else { return Ok(None) };
    let latest = Seconds((met_at.0 as f64 * by_hand::LATEST_FINISH) as u64) + by_hand::RARE_WAIT;
    let score = |player: &mut LatePlayer| {
        player.finish().filter(|&time| time <= latest).map(|time| 0.0 - time.0 as f64)
    };

    // A player who is on time may not need the last steps. They are kept only if a late player needs them.
    let spare = orders.list.split_off(orders.list.partition_point(|order| order.time < met_at));
    let mut late = orders.follow_late(score);
    if !late.is_reliable() && !spare.is_empty() {
        orders.list.extend(spare);
        late = orders.follow_late(score);
    }
    let mut on_time = orders.follow_on_time();
    on_time.finish();
    let mut game = on_time.game;
    let (owned, plan) = (game.owned(PLAYER), game.take_plan(PLAYER));
    Ok(Some(Outcome { plan, owned, score: 0.0 - game.now.0 as f64, scored_at: game.now, effort: 0, late }))
}

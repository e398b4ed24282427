//! Splitting a lobby's homes into teams of equal strength.

use super::{Balance, DuelSetup, Pair};
use crate::{
    game::world::{Planet, PlanetSource},
    play::{
        rank::{Home, Opening, Race, time_of_victory},
        sim::{PlanetIndex, PlaySettings, Variation, route_planner::Effort},
        tuning::{lobby as tuning, ranking::MAX_FULL_SEARCHES},
    },
    report::{Error, Monitor, RouteError},
    text::{counted, grouped},
};
use rayon::prelude::*;
use std::ops::Range;

/// The most even teams that were found for a lobby's homes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LobbyTeams {
    /// Each team's homes, by their positions in the lobby's list of homes.
    pub members: Split,
    /// How even the teams are. Its scores and its pairs are those of whole teams.
    pub balance: Balance,
    /// For each team of a race, one line that says how the team wins, or why it cannot. Otherwise this is empty.
    pub explanations: Vec<String>,
}

/// For each team, the positions of its homes.
type Split = Vec<Vec<usize>>;

/// The ways to split `homes` into `teams` whose totals of lone scores are closest. The teams' sizes differ by at most 1.
fn promising_splits(homes: &[Home], teams: usize) -> Vec<Split> {
    let weakest = homes.iter().filter_map(|home| home.score).fold(0.0, f64::min);
    // A home that cannot win alone counts as far weaker than any other.
    let score = |home: usize| homes[home].score.unwrap_or(2.0 * weakest);
    let mut order: Vec<_> = (0..homes.len()).collect();
    order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    let mut splits = Vec::new();
    list_splits(&order, &mut vec![Vec::new(); teams], &mut splits);

    let gap = |split: &Split| {
        let totals = || split.iter().map(|team| team.iter().copied().map(score).sum::<f64>());
        totals().fold(f64::MIN, f64::max) - totals().fold(f64::MAX, f64::min)
    };
    splits.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    splits.truncate(tuning::TRIED_SPLITS);
    for split in &mut splits {
        split.iter_mut().for_each(|team| team.sort_unstable());
        split.sort();
    }
    splits
}

/// Lists the ways to complete `split` with the homes that are `left`. The smallest team gets each home first, so even a
/// list that is cut short shares out the strongest homes.
fn list_splits(left: &[usize], split: &mut Split, splits: &mut Vec<Split>) {
    let Some((&home, rest)) = left.split_first() else { return splits.push(split.clone()) };
    let homes = left.len() + split.iter().map(Vec::len).sum::<usize>();
    let (size, larger_teams) = (homes / split.len(), homes % split.len());
    let may_grow = split.iter().filter(|team| team.len() > size).count() < larger_teams;
    let first_empty = split.iter().position(Vec::is_empty);
    let mut teams: Vec<_> = (0..split.len()).rev().collect();
    teams.sort_by_key(|&team| split[team].len());
    for team in teams {
        // Empty teams are all alike, so only one of them is tried.
        let is_new_way = !split[team].is_empty() || Some(team) == first_empty;
        if is_new_way && split[team].len() < size + usize::from(may_grow) && splits.len() < tuning::MAX_SPLITS
        {
            split[team].push(home);
            list_splits(rest, split, splits);
            split[team].pop();
        }
    }
}

/// Chooses teams by games in which every player takes part. `indices` are those of `homes` in the setup's graph.
pub fn teams_by_games(
    setup: &DuelSetup,
    homes: &[Home],
    indices: &[PlanetIndex],
    teams: usize,
) -> Result<LobbyTeams, Error> {
    let trial_runs = setup.runs..setup.runs + tuning::SPLIT_TRIAL_RUNS;
    let trial =
        |split: Split| Ok((play_teams(setup, indices, &split, trial_runs.clone())?.score_gap(), split));
    let trials = promising_splits(homes, teams).into_iter().map(trial).collect::<Result<Vec<_>, Error>>()?;
    let (_, members) =
        trials.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is always a split");
    let balance = play_teams(setup, indices, &members, 0..setup.runs)?;
    Ok(LobbyTeams { members, balance, explanations: Vec::new() })
}

fn play_teams(
    setup: &DuelSetup,
    indices: &[PlanetIndex],
    split: &Split,
    runs: Range<u64>,
) -> Result<Balance, Error> {
    let team_scores = |run| {
        let players =
            (0..).zip(split).flat_map(|(team, homes)| homes.iter().map(move |&home| (indices[home], team)));
        let variation = Variation::Seeded { seed: setup.seed, run };
        let mut outcomes =
            setup.play.play_in_teams(setup.graph, players, variation, setup.task.monitor())?.into_iter();
        setup.task.advance(indices.len() as u64)?;
        let score = |team: &Vec<_>| {
            setup.play.goal.of_team(outcomes.by_ref().take(team.len()).map(|outcome| outcome.score))
        };
        Ok(split.iter().map(score).collect())
    };
    let games: Vec<Vec<f64>> = runs.into_par_iter().map(team_scores).collect::<Result<_, Error>>()?;
    let mean = |team: usize| games.iter().map(|game| game[team]).sum::<f64>() / games.len() as f64;
    let results =
        |pair: Pair| games.iter().fold(pair, |pair, game| pair.record([game[pair.a], game[pair.b]]));
    let pairs = Pair::all(split.len()).into_iter().map(results).collect();
    Ok(Balance::new(&setup.play, (0..split.len()).map(mean).collect(), pairs))
}

/// Chooses the teams of a race whose times to victory are closest. Each team races with no opponent.
pub fn teams_by_time(
    source: &dyn PlanetSource,
    homes: &[Home],
    teams: usize,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<LobbyTeams, Error> {
    let race = Race::load(source, play, monitor)?;
    let splits = promising_splits(homes, teams);
    let races = splits.len() * teams;
    let effort = if races <= MAX_FULL_SEARCHES { Effort::Full } else { Effort::Quick };
    let task = monitor.task("Planning the teams' races", "team", Some(races as u64));
    let mut tried = Vec::new();
    for members in splits {
        let mut scores = Vec::new();
        let mut explanations = Vec::new();
        for team in &members {
            let planets: Vec<Planet> = team.iter().map(|&home| homes[home].planet).collect();
            let plans = race.plan_for_team(&planets, effort)?;
            scores.push(plans.as_ref().map_or(f64::NEG_INFINITY, |plans| -(time_of_victory(plans).0 as f64)));
            explanations.push(explanation(&plans, team.iter().map(|&home| &homes[home])));
            task.advance(1)?;
        }
        tried.push(LobbyTeams { members, balance: Balance::of_times(scores, play), explanations });
    }
    // A split in which a team cannot win comes last. Of splits that are about equally even, the quicker comes first.
    let order = |teams: &LobbyTeams| {
        let scores = &teams.balance.scores;
        let losers = scores.iter().filter(|score| score.is_infinite()).count();
        (losers, (100.0 * teams.balance.score_gap()) as u32, -scores.iter().sum::<f64>() as u64)
    };
    Ok(tried.into_iter().min_by_key(order).expect("there is always a split"))
}

/// Such as `spawn 1 holds (0, 300) at 0:04:10, after 2 hops over a distance of 760`.
fn explanation<'h>(
    plans: &Result<Vec<Opening>, RouteError>,
    homes: impl Iterator<Item = &'h Home>,
) -> String {
    let plans = match plans {
        Ok(plans) => plans,
        Err(error) => return error.to_string(),
    };
    let part = |(plan, home): (&Opening, &Home)| {
        let name = home
            .spawn_number()
            .map_or(format!("the home at {}", home.planet.at), |number| format!("spawn {number}"));
        let distance = plan.targets.iter().map(|at| at.distance(home.planet.at)).reduce(f64::max)?;
        let targets: Vec<_> = plan.targets.iter().map(ToString::to_string).collect();
        if distance == 0.0 {
            return Some(format!("{name} is itself a target"));
        }
        let hops = counted(plan.leading_captures().len() as u64, "hop");
        let distance = grouped(distance.round() as u64);
        Some(format!(
            "{name} holds {} at {}, after {hops} over a distance of {distance}",
            targets.join(" and "),
            plan.seconds
        ))
    };
    plans.iter().zip(homes).filter_map(part).collect::<Vec<_>>().join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_split_into_teams_of_nearly_equal_size_is_listed_once() {
        let count = |homes: usize, teams| {
            let mut splits = Vec::new();
            list_splits(&Vec::from_iter(0..homes), &mut vec![Vec::new(); teams], &mut splits);
            assert!(
                splits
                    .iter()
                    .flatten()
                    .all(|team| team.len() == homes / teams || team.len() == homes.div_ceil(teams))
            );
            splits.len()
        };
        assert_eq!([count(4, 2), count(5, 2), count(6, 3), count(8, 2), count(3, 3)], [3, 10, 15, 35, 1]);
        assert_eq!(count(32, 2), tuning::MAX_SPLITS);
    }
}

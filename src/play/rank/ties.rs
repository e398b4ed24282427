//! Finding the listed homes that cannot be told apart, and saying how they differ.
//!
//! A player's real pace and horizon are never exactly those of a ranking. So one home is *clearly ahead* of another
//! only if it wins most comparisons of single runs, over the ranking's settings and other settings together.

use super::{Home, merit::Merit};
use crate::{
    geometry::Coord,
    play::{sim::PlaySettings, tuning::ranking as tuning},
    text::{counted, hours_and_minutes},
};
use std::{cmp::Ordering, collections::BTreeMap};

/// The runs of the listed homes with other settings than the ranking's.
pub struct OtherGame {
    pub play: PlaySettings,
    pub runs: BTreeMap<Coord, Vec<Merit>>,
}

impl OtherGame {
    fn runs_of(&self, home: &Home) -> &[Merit] {
        &self.runs[&home.planet.at]
    }

    /// Such as `12% more in 8h`. Returns `None` if `leader` scores nothing.
    fn difference(&self, home: &Home, leader: &Home) -> Option<String> {
        let [score, leaders_score] = [home, leader].map(|home| Merit::mean(self.runs_of(home)).score);
        let amount = match (100.0 * (score / leaders_score - 1.0)).round() {
            _ if leaders_score <= 0.0 => return None,
            0.0 => "the same".into(),
            percent => format!("{}% {}", percent.abs(), if percent > 0.0 { "more" } else { "less" }),
        };
        Some(format!("{amount} in {}", hours_and_minutes(self.play.horizon.0)))
    }
}

/// Marks the ties among `homes`, which are in the order of rank. `games` must have runs for each of them.
pub fn mark_ties(homes: &mut [Home], games: &[OtherGame]) {
    let is_clearly_ahead = |leader: &Home, home: &Home| {
        // A game in which neither home scores says nothing about them.
        let anyone_scores =
            |runs: &(&[Merit], &[Merit])| runs.0.iter().chain(runs.1).any(|run| run.score != 0.0);
        let others =
            games.iter().map(|game| (game.runs_of(leader), game.runs_of(home))).filter(anyone_scores);
        let shares: Vec<_> = others
            .chain([(&leader.run_merits[..], &home.run_merits[..])])
            .map(|(leaders_runs, runs)| win_share(leaders_runs, runs))
            .collect();
        shares.iter().sum::<f64>() >= tuning::CLEARLY_AHEAD_SHARE * shares.len() as f64
    };
    let differences = |leader: &Home, home: &Home| {
        let scores: Vec<_> = games.iter().filter_map(|game| game.difference(home, leader)).collect();
        let scores = (!scores.is_empty()).then(|| format!("scores {}", scores.join(" and ")));
        let reasons = home.reasons.as_ref().zip(leader.reasons.as_ref());
        scores.into_iter().chain(reasons.and_then(|(own, leaders)| own.differences_from(leaders))).collect()
    };
    mark_pairs(homes, is_clearly_ahead, differences);
}

/// Marks the ties in a race. Its plans do not vary, so two homes are tied if their times would draw a duel.
pub fn mark_ties_in_race(homes: &mut [Home]) {
    let count = homes.iter().take(tuning::COMPARED_HOMES).take_while(|home| home.route().is_some()).count();
    let seconds = |home: &Home| home.seconds().unwrap_or_default();
    let is_clearly_ahead = |leader: &Home, home: &Home| {
        seconds(home) as f64 > seconds(leader) as f64 * (1.0 + tuning::DRAW_MARGIN)
    };
    let differences = |leader: &Home, home: &Home| {
        let steps = |home: &Home| home.route().map_or(0, |route| route.steps().len() as u64);
        let later = seconds(home).saturating_sub(seconds(leader));
        vec![format!("wins {later} s later, in {} against {}", counted(steps(home), "step"), steps(leader))]
    };
    mark_pairs(&mut homes[..count], is_clearly_ahead, differences);
}

/// Both functions take the higher-ranked home first.
fn mark_pairs(
    homes: &mut [Home],
    is_clearly_ahead: impl Fn(&Home, &Home) -> bool,
    differences: impl Fn(&Home, &Home) -> Vec<String>,
) {
    for lower in 0..homes.len() {
        for higher in 0..lower {
            if is_clearly_ahead(&homes[higher], &homes[lower]) {
                continue;
            }
            if homes[lower].tied_with.is_empty() {
                let found = differences(&homes[higher], &homes[lower]);
                let text = if found.is_empty() { "does the same".into() } else { found.join("; ") };
                homes[lower].tie_differences = Some(format!("against tied home {}: {text}", higher + 1));
            }
            homes[lower].tied_with.push(higher + 1);
            homes[higher].tied_with.push(lower + 1);
        }
    }
}

/// How often one of `runs` scores more than one of `other_runs`. Equal scores count half.
fn win_share(runs: &[Merit], other_runs: &[Merit]) -> f64 {
    let comparisons =
        runs.iter().flat_map(|run| other_runs.iter().map(|other| run.score.total_cmp(&other.score)));
    let points = comparisons.map(|order| match order {
        Ordering::Greater => 1.0,
        Ordering::Equal => 0.5,
        Ordering::Less => 0.0,
    });
    points.sum::<f64>() / (runs.len() * other_runs.len()) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::World,
        play::{rank::HomeStatus, test_support::planet},
    };

    #[test]
    fn homes_are_tied_if_their_runs_overlap_or_other_settings_reverse_their_order() {
        let world = World::preset("round5").unwrap();
        let runs =
            |scores: [u32; 2]| Vec::from(scores.map(|score| Merit { score: score.into(), seconds: 0.0 }));
        let own = [[100, 110], [95, 115], [80, 81], [50, 51]];
        let other = [[200, 200], [150, 150], [220, 220], [10, 10]];
        let home = |x: usize| {
            Home::unscored(planet(&world, x as i32, 0, 0), HomeStatus::Ranked, None).scored_by(runs(own[x]))
        };
        let mut homes: Vec<_> = (0..4).map(home).collect();
        let other = homes.iter().zip(other).map(|(home, scores)| (home.planet.at, runs(scores))).collect();
        mark_ties(&mut homes, &[OtherGame { play: PlaySettings::default(), runs: other }]);

        let ties: Vec<_> = homes.iter().map(|home| &home.tied_with[..]).collect();
        assert_eq!(ties, [&[2, 3][..], &[1, 3], &[1, 2], &[]]);
        assert_eq!(homes[2].tie_differences.as_deref(), Some("against tied home 1: scores 10% more in 2h"));
    }
}

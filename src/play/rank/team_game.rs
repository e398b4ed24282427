//! Games in which a team's members play on one map, and leave each other's planets alone.

use super::{Home, Reasons, Site, merit::Merit};
use crate::{
    play::{
        sim::{Outcome, PlanetGraph, PlanetIndex, PlaySettings, Variation},
        tuning::ranking as tuning,
    },
    report::{Error, Task},
};
use rayon::prelude::*;
use std::ops::Range;

pub(super) struct TeamGame<'a> {
    pub graph: &'a PlanetGraph<'a>,
    pub play: &'a PlaySettings,
    pub homes: &'a [PlanetIndex],
    pub task: &'a Task,
}

/// How a line-up did in the games that compare it with other line-ups.
pub(super) struct Trial {
    /// The team's merit. The score is reduced if the weakest member falls far behind.
    pub merit: Merit,
    /// The position of the weakest member.
    pub weakest: usize,
}

struct MeanMerits {
    team: Merit,
    members: Vec<Merit>,
}

impl TeamGame<'_> {
    pub fn trial(&self, runs: u64) -> Result<Trial, Error> {
        // These runs differ from the runs that give the site's score, so that luck here cannot flatter that score.
        let first = tuning::TEAM_FINAL_RUNS;
        let MeanMerits { team, members } = self.mean_merits(first..first + runs, Self::play_together)?;
        let weakest = (0..members.len()).min_by(|&a, &b| members[a].compare(&members[b])).unwrap_or(0);
        let wanted = tuning::WEAKEST_MEMBERS_SHARE * team.score / members.len() as f64;
        let shortfall =
            if self.play.goal.adds_up() { (wanted - members[weakest].score).max(0.0) } else { 0.0 };
        let score = team.score - tuning::SHORTFALL_WEIGHT * members.len() as f64 * shortfall;
        Ok(Trial { merit: Merit { score, ..team }, weakest })
    }

    /// Scores the team, whose `members` are on this game's homes.
    pub fn site(&self, members: Vec<Home>) -> Result<Site, Error> {
        let runs = 0..tuning::TEAM_FINAL_RUNS;
        let apart = self.mean_merits(runs.clone(), Self::play_apart)?;
        let together = self.mean_merits(runs, Self::play_together)?;
        let plain = self.play_together(Variation::Plain)?;
        let member = |(position, home): (usize, Home)| Home {
            score: Some(together.members[position].score.round()),
            seconds_to_score: together.members[position].seconds,
            runs: tuning::TEAM_FINAL_RUNS,
            run_merits: Vec::new(),
            reasons: Some(Reasons::of_outcome(
                self.graph,
                self.homes[position],
                self.play.goal,
                &plain[position],
            )),
            ..home
        };
        Ok(Site {
            members: members.into_iter().enumerate().map(member).collect(),
            score: together.team.score.round(),
            score_apart: apart.team.score.round(),
            seconds_to_score: together.team.seconds,
        })
    }

    fn play_together(&self, variation: Variation) -> Result<Vec<Outcome>, Error> {
        self.play.play_in_teams(
            self.graph,
            self.homes.iter().map(|&home| (home, 1)),
            variation,
            self.task.monitor(),
        )
    }

    /// Plays each member alone on the map, with the same luck that the member has in the team's game.
    fn play_apart(&self, variation: Variation) -> Result<Vec<Outcome>, Error> {
        self.homes
            .iter()
            .map(|&home| self.play.play_alone(self.graph, home, variation, self.task.monitor()))
            .collect()
    }

    fn mean_merits(
        &self,
        runs: Range<u64>,
        play: fn(&Self, Variation) -> Result<Vec<Outcome>, Error>,
    ) -> Result<MeanMerits, Error> {
        let merits = |run| {
            self.task.advance(1)?;
            Ok(play(self, Variation::Seeded { seed: 0, run })?.iter().map(Merit::of).collect())
        };
        let games: Vec<Vec<Merit>> = runs.into_par_iter().map(merits).collect::<Result<_, Error>>()?;
        let mean =
            |merit: &dyn Fn(&Vec<Merit>) -> Merit| Merit::mean(&games.iter().map(merit).collect::<Vec<_>>());
        Ok(MeanMerits {
            team: mean(&|game| self.team_merit(game)),
            members: (0..self.homes.len()).map(|position| mean(&|game| game[position])).collect(),
        })
    }

    /// The merit of the whole team. For the centre, the time is that of the best member. For any other goal,
    /// it is the time at which the last member's score is complete.
    fn team_merit(&self, members: &[Merit]) -> Merit {
        let seconds = if self.play.goal.adds_up() {
            members.iter().map(|member| member.seconds).fold(0.0, f64::max)
        } else {
            members.iter().copied().max_by(Merit::compare).unwrap_or_default().seconds
        };
        Merit { score: self.play.goal.of_team(members.iter().map(|member| member.score)), seconds }
    }
}

//! Choosing a team's *line-up*, which is one home for each member.
//!
//! The best homes lie close together, and compete for the same planets. So line-ups are drawn with several least
//! distances between the members, and games of the whole team decide among them.

use super::{Home, Race, Site, graph_around, spaced, team::Spacing, team_game::TeamGame, time_of_victory};
use crate::{
    game::{spawn::HomeSearch, world::PlanetSource},
    geometry::Coord,
    play::{
        sim::{PlaySettings, route_planner::Effort},
        tuning::ranking as tuning,
    },
    report::{Error, Task},
};
use std::collections::{BTreeMap, BTreeSet};

/// The homes from which line-ups are drawn.
pub(super) struct LineUps<'a> {
    /// Each line-up comes from one of these lists. Each list has the best home first.
    areas: Vec<Vec<Home>>,
    size: usize,
    spacing: &'a Spacing,
    search: HomeSearch<'a>,
    /// The homes whose links have been followed.
    proven: BTreeMap<Coord, Home>,
    /// The most members that any attempt at a line-up has had.
    pub most_members: usize,
}

#[derive(Clone)]
struct LineUp {
    members: Vec<Home>,
    /// The position of its list in [`LineUps::areas`].
    area: usize,
    /// The least distance that was required between members.
    separation: u32,
}

impl LineUp {
    fn places(&self) -> BTreeSet<Coord> {
        self.members.iter().map(|home| home.planet.at).collect()
    }

    fn sum_of_lone_scores(&self) -> f64 {
        self.members.iter().filter_map(|home| home.score).sum()
    }
}

impl<'a> LineUps<'a> {
    pub fn new(areas: Vec<Vec<Home>>, size: usize, spacing: &'a Spacing, search: HomeSearch<'a>) -> Self {
        Self { areas, size, spacing, search, proven: BTreeMap::new(), most_members: 0 }
    }

    /// Keeps later line-ups from using `homes`, or any home within `distance` of them.
    pub fn leave_out(&mut self, homes: &[Home], distance: u32) {
        let is_free =
            |home: &Home| homes.iter().all(|used| used.planet.at.distance(home.planet.at) > distance.into());
        self.areas.iter_mut().for_each(|area| area.retain(is_free));
    }

    /// For each separation, the line-ups whose members score most alone.
    fn promising(&mut self) -> Result<Vec<LineUp>, Error> {
        let mut chosen = Vec::new();
        let mut seen = BTreeSet::new();
        for &separation in &self.spacing.separations {
            let mut line_ups = Vec::new();
            for area in 0..self.areas.len() {
                // Starting from the best home is not always best, because that home may crowd out two good homes.
                let firsts = spaced(&self.areas[area], separation / 2, |home| home.planet.at);
                let firsts: Vec<_> = firsts.take(tuning::FIRST_MEMBERS).map(|home| home.planet.at).collect();
                for first in firsts {
                    let empty = LineUp { members: Vec::new(), area, separation };
                    let started = self.fill(empty, |at| at == first)?;
                    line_ups.push(self.fill(started, |_| true)?);
                }
            }
            line_ups.retain(|line_up| line_up.members.len() == self.size);
            line_ups.sort_by(|a, b| b.sum_of_lone_scores().total_cmp(&a.sum_of_lone_scores()));
            let new = line_ups.into_iter().filter(|line_up| seen.insert(line_up.places()));
            chosen.extend(new.take(tuning::LINE_UPS_PER_SEPARATION));
        }
        Ok(chosen)
    }

    /// A few line-ups in which the member at `position` has another home, in a different neighbourhood.
    fn replacements(&mut self, line_up: &LineUp, position: usize) -> Result<Vec<LineUp>, Error> {
        let mut others = line_up.clone();
        let mut tried = vec![others.members.remove(position).planet.at];
        let least_distance = f64::from(line_up.separation / 2);
        let mut replacements = Vec::new();
        while replacements.len() < tuning::REPLACEMENTS {
            let filled =
                self.fill(others.clone(), |at| tried.iter().all(|old| old.distance(at) > least_distance))?;
            let Some(newcomer) = filled.members.get(self.size - 1) else { break };
            tried.push(newcomer.planet.at);
            replacements.push(filled);
        }
        Ok(replacements)
    }

    /// Adds the best homes that are allowed and that fit, until the line-up is full or there are no more.
    fn fill(&mut self, mut line_up: LineUp, is_allowed: impl Fn(Coord) -> bool) -> Result<LineUp, Error> {
        for candidate in &self.areas[line_up.area] {
            if line_up.members.len() == self.size {
                break;
            }
            let at = candidate.planet.at;
            let is_far_enough =
                |member: &Home| member.planet.at.distance(at) >= line_up.separation.max(1).into();
            if !is_allowed(at) || !line_up.members.iter().all(is_far_enough) {
                continue;
            }
            if !self.proven.contains_key(&at) {
                let mut home = candidate.clone();
                home.prove_link(&mut self.search)?;
                self.proven.insert(at, home);
            }
            let home = &self.proven[&at];
            let links_differ =
                |member: &Home| member.if_taken != Some(at) && home.if_taken != Some(member.planet.at);
            if home.score.is_some() && line_up.members.iter().all(links_differ) {
                line_up.members.push(home.clone());
            }
        }
        self.most_members = self.most_members.max(line_up.members.len());
        Ok(line_up)
    }
}

/// Plays line-ups against each other, to find the best site.
pub(super) struct SiteSearch<'a> {
    pub source: &'a dyn PlanetSource,
    pub play: PlaySettings,
    pub line_ups: LineUps<'a>,
    pub task: &'a Task,
}

impl SiteSearch<'_> {
    /// Returns `None` if the homes that are left make no line-up.
    pub fn best_site(&mut self) -> Result<Option<Site>, Error> {
        let mut line_ups = self.line_ups.promising()?;
        if line_ups.is_empty() {
            return Ok(None);
        }
        if self.play.goal.is_time_trial() {
            return self.site_in_race(line_ups.swap_remove(0).members).map(Some);
        }
        let finalists = self.best_of(line_ups, tuning::TEAM_TRIAL_RUNS, tuning::TEAM_FINALISTS)?;
        let finalists = finalists.into_iter().map(|(line_up, _)| line_up).collect();
        let (mut best, mut weakest) = self.best_of(finalists, tuning::TEAM_FINALIST_RUNS, 1)?.remove(0);
        for _ in 0..tuning::REPLACEMENT_ROUNDS {
            let mut rivals = self.line_ups.replacements(&best, weakest)?;
            let places = best.places();
            rivals.insert(0, best);
            (best, weakest) = self.best_of(rivals, tuning::TEAM_FINALIST_RUNS, 1)?.remove(0);
            if best.places() == places {
                break;
            }
        }
        best.members.sort_by(|a, b| b.score.unwrap_or_default().total_cmp(&a.score.unwrap_or_default()));
        self.with_games(&[best.clone()], |games| games[0].site(best.members)).map(Some)
    }

    /// If a team's targets count together, the score is the time of the members' joint plan. Otherwise it is the time
    /// of the quickest member.
    fn site_in_race(&self, members: Vec<Home>) -> Result<Site, Error> {
        let score_apart = self.play.goal.of_team(members.iter().filter_map(|home| home.score));
        let mut score = score_apart;
        if self.source.world().teams_share_targets() {
            let homes: Vec<_> = members.iter().map(|home| home.planet).collect();
            let race = Race::load(self.source, &self.play, self.task.monitor())?;
            if let Ok(plans) = race.plan_for_team(&homes, Effort::Full)? {
                score = -(time_of_victory(&plans).0 as f64);
            }
        }
        Ok(Site { members, score, score_apart, seconds_to_score: 0.0 })
    }

    /// The best `count` line-ups over `runs` games, best first. Each comes with the position of its weakest member.
    fn best_of(&self, line_ups: Vec<LineUp>, runs: u64, count: usize) -> Result<Vec<(LineUp, usize)>, Error> {
        let trials = self.with_games(&line_ups, |games| {
            games.iter().map(|game| game.trial(runs)).collect::<Result<Vec<_>, _>>()
        })?;
        let mut tried: Vec<_> = line_ups.into_iter().zip(trials).collect();
        tried.sort_by(|a, b| b.1.merit.compare(&a.1.merit));
        Ok(tried.into_iter().take(count).map(|(line_up, trial)| (line_up, trial.weakest)).collect())
    }

    /// Reads the planets around `line_ups`, and gives `work` a game for each of them.
    fn with_games<T>(
        &self,
        line_ups: &[LineUp],
        work: impl FnOnce(&[TeamGame]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let places: Vec<_> =
            line_ups.iter().flat_map(|line_up| &line_up.members).map(|home| home.planet.at).collect();
        let (graph, indices) = graph_around(self.source, &places, &self.play, self.task.monitor())?;
        let game = |homes| TeamGame { graph: &graph, play: &self.play, homes, task: self.task };
        work(&indices.chunks(self.line_ups.size).map(game).collect::<Vec<_>>())
    }
}

//! Finding homes for a team. The homes are close together, no member's link can land on another member's
//! home, and the members are scored by playing together.

use super::{Home, Query, Ranking, Reasons, could_scan_more, graph_around, merit::Merit, rank_unexplained};
use crate::{
    game::{
        spawn::ChunkScanner,
        world::{PlanetSource, rules::SpawnMethod},
    },
    geometry::Region,
    play::{
        sim::{Goal, Outcome, PlanetGraph, PlanetIndex, PlaySettings, Player, Variation},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, RequestError, SpawnError, Task},
};
use rayon::prelude::*;

/// A search for homes that are close together, for a team to join on.
#[derive(Clone, Debug)]
#[must_use]
pub struct TeamQuery {
    size: usize,
    spread: Option<u32>,
    sites: usize,
    query: Query,
}

impl TeamQuery {
    /// The most members that a team may have.
    pub const MAX_SIZE: u32 = 100;
    /// The most sites that may be asked for.
    pub const MAX_SITES: u32 = 20;

    /// Looks for the best site for a team of `size` players.
    pub fn of_size(size: usize) -> Self {
        Self { size, spread: None, sites: 1, query: Query::new() }
    }

    /// Keeps every home within this distance of the team's middle. The default is 1,000, or less in a dense world.
    pub fn spread(self, distance: u32) -> Self {
        Self { spread: Some(distance), ..self }
    }

    /// Offers up to this many sites to choose from.
    pub fn sites(self, sites: usize) -> Self {
        Self { sites, ..self }
    }

    /// Takes from `query` where the homes may be, how far apart they must be, and how they are played.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }
}

/// One choice of homes for the whole team.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The members' homes. Each home's score and reasons come from the team's game. Its percentile is for
    /// playing alone.
    pub members: Vec<Home>,
    /// The team's score when its members play together.
    pub score: f64,
    /// The team's score over the same runs if each member has the map alone. This is usually higher than
    /// `score`.
    pub score_apart: f64,
    seconds_to_score: f64,
}

/// The answer to a [`TeamQuery`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Teams {
    /// The sites, best first. No two sites share a home.
    pub sites: Vec<Site>,
    /// The ranking of the homes that were tried as the middle of the team.
    pub ranking: Ranking,
}

/// Finds the best sites for a team. The members are at least the query's `apart` distance from each other.
///
/// Each member's link lands on that member's own home, whoever joins first. If a stranger takes a member's
/// home first, that member's link does not fall back to a teammate's home.
pub fn teams(
    source: &dyn PlanetSource,
    team: &TeamQuery,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Teams, Error> {
    let &TeamQuery { size, spread, sites: most_sites, ref query } = team;
    RequestError::check_range("the size of a team", size as u64, 1..=TeamQuery::MAX_SIZE.into())?;
    RequestError::check_range("the number of sites", most_sites as u64, 1..=TeamQuery::MAX_SITES.into())?;
    let world = source.world();
    let diameter = world.radius().saturating_mul(2);
    let usual = Query::usual_distance(world);
    // The lobby's author chose the distances between placed spawn planets, so by default any distance is
    // allowed.
    let are_placed = world.rules.spawn_method() == SpawnMethod::Manual;
    let apart = query.apart.unwrap_or(if are_placed { 0 } else { usual / tuning::TEAM_APART_DIVISOR });
    let spread = spread.unwrap_or(if are_placed { diameter } else { usual * tuning::TEAM_SPREAD_THIRDS / 3 });
    let task = monitor.task("Finding a team's homes", "game", None);
    let places = query.clone().top(most_sites + tuning::SPARE_TEAM_PLACES).apart(spread);
    let ranking = rank_unexplained(source, &places, scanner, monitor)?;
    if let Some(shortage) = ranking.shortage {
        return Err(SpawnError::from(shortage).into());
    }

    let mut candidates = Vec::new();
    let mut found = 0;
    for middle in &ranking.homes {
        let around = query.clone().all().apart(apart).within(Region::disc(middle.planet.at, spread));
        let mut homes = rank_unexplained(source, &around, scanner, monitor)?.homes;
        homes.retain(|home| home.score.is_some() && query.allows(home.planet.at));
        for home in &mut homes {
            home.percentile = ranking.percentile(home);
        }
        let separation = |percent: u64| (u64::from(spread) * percent / 100).max(apart.into()) as f64;
        let mut line_ups =
            Vec::from(tuning::TEAM_SEPARATIONS.map(|percent| line_up(&homes, size, separation(percent))));
        found = line_ups.iter().map(Vec::len).fold(found, usize::max);
        line_ups.retain(|members| members.len() == size);
        candidates.extend(best_site(source, &ranking.play, line_ups, &task)?);
    }

    candidates.sort_by(|a, b| b.merit().compare(&a.merit()));
    let mut sites: Vec<Site> = Vec::new();
    for candidate in candidates {
        if sites.len() < most_sites && sites.iter().all(|site| !site.shares_a_home_with(&candidate)) {
            sites.push(candidate);
        }
    }
    if sites.is_empty() {
        let could_scan_more = could_scan_more(world, query, &source.scanned_area()?, ranking.counts);
        let is_limited_by_distance = ranking.counts.ranked >= size && (apart > 0 || spread < diameter);
        return Err(SpawnError::TeamDoesNotFit {
            size,
            found,
            is_limited_by_distance,
            spread,
            apart,
            could_scan_more,
        }
        .into());
    }
    Ok(Teams { sites, ranking })
}

/// Picks up to `size` homes that can be teammates, preferring the earlier of `homes`.
fn line_up(homes: &[Home], size: usize, separation: f64) -> Vec<Home> {
    let can_be_teammates = |a: &Home, b: &Home| {
        a.planet.at.distance(b.planet.at) >= separation
            && a.if_taken != Some(b.planet.at)
            && b.if_taken != Some(a.planet.at)
    };
    let mut members: Vec<Home> = Vec::new();
    for home in homes {
        if members.len() < size && members.iter().all(|member| can_be_teammates(home, member)) {
            members.push(home.clone());
        }
    }
    members
}

/// The line-up that scores best as a team, or `None` if there is no line-up. The first line-up must have the
/// homes that score best alone.
fn best_site(
    source: &dyn PlanetSource,
    play: &PlaySettings,
    mut line_ups: Vec<Vec<Home>>,
    task: &Task,
) -> Result<Option<Site>, Error> {
    let score_of = |members: &[Home]| play.goal.of_team(members.iter().filter_map(|home| home.score));
    // A time trial is won by the quickest member, so there is no team game to play.
    if play.goal.is_time_trial() || line_ups.is_empty() {
        let site = |members: Vec<Home>| Site {
            score: score_of(&members),
            score_apart: score_of(&members),
            seconds_to_score: 0.0,
            members,
        };
        return Ok(line_ups.into_iter().next().map(site));
    }
    let places: Vec<_> = line_ups.iter().flatten().map(|home| home.planet.at).collect();
    let (graph, indices) = graph_around(source, &places, play, task.monitor())?;
    let games: Vec<_> = indices
        .chunks(line_ups[0].len())
        .map(|homes| TeamGame { graph: &graph, play, homes, task })
        .collect();
    let mut best = (Merit::WORST, 0);
    for (position, game) in games.iter().enumerate() {
        let merit = game.mean_merits(tuning::TEAM_TRIAL_RUNS, TeamGame::play)?.team;
        if merit.compare(&best.0).is_gt() {
            best = (merit, position);
        }
    }

    let game = &games[best.1];
    let mut members = line_ups.swap_remove(best.1);
    let score_apart = game.mean_merits(tuning::TEAM_FINAL_RUNS, TeamGame::play_apart)?.team.score.round();
    let merits = game.mean_merits(tuning::TEAM_FINAL_RUNS, TeamGame::play)?;
    for (position, outcome) in game.play(Variation::Plain)?.iter().enumerate() {
        let member = &mut members[position];
        member.score = Some(merits.members[position].score.round());
        member.seconds_to_score = merits.members[position].seconds;
        member.runs = tuning::TEAM_FINAL_RUNS;
        member.reasons = Some(Reasons::of_outcome(&graph, game.homes[position], play.goal, outcome));
    }
    Ok(Some(Site {
        members,
        score: merits.team.score.round(),
        score_apart,
        seconds_to_score: merits.team.seconds,
    }))
}

impl Site {
    fn merit(&self) -> Merit {
        Merit { score: self.score, seconds: self.seconds_to_score }
    }

    fn shares_a_home_with(&self, other: &Self) -> bool {
        self.members.iter().any(|home| other.members.iter().any(|its| its.planet.at == home.planet.at))
    }
}

/// A game in which the members play on one map, and leave each other's planets alone.
struct TeamGame<'a> {
    graph: &'a PlanetGraph<'a>,
    play: &'a PlaySettings,
    homes: &'a [PlanetIndex],
    task: &'a Task,
}

struct MeanMerits {
    team: Merit,
    members: Vec<Merit>,
}

impl TeamGame<'_> {
    fn play(&self, variation: Variation) -> Result<Vec<Outcome>, Error> {
        let member = |&home: &PlanetIndex| Player { team: Some(1), ..self.play.player(self.graph, home) };
        self.play.play_all(
            self.graph,
            self.homes.iter().map(member).collect(),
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
        runs: u64,
        play: fn(&Self, Variation) -> Result<Vec<Outcome>, Error>,
    ) -> Result<MeanMerits, Error> {
        let merits = |run| {
            self.task.advance(1)?;
            Ok(play(self, Variation::Seeded { seed: 0, run })?.iter().map(Merit::of).collect())
        };
        let games: Vec<Vec<Merit>> = (0..runs).into_par_iter().map(merits).collect::<Result<_, Error>>()?;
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
        let seconds = match self.play.goal {
            Goal::Center => members.iter().copied().max_by(Merit::compare).unwrap_or_default().seconds,
            _ => members.iter().map(|member| member.seconds).fold(0.0, f64::max),
        };
        Merit { score: self.play.goal.of_team(members.iter().map(|member| member.score)), seconds }
    }
}

//! Finding homes for a team. The members are scored by playing together, and no member's link can land on another
//! member's home.

use super::{
    Home, Query, Ranking, could_scan_more,
    line_ups::{LineUps, SiteSearch},
    merit::Merit,
    rank_unexplained,
    ranking::play_homes,
    spaced,
};
use crate::{
    game::{
        spawn::{ChunkScanner, HomeSearch},
        world::{PlanetSource, World, rules::SpawnMethod},
    },
    geometry::Region,
    play::{sim::Reach, tuning::ranking as tuning},
    report::{Error, Monitor, RequestError, SpawnError},
};

/// A search for the homes on which a team scores most together, without leaving any member far behind.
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

    /// Keeps every home within this distance of the team's middle. The default is twice the distance that an
    /// opening reaches, which leaves the search free to find the best spacing.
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

    pub(super) fn check_size(size: usize) -> Result<(), RequestError> {
        RequestError::check_range("the size of a team", size as u64, 1..=Self::MAX_SIZE.into())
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
    pub(super) seconds_to_score: f64,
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

/// How near together and how far apart a team's homes must be.
pub(super) struct Spacing {
    spread: u32,
    pub apart: u32,
    /// The least distances between members that are tried. The first is `apart`.
    pub separations: Vec<u32>,
}

impl Spacing {
    fn new(world: &World, team: &TeamQuery) -> Self {
        let play = team.query.play(world);
        let usual = Query::usual_distance(world);
        let reach = f64::from(Reach::new(world, &play).targets);
        // The lobby's author chose the distances between placed spawn planets, so by default any distance is allowed.
        let (spread, apart) = if world.rules.spawn_method() == SpawnMethod::Manual {
            (world.radius().saturating_mul(2), 0)
        } else if play.goal.is_time_trial() {
            (usual * tuning::RACE_TEAM_SPREAD_THIRDS / 3, usual / tuning::TEAM_APART_DIVISOR)
        } else {
            let room = tuning::TEAM_SPREAD_REACHES * reach * (team.size as f64 / 4.0).max(1.0).sqrt();
            (room as u32, usual / tuning::TEAM_APART_DIVISOR)
        };
        let (spread, apart) = (team.spread.unwrap_or(spread), team.query.apart.unwrap_or(apart));
        let widest = (tuning::WIDEST_SEPARATION_REACHES * reach)
            .min(tuning::WIDEST_SEPARATION_SPREADS * f64::from(spread));
        let mut separations =
            Vec::from(tuning::TEAM_SEPARATIONS.map(|share| apart.max((share * widest) as u32)));
        separations.dedup();
        Self { spread, apart, separations }
    }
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
    let &TeamQuery { size, sites: most_sites, ref query, .. } = team;
    TeamQuery::check_size(size)?;
    RequestError::check_range("the number of sites", most_sites as u64, 1..=TeamQuery::MAX_SITES.into())?;
    query.check_needs(source)?;
    let world = source.world();
    let spacing = Spacing::new(world, team);
    let task = monitor.task("Finding a team's homes", "game", None);
    let (mut ranking, areas) = candidate_areas(source, team, &spacing, scanner, monitor)?;

    let mut search = HomeSearch::new(world, Some(source), scanner, monitor)?;
    ranking.homes.iter_mut().try_for_each(|middle| middle.prove_link(&mut search))?;
    let line_ups = LineUps::new(areas, size, &spacing, search);
    let mut search = SiteSearch { source, play: ranking.play, line_ups, task: &task };
    let has_one_site = world.rules.spawn_method() == SpawnMethod::Manual && team.spread.is_none();
    let mut sites = Vec::new();
    while sites.len() < if has_one_site { 1 } else { most_sites }
        && let Some(site) = search.best_site()?
    {
        // The next site should be a really different choice.
        let distance = Query::usual_distance(world).min(spacing.spread / tuning::SITE_DISTANCE_DIVISOR);
        search.line_ups.leave_out(&site.members, distance);
        sites.push(site);
    }
    if sites.is_empty() {
        let Spacing { spread, apart, .. } = spacing;
        return Err(SpawnError::TeamDoesNotFit {
            size,
            found: search.line_ups.most_members,
            is_limited_by_distance: ranking.counts.ranked >= size
                && (apart > 0 || spread / 2 < world.radius()),
            spread,
            apart,
            could_scan_more: could_scan_more(world, query, &source.scanned_area()?, ranking.counts),
        }
        .into());
    }
    sites.sort_by(|a, b| b.merit().compare(&a.merit()));
    Ok(Teams { sites, ranking })
}

/// Finds the best homes to be the middle of a team. Returns their ranking and, for each of those middles, the scored
/// homes within the team's spread, best first.
fn candidate_areas(
    source: &dyn PlanetSource,
    team: &TeamQuery,
    spacing: &Spacing,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<(Ranking, Vec<Vec<Home>>), Error> {
    let query = &team.query;
    let is_race = query.play(source.world()).goal.is_time_trial();
    let middles = team.sites + tuning::SPARE_TEAM_PLACES;
    let played_in = |query: &Query| {
        play_homes(source, query, monitor, |shortlist| {
            let rows = team.size + tuning::SPARE_TEAM_HOMES;
            shortlist.play_promising(rows, spacing.separations[spacing.separations.len() / 2])?;
            let replay =
                |&separation| shortlist.replay_leaders(rows, separation, tuning::TEAM_CANDIDATE_RUNS);
            spacing.separations.iter().try_for_each(replay).map(|()| 1)
        })
    };
    let (ranking, played) = if is_race {
        (
            rank_unexplained(source, &query.clone().top(middles).apart(spacing.spread), scanner, monitor)?,
            Vec::new(),
        )
    } else {
        let (mut ranking, played) = played_in(query)?;
        ranking.homes =
            spaced(&played, spacing.spread / 2, |home| home.planet.at).take(middles).cloned().collect();
        (ranking, played)
    };
    if let Some(shortage) = ranking.shortage {
        return Err(SpawnError::from(shortage).into());
    }

    let mut areas = Vec::new();
    for middle in &ranking.homes {
        let disc = Region::disc(middle.planet.at, spacing.spread);
        let around = query.clone().apart(spacing.apart).within(disc);
        let mut homes: Vec<_> = played.iter().filter(|home| disc.contains(home.planet.at)).cloned().collect();
        if is_race {
            homes = rank_unexplained(source, &around.all(), scanner, monitor)?.homes;
        } else if homes.len() < tuning::CANDIDATES_PER_MEMBER * team.size
            && played.len() < ranking.counts.ranked
        {
            homes = played_in(&around)?.1;
        }
        homes.retain(|home| home.score.is_some() && query.allows(home.planet.at));
        homes.iter_mut().for_each(|home| home.percentile = ranking.percentile(home));
        areas.push(homes);
    }
    Ok((ranking, areas))
}

impl Site {
    fn merit(&self) -> Merit {
        Merit { score: self.score, seconds: self.seconds_to_score }
    }
}

//! Why a home ranks where it does: milestones from its opening, and facts that a player can check on the map.

use crate::{
    game::{
        spawn::SpawnArea,
        world::{Planet, PlanetType, Seconds, Space},
    },
    geometry::Coord,
    play::sim::{Goal, LevelClass, Outcome, Plan, PlanetGraph, PlanetIndex, PlaySettings, center_capture},
    report::{Error, Monitor},
    text::{counted, grouped, hours_and_minutes},
};
use serde::Serialize;
use std::{cmp::Reverse, fmt};

/// Planets within this distance of the home count as nearby.
const NEARBY: u32 = 1000;
/// The first capture of each of these levels is a milestone.
const MILESTONE_LEVELS: [u8; 3] = [2, 3, 4];
/// The text lists the levels of at most this many planets of each type.
const LISTED_LEVELS: usize = 3;

/// Milestones from a home's opening, and facts that a player can check on the map. Prints as one line, and
/// serializes with the fields of the commands' `facts`.
#[derive(Clone, Debug, Serialize)]
pub struct Reasons {
    /// The nearest planet of level 3 or more that the opening captures. If it captures none, this is the
    /// nearest such planet within its reach. Quasars do not grow, so they count neither here nor as
    /// milestones.
    nearest_level_3: Option<NearbyPlanet>,
    /// The number of nearby planets of level 2 or more.
    level_2_planets: usize,
    foundries: usize,
    /// The distance to the nearest deep or dead space within the opening's reach. The next field says which
    /// of the two.
    deep_space: Option<u32>,
    deep_space_type: Option<Space>,
    /// When playing for the centre, the capture that earns the score.
    scoring_planet: Option<Capture>,
    /// When playing for points or for artifacts, what the opening collects.
    collected: Option<Collected>,
    /// The first capture of each milestone level, lowest level first.
    milestones: Vec<Capture>,
    /// The captured asteroid fields, highest level first. The next two lists have the same order.
    fields_taken: Vec<Capture>,
    rips_taken: Vec<Capture>,
    foundries_taken: Vec<Capture>,
    /// The nearest planet of level 5 or more within the opening's reach.
    nearest_level_5: Option<NearbyPlanet>,
}

#[derive(Clone, Debug, Serialize)]
struct NearbyPlanet {
    at: Coord,
    level: u8,
    distance: u32,
    captured: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Collected {
    artifacts: usize,
    artifact_points: f64,
    /// The silver that is withdrawn, in whole units.
    silver: u64,
}

impl fmt::Display for Collected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let points = grouped(self.artifact_points as u64);
        let finds = (self.artifacts > 0)
            .then(|| format!("finds {} worth {points} points", counted(self.artifacts as u64, "artifact")));
        let withdraws = (self.silver > 0).then(|| format!("withdraws {} silver", grouped(self.silver)));
        let parts: Vec<_> = finds.into_iter().chain(withdraws).collect();
        f.write_str(&if parts.is_empty() { "collects nothing".into() } else { parts.join(", and ") })
    }
}

/// The first time that an opening captures a planet.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Capture {
    pub time: Seconds,
    pub at: Coord,
    pub level: u8,
    #[serde(rename = "type")]
    pub kind: PlanetType,
}

impl Capture {
    fn of(time: Seconds, Planet { at, level, kind, .. }: Planet) -> Self {
        Self { time, at, level, kind }
    }
}

/// Every planet that `plan` captures, earliest first.
fn captures(graph: &PlanetGraph, plan: &Plan) -> Vec<Capture> {
    let mut moves: Vec<_> = plan.captures().collect();
    // A planet that was abandoned may be captured again. Only its first capture counts.
    moves.sort_by_key(|made| (made.to, made.arrives));
    moves.dedup_by_key(|made| made.to);
    moves.sort_by_key(|made| made.arrives);
    moves.iter().map(|made| Capture::of(made.arrives, graph.node(made.to).planet)).collect()
}

impl Reasons {
    /// The reasons for `home`, taken from the same plan that `dfmap opening` prints.
    pub(crate) fn of(
        graph: &PlanetGraph,
        home: PlanetIndex,
        play: &PlaySettings,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let outcome = play.plan_from_home(graph, home, &monitor.without_progress())?;
        Ok(Self::of_outcome(graph, home, play.goal, &outcome))
    }

    pub(crate) fn of_outcome(graph: &PlanetGraph, home: PlanetIndex, goal: Goal, outcome: &Outcome) -> Self {
        let world = graph.world;
        let at = graph.node(home).planet.at;
        let captures = captures(graph, &outcome.plan);
        let scoring = center_capture(graph, &outcome.plan, outcome.score).filter(|_| goal == Goal::Center);
        let distance_to = |other: Coord| other.distance(at).round() as u32;
        let within = |distance: u32| {
            let classes = LevelClass::ALL[1..].iter();
            let nodes = classes.flat_map(move |&class| graph.within(at, class, distance.into()));
            nodes.map(|node| node.planet).filter(move |planet| planet.at != at)
        };
        let large_from = |level: u8| {
            let large = within(graph.reach.total())
                .filter(move |planet| planet.level >= level && planet.kind != PlanetType::Quasar);
            large.map(|planet| NearbyPlanet {
                at: planet.at,
                level: planet.level,
                distance: distance_to(planet.at),
                captured: captures.iter().any(|capture| capture.at == planet.at),
            })
        };
        let nearness = |planet: &NearbyPlanet| (planet.at.distance_squared(at), planet.at);
        let first_of_level = |level| {
            captures
                .iter()
                .find(|capture| capture.level == level && capture.kind != PlanetType::Quasar)
                .copied()
        };
        let taken = |kind| {
            let mut taken: Vec<_> = captures.iter().copied().filter(|capture| capture.kind == kind).collect();
            taken.sort_by_key(|capture| Reverse(capture.level));
            taken
        };
        let deep = SpawnArea::nearest(world, at, graph.reach.total(), |site| {
            world.rules.space(site) >= Space::DeepSpace
        });
        Self {
            nearest_level_3: large_from(3).min_by_key(|planet| (!planet.captured, nearness(planet))),
            level_2_planets: within(NEARBY).filter(|planet| planet.level >= 2).count(),
            foundries: within(NEARBY).filter(|planet| planet.kind == PlanetType::Foundry).count(),
            deep_space: deep.map(distance_to),
            deep_space_type: deep.map(|place| world.terrain().space(place)),
            scoring_planet: scoring.map(|(time, planet)| Capture::of(time, graph.node(planet).planet)),
            collected: matches!(goal, Goal::Points | Goal::Artifacts).then(|| Collected {
                artifacts: outcome.plan.finds().count(),
                artifact_points: outcome.plan.finds().fold(0.0, |sum, find| sum + find.points).round(),
                silver: outcome.plan.withdrawals().map(|made| made.silver.whole_units()).sum(),
            }),
            milestones: MILESTONE_LEVELS.into_iter().filter_map(first_of_level).collect(),
            fields_taken: taken(PlanetType::AsteroidField),
            rips_taken: taken(PlanetType::SpacetimeRip),
            foundries_taken: taken(PlanetType::Foundry),
            nearest_level_5: large_from(5).min_by_key(nearness),
        }
    }

    /// The reasons as lines of text: what earns the score, the other captures, and what lies
    /// farther out.
    pub(crate) fn lines(&self) -> Vec<String> {
        let level_5 = match &self.nearest_level_5 {
            Some(NearbyPlanet { at, level, captured: true, .. }) => format!("takes level {level} at {at}"),
            Some(NearbyPlanet { at, level, distance, .. }) => {
                format!("level {level} at {at}, {} away", grouped(*distance))
            }
            None => "no level 5 known in reach".into(),
        };
        let space = if self.deep_space_type == Some(Space::DeadSpace) { "dead space" } else { "deep space" };
        let deep_space = match self.deep_space {
            Some(0) => format!("in {space}"),
            Some(distance) => format!("{space} {} away", grouped(distance)),
            None => "no deep space in reach".into(),
        };
        let scoring = self.scoring_planet.map(|Capture { time, at, level, .. }| {
            format!("scores with level {level} at {at}, taken in {}", hours_and_minutes(time.0))
        });
        let others = [
            format!("{}; {}", self.milestone_times(), self.types_taken(true)),
            format!("{level_5}; {deep_space}"),
        ];
        scoring
            .into_iter()
            .chain(self.collected.map(|collected| collected.to_string()))
            .chain(others)
            .collect()
    }

    /// How this opening's captures differ from those of `other`, such as `takes 2 more fields, 1 fewer foundry`.
    pub(super) fn differences_from(&self, other: &Self) -> Option<String> {
        let both = self.taken_by_type().into_iter().zip(other.taken_by_type());
        let parts: Vec<_> = both
            .filter_map(|((own, [one, many]), (others, _))| {
                let count = own.len().abs_diff(others.len());
                let direction = if own.len() > others.len() { "more" } else { "fewer" };
                (count > 0).then(|| format!("{count} {direction} {}", if count == 1 { one } else { many }))
            })
            .collect();
        (!parts.is_empty()).then(|| format!("takes {}", parts.join(", ")))
    }

    /// The captures of each notable type of planet, with that type's name in the singular and the plural.
    fn taken_by_type(&self) -> [(&[Capture], [&'static str; 2]); 3] {
        [
            (&self.fields_taken, ["field", "fields"]),
            (&self.rips_taken, ["rip", "rips"]),
            (&self.foundries_taken, ["foundry", "foundries"]),
        ]
    }

    /// A short form of the milestones, which gives away no planet's position.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn summary(&self) -> String {
        format!("{}; {}", self.milestone_times(), self.types_taken(false))
    }

    /// Such as `takes level 2 in 12m, 3 in 1h05m`.
    fn milestone_times(&self) -> String {
        let time = |first: &Capture| format!("{} in {}", first.level, hours_and_minutes(first.time.0));
        let times: Vec<_> = self.milestones.iter().map(time).collect();
        if times.is_empty() {
            "takes no level 2 to 4".into()
        } else {
            format!("takes level {}", times.join(", "))
        }
    }

    /// Such as `4 fields (L3 L2 L2 ...), 1 rip (L1), 0 foundries`.
    fn types_taken(&self, with_levels: bool) -> String {
        let describe = |(taken, [one, many]): (&[Capture], [&str; 2])| {
            let count = format!("{} {}", taken.len(), if taken.len() == 1 { one } else { many });
            if taken.is_empty() || !with_levels {
                return count;
            }
            let levels: Vec<_> =
                taken.iter().take(LISTED_LEVELS).map(|capture| format!("L{}", capture.level)).collect();
            format!("{count} ({}{})", levels.join(" "), if taken.len() > LISTED_LEVELS { " ..." } else { "" })
        };
        self.taken_by_type().map(describe).join(", ")
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.lines().join("; "))
    }
}

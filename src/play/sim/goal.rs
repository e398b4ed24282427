//! The goals that a player can play for, and how a finished game is scored for each goal.

use super::{
    Plan, PlanetGraph, PlanetIndex,
    engine::{Game, PlayerId},
};
use crate::{
    game::{
        forks::Scoring,
        world::{Energy, Planet, Seconds, World},
    },
    geometry::Coord,
    text::grouped,
};
use serde::Serialize;
use std::str::FromStr;
use strum::Display;

/// Only a planet of this level or more can be claimed for the centre.
pub const LEAST_CENTER_LEVEL: u8 = 3;

/// What a player plays for. For every goal, a higher score is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Goal {
    /// The energy held at the end.
    #[default]
    Energy,
    /// The silver withdrawn or held. Under Punk's rules, the points of that silver and of the materials that
    /// come with it.
    Silver,
    /// The points of the artifacts that were found. Where artifacts are random, each counts with its average.
    Artifacts,
    /// The world's radius, minus the distance from the origin to the nearest owned planet of level 3 or more.
    Center,
    /// Winning a race. The score is the number of seconds that it takes, made negative.
    Target,
    /// The game's own score: the points for the silver that was withdrawn, plus the points for the artifacts that
    /// were found.
    Points,
}

impl Goal {
    /// Every goal.
    pub const ALL: [Self; 6] =
        [Self::Points, Self::Energy, Self::Silver, Self::Artifacts, Self::Center, Self::Target];

    /// The goal that is used when none is given: what the world's round scores, or [`Self::Energy`] if that is not
    /// known.
    pub fn default_for(world: &World) -> Self {
        Self::scored_in(world).first().copied().unwrap_or(Self::Energy)
    }

    /// The goals that this world's round scored. The first is the round's whole score, and any others are its parts.
    /// The list is empty if the round is not known.
    pub fn scored_in(world: &World) -> &'static [Self] {
        if world.is_race() {
            return &[Self::Target];
        }
        match world.scoring() {
            Some(Scoring::Silver) => &[Self::Points, Self::Silver],
            Some(Scoring::SilverAndArtifacts) => &[Self::Points, Self::Silver, Self::Artifacts],
            Some(Scoring::Center) => &[Self::Center],
            None => &[],
        }
    }

    /// Whether a player who plays for this goal in `world` collects artifacts.
    pub(crate) fn collects_artifacts(self, world: &World) -> bool {
        self == Self::Artifacts || (self == Self::Points && world.scores_artifacts())
    }

    /// Whether a player who plays for this goal gathers and withdraws silver.
    pub(crate) fn wants_silver(self) -> bool {
        matches!(self, Self::Silver | Self::Points)
    }

    /// Whether a team's score is the sum of its members' scores. Otherwise it is the best member's score.
    pub(crate) fn adds_up(self) -> bool {
        !matches!(self, Self::Center | Self::Target)
    }

    /// Whether the goal is a time trial: each home is planned once, with no opponent and no luck, and its score is
    /// the time that the plan takes. Homes are then compared by their times, and not by playing against each other.
    pub(crate) fn is_time_trial(self) -> bool {
        self == Self::Target
    }

    /// A sentence that says how homes are compared, if they do not play games against each other.
    #[cfg(feature = "cli")]
    pub(crate) fn duel_note(self) -> Option<&'static str> {
        self.is_time_trial().then_some("Each home races alone, once. Times within 1% draw.")
    }

    /// What the score measures, in a few words.
    pub fn score_name(self) -> &'static str {
        match self {
            Self::Points => "points for silver withdrawn and artifacts found",
            Self::Energy => "energy held",
            Self::Silver => "silver withdrawn or held",
            Self::Artifacts => "points for artifacts found",
            Self::Center => "distance gained from the rim towards the centre",
            Self::Target => "time to victory",
        }
    }

    /// The unit of the score.
    pub fn unit(self, world: &World) -> &'static str {
        match self {
            Self::Energy => "energy",
            Self::Silver if !world.rules.moves().has_materials => "silver",
            Self::Points | Self::Silver | Self::Artifacts => "points",
            Self::Center => "units",
            Self::Target => "seconds",
        }
    }

    /// A score with its unit, such as `78,905 energy`.
    #[doc(hidden)]
    pub fn amount(self, world: &World, score: f64) -> String {
        format!("{} {}", grouped(score.abs().round() as u64), self.unit(world))
    }

    /// The score of a team whose members have these scores.
    pub(crate) fn of_team(self, scores: impl Iterator<Item = f64>) -> f64 {
        if self.adds_up() { scores.sum() } else { scores.fold(f64::NEG_INFINITY, f64::max) }
    }

    /// A horizon that is long enough for homes to differ on this goal. A race ends when it is won, so its
    /// horizon is only a limit.
    pub(crate) fn default_horizon(self) -> Seconds {
        let hours = match self {
            Self::Energy => 2,
            Self::Points | Self::Silver | Self::Artifacts | Self::Center => 4,
            Self::Target => 24,
        };
        Seconds(hours * 3600)
    }

    /// A player's score in a game that is over. It is minus infinity in a race that the player did not win.
    #[doc(hidden)]
    pub fn measure(self, game: &Game, player: PlayerId) -> f64 {
        let world = game.graph.world;
        let planet = |index| &game.graph.node(index).planet;
        let holdings = game.holdings(player);
        match self {
            Self::Energy => holdings.map(|(_, state)| state.energy).sum::<Energy>().units(),
            Self::Silver => {
                holdings.fold(game.withdrawn(player), |sum, (_, state)| sum + state.silver.worth())
            }
            Self::Artifacts => game.artifact_points(player),
            Self::Points if world.scores_artifacts() => {
                game.silver_points(player) + game.artifact_points(player)
            }
            Self::Points => game.silver_points(player),
            Self::Center => holdings.map(|(index, _)| center_score(world, planet(index))).fold(0.0, f64::max),
            Self::Target => {
                let won = game.victory.filter(|victory| game.are_allies(victory.player, player));
                won.map_or(f64::NEG_INFINITY, |victory| -(victory.duration.0 as f64))
            }
        }
    }

    /// The time at which a player reached the final `score`, in a game that is over. That is the time of the
    /// deciding capture for the centre, and of the last find for artifacts. Otherwise it is the end of the game.
    pub(super) fn time_of_score(self, game: &Game, player: PlayerId, score: f64) -> Seconds {
        let plan = game.plan(player);
        match self {
            Self::Center if score > 0.0 => {
                // There is no capture if a placed home scores from the start.
                center_capture(game.graph, plan, score).map_or(Seconds::ZERO, |(time, _)| time)
            }
            Self::Artifacts => plan.finds().last().map_or(game.now, |find| find.time),
            _ => game.now,
        }
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "points" | "point" => Ok(Self::Points),
            "energy" => Ok(Self::Energy),
            "silver" => Ok(Self::Silver),
            "artifacts" | "artifact" => Ok(Self::Artifacts),
            "center" | "centre" => Ok(Self::Center),
            "target" | "targets" => Ok(Self::Target),
            _ => Err(format!("expected one of {}", Self::ALL.map(|goal| goal.to_string()).join(", "))),
        }
    }
}

/// The score for the centre that owning `planet` gives.
pub fn center_score(world: &World, planet: &Planet) -> f64 {
    let progress = f64::from(world.radius()) - planet.at.distance(Coord::ORIGIN).floor();
    if planet.level >= LEAST_CENTER_LEVEL { progress } else { 0.0 }
}

/// The capture in `plan` that scores most for the centre, as its time and its planet. Returns `None` if no
/// capture scores `least` or more.
pub fn center_capture(graph: &PlanetGraph, plan: &Plan, least: f64) -> Option<(Seconds, PlanetIndex)> {
    let score = |planet| center_score(graph.world, &graph.node(planet).planet);
    let captures = plan.captures().map(|made| (made.arrives, made.to));
    captures
        .filter(|&(_, planet)| score(planet) >= least.max(1.0))
        .min_by(|a, b| score(b.1).total_cmp(&score(a.1)).then(a.cmp(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::world::{PlanetType, Silver},
        play::{
            sim::engine::{Action, Entrant, GearShip, Holding},
            test_support::{graph, planet},
        },
    };

    #[test]
    fn names_are_read_as_they_are_written() {
        assert_eq!(Goal::ALL.map(|goal| goal.to_string().parse()), Goal::ALL.map(Ok));
        assert_eq!(" Centre".parse(), Ok(Goal::Center));
        assert!("gold".parse::<Goal>().unwrap_err().contains("energy, silver, artifacts, center, target"));
    }

    #[test]
    fn a_round_is_known_by_its_keys() {
        let scored = |name| Goal::scored_in(&World::preset(name).unwrap());
        assert_eq!(scored("round3"), [Goal::Center]);
        assert_eq!(scored("punk-r1"), [Goal::Points, Goal::Silver]);
        assert_eq!(scored("ares-v0.1.4"), [Goal::Center]);
        assert_eq!(scored("ares-v0.1.5"), [Goal::Points, Goal::Silver, Goal::Artifacts]);
        assert_eq!(
            Goal::scored_in(&World::preset("round5").unwrap().with("PLANETHASH_KEY", "1").unwrap()),
            []
        );
    }

    #[test]
    fn each_goal_measures_its_own_part_of_a_game() {
        let world = World::preset("round5").unwrap();
        let typed = |x, level, kind| Planet { kind, ..planet(&world, x, 0, level) };
        let planets = [
            typed(3000, 2, PlanetType::SpacetimeRip),
            typed(3100, 3, PlanetType::Foundry),
            typed(3200, 4, PlanetType::Planet),
        ];
        let graph = graph(&world, planets);
        let mut game = Game::empty(&graph);
        let player = game.add_player(Entrant::default());
        game.give(player, Holding { planet: 0, silver: Silver::from_units(700), ..Holding::default() });
        game.give(player, Holding { planet: 2, energy: Energy::from_units(9000), ..Holding::default() });
        let scores = |game: &Game| Goal::ALL.map(|goal| goal.measure(game, player));
        assert_eq!(scores(&game), [0.0, 9000.0, 700.0, 0.0, 8800.0, f64::NEG_INFINITY]);

        game.act(player, Action::Withdraw { planet: 0, silver: Silver::from_units(300) }).unwrap();
        game.act(player, Action::Abandon { from: 2, to: 1 }).unwrap();
        game.run_until(Seconds(100));
        // Silver that is only held gives no points, and neither does a foundry that is only captured.
        assert_eq!([0, 2, 3, 4].map(|goal| scores(&game)[goal]), [30.0, 700.0, 0.0, 8900.0]);

        game.give_gear_ship(player, GearShip { planet: 1, arrives: game.now });
        game.act(player, Action::Prospect { planet: 1 }).unwrap();
        game.run_until(Seconds(110));
        game.act(player, Action::Find { planet: 1 }).unwrap();
        // A level 3 foundry gives a rare artifact, or an epic one 16 times in 255.
        let artifact = (239.0 * 200_000.0 + 16.0 * 500_000.0) / 255.0_f64;
        assert_eq!(
            [0, 3].map(|goal| scores(&game)[goal].round()),
            [artifact + 30.0, artifact].map(f64::round)
        );
    }

    #[test]
    fn under_punk_silver_scores_with_its_fields_material() {
        let world = World::preset("punk-r1").unwrap();
        let y = world.radius() as i32 - 1000;
        let field = Planet {
            kind: PlanetType::AsteroidField,
            biome: crate::game::world::Biome::Lava,
            ..planet(&world, 0, y, 2)
        };
        let graph = graph(&world, [field]);
        let mut game = Game::empty(&graph);
        let player = game.add_player(Entrant::default());
        game.give(player, Holding::default());
        game.run_until(Seconds(100));
        let mined = Silver(100 * graph.node(0).stats.silver_growth).units();
        assert!(mined > 0.0 && Goal::Silver.measure(&game, player) == 301.0 * mined);
    }
}

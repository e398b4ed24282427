//! *Prizes* are the planets that a goal wants for their own sake, such as foundries for artifacts. This file
//! values them on the planner's scale.

use super::{curves::quick_exp, foundries::Foundries, rips::Rips};
use crate::{
    game::world::{Level, PlanetType, Silver, World},
    geometry::Coord,
    play::{
        sim::{
            Goal, LevelClass, Node, PlanetIndex, Reach, center_score,
            engine::{Game, PlanetState, PlayerId, SilverStock},
            strategy::PlayerContext,
        },
        tuning::{GoalParams, opening as tuning},
    },
};

/// A prize that is large enough to be worth a detour.
struct LargePrize {
    planet: PlanetIndex,
    at: Coord,
    /// The prize's value, divided by the energy that it takes to capture.
    value_per_cost: f32,
    is_foundry: bool,
}

pub struct Prizes {
    pub goal: Goal,
    params: GoalParams,
    world: World,
    reach: Reach,
    /// Present if the goal collects artifacts.
    foundries: Option<Foundries>,
    /// Empty unless the goal is points.
    pub rips: Rips,
    /// The large prizes that are not yet captured.
    large_prizes: Vec<LargePrize>,
    /// When playing for the centre: the best score of an owned planet. `front` is the least distance from the
    /// origin to an owned planet.
    best_center_score: f32,
    front: f32,
}

/// Where one planet should send its energy.
#[derive(Default)]
pub struct Direction {
    pub destination: Option<Coord>,
    /// The most attractive prizes that the planet can reach in one move.
    pub in_range: Vec<PlanetIndex>,
}

impl Prizes {
    pub fn new(world: &World, goal: Goal, reach: Reach, params: GoalParams) -> Self {
        Self {
            goal,
            params,
            world: world.clone(),
            reach,
            foundries: goal.collects_artifacts(world).then(|| Foundries::new(world, params)),
            rips: Rips::default(),
            large_prizes: Vec::new(),
            best_center_score: 0.0,
            front: f32::MAX,
        }
    }

    /// Lists the large prizes within the game's reach of `home`.
    pub fn list_large_prizes(&mut self, game: &Game, home: Coord, seconds_left: f32) {
        if matches!(self.goal, Goal::Energy | Goal::Target) {
            return;
        }
        let classes = &LevelClass::ALL[LevelClass::of(Level(tuning::LARGE_PRIZE_LEVEL)).index()..];
        let radius = self.reach.targets.into();
        for planet in classes.iter().flat_map(|&class| game.graph.indices_within(home, class, radius)) {
            let node = game.graph.node(planet);
            let state = game.stored_state(planet);
            let is_foundry = node.planet.kind == PlanetType::Foundry;
            let value = match &self.foundries {
                Some(foundries) if is_foundry => foundries.full_value(node, &state),
                _ => self.value(node, &state, seconds_left * tuning::PRIZE_OWNED_SHARE),
            };
            // Where artifacts score far more than silver, an asteroid field is not worth a detour.
            let least_value = tuning::LEAST_PRIZE_SHARE * self.params.foundry_value;
            let cost = (node.stats.pirates * node.stats.defense) as f32 / 100_000.0;
            if value > least_value && !game.may_be_a_strangers(planet) {
                self.large_prizes.push(LargePrize {
                    planet,
                    at: node.planet.at,
                    value_per_cost: value / (cost + self.params.cost_offset),
                    is_foundry,
                });
            }
        }
        self.large_prizes.sort_unstable_by_key(|prize| prize.planet);
    }

    /// Notes where the gear ship is, and which rips the player still owns.
    pub fn update(&mut self, game: &Game, player: PlayerId, seconds_left: f32) {
        if let Some(foundries) = &mut self.foundries {
            foundries.follow_ship(game, player, seconds_left);
        }
        self.rips.forget_lost(game, player);
    }

    /// See [`Foundries::must_fill`].
    #[inline(always)]
    pub fn must_fill(&self, planet: &Node, state: &PlanetState) -> bool {
        self.foundries.as_ref().is_some_and(|foundries| foundries.must_fill(planet, state))
    }

    /// What a unit of silver is worth for its own sake.
    #[inline]
    pub fn silver_price(&self) -> f32 {
        if self.goal.wants_silver() { self.params.prize_value } else { 0.0 }
    }

    /// The value of capturing a planet with `seconds_left` in the game, not counting the planet's energy.
    #[inline(always)]
    pub fn value(&self, node: &Node, state: &PlanetState, seconds_left: f32) -> f32 {
        let amount = match (self.goal, node.planet.kind) {
            (Goal::Silver | Goal::Points, PlanetType::AsteroidField) => {
                (state.silver.amount.units() as f32 + self.future_silver(node, seconds_left))
                    * self.silver_quality(node)
            }
            (Goal::Silver, PlanetType::SpacetimeRip) => self.params.rip_silver * f32::from(node.planet.level),
            (Goal::Points, PlanetType::SpacetimeRip) => {
                self.params.rip_silver * f32::from(node.planet.level).powi(2)
            }
            (Goal::Artifacts | Goal::Points, PlanetType::Foundry) => {
                return self.foundries.as_ref().map_or(0.0, |foundries| {
                    foundries.full_value(node, state) * foundries.chance_of_visit(node.planet.at)
                });
            }
            (Goal::Center, _) => {
                (center_score(&self.world, &node.planet) as f32 - self.best_center_score).max(0.0)
            }
            _ => return 0.0,
        };
        self.params.prize_value * amount
    }

    /// The value that is lost by abandoning an owned planet, not counting what the planet holds.
    pub fn keeping_value(&self, node: &Node, state: &PlanetState, seconds_left: f32) -> f32 {
        match (self.goal, node.planet.kind) {
            (Goal::Silver | Goal::Points, PlanetType::AsteroidField) => {
                self.params.prize_value * self.future_silver(node, seconds_left) * self.silver_quality(node)
            }
            (
                Goal::Silver | Goal::Points | Goal::Artifacts,
                PlanetType::SpacetimeRip | PlanetType::Foundry,
            ) => self.value(node, state, seconds_left),
            (Goal::Center, _)
                if center_score(&self.world, &node.planet) as f32 >= self.best_center_score.max(1.0) =>
            {
                f32::INFINITY
            }
            _ => 0.0,
        }
    }

    fn future_silver(&self, field: &Node, seconds_left: f32) -> f32 {
        Silver(field.stats.silver_growth).units() as f32 * seconds_left
    }

    /// What a field's silver scores, relative to ordinary silver.
    fn silver_quality(&self, field: &Node) -> f32 {
        let rules = self.world.rules.moves();
        let worth = SilverStock::mined(Silver::from_units(1), &field.planet, rules).worth() as f32;
        if rules.has_materials { worth / tuning::USUAL_MATERIAL_POINTS } else { worth }
    }

    pub fn on_capture(&mut self, planet: PlanetIndex, node: &Node) {
        self.large_prizes.retain(|prize| prize.planet != planet);
        if self.goal == Goal::Points {
            self.rips.on_capture(planet, node);
        }
        if self.goal == Goal::Center {
            self.front = self.front.min(node.planet.at.distance(Coord::ORIGIN) as f32);
            self.best_center_score =
                self.best_center_score.max(center_score(&self.world, &node.planet) as f32);
            let to_beat = f64::from(self.world.radius()) - f64::from(self.best_center_score);
            self.large_prizes.retain(|prize| prize.at.distance(Coord::ORIGIN) < to_beat);
        }
    }

    /// Whether nothing within reach could raise the score.
    pub fn is_exhausted(&self) -> bool {
        self.goal == Goal::Center && self.large_prizes.is_empty()
    }

    /// The factor on the profit of moves from `at`. When playing for the centre, planets far behind the front
    /// count little.
    #[inline]
    pub fn priority(&self, at: Coord) -> f32 {
        if self.goal != Goal::Center {
            return 1.0;
        }
        let behind = (at.distance(Coord::ORIGIN) as f32 - self.front).max(0.0);
        quick_exp(-behind / (self.params.distance_offset * self.world.spacing() as f32))
    }

    /// Chooses the direction for one planet. Among the prizes that there is time to reach, near and valuable
    /// prizes attract the most.
    pub fn direction(
        &self,
        game: &Game,
        context: &PlayerContext,
        from: &Node,
        seconds_left: f32,
    ) -> Direction {
        if self.large_prizes.is_empty() {
            return Direction::default();
        }
        let at = from.planet.at;
        let longest_move =
            (self.reach.longest_move as f32).min(tuning::PRIZE_MOVE_RANGES * from.stats.range as f32);
        let farthest = self.params.travel_share * seconds_left * from.stats.speed as f32 / 100.0;
        let offset = self.params.distance_offset * self.world.spacing() as f32;
        let mut strongest: Option<(f32, Coord)> = None;
        let mut in_range = Vec::new();
        for prize in &self.large_prizes {
            let distance = prize.at.distance(at) as f32;
            let pull = prize.value_per_cost / ((distance + offset) * (distance + offset));
            let matters = distance < longest_move || strongest.is_none_or(|(most, _)| pull > most);
            let pull = match &self.foundries {
                _ if !matters => continue,
                Some(foundries) if prize.is_foundry => pull * foundries.chance_of_visit(prize.at),
                _ => pull,
            };
            if pull == 0.0 {
                continue;
            }
            if distance < longest_move {
                in_range.push((pull, prize.planet));
            }
            if distance < farthest
                && strongest.is_none_or(|(most, _)| pull > most)
                && !game.is_left_to_teammate(context.player, prize.planet)
            {
                strongest = Some((pull, prize.at));
            }
        }
        in_range.sort_by(|a, b| b.0.total_cmp(&a.0));
        Direction {
            destination: if self.goal == Goal::Center {
                Some(Coord::ORIGIN)
            } else {
                strongest.map(|(_, at)| at)
            },
            in_range: in_range
                .into_iter()
                .take(tuning::PRIZES_PER_PLANET)
                .map(|(_, planet)| planet)
                .collect(),
        }
    }
}

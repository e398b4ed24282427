//! The parameters of the opening planner that the tuner searches for. Their values are in `planner_params.toml`.
//!
//! Unless a parameter says otherwise, a share is a share of a planet's energy cap. Seconds are given for round 5,
//! and shrink in a faster world. An array has an entry for each [`LevelClass`](crate::play::sim::LevelClass).

use super::{Definition, Unit, opening::USUAL_FOUNDRY_WEIGHTS};
use crate::{
    game::world::{
        World,
        rules::{EnergyRules, JunkRule},
    },
    play::sim::Goal,
};
use serde::Deserialize;
use std::{slice, sync::LazyLock};

const DATA_FILE: &str = include_str!("planner_params.toml");

static TUNED: LazyLock<TunedValues> =
    LazyLock::new(|| toml::from_str(DATA_FILE).expect("planner_params.toml has a value for every parameter"));

/// Declares a struct of parameters, each with a unit and a range.
macro_rules! parameters {
    ($(#[$struct_doc:meta])* $struct:ident {
        $($(#[$doc:meta])* $name:ident: $type:ty, $unit:ident in $min:literal..=$max:literal;)*
    }) => {
        $(#[$struct_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $struct {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl $struct {
            fn parameters(&mut self) -> Vec<Parameter<'_>> {
                vec![$(Parameter {
                    definition: definition!($name, $unit, $min, $max),
                    values: self.$name.values_mut(),
                }),*]
            }
        }
    };
}

parameters! {
    /// The parameters that are tuned for each family of rules.
    RulesParams {
        /// The value of a unit of energy that a planet could send to other planets, near the end of the game.
        export_value: [f32; 6], ValuePerUnit in 0.001..=2;
        /// The extra worth of that energy at the start, when it has time to compound. A value of 1 doubles its
        /// worth.
        compounding: f32, Factor in 0.1..=20;
        /// How many seconds farther the planner looks ahead, for each second that has passed.
        lookahead_growth: f32, Factor in 0.01..=3;
        /// How much exports count on a planet that has no neighbour left to capture.
        interior_weight: f32, Weight in 0.01..=1.5;
        /// How much the energy above half the cap counts. Such energy is cheap, because a full planet stops
        /// growing.
        surplus_weight: f32, Weight in 0.01..=1.5;
        /// The time that a planet keeps for filling up before the end.
        filling_time: f32, TimeScales in 0.5..=12;
        /// How much more a move counts at the start if it leads straight away from home.
        outward_bonus: f32, Weight in 0.01..=5;
        /// The energy at which a planet is *ready*, which means that it makes any move that gains more than
        /// it costs.
        ready_share: [f32; 6], Share in 0.01..=0.97;
        /// How often a planet that is not ready looks for an urgent move.
        check_seconds: f32, Seconds in 60..=10_000;
        /// A planet also looks for an urgent move when an arrival lifts its energy above this share.
        wake_share: f32, Share in 0.01..=1;
        /// A move is urgent if it gains this many times its cost.
        urgent_gain_ratio: f32, Factor in 1..=20;
        /// The energy that a sender usually keeps.
        keep_share: [f32; 6], Share in 0.001..=0.9;
        /// The least energy that a sender keeps in order to make a capture.
        least_keep_share: f32, Share in 0.001..=0.9;
        /// The energy to which a move tries to fill its target.
        fill_share: [f32; 6], Share in 0.1..=5;
        /// The least energy that a capture should leave on its target.
        capture_share: [f32; 6], Share in 0.001..=1.5;
        /// How much an attack counts if further attacks are needed to capture its target.
        pooling_weight: f32, Weight in 0.05..=10;
        /// The fixed part of the expected time between such attacks.
        pooling_seconds: f32, Seconds in 5..=1000;
        /// The part of that time which depends on how fast the sender grows.
        pooling_time: f32, TimeScales in 0.005..=2;
        /// How much less a first attack counts for each attack that must follow. If none follows, the player
        /// is stuck with the target's junk.
        pooling_risk: f32, Weight in 0.001..=1;
        /// How much the gain from an upgrade counts.
        upgrade_weight: [f32; 6], Weight in 0.05..=10;
        /// How much more a planet's exports are worth after an upgrade, because of its longer range.
        upgrade_export_bonus: f32, Weight in 0.005..=2;
        /// The least that spending a unit of silver must gain, near the end of the game.
        silver_price: f32, ValuePerUnit in 0.01..=5;
        /// The price of a unit of junk, where junk cannot be shed.
        junk_price: f32, ValuePerUnit in 0.5..=500;
        /// How much that price rises as the room for junk runs out.
        junk_scarcity: f32, Weight in 0.1..=20;
        /// That price rises with this power of the time left, measured in lookaheads.
        junk_saving: f32, Exponent in 0.1..=6;
        /// That price halves after this long without a capture.
        junk_patience: f32, Seconds in 60..=20_000;
        /// Where junk can be shed: its price when no room is left, as a multiple of the value that shedding
        /// it loses.
        shedding_weight: f32, Factor in 0.1..=10;
        /// Where junk can be shed: the price that is added to that, at the start of the game.
        least_junk_price: f32, ValuePerUnit in 1..=500;
        /// The share of a planet's energy that is expected to be of use after the planet is abandoned.
        salvaged_share: f32, Share in 0.01..=1;
        /// Abandoning is considered for a planet that is worth less than this many times the usual profit of
        /// a move.
        abandoning_limit: f32, Factor in 0.05..=10;
        /// The fixed part of the profit that a step must make to be worth a turn.
        turn_value: f32, Value in 0.05..=50;
        /// The share of a move's usual profit that a step must make on top of `turn_value`.
        least_profit_share: f32, Share in 0.0001..=0.5;
        /// The further share of the usual profit that a step must make for each turn that its planet has
        /// waited.
        turn_backlog: f32, Share in 0.001..=1;
        /// The first wait of a ready planet with nothing to do, as a share of its cap divided by its growth.
        idle_wait: f32, Share in 0.02..=3;
        /// The most that later waits add to the first wait, as a share of the time that has passed.
        longest_idle_share: f32, Share in 0.005..=1;
        /// The time between a planet's reviews of all its neighbours, for each planet that the player owns.
        review_seconds: f32, Seconds in 0.5..=200;
        /// Between reviews, a planet considers only the neighbours whose profit was at least this share of
        /// the best profit.
        shortlist_ratio: f32, Share in 0.01..=1;
    }
}

parameters! {
    /// The parameters that are tuned for each goal.
    GoalParams {
        /// How much the energy that is held at the end counts.
        kept_weight: f32, Weight in 0.005..=2;
        /// The factor on `outward_bonus`.
        outward_weight: f32, Factor in 0.005..=20;
        /// The factor on the parts of a turn's price that depend on the usual profit.
        turn_weight: f32, Factor in 0.1..=10;
        /// The value of a unit of silver, or of a unit of distance towards the centre.
        prize_value: f32, ValuePerUnit in 0..=100;
        /// How much more a move counts if it leads straight towards its planet's destination.
        destination_bonus: f32, Weight in 0..=30;
        /// The least that a move counts, whichever way it leads. A home may have to grow away from its
        /// destination at first.
        least_heading: f32, Weight in 0..=1;
        /// Energy may flow to a smaller planet if the move gains at least this share of its length towards
        /// the destination. A value above 1 forbids such moves.
        relay_heading: f32, Share in 0.1..=2;
        /// A prize's attraction is its value divided by its cost in energy. This offset is added to the cost.
        cost_offset: f32, Energy in 100..=20_000;
        /// The attraction is also divided by the square of the prize's distance. This offset is added to the
        /// distance.
        distance_offset: f32, Spacings in 1..=60;
        /// A prize can be a destination if it lies within this share of the distance that a move can fly in
        /// the time left.
        travel_share: f32, Share in 0.05..=4;
        /// How much it counts to send silver away from a field that would otherwise fill up.
        draining_weight: f32, Weight in 0..=3;
        /// How much it counts to send silver to a spacetime rip.
        withdrawing_weight: f32, Weight in 0..=3;
        /// When playing for points, how much it counts to send silver to a planet that is nearer to a rip.
        relaying_weight: f32, Weight in 0..=5;
        /// What a spacetime rip is worth, for each of its levels. When playing for points, the level is squared.
        rip_silver: f32, Silver in 0..=5000;
        /// The value of a foundry whose artifact scores the usual points.
        foundry_value: f32, Value in 0..=200_000;
        /// A foundry's value rises with this power of its artifact's points.
        foundry_exponent: f32, Exponent in 0..=3;
        /// A foundry counts half if it is this far from the gear ship.
        ship_distance: f32, Spacings in 0..=200;
        /// To the gear ship, points that come this share of the game later count 1/e as much.
        ship_patience: f32, Share in 0..=5;
    }
}

/// The parameters with which the opening planner plays one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlannerParams {
    pub rules: RulesParams,
    pub goal: GoalParams,
}

/// One parameter, whose values can be changed.
pub struct Parameter<'a> {
    pub definition: Definition,
    /// A single value, or a value for each level class.
    pub values: &'a mut [f32],
}

/// The contents of `planner_params.toml`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TunedValues {
    rules: RulesTables,
    goals: GoalTables,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesTables {
    /// Tuned on round 5's rules.
    logistic: RulesParams,
    /// Tuned on Aztec's rules, under which an empty planet grows as fast as any other, and there is no junk.
    linear: RulesParams,
    /// Tuned on Punk's rules, under which junk is never shed and limits an empire to about 17 planets.
    lasting_junk: RulesParams,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct GoalTables {
    energy: GoalParams,
    silver: GoalParams,
    artifacts: GoalParams,
    center: GoalParams,
    /// Tuned on a round that scores only silver. See [`GoalTables::for_points`].
    points: GoalParams,
}

impl PlannerParams {
    /// The tuned parameters for this world's rules and this goal.
    pub fn tuned_for(world: &World, goal: Goal) -> Self {
        TunedValues::current().params(world, goal)
    }
}

impl TunedValues {
    /// The values that dfmap was built with.
    pub fn current() -> Self {
        TUNED.clone()
    }

    /// The parameters for this world's rules and this goal.
    pub fn params(mut self, world: &World, goal: Goal) -> PlannerParams {
        let goal =
            if goal == Goal::Points { self.goals.for_points(world) } else { *self.goals.table_for(goal) };
        PlannerParams { rules: *self.rules.table_for(world), goal }
    }

    /// The parameters that a search should vary. Playing for energy tunes the table of the world's rules. Playing for
    /// any other goal tunes the table of that goal.
    pub fn searched_parameters(&mut self, world: &World, goal: Goal) -> Vec<Parameter<'_>> {
        if goal == Goal::Energy {
            self.rules.table_for(world).parameters()
        } else {
            self.goals.table_for(goal).parameters()
        }
    }

    /// Every table, with its name in the data file.
    pub(super) fn tables(&mut self) -> [(&'static str, Vec<Parameter<'_>>); 8] {
        [
            ("rules.logistic", self.rules.logistic.parameters()),
            ("rules.linear", self.rules.linear.parameters()),
            ("rules.lasting_junk", self.rules.lasting_junk.parameters()),
            ("goals.energy", self.goals.energy.parameters()),
            ("goals.silver", self.goals.silver.parameters()),
            ("goals.artifacts", self.goals.artifacts.parameters()),
            ("goals.center", self.goals.center.parameters()),
            ("goals.points", self.goals.points.parameters()),
        ]
    }

    /// The text of a data file that holds these values, under the present file's opening comment.
    pub fn into_toml(mut self) -> String {
        let mut lines: Vec<_> =
            DATA_FILE.lines().take_while(|line| line.starts_with('#')).map(String::from).collect();
        for (table, parameters) in self.tables() {
            lines.push(format!("\n[{table}]"));
            lines.extend(parameters.iter().map(|Parameter { definition, values }| match values {
                [value] => format!("{} = {value:?}", definition.name),
                _ => format!("{} = {values:?}", definition.name),
            }));
        }
        lines.join("\n") + "\n"
    }
}

impl RulesTables {
    fn table_for(&mut self, world: &World) -> &mut RulesParams {
        let rules = world.rules.moves();
        match (rules.energy, rules.junk) {
            (EnergyRules::Logistic, JunkRule::FirstMove) => &mut self.logistic,
            (EnergyRules::Logistic, JunkRule::TakenByOwner) => &mut self.lasting_junk,
            (EnergyRules::Linear | EnergyRules::OlderLinear, _) => &mut self.linear,
        }
    }
}

impl GoalTables {
    fn table_for(&mut self, goal: Goal) -> &mut GoalParams {
        match goal {
            Goal::Silver => &mut self.silver,
            Goal::Artifacts => &mut self.artifacts,
            Goal::Center => &mut self.center,
            Goal::Points => &mut self.points,
            Goal::Energy | Goal::Target => &mut self.energy,
        }
    }

    /// Mixes the tables for withdrawing silver and for collecting artifacts, by what each scores in `world`. A point
    /// then has the same value, whichever way it is scored.
    fn for_points(&self, world: &World) -> GoalParams {
        let (silver, artifacts) = (self.points, self.artifacts);
        let foundry_points = if world.scores_artifacts() { usual_foundry_points(world) } else { 0.0 };
        let by_silver = world.points_per_silver() as f32 / silver.prize_value;
        let by_artifacts = foundry_points / artifacts.foundry_value;
        let share = if by_artifacts > 0.0 { by_artifacts / (by_silver + by_artifacts) } else { 0.0 };
        let mixed = |part: fn(GoalParams) -> f32| part(silver) + share * (part(artifacts) - part(silver));
        GoalParams {
            kept_weight: mixed(|table| table.kept_weight),
            outward_weight: mixed(|table| table.outward_weight),
            turn_weight: mixed(|table| table.turn_weight),
            destination_bonus: mixed(|table| table.destination_bonus),
            least_heading: mixed(|table| table.least_heading),
            relay_heading: mixed(|table| table.relay_heading),
            cost_offset: mixed(|table| table.cost_offset),
            distance_offset: mixed(|table| table.distance_offset),
            travel_share: mixed(|table| table.travel_share),
            prize_value: (1.0 - share) * silver.prize_value,
            foundry_value: share * artifacts.foundry_value,
            foundry_exponent: artifacts.foundry_exponent,
            ship_distance: artifacts.ship_distance,
            ship_patience: artifacts.ship_patience,
            ..silver
        }
    }
}

/// The points of a usual foundry among those that an opening captures.
pub fn usual_foundry_points(world: &World) -> f32 {
    (2..)
        .zip(USUAL_FOUNDRY_WEIGHTS)
        .map(|(level, weight)| weight * world.average_artifact_points(level))
        .sum::<f64>() as f32
}

/// Gives a single value and an array of values the same form.
trait Values {
    fn values_mut(&mut self) -> &mut [f32];
}

impl Values for f32 {
    fn values_mut(&mut self) -> &mut [f32] {
        slice::from_mut(self)
    }
}

impl Values for [f32; 6] {
    fn values_mut(&mut self) -> &mut [f32] {
        self
    }
}

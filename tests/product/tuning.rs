//! The planners' tuned numbers, and the data file that the tuner writes.

use dfmap::{
    Goal, World,
    internal::tuning::{self, PlannerParams, TunedValues},
};

#[test]
fn every_tuned_number_is_in_its_range() {
    let mut outside = Vec::new();
    for (group, definition, values) in tuning::all() {
        // The tuner stores the ends of a range as `f32`, so the comparison uses that precision.
        let range = *definition.range.start() as f32..=*definition.range.end() as f32;
        if values.is_empty() || !values.iter().all(|&value| range.contains(&(value as f32))) {
            outside.push(format!("{group}.{} = {values:?}, outside {range:?}", definition.name));
        }
    }
    assert!(outside.is_empty(), "{outside:#?}");
}

#[test]
fn the_data_file_is_what_the_tuner_would_write() {
    let stored = include_str!("../../src/play/tuning/planner_params.toml");
    assert_eq!(TunedValues::current().into_toml(), stored.replace("\r\n", "\n"));
}

#[test]
fn a_searched_parameter_changes_only_the_games_that_it_was_searched_for() {
    let [round5, aztec] = ["round5", "aztec"].map(|name| World::preset(name).unwrap());
    let games = [(&round5, Goal::Energy), (&aztec, Goal::Energy), (&round5, Goal::Silver)];
    for (goal, expected) in [(Goal::Energy, [false, true, false]), (Goal::Silver, [false, false, true])] {
        let mut values = TunedValues::current();
        values.searched_parameters(&aztec, goal)[0].values[0] *= 2.0;
        let changed = games
            .map(|(world, goal)| values.clone().params(world, goal) != PlannerParams::tuned_for(world, goal));
        assert_eq!(changed, expected, "{goal}");
    }
}

//! Configurations with random damage. The seeds are fixed, so a failure can be repeated.

use crate::support::*;
use dfmap::{Coord, Error, World};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::{Value, json};
use std::{fs, sync::LazyLock};

/// One dump for each fork.
static DUMPS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let forks =
        ["arena.json", "ares.json", "punk.json", "aztec.json"].map(|name| vector(name)["constants"].clone());
    let mut official = vector("chain-a.json")["dump"].clone();
    official["worldRadius"] = 9000.into();
    [official].into_iter().chain(forks).collect()
});

/// A world must either be refused with a message, or answer questions without a panic.
fn refused_or_usable(text: &str) -> Result<Option<World>, TestCaseError> {
    match World::from_text(text) {
        Ok(world) => {
            let dense =
                world.with("WORLD_RADIUS", "50000").and_then(|world| world.with("PLANET_RARITY", "1"));
            prop_assert!(dense.is_ok(), "a world's own values are refused: {:?}", dense.err());
            let dense = dense.unwrap();
            for planet in
                [0, 1, 77_777, i32::MAX].into_iter().filter_map(|x| dense.planet_at(Coord::new(x, -x)))
            {
                dense.stats(&planet);
                prop_assert!(planet.level <= 9);
            }
            Ok(Some(world))
        }
        Err(Error::Config { problem, .. }) => {
            prop_assert!(!problem.to_string().is_empty());
            Ok(None)
        }
        Err(other) => Err(TestCaseError::fail(format!("{other:?}"))),
    }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let values = json!([
        null,
        true,
        0,
        1,
        -1,
        255,
        256,
        0.5,
        1e9,
        1e300,
        9007199254740991_u64,
        "",
        "x",
        "12.000",
        [],
        {},
        [[]]
    ]);
    prop::sample::select(list(&values).to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_is_refused_or_read(use_toml: bool, edits in prop::collection::vec((any::<Index>(), 0..3_usize, "[ -~\n]{0,2}"), 1..4)) {
        let mut text = if use_toml { fs::read_to_string(data("dense.toml")).unwrap() } else { DUMPS[0].to_string() };
        for (place, removed, inserted) in edits {
            let start = place.index(text.len());
            text.replace_range(start..text.len().min(start + removed), &inserted);
        }
        refused_or_usable(&text)?;
    }

    #[test]
    fn an_odd_value_is_refused_or_changes_only_its_own_key(fork: Index, place: Index, value in odd_value()) {
        let mut dump = fork.get(&DUMPS).clone();
        let original = World::from_text(&dump.to_string()).unwrap();
        let pointer = place.get(&pointers(&dump, "")).clone();
        *dump.pointer_mut(&pointer).unwrap() = value.clone();
        if let Some(world) = refused_or_usable(&dump.to_string())? {
            let is_hash_key = pointer.contains("_KEY");
            prop_assert!(!is_hash_key || value.is_number(), "{pointer} = {value} was accepted");
            let may_move_the_rim = ["RADIUS", "Radius", "RARITY", "THRESHOLDS", "Thresholds"].iter().any(|word| pointer.contains(word));
            prop_assert!(may_move_the_rim || world.radius() == original.radius(), "{pointer} = {value} moved the rim");
        }
    }
}

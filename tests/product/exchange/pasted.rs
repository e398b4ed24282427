//! The game's map files in the forms in which people paste them, and with random damage.

use crate::support::*;
use dfmap::{Import, Map, Rect, World};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use serde_json::{Value, json};
use std::{fs, sync::LazyLock};

/// A game file of 29 planets in one chunk, and its world.
static FILE: LazyLock<String> = LazyLock::new(|| vector("forged-rarity-map.json").to_string());
static WORLD: LazyLock<World> = LazyLock::new(|| World::from_file(data("pasted-world.toml")).unwrap());

fn imported_planets(bytes: impl AsRef<[u8]>) -> Result<u64, String> {
    let sandbox = Sandbox::new();
    let import = Import::new(sandbox.path("m.dfmap")).world(&WORLD).files([sandbox.write("pasted", bytes)]);
    import.run().map(|imported| imported.checked).map_err(|error| error.to_string())
}

#[test]
fn a_map_loads_in_every_wrapping_that_a_configuration_does() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("import m.dfmap @pasted-map-fenced.txt --world @pasted-world.toml")["planets"],
        29
    );

    let file = FILE.as_str();
    let pretty = serde_json::to_string_pretty(&vector("forged-rarity-map.json")).unwrap();
    let quoted = json!(file).to_string();
    let wrappings = [
        format!("'{file}'\n"),
        format!("\"{file}\""),
        format!("`{file}`;"),
        format!("\"{}\"\r\n", file.replace('"', "\"\"")),
        format!("{file};\r\n\u{1a}"),
        format!("```\r\n'{file}'\r\n```"),
        file.replace('"', "“").replace('-', "−").replace(':', ":\u{a0}\u{200b}"),
        quoted[1..quoted.len() - 1].into(),
        json!(quoted).to_string(),
        json!(pretty).to_string(),
        json!({"chunks": file}).to_string(),
        file[1..file.len() - 1].into(),
        format!("// my map\n{}", pretty.replace("\"x\"", "x").replace('"', "'").replace("}\n", "},\n")),
    ];
    for text in wrappings {
        assert_eq!(imported_planets(&text), Ok(29), "{text:.80}");
    }
    assert_eq!(imported_planets(utf16(&format!("```\n{file}\n```"), u16::to_be_bytes)), Ok(29));
}

#[test]
fn a_large_chunk_streams_inside_its_wrapping_and_other_text_has_a_limit() {
    let padded = FILE.replace("{\"coords\"", &format!("{}{{\"coords\"", " ".repeat(600_000)));
    assert!(padded.len() > 17_000_000);
    assert_eq!(imported_planets(format!("```json\n{}\n```", json!(padded))), Ok(29));

    let endless = format!("[{{\"note\": \"{}\"}}]", "a".repeat(17_000_000));
    assert!(imported_planets(endless).unwrap_err().contains("more than 16 MB"));
    for deep in ["[".repeat(100_000) + "x", "{chunks:".repeat(100_000), "[".repeat(17_000_000)] {
        assert!(imported_planets(deep).unwrap_err().contains("othing was imported"));
    }
}

/// Imports `bytes` into a map that has some planets. The import must either change nothing, or add only real
/// planets.
fn assert_safe(bytes: &[u8]) {
    static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        sandbox.ok("scan @pasted-world.toml -o m.dfmap --rect -32,0,32,32");
        sandbox.read("m.dfmap")
    });
    let sandbox = Sandbox::new();
    let path = sandbox.write("m.dfmap", &*MAP);
    let outcome = Import::new(&path).files([sandbox.write("mutated", bytes)]).run();
    assert_eq!(sandbox.files(), ["m.dfmap", "mutated"]);
    if outcome.is_err() {
        return assert!(fs::read(&path).unwrap() == *MAP, "a refusal changed the map");
    }
    let map = Map::open(&path).unwrap();
    for planet in map.planets(Rect::new(-(1 << 31), -(1 << 31), 1 << 31, 1 << 31).unwrap()) {
        let planet = planet.unwrap();
        assert_eq!(WORLD.planet_at(planet.at), Some(planet));
        assert!(map.covers(dfmap::Region::disc(planet.at, 0)).unwrap());
    }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let edges =
        json!([null, true, "", "15", "NaN", [], {}, 0.5, 1e300, 16, 256, 16384, -128, i32::MIN, u64::MAX]);
    prop_oneof![prop::sample::select(list(&edges).to_vec()), (-130..130).prop_map(Value::from)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changed_bytes_never_put_a_wrong_planet_in_a_map(
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, prop::sample::select(&b"0179af-.e\"'\\,:[]{}` \0\xff"[..])), 1..3),
    ) {
        let mut bytes = FILE.clone().into_bytes();
        for (place, removed, added) in edits {
            let start = place.index(bytes.len() - removed);
            bytes.splice(start..start + removed, [added]);
        }
        assert_safe(&bytes);
    }

    #[test]
    fn changed_values_never_put_a_wrong_planet_in_a_map(place in any::<Index>(), value in odd_value()) {
        let mut file = vector("forged-rarity-map.json");
        let pointer = place.get(&[pointers(&file, ""), vec![String::new()]].concat()).clone();
        *file.pointer_mut(&pointer).unwrap() = value;
        assert_safe(file.to_string().as_bytes());
    }

    #[test]
    fn a_file_that_is_cut_short_is_refused(end in any::<Index>()) {
        let refusal = imported_planets(&FILE[..1 + end.index(FILE.len() - 1)]).unwrap_err();
        prop_assert!(refusal.contains("ends too early"), "{}", refusal);
    }
}

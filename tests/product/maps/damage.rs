//! A damaged map is refused or repaired, and never gives a wrong answer.

use crate::support::*;
use dfmap::{Error, Export, Import, Map};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// A quick hash and many planets.
const SCAN: &str = "scan round5 --set MIMC_ROUNDS=5 --set PLANET_RARITY=64 --radius 200";
const PAGE: usize = 4096;

fn scanned() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SCAN} -o s.dfmap"));
    sandbox
}

/// Makes a map look as if dfmap 0.1.0 had written it.
fn strip_checksums(sandbox: &Sandbox, map: &str) {
    sandbox.sql(map, "DROP TABLE checksums; DELETE FROM meta WHERE key = 'universe'; VACUUM");
}

fn export(sandbox: &Sandbox, map: &str) -> Result<Vec<u8>, Error> {
    let mut json = Vec::new();
    Export::new(&Map::open(sandbox.path(map))?).to_writer(&mut json)?;
    Ok(json)
}

/// The offsets of the bytes that are in use in the pages of the small tables and the schema.
fn offsets_outside_planets(sandbox: &Sandbox, bytes: &[u8]) -> Vec<usize> {
    let db = rusqlite::Connection::open(sandbox.path("s.dfmap")).unwrap();
    let mut select = db.prepare("SELECT pageno - 1 FROM dbstat WHERE name != 'planet'").unwrap();
    let pages = select.query_map((), |row| row.get::<_, u32>(0)).unwrap().map(|page| page.unwrap() as usize);
    // Each page gets the same number of flips, however little it holds.
    let spread = |page: usize| {
        let used: Vec<_> = (page * PAGE..(page + 1) * PAGE).filter(|&offset| bytes[offset] != 0).collect();
        (0..PAGE).map(move |index| used[index % used.len()])
    };
    pages.flat_map(spread).collect()
}

/// Copies of `s.dfmap` with one bit flipped, half of them outside the planets' table.
fn flipped_copies(sandbox: &Sandbox, count: usize) -> impl Iterator<Item = (String, Vec<u8>)> {
    let good = sandbox.read("s.dfmap");
    let small_tables = offsets_outside_planets(sandbox, &good);
    let mut random = Pcg32::seed_from_u64(11);
    (0..count).map(move |number| {
        let offset = match number % 2 {
            0 => random.random_range(0..good.len()),
            _ => small_tables[random.random_range(0..small_tables.len())],
        };
        let bit = random.random_range(0..8);
        let mut bytes = good.clone();
        bytes[offset] ^= 1 << bit;
        (format!("bit {bit} of byte {offset}"), bytes)
    })
}

#[test]
fn a_flipped_bit_never_changes_an_export() {
    for has_checksums in [true, false] {
        let sandbox = scanned();
        if !has_checksums {
            strip_checksums(&sandbox, "s.dfmap");
        }
        let good = export(&sandbox, "s.dfmap").unwrap();
        let mut refused = 0;
        for (flip, bytes) in flipped_copies(&sandbox, 600) {
            sandbox.write("flipped.dfmap", bytes);
            match export(&sandbox, "flipped.dfmap") {
                Ok(json) => assert!(json == good, "{flip} changed the export (checksums: {has_checksums})"),
                Err(error) => {
                    assert!(error.to_string().contains("the map is damaged"), "{flip}: {error}");
                    refused += 1;
                }
            }
        }
        assert!(refused > 250, "only {refused} flips were noticed");
    }
}

#[test]
fn a_flipped_bit_never_reaches_another_map() {
    let sandbox = scanned();
    let good = export(&sandbox, "s.dfmap").unwrap();
    let world = Map::open(sandbox.path("s.dfmap")).unwrap().world().clone();
    for (flip, bytes) in flipped_copies(&sandbox, 100) {
        let source = sandbox.write("flipped.dfmap", bytes);
        let copy = sandbox.path("copy.dfmap");
        match Import::new(&copy).world(&world).files([source]).run() {
            Ok(_) => {
                assert!(export(&sandbox, "copy.dfmap").unwrap() == good, "{flip}");
                std::fs::remove_file(copy).unwrap();
            }
            Err(error) => assert!(error.to_string().contains("damaged") && !copy.exists(), "{flip}: {error}"),
        }
    }
}

#[test]
fn a_map_that_is_cut_short_does_not_open() {
    let sandbox = scanned();
    let good = sandbox.read("s.dfmap");
    let lengths = (1..200).map(|cut| good.len() - cut).chain((1..good.len()).step_by(1021));
    for length in lengths.chain((PAGE..good.len()).step_by(PAGE)) {
        let error = Map::open(sandbox.write("cut.dfmap", &good[..length])).err().unwrap();
        assert!(matches!(error, Error::Map { .. }), "{length}: {error:?}");
        assert!(error.to_string().contains("the map is damaged"), "{length}: {error}");
    }

    sandbox.write("cut.dfmap", &good[..good.len() - 40]);
    for line in
        ["export cut.dfmap -o a.json", "planets cut.dfmap", "spawn cut.dfmap", "import b.dfmap cut.dfmap"]
    {
        sandbox.says(line, 1, &["cut.dfmap", "the map is damaged"]);
    }
    assert_eq!(sandbox.files(), ["cut.dfmap", "s.dfmap"]);
}

#[test]
fn verify_finds_and_repairs_every_value_out_of_range() {
    let sandbox = scanned();
    let good = sandbox.read("s.dfmap");
    let good_rows = sandbox.rows("s.dfmap");
    let good_info = sandbox.json("info s.dfmap");
    let good_export = export(&sandbox, "s.dfmap").unwrap();
    let planet_changes = [
        "level = 10",
        "level = -1",
        "level = 'high'",
        "perlin = 300",
        "biomebase = 1.5",
        "space = 4",
        "biome = 10",
        "type = 5",
        "bonuses = bonuses + 64",
        "origin = 1",
        "origin = 3",
        "id = x'00'",
        "y = y + (1 << 40)",
        "y = y + 0.5",
    ];
    let other_changes = [
        "DELETE FROM planet WHERE x % 50 = 0",
        "UPDATE levels SET planets = -5 WHERE level = 2",
        "DELETE FROM levels WHERE level = 9",
        "UPDATE checksums SET planets = planets + 1",
        "INSERT INTO regions VALUES ('nowhere')",
    ];
    let changes = planet_changes.map(|change| format!("UPDATE planet SET {change} WHERE x % 50 = 0"));
    for change in changes.iter().map(String::as_str).chain(other_changes) {
        sandbox.write("m.dfmap", &good);
        sandbox.sql("m.dfmap", change);
        assert!(export(&sandbox, "m.dfmap").ok().is_none_or(|json| json == good_export), "{change}");
        let (report, _) = sandbox.run("verify m.dfmap", 1);
        assert!(!report.contains("repaired"), "{change}");

        assert_eq!(sandbox.json("verify m.dfmap --repair")["repaired"], true, "{change}");
        assert!(sandbox.rows("m.dfmap") == good_rows, "{change}");
        assert_eq!(sandbox.json("info m.dfmap")["levels"], good_info["levels"], "{change}");
        assert!(export(&sandbox, "m.dfmap").unwrap() == good_export, "{change}");
        assert_eq!(sandbox.json("verify m.dfmap --rescan --repair")["repaired"], false, "{change}");
    }
}

#[test]
fn a_wrong_square_is_found_and_can_be_scanned_again() {
    for change in ["side = 17", "x = x + 16", "source = 7"] {
        let sandbox = scanned();
        let good_rows = sandbox.rows("s.dfmap");
        sandbox.sql("s.dfmap", &format!("UPDATE coverage SET {change} WHERE x = 0 AND y = 0"));
        sandbox.says(
            "export s.dfmap -o a.json",
            1,
            &["the map is damaged", "verify s.dfmap --rescan --repair"],
        );
        assert!(sandbox.run("verify s.dfmap", 1).0.contains("scanned squares"));
        sandbox.ok("verify s.dfmap --rescan --repair");
        sandbox.ok(&format!("{SCAN} -o s.dfmap"));
        assert!(sandbox.rows("s.dfmap") == good_rows, "{change}");
        assert!(export(&sandbox, "s.dfmap").is_ok(), "{change}");
    }
}

#[test]
fn a_damaged_key_is_not_repaired_by_deleting_the_planets() {
    let sandbox = scanned();
    let good_rows = sandbox.rows("s.dfmap");
    sandbox.sql("s.dfmap", "UPDATE meta SET value = replace(value, ':115,', ':114,')");
    sandbox.says("planets s.dfmap", 1, &["the map is damaged", "keys"]);
    strip_checksums(&sandbox, "s.dfmap");
    sandbox.says("verify s.dfmap --repair", 1, &["the map is damaged", "keys"]);
    assert!(sandbox.rows("s.dfmap") == good_rows);
}

#[test]
fn a_map_of_the_first_release_gains_checksums_and_exports_the_same() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.dfmap", std::fs::read(data("v1.dfmap")).unwrap());
    let before = export(&sandbox, "v1.dfmap").unwrap();
    assert_eq!(sandbox.json("verify v1.dfmap --repair")["repaired"], false);
    assert!(export(&sandbox, "v1.dfmap").unwrap() == before);

    // The digest is part of the format, so these numbers never change.
    let db = rusqlite::Connection::open(sandbox.path("v1.dfmap")).unwrap();
    let select = "SELECT planets, digest FROM checksums WHERE x = -1024 AND y = -1024";
    let checksum: (i64, i64) = db.query_row(select, (), |row| row.try_into()).unwrap();
    assert_eq!(checksum, (19, -4_176_750_440_965_017_546));
}

#[test]
fn a_map_with_only_some_checksums_exports_whole() {
    let sandbox = scanned();
    let good = export(&sandbox, "s.dfmap").unwrap();
    sandbox.ok(&format!("{} -o mixed.dfmap", SCAN.replace("200", "100")));
    strip_checksums(&sandbox, "mixed.dfmap");
    sandbox.ok(&format!("{SCAN} -o mixed.dfmap"));
    assert!(export(&sandbox, "mixed.dfmap").unwrap() == good);
    sandbox.ok("verify mixed.dfmap");
}

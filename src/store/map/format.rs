//! The file format: its version, and the tables of an empty map.

use crate::game::world::{Biome, Bonus, Named, Origin, PlanetType, Space, VariantArray};
use rusqlite::Connection;

/// "DFMP", in SQLite's header.
pub const APPLICATION_ID: [u8; 4] = *b"DFMP";
/// Every released version must keep opening: see `tests/data/v1.dfmap`.
pub const VERSION: i32 = 1;

pub fn create_tables(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
    db.pragma_update(None, "user_version", VERSION)?;
    db.execute_batch(include_str!("schema.sql"))?;

    let bonus = |(bit, name)| format!("iif(bonuses & {}, '{name} ', '')", 1 << bit);
    let bonuses: Vec<_> = Bonus::VARIANTS.iter().enumerate().map(bonus).collect();
    db.execute_batch(&format!(
        "CREATE VIEW planets AS SELECT x, y, lower(hex(id)) AS id, perlin, biomebase, {}, {}, level, {}, \
         rtrim({}) AS bonuses, {} FROM planet",
        in_words::<Space>("space"),
        in_words::<Biome>("biome"),
        in_words::<PlanetType>("type"),
        bonuses.join(" || "),
        in_words::<Origin>("origin"),
    ))
}

fn in_words<T: Named>(column: &str) -> String {
    let cases: String = T::VARIANTS
        .iter()
        .enumerate()
        .map(|(number, name)| format!(" WHEN {number} THEN '{name}'"))
        .collect();
    format!("CASE {column}{cases} END AS {column}")
}

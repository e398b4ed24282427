//! Saving and loading the world that is stored in a map.

use super::failure;
use crate::{
    game::{
        config::Settings,
        hash::LocationId,
        world::{Chain, GameUrl, Origin, Provenance, Revealed, SourceKind, World},
    },
    report::Error,
};
use rusqlite::Connection;
use serde_json::{Map as Object, Value, json};
use std::{collections::HashMap, path::Path, sync::Arc};

/// Every value is stored, defaults too, so that a map does not depend on a later version's defaults.
pub fn save(db: &Connection, world: &World) -> rusqlite::Result<()> {
    let entries = [
        ("rules", Some(world.fork.name.to_owned())),
        ("parameters", Some(json!(world.config.values).to_string())),
        ("assumed", Some(json!(world.config.assumed).to_string())),
    ];
    for (key, value) in entries.into_iter().chain(notes(world)) {
        match value {
            Some(value) => db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))?,
            None => db.execute("DELETE FROM meta WHERE key = ?", [key])?,
        };
    }
    db.execute("DELETE FROM taken", ())?;
    let mut insert = db.prepare("INSERT INTO taken VALUES (?)")?;
    world.chain.taken.iter().try_for_each(|id| insert.execute([id.bytes()]).map(drop))
}

/// The optional rows of `meta`, which say where the world came from.
pub fn notes(world: &World) -> [(&'static str, Option<String>); 5] {
    let (chain, provenance) = (&world.chain, &world.config.provenance);
    let user_keys = &provenance.user_keys;
    [
        ("contract", chain.address.as_ref().map(ToString::to_string)),
        ("game_url", chain.game_url.as_ref().map(ToString::to_string)),
        ("knows_taken", chain.knows_taken.then(|| "true".into())),
        ("file_digest", provenance.file_digest.clone()),
        ("user_keys", (!user_keys.is_empty()).then(|| json!(user_keys).to_string())),
    ]
}

pub fn load(db: &Connection, path: &Path) -> Result<World, Error> {
    let (meta, mut chain) = read_tables(db).map_err(failure(path))?;
    let damaged = |key| super::damaged(path, format!("its {key} cannot be read"));
    let text = |key| meta.get(key).ok_or_else(|| damaged(key));

    let mut settings = Settings::new(path.display().to_string());
    settings.rules = Some(text("rules")?.clone());
    settings.assumed = serde_json::from_str(text("assumed")?).map_err(|_| damaged("assumed"))?;
    let parameters: Object<String, Value> =
        serde_json::from_str(text("parameters")?).map_err(|_| damaged("parameters"))?;
    for (key, value) in parameters {
        settings.add(&key, value);
    }
    chain.address =
        meta.get("contract").map(|address| address.parse()).transpose().map_err(|_| damaged("contract"))?;
    let game_url = meta.get("game_url").map(|url| GameUrl::of_running_game(url));
    chain.game_url = game_url.transpose().map_err(|_| damaged("game_url"))?;
    chain.knows_taken = chain.address.is_some() || meta.contains_key("knows_taken");
    let user_keys = meta.get("user_keys").map(|keys| serde_json::from_str(keys));
    settings.provenance = Provenance {
        kind: SourceKind::Map,
        file_digest: meta.get("file_digest").cloned(),
        user_keys: user_keys.transpose().map_err(|_| damaged("user_keys"))?.unwrap_or_default(),
        overrides: Vec::new(),
    };
    if chain.address.is_none() {
        // These revealed planets came from a world file, so the parameters already list them.
        chain.revealed.clear();
    }
    settings.chain = Arc::new(chain);
    settings.into_world()
}

fn read_tables(db: &Connection) -> rusqlite::Result<(HashMap<String, String>, Chain)> {
    let meta = db
        .prepare("SELECT key, value FROM meta")?
        .query_map((), |row| row.try_into())?
        .collect::<Result<Vec<(_, _)>, _>>()?;
    let taken = db
        .prepare("SELECT id FROM taken")?
        .query_map((), |row| row.get(0).map(LocationId))?
        .collect::<Result<_, _>>()?;
    let known =
        super::read::unmined_planets(db)?.into_iter().filter(|planet| planet.origin == Origin::Revealed);
    let mut revealed: Vec<_> =
        known.map(|planet| Revealed { at: planet.at, level: planet.level, kind: planet.kind }).collect();
    revealed.sort();
    Ok((meta.into_iter().collect(), Chain { taken, revealed, ..Chain::default() }))
}

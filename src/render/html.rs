//! The page: the files in `web/` and a scene's data, in one document. `web/data.js` describes the data.

use super::{Layer, Scene, marks::Marks, palette};
use crate::{
    Error,
    hash::{LocationId, Mimc},
    map::Map,
    output_file,
    spawn::{SpawnArea, SpawnCheck},
    world::{Biome, Bonus, Named, Planet, PlanetType, Space, VariantArray, World, rules::Site},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use std::{collections::HashMap, path::Path};

/// Beyond this many, a page keeps the larger planets. At 16 bytes each, they take 21 MB as text.
pub const MOST_PLANETS: usize = 1_000_000;

/// Each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../../web/data.js"),
    include_str!("../../web/dom.js"),
    include_str!("../../web/hash.js"),
    include_str!("../../web/camera.js"),
    include_str!("../../web/terrain.js"),
    include_str!("../../web/planets.js"),
    include_str!("../../web/overlay.js"),
    include_str!("../../web/gestures.js"),
    include_str!("../../web/panel.js"),
    include_str!("../../web/main.js"),
];

/// `url` is the game's address, which makes links complete.
pub fn write_html(scene: &Scene, url: Option<&str>, path: &Path) -> Result<(), Error> {
    // No tag can open or close inside the data, whatever a world is called.
    let data = data(scene, url)?.to_string().replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String =
        lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect();
    output_file::write(path, |file| {
        for line in include_str!("../../web/page.html").lines() {
            match line.trim() {
                "<!-- style -->" => writeln!(file, "<style>\n{}</style>", include_str!("../../web/page.css")),
                "<!-- data -->" => {
                    writeln!(file, "<script id=\"data\" type=\"application/json\">{data}</script>")
                }
                "<!-- script -->" => writeln!(file, "<script type=\"module\">\n{script}</script>"),
                _ => writeln!(file, "{line}"),
            }?;
        }
        Ok(())
    })
}

fn data(scene: &Scene, url: Option<&str>) -> Result<Value, Error> {
    let (world, params) = (scene.world, &scene.world.params);
    let marks = scene.map.map(|map| Marks::new(map, &scene.filter, MOST_PLANETS)).transpose()?;
    let squares = |map: &Map| -> Result<String, Error> {
        let coverage = map.coverage()?;
        Ok(packed(
            coverage
                .squares()
                .flat_map(|square| [square.corner.x, square.corner.y, square.side.ilog2() as i32]),
        ))
    };
    let homes = scene.homes.iter().map(|home| {
        json!({
            "at": home.planet.at,
            "score": home.score,
            "percentile": home.percentile,
            "reasons": home.reasons.as_ref().map(ToString::to_string),
            "link": home.link().map(|link| link.in_address(url.unwrap_or_default())),
            "ifTaken": home.if_taken,
            "provisional": home.still_to_scan.is_some(),
            "opening": scene.openings.iter().find(|opening| opening.home.at == home.planet.at),
        })
    });
    let colours =
        |layer: Layer| layer.key(false).into_iter().map(|(_, colour)| colour.css()).collect::<Vec<_>>();
    let constants =
        Mimc::new(0, Mimc::FULL_ROUNDS).constants().iter().map(|&constant| LocationId::from(constant));
    Ok(json!({
        "title": scene.title,
        "rules": world.rule_set.name,
        "keys": params.keys(),
        "rounds": params.mimc_rounds,
        "constants": constants.collect::<Vec<_>>(),
        "scale": params.perlin_length_scale,
        "mirrorX": params.perlin_mirror_x,
        "mirrorY": params.perlin_mirror_y,
        "radius": world.radius(),
        "innerRadius": world.rules.radii().inner,
        "rings": rings(world),
        "biomes": Space::VARIANTS.iter().map(|&space| (0..=32).map(|base| world.biome(space, base) as u8).collect()).collect::<Vec<Vec<_>>>(),
        "names": {"space": Space::names(), "biome": Biome::names(), "type": PlanetType::names(), "bonus": Bonus::names()},
        "colours": {"space": colours(Layer::Space), "biome": colours(Layer::Biome), "rim": palette::RIM.css()},
        "bounds": scene.bounds,
        "layer": if scene.layer == Layer::Space { "space" } else { "biome" },
        "coverage": scene.map.map(squares).transpose()?,
        "planets": marks.map(|marks| planets(world, marks)),
        "homes": homes.collect::<Vec<_>>(),
    }))
}

fn packed(numbers: impl Iterator<Item = i32>) -> String {
    BASE64_STANDARD.encode(numbers.flat_map(i32::to_le_bytes).collect::<Vec<_>>())
}

/// The rule set as a table, so that the page needs to know no fork.
fn rings(world: &World) -> Vec<Value> {
    let check = SpawnCheck::to_join(world);
    let ring = |distance_squared: u64| {
        let sites = || (0..=32).map(move |perlin| Site { distance_squared, perlin });
        json!({
            "from": distance_squared,
            "space": sites().map(|site| world.rules.space(site) as u8).collect::<Vec<_>>(),
            "spawn": sites().map(|site| u8::from(check.allows(world, site))).collect::<Vec<_>>(),
        })
    };
    SpawnArea::new(world).ring_starts(check).into_iter().map(ring).collect()
}

/// Planets share a few thousand sorts, each with its facts and stats. The page hashes an id when
/// it is needed, so only its last four bytes are kept, to find a planet by.
fn planets(world: &World, mut marks: Marks) -> Value {
    marks.by_level.iter_mut().for_each(|planets| planets.sort_unstable_by_key(|planet| planet.at));
    let (mut numbers, mut sorts) = (HashMap::new(), Vec::new());
    let mut record = |planet: &Planet| {
        let &Planet { level, kind, space, biome, bonuses, origin, id, .. } = planet;
        let taken = world.is_taken(planet);
        let sort =
            *numbers.entry((level, kind, biome, bonuses.as_repr(), origin, taken)).or_insert_with(|| {
                let stats = world.stats(planet).in_display_units().map(|(_, value)| value);
                sorts.push(json!([
                    level,
                    kind as u8,
                    space as u8,
                    biome as u8,
                    bonuses.as_repr(),
                    origin as u8,
                    u8::from(taken),
                    stats
                ]));
                sorts.len() as i32 - 1
            });
        [planet.at.x, planet.at.y, sort, i32::from_be_bytes(id.bytes().as_chunks().0[7])]
    };
    let records = packed(marks.by_level.iter().flatten().flat_map(&mut record));
    json!({
        "records": records,
        "counts": marks.by_level.iter().map(Vec::len).collect::<Vec<_>>(),
        "sorts": sorts,
        "limit": marks.leaves_some_out().then_some(json!({"planets": MOST_PLANETS, "leastLevel": marks.least_level, "oneIn": marks.one_in})),
    })
}

//! What a picture or a page must not give away: a world's keys, and the places of a lobby's homes.

use crate::support::*;
use dfmap::{
    Coord, Picture, Rect, World,
    internal::{render::RoughPlaces, spawn::SpawnCheck, view::secrets::title_from_name},
};
use serde_json::Value;
use std::collections::HashMap;

/// The data that the page for these arguments holds, and all of the page's text.
fn page(sandbox: &Sandbox, arguments: &str) -> (Value, String) {
    sandbox.ok(&format!("render {arguments} -o out.html"));
    let text = String::from_utf8(sandbox.read("out.html")).unwrap();
    let (_, rest) = text.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    (serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap(), text)
}

fn png(sandbox: &Sandbox, arguments: &str) -> Vec<u8> {
    sandbox.ok(&format!("render {arguments} --size 400 -o out.png"));
    sandbox.read("out.png")
}

#[test]
fn a_picture_of_terrain_is_the_same_file_whatever_the_planet_key_is() {
    let sandbox = Sandbox::dense();
    // The planet key leaves the terrain as it is, so it could show only in the text or the metadata.
    for world in ["dense.toml", "round5"] {
        let [one, other] = [98, 99].map(|key| format!("{world} --set PLANETHASH_KEY={key}"));
        assert!(png(&sandbox, &one) == png(&sandbox, &other), "{world}");
        assert!(page(&sandbox, &one).1 == page(&sandbox, &other).1, "{world}");
        let [one, other] = [one, other].map(|world| format!("{world} --show-keys"));
        assert!(png(&sandbox, &one) != png(&sandbox, &other), "{world}");
    }
}

#[test]
fn a_page_holds_the_keys_only_for_a_preset_or_when_asked() {
    let sandbox = Sandbox::new();
    let keys = ["81726354091", "81726354092", "81726354093"];
    let [planet, space, biome] = keys;
    let lobby = format!("PLANETHASH_KEY = {planet}\nSPACETYPE_KEY = {space}\nBIOMEBASE_KEY = {biome}\n");
    let fingerprint = World::from_file(sandbox.write("lobby.toml", lobby)).unwrap().fingerprint();
    let map = format!("lobby-{fingerprint}.dfmap");
    sandbox.ok(&format!("scan lobby.toml --rect 0,0,256,256 -o {map}"));
    for source in ["lobby.toml", &map] {
        let (data, text) = page(&sandbox, source);
        assert_eq!(data["world"]["title"], "lobby");
        assert!(!text.contains(&fingerprint) && keys.iter().all(|key| !text.contains(key)), "{source}");
        assert!(page(&sandbox, &format!("{source} --show-keys")).1.contains(&keys.join(", ")), "{source}");
    }

    sandbox.ok("scan round5 --world-radius 20000 --rect 0,0,16,16 -o round5.dfmap");
    sandbox.write("kept.toml", "PLANETHASH_KEY = 115\nSPACETYPE_KEY = 116\nBIOMEBASE_KEY = 117\n");
    for (source, has_keys) in [
        ("round5", true),
        ("round5 --joined 100", true),
        ("round5.dfmap", true),
        ("round5 --set BIOMEBASE_KEY=5", false),
        ("round5 --mark 1,1", false),
        ("kept.toml", false),
    ] {
        assert_eq!(page(&sandbox, source).1.contains("keys 115, 116"), has_keys, "{source}");
    }
}

#[test]
fn a_presets_png_has_its_keys() {
    let sandbox = Sandbox::new();
    assert!(png(&sandbox, "round5") == png(&sandbox, "round5 --show-keys"));
}

#[test]
fn explore_draws_no_keys_and_no_fingerprint() {
    let sandbox = Sandbox::dense();
    let report = sandbox.json("explore dense.toml --all --horizon 1m --top 1");
    let map = dfmap::Map::open(sandbox.path(report["map"].as_str().unwrap())).unwrap();
    let query = dfmap::Query::new().horizon(std::time::Duration::from_secs(60)).top(1);
    let ranking = query.rank(&map, &mut dfmap::Scanner::new()).unwrap();
    let picture = Picture::of_map(&map).title("dense").view_scanned_area().homes(&ranking);
    picture.made_by_explore().write_png(sandbox.path("expected.png")).unwrap();
    assert!(sandbox.read(report["png"].as_str().unwrap()) == sandbox.read("expected.png"));
}

#[test]
fn a_default_title_has_no_fingerprint_and_no_contracts_address() {
    let world = World::from_file(data("dense.toml")).unwrap();
    let fingerprint = world.fingerprint();
    for (name, title) in [
        (format!("finals-{fingerprint}"), "finals"),
        (format!("0x5da117b8-{fingerprint}"), "Lobby"),
        (format!("world_0x5da117b8ab8b739346f5edc166789e5afb1a7145-{fingerprint}.z2"), "world_z2"),
        ("finals-20240101 (0x2)".into(), "finals-20240101 (0x2)"),
        ("ares-v0.1.5".into(), "ares-v0.1.5"),
    ] {
        assert_eq!(title_from_name(&world, &name), title);
    }
}

fn dense_box_around(at: Coord) -> Rect {
    RoughPlaces::new(&World::from_file(data("dense.toml")).unwrap()).around(at)
}

fn planets_in(sandbox: &Sandbox, rect: Rect) -> Vec<String> {
    list(&sandbox.json(&format!("planets dense.dfmap --rect {rect}"))).iter().map(pair).collect()
}

#[test]
fn no_box_has_only_a_sliver_of_the_spawn_area() {
    // This grid is finer than the grid from which the boxes are made.
    const STEPS: i64 = 150;
    // At its first radius, round 5 has too little spawn area for two boxes.
    let presets = [("arena", 4), ("round5", 1), ("round3", 4)];
    let presets = presets.map(|(name, least_boxes)| (World::preset(name).unwrap(), least_boxes));
    for (world, least_boxes) in
        presets.into_iter().chain([(World::from_file(data("dense.toml")).unwrap(), 4)])
    {
        let boxes = RoughPlaces::new(&world);
        let step = world.radius() as i32 / STEPS as i32 + 1;
        let mut terrain = world.terrain();
        let mut planets = HashMap::new();
        for at in Rect::new(-STEPS, -STEPS, STEPS, STEPS)
            .unwrap()
            .coords()
            .map(|at| Coord::new(at.x * step, at.y * step))
        {
            let is_inside = f64::from(at.x).hypot(at.y.into()) < world.radius().into();
            if is_inside && SpawnCheck::Both.allows(&world, terrain.site(at)) {
                let corners: [i64; 4] = boxes.around(at).into();
                *planets.entry(corners).or_insert(0.0) += f64::from(step).powi(2) * world.planet_chance();
            }
        }
        assert!(
            planets.len() >= least_boxes && planets.values().all(|&planets| planets > 24.0),
            "{planets:?}"
        );
    }
}

#[test]
fn marks_on_all_the_planets_of_a_box_give_the_same_picture() {
    let sandbox = Sandbox::dense();
    let draw = |place: &str, flags: &str| png(&sandbox, &format!("dense.toml --mark {place},Ada {flags}"));
    let planets = planets_in(&sandbox, dense_box_around(Coord::new(-400, 80)));
    let elsewhere = &planets_in(&sandbox, dense_box_around(Coord::new(400, -80)))[0];
    assert!(planets.len() > 32);
    // The second view has only a small part of the box.
    for view in ["", "--center -400,80 --radius 30"] {
        let first = draw(&planets[0], view);
        assert!(planets.iter().step_by(planets.len() / 4).all(|other| draw(other, view) == first), "{view}");
        assert!(draw(elsewhere, view) != first, "{view}");
    }
    // A mark on a cell with no planet is not a secret, so it is drawn exactly.
    assert!(draw("-100,200", "") != draw("-110,200", ""));
    sandbox.says(&format!("render dense.toml --mark {} -o out.html", planets[0]), 0, &["write a PNG"]);
}

#[test]
fn a_maps_picture_has_no_planets_in_a_marked_box() {
    let sandbox = Sandbox::dense();
    let rect = dense_box_around(Coord::new(-400, 80));
    let shows_planets = |flags: &str| {
        let view = format!("dense.dfmap --bare --horizon 1m --rect {rect} {flags}");
        png(&sandbox, &view) != png(&sandbox, &format!("{view} --level 9"))
    };
    assert!(shows_planets("--top 0"));
    assert!(!shows_planets(&format!("--mark {}", planets_in(&sandbox, rect)[0])));
}

#[test]
fn a_lobbys_picture_shows_only_the_boxes_of_its_homes() {
    let sandbox = Sandbox::dense();
    let lobby = sandbox.json("fair dense.dfmap --players 2 --horizon 2m --runs 2 --png seats.png");
    let world = World::from_file(data("dense.toml")).unwrap();
    let mut stand_ins = Picture::of_world(&world).title("Lobby");
    for home in nonempty(&lobby["homes"]) {
        let in_box = planets_in(&sandbox, dense_box_around(coord(home)));
        let other = in_box.into_iter().find(|other| *other != pair(home));
        stand_ins = stand_ins.mark(other.unwrap().parse().unwrap(), "");
    }
    stand_ins.write_png(sandbox.path("stand-ins.png")).unwrap();

    // Only the scores and milestones may differ. They are printed in this corner of the footer.
    let is_in_facts = |x: u32, y: u32| x > 400 && y > 1440;
    let [seats, stand_ins] = ["seats.png", "stand-ins.png"]
        .map(|name| image::load_from_memory(&sandbox.read(name)).unwrap().into_rgb8());
    assert!(seats.enumerate_pixels().all(|(x, y, pixel)| is_in_facts(x, y) || *pixel == stand_ins[(x, y)]));
    assert!(seats != stand_ins);
}

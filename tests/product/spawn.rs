//! Homes, links and `explore`.

use crate::support::*;
use dfmap::{
    Coord, Explore, LocationId, Map, Monitor, Rect, Region, Scanner, World,
    internal::{
        geometry::{Spiral, Square},
        spawn::{HomeSearch, SpawnArea, SpawnCheck},
        world::PlanetSource,
    },
};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    num::NonZeroUsize,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

pub fn assert_landings(world: &World, map: Option<&Map>, landings: &Value) {
    let mut scanner = Scanner::new();
    let mut search =
        HomeSearch::new(world, map.map(|map| map as &dyn PlanetSource), &mut scanner, &Monitor::new())
            .unwrap();
    for landing in nonempty(landings) {
        let ids = landing.get("taken").map_or(&[][..], list);
        let taken: Vec<LocationId> = ids.iter().map(|id| id.as_str().unwrap().parse().unwrap()).collect();
        let home = search.first_home(coord(&landing["center"]), |id| taken.contains(&id)).unwrap();
        assert_eq!(home.map(|planet| planet.at), Some(coord(&landing["home"])), "{landing}");
    }
}

#[test]
fn landings_match_the_client_with_a_map_without_one_and_with_half_of_one() {
    let sandbox = Sandbox::dense();
    let landings = &vector("dense.json")["landings"];
    sandbox.ok("scan dense.toml -o half.dfmap --rect -430,-512,-100,420");
    let world = World::from_file(data("dense.toml")).unwrap();
    for map in [Some("dense.dfmap"), Some("half.dfmap"), None] {
        assert_landings(&world, map.map(|name| Map::open(sandbox.path(name)).unwrap()).as_ref(), landings);
    }
    let taken = "002ff971d57c977d43ed113d4953a15818cda51992668e5499af10bab55f4ccd";
    assert_eq!(
        sandbox.json(&format!("land dense.toml -418,-117 --taken {taken}"))["home"],
        json!([-442, -99])
    );
    assert_eq!(sandbox.json("land dense.dfmap (-488,24)")["home"], json!([-495, 21]));
}

#[test]
fn skipping_chunks_without_spawn_cells_never_changes_a_search() {
    let world = World::from_file(data("dense.toml")).unwrap();
    for center in [Coord::new(3, 3), Coord::new(1500, -900), Coord::new(-40, 2000)] {
        let mut area = SpawnArea::new(&world);
        let mut terrain = world.terrain();
        let spiral = Spiral { start: Square::chunk(center) };
        let mut useful = |chunk: &Square| {
            chunk.rect().coords().any(|at| SpawnCheck::Client.allows(&world, terrain.site(at)))
        };
        let plain: Vec<_> = (0..330 * 330)
            .filter_map(|step| spiral.square(step))
            .filter(|&chunk| area.is_searched(chunk))
            .filter(&mut useful)
            .collect();
        assert!(plain.len() > 100);
        assert_eq!(area.search_order(center, &Monitor::new()).filter(&mut useful).collect::<Vec<_>>(), plain);
    }
    let far = Sandbox::new().json("land @dense.toml 2147483647,-2147483648");
    assert!(coord(&far["home"]).distance(Coord::ORIGIN) < 500.0);
}

#[test]
fn every_home_is_listed_and_every_link_lands() {
    let sandbox = Sandbox::dense();
    let dense = vector("dense.json");
    let inner = ((std::f64::consts::PI * 500.0 * 500.0 - 400_000.0) / std::f64::consts::PI).sqrt();
    let is_home = |planet: &&Value| {
        let distance = coord(planet).distance(Coord::ORIGIN);
        planet["level"] == 0
            && planet["type"] == "planet"
            && (12.0..15.0).contains(&number(&planet["perlin"]))
            && inner < distance
            && distance < 500.0
    };
    let all = sandbox.json("spawn dense.dfmap --all");
    assert_eq!(
        list(&all).iter().map(coord).collect::<BTreeSet<_>>(),
        list(&dense["planets"]).iter().filter(is_home).map(coord).collect()
    );

    let world = World::from_file(data("dense.toml")).unwrap();
    let mut scanner = Scanner::new();
    let mut search = HomeSearch::new(&world, None, &mut scanner, &Monitor::new()).unwrap();
    let mut land = |center, taken: &[LocationId]| {
        search.first_home(center, |id| taken.contains(&id)).unwrap().map(|planet| planet.at)
    };
    for home in nonempty(&all) {
        assert_eq!(
            home["search_center"].is_null(),
            home["score"].is_null(),
            "unscanned cells outside the world do not make a score provisional: {home}"
        );
        if home["search_center"].is_null() {
            assert_ne!(land(coord(home), &[]), Some(coord(home)), "{home}");
        } else {
            assert_eq!(land(coord(&home["search_center"]), &[]), Some(coord(home)));
            assert_eq!(
                land(coord(&home["search_center"]), &[home["id"].as_str().unwrap().parse().unwrap()]),
                Some(coord(&home["if_taken"]))
            );
        }
    }
    assert!(list(&all).iter().any(|home| home["search_center"].is_null()));
    assert!(list(&all).is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
}

fn least_distance(homes: &Value) -> f64 {
    let places: Vec<_> = list(homes).iter().map(coord).collect();
    (0..places.len())
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| places[a].distance(places[b]))
        .fold(f64::MAX, f64::min)
}

#[test]
fn rows_are_different_places_where_they_were_asked_for() {
    let sandbox = Sandbox::dense();
    let best = sandbox.json("spawn dense.dfmap --top 4 --apart 150 --url https://game.example/play/0x1?x=1");
    assert!(list(&best).len() == 4 && least_distance(&best) >= 150.0);
    assert!(number(&best[0]["percentile"]) > 80.0 && best[0]["runs"] == 32);
    assert_eq!(
        best[0]["link"],
        format!("https://game.example/play/0x1?x=1&searchCenter={}", pair(&best[0]["search_center"]))
    );

    let top = coord(&best[0]);
    let landmark = &best[0]["facts"]["nearest_level_3"];
    let large = sandbox.json("planets dense.dfmap --level 3.. --type planet,asteroid,foundry,rip");
    let opening = sandbox.json(&format!("opening dense.dfmap {}", pair(&best[0])));
    let taken = captured(&opening);
    let inside = list(&large).iter().map(coord).filter(|at| taken.contains(at));
    assert_eq!(
        inside.map(|at| at.distance(top)).fold(f64::MAX, f64::min).round(),
        number(&landmark["distance"])
    );
    let world = World::from_file(data("dense.toml")).unwrap();
    let deep = number(&best[0]["facts"]["deep_space"]);
    let mut terrain = world.terrain();
    let around = Rect::new(-500, -500, 500, 500).unwrap().coords();
    let cells = around.filter(|&at| at.distance(Coord::ORIGIN) <= 500.0 && terrain.site(at).perlin >= 16);
    assert_eq!(cells.map(|at| at.distance(top)).fold(f64::MAX, f64::min).round(), deep);

    let near =
        sandbox.json(&format!("spawn dense.dfmap --near {0} --within 300 --avoid {0},50", pair(&best[0])));
    assert!(
        !list(&near).is_empty()
            && list(&near).iter().all(|home| (50.0..=300.0).contains(&coord(home).distance(top)))
    );
}

#[test]
fn a_teams_links_cannot_land_on_each_other() {
    let sandbox = Sandbox::dense();
    let team = sandbox.json("spawn dense.dfmap --team 4 --spread 120 --horizon 20m");
    let places: Vec<_> = list(&team).iter().map(coord).collect();
    assert!(places.len() == 4 && places.iter().all(|at| at.distance(places[0]) <= 240.0));
    assert!(list(&team).iter().all(|home| !places.contains(&coord(&home["if_taken"]))));
    sandbox.says("spawn dense.dfmap --team 90 --spread 30 --horizon 20m", 1, &["does not fit"]);
}

#[test]
fn a_home_is_ranked_only_where_its_surroundings_are_scanned() {
    let sandbox = Sandbox::new();
    sandbox.ok("scan @dense.toml -o m.dfmap --center -480,30 --radius 40");
    assert_eq!(sandbox.json("spawn m.dfmap"), json!([]));
    sandbox.says("spawn m.dfmap", 0, &["is ranked yet", "dfmap explore m.dfmap"]);
    assert!(
        list(&sandbox.json("spawn m.dfmap --all"))
            .iter()
            .any(|home| home["score"].is_null() && home["search_center"].is_array())
    );

    sandbox.ok("scan m.dfmap --center -480,30 --radius 160");
    let best = &sandbox.json("spawn m.dfmap --top 1")[0];
    assert_eq!(best["settle_with"], "dfmap scan m.dfmap --center 0,0 --radius 500");
}

#[test]
fn a_home_too_near_the_origin_is_never_recommended() {
    let sandbox = Sandbox::new();
    let world = "@dense.toml --set SPAWN_RIM_AREA=0 --set INIT_PERLIN_MAX=30 --set PLANET_RARITY=32 --world-radius 60";
    sandbox.ok(&format!("scan {world} -o m.dfmap"));
    let all = sandbox.json("spawn m.dfmap --all --horizon 5m");
    let provable = |at: Coord| {
        98.0 * (at.distance(Coord::ORIGIN).floor() + 1.0).powi(2)
            < 100.0 * f64::from(at.x * at.x + at.y * at.y)
    };
    assert!(list(&all).iter().any(|home| !provable(coord(home))));
    assert!(list(&all).iter().all(|home| provable(coord(home)) || (home["search_center"].is_null() && home["score"].is_null())));
}

#[test]
fn a_world_without_a_spawn_area_says_so_before_any_scan() {
    let sandbox = Sandbox::new();
    sandbox.says("explore round5 --world-radius 5000", 1, &["no spawn area", "5000"]);
    sandbox.says("land round5 8,8 --world-radius 5000", 1, &["no spawn area"]);
    sandbox.says("explore round3 --set INIT_PERLIN_MIN=29", 1, &["no spawn area"]);
    assert!(sandbox.files().is_empty());
}

#[test]
fn explore_starts_at_the_spawn_band() {
    let sandbox = Sandbox::new();
    let world = World::preset("round5").unwrap();
    let mut map = Map::edit(sandbox.path("m.dfmap"), &world).unwrap();
    // Stopping at the first stored tile keeps the scan small, however fast the machine is.
    let stop = Arc::new(AtomicBool::new(false));
    let monitor = Monitor::new().cancel_on(stop.clone()).on_progress(move |progress| {
        stop.fetch_or(progress.planets.is_some() && progress.done > 0, Ordering::Relaxed);
    });
    let mut scanner =
        Scanner::new().kernels("cpu".parse().unwrap()).threads(NonZeroUsize::MIN).monitor(monitor);
    assert!(matches!(Explore::new().run(&mut map, &mut scanner), Err(dfmap::Error::Interrupted)));
    let scanned = map.scanned_area().unwrap();
    assert!(scanned.cells() > 0);
    assert!(scanned.squares().all(|square| square.center().distance(Coord::new(0, 6850)) < 2000.0));
    assert!(!map.covers(Region::disc(Coord::ORIGIN, 0)).unwrap());
}

#[test]
fn explore_resumes() {
    let sandbox = Sandbox::new();
    let cells =
        [(); 2].map(|()| number(&sandbox.json("explore round3 --time 0.3s --horizon 10m")["scan"]["cells"]));
    assert_eq!(number(&sandbox.json("info maps/round3.dfmap")["cells"]), cells[0] + cells[1]);
    assert!(sandbox.read("maps/round3.png").starts_with(b"\x89PNG"));
}

#[test]
fn explore_all_finishes_a_world_under_a_name_of_its_own() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("explore @dense.toml --set MIMC_ROUNDS=5 --all --dir out --top 3");
    let map = result["map"].as_str().unwrap();
    assert!(map.starts_with("out") && map.contains("dense-") && list(&result["homes"]).len() == 3);
    assert_eq!(sandbox.json(&format!("info {map}"))["world_share"], 1.0);
    let name = |world: &str| sandbox.json(&format!("info {world}"))["name"].clone();
    assert_ne!(name("@dense.toml"), name("@dense.toml --set MIMC_ROUNDS=5"));
    assert!(name("round5 --world-radius 9") == "round5" && name("round5 --set PLANET_RARITY=9") != "round5");
}

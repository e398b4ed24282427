//! Time and peak memory on a map of round 3's whole world, and on a map with a tenth of that area. Also the
//! time of the commands that need only terrain.
//!
//! The maps have made-up planets on the real terrain. `import` recomputes every planet, so it is given the
//! same number of real planets instead, from a dense world with a five-round hash.
//!
//! Usage: `cargo bench --bench scale [-- terrain tenth whole]`. `whole` needs about 10 GB of disk.

pub mod support;

use dfmap::{
    Coord, Map, World,
    internal::{
        geometry::Coverage,
        map::ScannedTiles,
        scan::{Plan, Shard},
    },
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use std::fs;
use support::{cost, kept, remove, report, timed, wanted};

/// Stores made-up planets in the order of a scan, in batches as large as a fast GPU's. Returns how many it
/// stored.
fn make_up(name: &str, world: &World) -> usize {
    let mut map = Map::edit(kept(name), world).unwrap();
    let mut terrain = world.terrain();
    let mut random = Pcg32::seed_from_u64(3);
    let mut tiles = ScannedTiles::default();
    let mut count = 0;
    let nothing = Coverage::default();
    for square in Plan::region(world.region(), &nothing, Shard::ALL).squares {
        for _ in 0..(square.cells() as f64 / 16384.0 + random.random::<f64>()) as usize {
            let [x, y] = [square.corner.x, square.corner.y]
                .map(|low| low + random.random_range(0..square.side) as i32);
            let id = format!("0x{:024x}{:032x}", random.random::<u128>() >> 32, random.random::<u128>());
            tiles.planets.extend(terrain.planet(Coord::new(x, y), id.parse().unwrap()));
        }
        tiles.squares.push(square);
        if tiles.planets.len() >= 400 {
            count += tiles.planets.len();
            map.store(&std::mem::take(&mut tiles)).unwrap();
        }
    }
    map.store(&tiles).unwrap();
    count + tiles.planets.len()
}

fn measure(size: &str, radius: u32) {
    let map = format!("{size}.dfmap");
    let dense = format!("{size}-dense.dfmap");
    let world = World::preset("round3").unwrap().with("WORLD_RADIUS", &radius.to_string()).unwrap();
    // The spawn ring keeps its share of the world.
    let rim = (7_234_560_000.0 * (f64::from(radius) / 304_514.0).powi(2)).round();
    [&map, &dense, "imported.dfmap"].into_iter().for_each(remove);
    let (planets, seconds) =
        timed(|| make_up(&map, &world.with("SPAWN_RIM_AREA", &rim.to_string()).unwrap()));
    let megabytes = fs::metadata(kept(&map)).unwrap().len() / 1_000_000;
    println!(
        "\n{planets} planets, {megabytes} MB, made and stored at {:.0} a second",
        planets as f64 / seconds
    );

    let show = |name: &str, line: &str| {
        let (seconds, memory) = cost(line);
        println!("{name:24} {seconds:8.2} s {memory:6.0} MB");
    };
    show("info", &format!("info {map}"));
    show("planets, within 2,000", &format!("planets {map} --near 50000,-30000 --within 2000 --format json"));
    show("scan, resumed", &format!("scan {map}"));
    show("render, no homes", &format!("render {map} -o {size}.png --size 2048 --top 0"));
    show("render, a page", &format!("render {map} -o {size}.html --top 0"));
    show("spawn", &format!("spawn {map}"));
    show("export", &format!("export {map} -o parts/map.json"));
    fs::remove_dir_all(kept("parts")).unwrap();

    // At a rarity of 16, a world with 1/32 of the radius has the same number of planets.
    cost(&format!(
        "scan round3 --set MIMC_ROUNDS=5 --set PLANET_RARITY=16 --world-radius {} -o {dense}",
        radius / 32
    ));
    show("verify", &format!("verify {dense}"));
    show("import, a map", &format!("import imported.dfmap {dense}"));
    remove("imported.dfmap");
    cost(&format!("export {dense} -o parts/map.json"));
    let parts: Vec<_> = fs::read_dir(kept("parts"))
        .unwrap()
        .map(|part| format!("parts/{}", part.unwrap().file_name().display()))
        .collect();
    show("import, game files", &format!("import imported.dfmap {} --world {dense}", parts.join(" ")));
    fs::remove_dir_all(kept("parts")).unwrap();
    [&dense, "imported.dfmap"].into_iter().for_each(remove);
}

fn main() {
    if wanted("terrain") {
        for line in
            ["render round3 -o terrain.png --size 2048", "keys round5 --try 1000", "keys round3 --try 1000"]
        {
            report(&format!("{line}, s"), &[(); 5].map(|()| cost(line).0), 2);
        }
    }
    for (size, radius) in [("tenth", 96_296), ("whole", 304_514)] {
        if wanted(size) {
            measure(size, radius);
        }
    }
}

//! How quickly the planner wins races, compared with a single chain of planets, and how long the planning
//! takes.
//!
//! `grand-prix` plays three of Arena's own maps, and `fresh` plays their layouts on other keys. The maps are not in
//! this repository: `DFMAP_PUBLIC` names the folder whose `races` has them. `plain` needs no such files.
//! Usage: `cargo bench --bench races [-- grand-prix fresh plain]`

pub mod support;

use serde_json::{Value, json};
use std::{
    env,
    fs::{self, File},
    ops::Range,
    path::PathBuf,
    process::Stdio,
};
use support::{cost, dfmap, kept, report, timed, wanted};
use wait4::Wait4;

const GRAND_PRIX: [&str; 3] = ["grand-prix", "grand-prix-week4", "grand-prix-week5"];
/// Never tune the planner on these keys.
const FRESH_KEYS: Range<u64> = 6301..6305;

struct Timed {
    share_of_chain: f64,
    seconds_to_plan: f64,
}

fn grand_prix(name: &str) -> Value {
    let folder = PathBuf::from(env::var_os("DFMAP_PUBLIC").expect("DFMAP_PUBLIC is not set"));
    serde_json::from_slice(&fs::read(folder.join(format!("races/{name}.json"))).unwrap()).unwrap()
}

/// A race across Arena's usual world. The only placed planets are the spawn and the target.
fn plain() -> Value {
    let mut config = json_of("info arena").0;
    let race = json!({
        "TIME_FACTOR_HUNDREDTHS": 1500,
        "INIT_PERLIN_MIN": 0,
        "INIT_PERLIN_MAX": 32,
        "ADMIN_CAN_ADD_PLANETS": true,
        "MANUAL_SPAWN": true,
        "TARGET_PLANETS": true,
        "CLAIM_VICTORY_ENERGY_PERCENT": 25,
        "ADMIN_PLANETS": [
            {"x": -3000, "y": 0, "level": 3, "planetType": 0, "isSpawnPlanet": true},
            {"x": 3000, "y": 0, "level": 4, "planetType": 4, "isTargetPlanet": true},
        ],
    });
    config.as_object_mut().unwrap().extend(race.as_object().unwrap().clone());
    config
}

fn with_keys(mut config: Value, key: u64) -> Value {
    for (name, offset) in [("PLANETHASH_KEY", 0), ("SPACETYPE_KEY", 1000), ("BIOMEBASE_KEY", 2000)] {
        config[name] = (key + offset).into();
    }
    config
}

/// What a command prints, and the CPU seconds that it takes.
fn json_of(line: &str) -> (Value, f64) {
    let output = kept("race-output.json");
    let mut command = dfmap(&format!("{line} --format json"));
    command.stdout(File::create(&output).unwrap()).stderr(Stdio::null());
    let usage = command.spawn().unwrap().wait4().unwrap();
    assert!(usage.status.success(), "dfmap {line} failed");
    let json = serde_json::from_slice(&fs::read(output).unwrap()).unwrap();
    (json, (usage.rusage.utime + usage.rusage.stime).as_secs_f64())
}

/// Plans the race from its only spawn planet, and prints a row of the table.
fn race(name: &str, config: &Value) -> Timed {
    fs::write(kept(&format!("{name}.json")), config.to_string()).unwrap();
    cost(&format!("scan {name}.json -o {name}.dfmap"));
    let placed = config["ADMIN_PLANETS"].as_array().unwrap();
    let spawn = placed.iter().find(|planet| planet["isSpawnPlanet"] == true).unwrap();
    let opening = format!("opening {name}.dfmap {},{}", spawn["x"], spawn["y"]);

    let ((plan, cpu_seconds), seconds_to_plan) = timed(|| json_of(&opening));
    let seconds = plan["seconds"].as_f64().unwrap();
    let chain = json_of(&format!("{opening} --strategy naive")).0["seconds"].as_f64().unwrap();
    let moves = plan["moves"].as_array().unwrap().len();
    println!(
        "{name:24} {seconds:>8} {chain:>8} {:>8.2} {moves:>8} {seconds_to_plan:>8.1} {cpu_seconds:>8.1}",
        seconds / chain
    );
    Timed { share_of_chain: seconds / chain, seconds_to_plan }
}

fn with_fresh_keys(layouts: &[(&str, Value)]) {
    let mut races = Vec::new();
    for (name, config) in layouts {
        races.extend(FRESH_KEYS.map(|key| race(&format!("{name}-{key}"), &with_keys(config.clone(), key))));
    }
    let column = |figure: fn(&Timed) -> f64| races.iter().map(figure).collect::<Vec<_>>();
    report("The plan's time, as a share of the chain's", &column(|race| race.share_of_chain), 2);
    report("Seconds to plan", &column(|race| race.seconds_to_plan), 1);
}

fn main() {
    println!(
        "{:24} {:>8} {:>8} {:>8} {:>8} {:>8} {:>8}",
        "race", "plan, s", "chain, s", "share", "moves", "took, s", "CPU, s"
    );
    if wanted("grand-prix") {
        for name in GRAND_PRIX {
            race(name, &grand_prix(name));
        }
    }
    if wanted("fresh") {
        with_fresh_keys(&GRAND_PRIX.map(|name| (name, grand_prix(name))));
    }
    if wanted("plain") {
        with_fresh_keys(&[("plain", plain())]);
    }
}

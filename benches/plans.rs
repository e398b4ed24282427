//! How well plans work for a person, how quick they are, and how long the planning takes. The late player of the tests'
//! checker follows each plan.
//!
//! | Part | Plans |
//! |---|---|
//! | `grand-prix` | Four of Arena's own races. `DFMAP_PUBLIC` names the folder whose `races` has them |
//! | `fresh` | Those races' layouts, on other keys |
//! | `plain` | Races with only a spawn and a target |
//! | `routes` | Routes from a home, under each fork's rules |
//! | `openings` | Openings for each goal |
//! | `paces` | Races at several paces |
//! | `empires` | Routes and openings from 10 to 1,000 planets, and routes against an opponent |
//! | `replanning` | Planning again in the middle of a plan |
//!
//! Usage: `cargo bench --bench plans [-- PART...]`

#[path = "../tests/product/checker/mod.rs"]
pub mod checker;
pub mod support;

use checker::{Replay, late::LateRuns};
use dfmap::Coord;
use serde_json::{Value, json};
use std::{env, fs, ops::Range, path::PathBuf};
use support::{coord, cost, dfmap, kept, list, number, pair, report, timed, wanted};

const GRAND_PRIX: [&str; 4] = ["grand-prix", "grand-prix-week3", "grand-prix-week4", "grand-prix-week5"];
/// Each preset comes with the x of a place where its world has homes.
const PRESETS: [(&str, i32); 3] = [("round5", 0), ("ares-v0.1.5", 120_000), ("punk-r1", 80_000)];
/// Never tune the planner on these keys.
const FRESH_KEYS: Range<u64> = 7301..7303;
const RUNS: u64 = 100;

/// What a command prints, and the seconds that it takes.
fn json_of(line: &str) -> (Value, f64) {
    let (output, seconds) = timed(|| dfmap(&format!("{line} --format json")).output().unwrap());
    assert!(output.status.success(), "dfmap {line}: {}", String::from_utf8_lossy(&output.stderr));
    (serde_json::from_slice(&output.stdout).unwrap(), seconds)
}

/// A scanned world, with the checker's game on it.
struct Board {
    name: String,
    game: Replay,
    /// The x of the scanned area's middle.
    middle: i32,
}

impl Board {
    fn new(name: &str, config: &Value) -> Self {
        Self::of_area(name, config, "")
    }

    /// `area` has the flags that say what to scan.
    fn of_area(name: &str, config: &Value, area: &str) -> Self {
        fs::write(kept(&format!("{name}.json")), config.to_string()).unwrap();
        cost(&format!("scan {name}.json -o {name}.dfmap {area}"));
        let [world, planets] =
            ["info", "planets"].map(|command| json_of(&format!("{command} {name}.dfmap")).0);
        Self { name: name.into(), game: Replay::new(world, &planets), middle: 0 }
    }

    /// A disc around (`middle`, 0) in a preset's world, with other keys and a short hash.
    fn of_preset(preset: &str, key: u64, middle: i32, radius: u32) -> Self {
        let config = with_keys(json_of(&format!("info {preset} --set MIMC_ROUNDS=5")).0, key);
        let area = format!("--center {middle},0 --radius {radius}");
        Self { middle, ..Self::of_area(&format!("{preset}-{key}-{radius}"), &config, &area) }
    }

    /// Plain planets of these levels. The first is nearest to the place that lies `east` of the area's middle.
    fn planets_near(&self, levels: &str, east: i32, count: usize) -> Vec<Value> {
        let filter = format!(
            "--level {levels} --type planet --near {},0 --sort distance --limit {count}",
            self.middle + east
        );
        list(&json_of(&format!("planets {}.dfmap {filter}", self.name)).0).into()
    }

    fn spawn(&self) -> &Value {
        list(&self.game.world["ADMIN_PLANETS"]).iter().find(|planet| planet["isSpawnPlanet"] == true).unwrap()
    }

    fn joined(&self, home: Coord) -> Replay {
        let mut game = self.game.clone();
        game.join(home);
        game
    }

    /// Plans with `command`, lets the late player follow the plan from `start`, and prints a row of the table.
    fn measure(&self, label: &str, command: &str, flags: &str, start: &Replay) -> Row {
        fs::write(kept("empire.json"), start.empire_file().to_string()).unwrap();
        let (plan, seconds_to_plan) = json_of(&format!("{command} {}.dfmap {flags}", self.name));
        let late = start.follow_late(&plan, RUNS);
        let promised = number(&plan[if plan["goal"] == "target" { "seconds" } else { "score" }]);
        let moves = list(&plan["moves"]).len();
        println!(
            "{:44} {promised:>9.0} {:>9.0} {:>6.3} {:>7.0}% {moves:>6} {seconds_to_plan:>8.1}  {}",
            format!("{} {label}", self.name),
            late.median,
            late.median / promised,
            100.0 * late.success_rate,
            late.failures.first().unwrap_or(&"")
        );
        Row { plan, promised, late, seconds_to_plan }
    }

    fn race(&self, flags: &str) -> Row {
        self.measure(
            flags,
            "route",
            &format!("--from {} {flags}", pair(self.spawn())),
            &self.joined(coord(self.spawn())),
        )
    }
}

struct Row {
    plan: Value,
    promised: f64,
    late: LateRuns,
    seconds_to_plan: f64,
}

fn summarise(rows: &[Row]) {
    let column = |figure: fn(&Row) -> f64| rows.iter().map(figure).collect::<Vec<_>>();
    report("Runs that succeed, %", &column(|row| 100.0 * row.late.success_rate), 0);
    report(
        "The late player's median, as a multiple of the promise",
        &column(|row| row.late.median / row.promised),
        3,
    );
    report("Seconds to plan", &column(|row| row.seconds_to_plan), 1);
}

fn grand_prix(name: &str) -> Value {
    let folder = PathBuf::from(env::var_os("DFMAP_PUBLIC").expect("DFMAP_PUBLIC is not set"));
    serde_json::from_slice(&fs::read(folder.join(format!("races/{name}.json"))).unwrap()).unwrap()
}

/// A race across Arena's usual world. The only placed planets are the spawn and the target.
fn plain(key: u64) -> Board {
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
    Board::new(&format!("plain-{key}"), &with_keys(config, key))
}

fn with_keys(mut config: Value, key: u64) -> Value {
    for (name, offset) in [("PLANETHASH_KEY", 0), ("SPACETYPE_KEY", 1000), ("BIOMEBASE_KEY", 2000)] {
        config[name] = (key + offset).into();
    }
    config
}

/// Routes from a level 0 home to planets that are farther and farther away, and larger.
fn routes(board: &Board) -> Vec<Row> {
    let home = &board.planets_near("0", -900, 1)[0];
    let route = |(levels, place)| {
        let flags = format!("--from {} --to {}", pair(home), pair(&board.planets_near(levels, place, 1)[0]));
        board.measure(&format!("to level {levels}"), "route", &flags, &board.joined(coord(home)))
    };
    [("1", -600), ("2", 0), ("3..4", 900)].map(route).into()
}

fn openings(board: &Board) -> Vec<Row> {
    let home = &board.planets_near("0", -900, 1)[0];
    let opening = |goal| {
        board.measure(goal, "opening", &format!("{} --for {goal}", pair(home)), &board.joined(coord(home)))
    };
    ["energy", "silver"].map(opening).into()
}

/// How much slower each plan is than the quickest plan before it.
fn slowdowns(rows: &[Row]) -> Vec<f64> {
    let quickest_before =
        |index: usize| rows[..index].iter().map(|row| row.promised).fold(f64::MAX, f64::min);
    (1..rows.len()).map(|index| 100.0 * (rows[index].promised / quickest_before(index) - 1.0)).collect()
}

/// Each empire has all the planets of the smaller empires, at two thirds of their caps.
fn empires(board: &Board) -> Vec<f64> {
    let planets = board.planets_near("0..3", -2000, 1000);
    let target = &board.planets_near("4..5", 1800, 1)[0];
    let flags = format!("--mine empire.json --to {}", pair(target));
    let mut game = board.joined(coord(&planets[0]));
    let mut rows = Vec::new();
    for count in [10, 30, 100, 300, 1000] {
        for planet in &planets[1..count] {
            game.give(coord(planet), (667.0 * number(&planet["energy_cap"])).round());
        }
        rows.push(board.measure(&format!("{count} planets"), "route", &flags, &game));
    }
    board.measure("opening", "opening", "--mine empire.json", &game);
    game.give_to_opponent(coord(target), 500.0 * number(&target["energy_cap"]));
    board.measure("against an opponent", "route", &flags, &game);
    slowdowns(&rows)
}

/// Follows a race on time for a share of its steps, and plans again. Returns how much later each new plan ends.
fn replanning(board: &Board, first_flags: &str, flags: &str) -> Vec<f64> {
    let first = board.race(first_flags);
    let again = |share: f64| {
        let mut game = board.joined(coord(board.spawn()));
        let time = game.follow_until(&first.plan, share * first.promised);
        let label = format!("again at {time} s");
        100.0
            * ((time
                + board
                    .measure(&label, "route", &format!("--mine empire.json {flags}"), &game.restarted())
                    .promised)
                / first.promised
                - 1.0)
    };
    [0.2, 0.5, 0.8].map(again).into()
}

fn main() {
    println!(
        "{:44} {:>9} {:>9} {:>6} {:>8} {:>6} {:>8}",
        "plan", "promised", "late", "ratio", "succeed", "moves", "took, s"
    );
    let areas = || {
        FRESH_KEYS.flat_map(|key| PRESETS.map(|(preset, middle)| Board::of_preset(preset, key, middle, 2000)))
    };
    if wanted("grand-prix") {
        summarise(&GRAND_PRIX.map(|name| Board::new(name, &grand_prix(name)).race("")));
    }
    if wanted("fresh") {
        let race =
            |name, key| Board::new(&format!("{name}-{key}"), &with_keys(grand_prix(name), key)).race("");
        summarise(&FRESH_KEYS.flat_map(|key| GRAND_PRIX.map(|name| race(name, key))).collect::<Vec<_>>());
    }
    if wanted("plain") {
        summarise(&FRESH_KEYS.map(|key| plain(key).race("")).collect::<Vec<_>>());
    }
    if wanted("routes") {
        summarise(&areas().flat_map(|board| routes(&board)).collect::<Vec<_>>());
    }
    if wanted("openings") {
        summarise(&areas().flat_map(|board| openings(&board)).collect::<Vec<_>>());
    }
    if wanted("paces") {
        let at_paces = |board: Board| {
            slowdowns(&[60, 45, 30, 20, 15, 10].map(|pace| board.race(&format!("--pace {pace}s"))))
        };
        report(
            "A quicker pace's plan is slower by, %",
            &FRESH_KEYS.map(plain).flat_map(at_paces).collect::<Vec<_>>(),
            1,
        );
    }
    if wanted("empires") {
        let slower: Vec<_> =
            FRESH_KEYS.flat_map(|key| empires(&Board::of_preset("round5", key, 0, 4000))).collect();
        report("A larger empire's plan is slower by, %", &slower, 1);
    }
    if wanted("replanning") {
        for (first_flags, flags) in [("", "--abandon"), ("--no-abandon", "--no-abandon")] {
            let later: Vec<_> =
                FRESH_KEYS.map(plain).flat_map(|board| replanning(&board, first_flags, flags)).collect();
            report(&format!("With {flags}, the new plan ends later by, %"), &later, 1);
        }
    }
}

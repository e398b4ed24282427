//! `dfmap explore`

mod outward;

use super::{
    Usage,
    args::{self, GlobalArgs, Place, Places, SimulationArgs},
    homes::{self, Listing},
    output::{Out, ReportFormat, quoted, shown, tell, warn},
    progress, scan, scan_report,
    source::{FOLDER, LoadedWorld, map_in, world_for_map},
    suggest::play_flags,
};
use crate::{
    draw::render::{Picture, is_made_by_explore},
    game::{config::GAME_URL, spawn::SpawnArea, world::rules::SpawnMethod},
    geometry::Coord,
    report::{Error, RouteError},
    scan::{Explore, Shard, Summary},
    store::{files, map::Map, output_file},
    text::percent,
};
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

/// Scan where players can spawn, list the best homes with their links, and draw the map
///
/// If you run the same command again, it continues from where it stopped.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap explore dfmap-world.json
  dfmap explore round5
  dfmap explore round5 --for energy
  dfmap explore dfmap-world.json --mine dfmap-empire.json
  dfmap explore round3 --seed 4711
  dfmap explore round3 --seed 4711 --time 10m --shard 0/4
  dfmap explore darkforest.toml --time 5m --url https://game.example/play/0xCONTRACT
  dfmap explore 0x26B862f640357268Bd2d9E95bc81553a2Aa81D7E --rpc https://node.example --all

To get dfmap-world.json, open the game, and run this line in the browser's console:

<WORLD_LINE>")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// How long to scan [default: about 30s including the ranking, or longer if no home can be ranked by then]
    #[arg(long, value_parser = args::duration, conflicts_with = "all")]
    time: Option<Duration>,
    /// Scan the whole world
    #[arg(long)]
    all: bool,
    /// Start scanning here [default: where the terrain gives the goal its best odds]
    #[arg(long, value_name = "X,Y")]
    near: Option<Place>,
    /// Start in a part of the spawn area that this number picks, and list only the homes there. Without a
    /// seed, everyone who runs dfmap gets the same homes
    #[arg(long, value_name = "N", value_parser = args::seed, conflicts_with = "near")]
    seed: Option<u64>,
    /// Scan outward from your planets, and draw your empire instead of listing homes. For FILE, see `dfmap route
    /// --help`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["near", "seed", "shard", "top"])]
    mine: Option<PathBuf>,
    /// Scan only one share of the area, to split the work among machines. I/N is share I of N, counted from
    /// 0. To list the homes, first merge the shares with `dfmap import`
    #[arg(long, value_name = "I/N", value_parser = scan::shard)]
    shard: Option<Shard>,
    /// The folder in which to write NAME.dfmap and NAME.png [default: maps]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The NAME of the map and the picture [default: the world's name]
    #[arg(long)]
    name: Option<String>,
    /// How many homes to list
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(1..=1000))]
    top: u32,
    /// The address that your browser shows once the game has loaded. It makes the links complete. The map stores it
    #[arg(long, value_parser = super::source::game_url)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        if self.name.as_ref().is_some_and(|name| name.is_empty() || name.contains(['/', '\\'])) {
            bail!(Usage("--name must be a file's name, with no folder. Give the folder with --dir".into()));
        }
        let LoadedWorld { mut world, name, map, .. } = global.world_to_edit(&self.world)?;
        let name = self.name.as_deref().map_or(&*name, |given| given.trim_end_matches(".dfmap"));
        let (map_path, picture_path) = self.files(name, map)?;
        if let Some(url) = &self.url {
            world = world.with(GAME_URL, url)?;
        }
        let world = world_for_map(&map_path, &world);
        if let Some(mine) = &self.mine {
            let job = outward::Job { world: &world, name, mine, map: &map_path, picture: &picture_path };
            return self.scan_outward(&job, global, out);
        }
        let query = self.simulation.query().top(self.top as usize);
        let explore =
            self.explore(Places::new(&world, &map_path).find_if_given(&self.near)?).query(query.clone());
        let monitor = progress::monitor();
        let scans_to_the_end = explore.scans_to_the_end(&world)?;
        let start = explore.find_start(&world, &monitor)?;

        progress::stop_cleanly_on_interrupt();
        scan_report::warn_of_assumed_keys(&world);
        let mut map = Map::edit_to_scan(&map_path, &world, self.shard)?;
        let mut scanner = global.scanner();
        let cost = explore.cost(&map)?;
        if scans_to_the_end {
            scan_report::warn_of_cost(&mut scanner, &map, cost)?;
        }
        if cost.cells > 0 && explore.required_region(&world)?.is_some() {
            tell(format!("Exploring {name}, around its spawns and targets."));
        } else if cost.cells > 0 {
            let seed = self.seed.map_or(String::new(), |seed| format!(", which --seed {seed} picks"));
            tell(format!("Exploring {name}, outwards from {}{seed}.", start.at));
        }
        let summary = explore.scan(&mut map, &start, &mut scanner)?;
        let share = map.contents()?.world_share;
        tell(format!("{} The map has {} of the world.", scan_report::summary_text(&summary), percent(share)));
        monitor.check()?;
        if self.shard() != Shard::ALL {
            return self.report_shard(
                out,
                &summary,
                &map_path,
                name,
                &(play_flags(&query) + &global.world_flags()),
            );
        }

        let suggestions = global.suggestions(&map_path, &map, &query);
        let ranking = explore.rank(&map, &start, &mut scanner).inspect_err(|error| {
            if let Error::Route(RouteError::UnsupportedRule { key, .. }) = error {
                let command = suggestions.spawn_without_rule(key);
                tell(format!(
                    "The scan is saved. To list its homes without changing the map, run: {command}"
                ));
            }
        })?;
        homes::tell_counts(&ranking, &map, &suggestions);
        let picture = Picture::of_map(&map).title_from_name(name).view_scanned_area().homes(&ranking);
        picture.monitor(monitor).made_by_explore().write_png(&picture_path)?;

        let listing = Listing { map: &map, url: None, play: ranking.play, suggestions };
        let json = json!({
            "goal": ranking.goal(),
            "map": map_path.to_string_lossy(),
            "png": picture_path.to_string_lossy(),
            "scan": scan_report::summary_json(&summary, &map_path),
            "homes": ranking.homes.iter().map(|home| listing.to_json(home)).collect::<Value>(),
        });
        let advice = self.advice(&map)?;
        self.report.write(out, &json, |out| {
            listing.write(out, &ranking.homes)?;
            if !ranking.homes.is_empty() {
                advice.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            }
            writeln!(out, "\nMap: {}\nPicture: {}", shown(&map_path), shown(&picture_path))
        })
    }

    fn explore(&self, near: Option<Coord>) -> Explore {
        let explore = match self.time {
            Some(limit) => Explore::new().time_limit(limit),
            None if self.all => Explore::new().whole_world(),
            None => Explore::new(),
        };
        let explore = explore.shard(self.shard());
        match (near, self.seed) {
            (Some(start), _) => explore.near(start),
            (None, Some(seed)) => explore.seed(seed),
            (None, None) => explore,
        }
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::ALL)
    }

    /// Says whether better homes may lie elsewhere, and whether other users of dfmap get the same list.
    fn advice(&self, map: &Map) -> Result<Vec<&'static str>> {
        let world = map.world();
        if world.rules.spawn_method() == SpawnMethod::Manual {
            return Ok(Vec::new());
        }
        if !SpawnArea::is_partly_unscanned(world, world.region(), &map.coverage()?) {
            return Ok(vec!["The whole spawn area is scanned, so everyone who runs dfmap gets these homes."]);
        }
        let mut lines =
            vec!["These are the best homes in the area scanned so far. Run this command again to scan more."];
        if self.seed.is_none() && self.near.is_none() {
            lines.push("Everyone who runs this command starts in the same place. To look elsewhere, add --seed N with any number.");
        }
        Ok(lines)
    }

    /// Says how to merge the shares. `flags` go on the suggested command that lists the homes.
    fn report_shard(&self, out: Out, summary: &Summary, map: &Path, name: &str, flags: &str) -> Result<()> {
        let scan = scan_report::summary_json(summary, map);
        let json = json!({"map": map.to_string_lossy(), "png": null, "scan": scan, "homes": []});
        let whole = quoted(&map_in(files::folder_of(map), name));
        self.report.write(out, &json, |out| {
            writeln!(out, "Map: {}", shown(map))?;
            writeln!(out, "\nTo list the homes, gather every share's map on one machine, and run:")?;
            writeln!(out, "    dfmap import {whole} SHARE_MAPS...\n    dfmap spawn {whole}{flags}")
        })
    }

    /// The paths of the map and the picture. If WORLD was a map, that map stays where it is.
    fn files(&self, name: &str, given: Option<Map>) -> Result<(PathBuf, PathBuf)> {
        let given = given.map(|map| map.path().to_owned());
        let folder =
            self.dir.as_deref().or(given.as_deref().map(files::folder_of)).unwrap_or(Path::new(FOLDER));
        let picture = picture_path(folder, name)?;
        output_file::check(&picture)?;
        let map_name = self.shard.map_or(name.into(), |shard| format!("{name}.{}", shard.label()));
        Ok((given.clone().unwrap_or_else(|| map_in(folder, &map_name)), picture))
    }
}

/// Chooses `NAME.png` in `folder`. If that file exists and `explore` did not make it, chooses
/// `NAME.explore.png`.
fn picture_path(folder: &Path, name: &str) -> Result<PathBuf> {
    let [usual, other] = ["png", "explore.png"].map(|extension| folder.join(format!("{name}.{extension}")));
    let is_free = |path: &Path| path.symlink_metadata().is_err() || is_made_by_explore(path);
    if is_free(&usual) {
        return Ok(usual);
    }
    if !is_free(&other) {
        bail!(
            "{} and {} were not made by `dfmap explore`, and would be overwritten: choose another --name or --dir",
            usual.display(),
            other.display()
        );
    }
    warn(format!(
        "{} was not made by `dfmap explore`, so it is kept, and the new picture is {}",
        usual.display(),
        other.display()
    ));
    Ok(other)
}

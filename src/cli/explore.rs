//! `dfmap explore`

use super::{
    Usage,
    args::{self, GlobalArgs, SimulationArgs},
    homes,
    output::{Out, ReportFormat, tell, warn},
    progress, scan_report,
    source::{FOLDER, LoadedWorld, default_map},
};
use crate::{
    files,
    geometry::{Coord, Coverage, Rect},
    map::Map,
    output_file,
    rank::{Query, Rows, rank},
    render::{Layer, Scene, world_view, write_png},
    sim::Reach,
    spawn::{best_start, survey_plan, why_no_homes},
    text::percent,
    world::{Filter, World},
};
use anyhow::{Result, bail};
use serde_json::json;
use std::{
    path::{Path, PathBuf},
    time::Duration,
};

const PICTURE_SIZE: u32 = 1600;

/// Scan where players can spawn, list the best homes with their links, and draw the map
///
/// Run again, it goes on from where it stopped.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap explore round5
  dfmap explore darkforest.toml --time 5m --url https://game.example/play
  dfmap explore 0x26B862f640357268Bd2d9E95bc81553a2Aa81D7E --rpc https://node.example --all")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// How long to scan
    #[arg(long, default_value = "30s", value_parser = args::duration, conflicts_with = "all")]
    time: Duration,
    /// Scan the whole world
    #[arg(long)]
    all: bool,
    /// Start here, and not where there is most spawn ground
    #[arg(long, value_name = "X,Y")]
    near: Option<Coord>,
    /// The folder for NAME.dfmap and NAME.png [default: maps]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The name of those files [default: the world's]
    #[arg(long)]
    name: Option<String>,
    /// How many homes to list
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(1..=1000))]
    top: u32,
    /// The game's address, to make links complete
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        if self.name.as_ref().is_some_and(|name| name.is_empty() || name.contains(['/', '\\'])) {
            bail!(Usage("--name is a file's name alone: give its folder with --dir".into()));
        }
        let LoadedWorld { world, name, map, url } = global.world_to_edit(&self.world)?;
        let given = self.name.as_ref().map(|name| name.trim_end_matches(".dfmap").to_owned());
        let (name, url, play) = (given.unwrap_or(name), self.url.clone().or(url), self.simulation.play());
        let (path, picture) = self.files(&name, map)?;
        match why_no_homes(&world) {
            Some(reason) if self.all => warn(reason),
            Some(reason) => bail!("{reason}. To scan it all the same, add --all"),
            None => {}
        }

        progress::stop_cleanly_on_interrupt();
        global.warn_of_other_radius(&path, &world);
        let (mut map, mut scanner) = (Map::edit(&path, &world)?, global.scanner());
        if self.all {
            map.write(|writer| writer.add_region(world.region()))?;
        }
        let (start, before) =
            (self.near.or_else(|| best_start(&world)).unwrap_or(Coord::ORIGIN), map.coverage()?);
        let mut plan = survey_plan(&world, &before, start, Reach::new(&world, play.horizon).total());
        plan.time_limit = (!self.all).then_some(self.time);
        if plan.cells > 0 {
            tell(format!("Exploring {name}, outwards from {start}."));
        }
        let summary = scan_report::scan_into(&mut map, plan, &mut scanner)?;
        let coverage = map.coverage()?;
        let share = coverage.cells_in(world.region()) as f64 / world.region().cells() as f64;
        tell(format!("{} The map has {} of the world.", scan_report::summary_text(&summary), percent(share)));
        progress::monitor().check()?;

        let query = Query { rows: Rows::Best(self.top as usize), play, ..Query::new(&world) };
        let ranking = rank(&map, &query, &mut scanner)?;
        homes::tell_census(ranking.census, &map, false)?;
        let (bounds, filter) = (frame(&world, &coverage), Filter::default());
        let scene = Scene {
            title: &name,
            world: map.world(),
            map: Some(&map),
            bounds,
            layer: Layer::Space,
            filter,
            homes: &ranking.homes,
            openings: &[],
        };
        write_png(&scene, PICTURE_SIZE, false, &picture)?;

        let rows: Vec<_> =
            ranking.homes.iter().map(|home| homes::to_json(home, &map, url.as_deref())).collect();
        let json = json!({"map": path.to_string_lossy(), "png": picture.to_string_lossy(), "scan": scan_report::summary_json(&summary, &path), "homes": rows});
        self.report.write(out, &json, |out| {
            homes::write_table(out, &ranking.homes, &map, url.as_deref())?;
            writeln!(out, "\nMap: {}\nPicture: {}", path.display(), picture.display())
        })
    }

    /// The map and the picture. A map that was given as the world stays where it is.
    fn files(&self, name: &str, given: Option<Map>) -> Result<(PathBuf, PathBuf)> {
        let given = given.map(|map| map.path().to_owned());
        let folder =
            self.dir.as_deref().or(given.as_deref().map(files::folder_of)).unwrap_or(Path::new(FOLDER));
        let picture = folder.join(format!("{name}.png"));
        output_file::check(&picture)?;
        Ok((given.clone().unwrap_or_else(|| default_map(folder, name)), picture))
    }
}

/// The scanned ground, with the nearest stretch of the rim if that is close. Once that is most of
/// the world, all of it.
fn frame(world: &World, coverage: &Coverage) -> Rect {
    let side = |rect: Rect| rect.width().max(rect.height());
    let Some(scanned) = coverage.bounds() else { return world_view(world) };
    let (middle, radius) = (scanned.center(), f64::from(world.radius()));
    let (sin, cos) = f64::from(middle.y).atan2(middle.x.into()).sin_cos();
    let with_rim = scanned.hull(Rect::cell(Coord::new((radius * cos) as i32, (radius * sin) as i32)));
    let shown = if side(with_rim) <= 2 * side(scanned) { with_rim } else { scanned };
    if side(shown) > u64::from(world.radius()) * 6 / 5 {
        return world_view(world);
    }
    Rect::cell(shown.center()).grown((side(shown) * 11 / 20) as u32)
}

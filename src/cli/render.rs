//! `dfmap render`

use super::{
    Usage,
    args::{self, FilterArgs, GlobalArgs, SimulationArgs},
    homes::warn_if_provisional,
    output::{Out, ReportFormat},
    source::{FOLDER, LoadedWorld, default_map},
};
use crate::{
    geometry::{Coord, Rect},
    output_file,
    rank::{Opening, opening},
    render::{Layer, SIZES, Scene, world_view, write_html, write_png},
};
use anyhow::{Result, bail};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Draw a world or a map, as a PNG or as a page that works offline
///
/// Terrain needs no scan. From a map, it adds planets, the best homes and what is unscanned.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap render round5 -o round5.png --layer biome
  dfmap render maps/round5.dfmap -o band.png --center 0,6850 --radius 2500
  dfmap render maps/round5.dfmap -o home.png --home -94,6581
  dfmap render maps/round5.dfmap -o round5.html")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// The file to write: FILE.png or FILE.html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The picture's side in pixels, at most 8192
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::whole(SIZES))]
    size: u32,
    /// What the ground shows
    #[arg(long, value_parser = ["space", "biome"], default_value = "space")]
    layer: String,
    /// Leave out the title, axes, scale bar and legend
    #[arg(long)]
    bare: bool,
    /// Draw this home's neighbourhood and its opening
    #[arg(long, value_name = "X,Y")]
    home: Option<Coord>,
    /// How many of the best homes in view to mark
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(0..=100))]
    top: u32,
    /// The title [default: the world's name]
    #[arg(long, visible_alias = "name")]
    title: Option<String>,
    /// The game's address, to make a page's links complete
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let is_page = match self
            .output
            .extension()
            .map(|extension| extension.to_string_lossy().to_lowercase())
            .as_deref()
        {
            Some("png") => false,
            Some("html" | "htm") => true,
            _ => bail!(Usage(format!("-o {} must end in .png or .html", self.output.display()))),
        };
        output_file::check(&self.output)?;
        let (LoadedWorld { world, name, map, url }, play) =
            (global.world(&self.world)?, self.simulation.play());
        let (view, filter) = self.filters.view_and_filter()?;

        let (mut homes, mut openings) = (Vec::new(), Vec::new());
        if let Some(map) = &map {
            openings.extend(self.home.map(|at| opening(map, at, &play)).transpose()?);
            warn_if_provisional(map, openings.first().and_then(|opening| opening.still_to_scan));
            if self.top > 0 && (is_page || self.home.is_none()) {
                let within = self.home.map(Rect::cell).or(view).unwrap_or(Rect::PLANE);
                let query = self.simulation.query().top(self.top as usize).within(within);
                homes = query.rank(map, &mut global.scanner())?.homes;
            }
            if is_page && self.home.is_none() {
                openings =
                    homes.iter().map(|home| opening(map, home.planet.at, &play)).collect::<Result<_, _>>()?;
            }
        } else if self.home.is_some() || filter.is_selective() {
            let usual = default_map(Path::new(FOLDER), &name);
            let remedy =
                if usual.exists() { format!("give {}", usual.display()) } else { "scan it first".into() };
            bail!(Usage(format!(
                "--home and the planet filters need a map, and {} is a world: {remedy}",
                self.world.display()
            )));
        }

        let bounds =
            view.or(self.home.and(openings.first()).map(neighbourhood)).unwrap_or_else(|| world_view(&world));
        let layer = if self.layer == "biome" { Layer::Biome } else { Layer::Space };
        let title = self.title.as_ref().unwrap_or(&name);
        let scene = Scene {
            title,
            world: &world,
            map: map.as_ref(),
            bounds,
            layer,
            filter,
            homes: &homes,
            openings: &openings,
        };
        match is_page {
            true => write_html(&scene, self.url.or(url).as_deref(), &self.output)?,
            false => write_png(&scene, self.size, self.bare, &self.output)?,
        }
        let json = json!({"file": self.output.to_string_lossy(), "rect": bounds});
        self.report.write(out, &json, |out| writeln!(out, "Wrote {}", self.output.display()))
    }
}

/// A square around all that an opening takes.
fn neighbourhood(opening: &Opening) -> Rect {
    let taken = opening
        .owned
        .iter()
        .map(|&at| Rect::cell(at))
        .fold(Rect::cell(opening.home.at).grown(200), Rect::hull);
    Rect::cell(taken.center()).grown((taken.width().max(taken.height()) * 11 / 20) as u32)
}

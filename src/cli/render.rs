//! `dfmap render`

use super::{
    Usage,
    args::{self, FilterArgs, GlobalArgs, Place, Places, SimulationArgs},
    empire,
    homes::warn_if_provisional,
    output::{Out, ReportFormat, shown, warn},
    progress,
    source::{LoadedWorld, default_map},
};
use crate::{
    draw::{
        render::{Colouring, Picture},
        view::secrets::LOBBY_TITLE,
    },
    geometry::Coord,
    store::output_file,
};
use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::json;
use std::{
    iter,
    path::{Path, PathBuf},
};

/// Draw a world or a map, as a PNG or as a page that works offline
///
/// A world's terrain needs no scan. A map adds its planets and best homes, and hatches the unscanned area.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap render round5 -o round5.png --layer biome
  dfmap render lobby.json -o poster.png --public --title \"Friday night\"
  dfmap render maps/round5.dfmap -o band.png --center 0,6850 --radius 2500
  dfmap render maps/round5.dfmap -o home.png --home -94,6581
  dfmap render lobby.dfmap -o seats.png --mark -2420,-2696,Ada --mark 3100,450,Bo
  dfmap render maps/round5.dfmap -o empire.png --mine dfmap-empire.json
  dfmap render maps/round5.dfmap -o round5.html
  dfmap render z0.dfmap z1.dfmap z2.dfmap -o layers.png")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// Maps of other layers of the same three-dimensional world. A PNG shows them overlaid
    #[arg(value_name = "LAYER_MAPS", conflicts_with_all = ["home", "top"])]
    other_layers: Vec<PathBuf>,
    /// The file to write: FILE.png or FILE.html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw a poster that is safe to post in public: the whole world's terrain under a title, with no keys, name,
    /// homes or planets
    #[arg(long, conflicts_with_all = ["other_layers", "bare", "home", "top", "mark", "mine", "show_keys", "url"])]
    public: bool,
    /// A PNG's width and height in pixels, from 16 to 8192 [default: 1600, or 1200 by 630 with --public]
    #[arg(long, value_name = "N", value_parser = args::whole(Picture::SIZES))]
    size: Option<u32>,
    /// What the terrain's colours stand for
    #[arg(long = "layer", value_name = "WHAT", default_value = "space", ignore_case = true)]
    colouring: ColouringName,
    /// Leave out the title, axes, scale bar and legend
    #[arg(long)]
    bare: bool,
    /// Draw the area around this home, with the planets that its opening captures
    #[arg(long, value_name = "X,Y")]
    home: Option<Place>,
    /// How many of the best homes in view to number
    #[arg(long, value_name = "N", default_value = "10", value_parser = args::whole(0..=100))]
    top: u32,
    /// Put a numbered mark on this place, instead of numbering the best homes. May be repeated. A PNG shows
    /// only roughly where a marked planet is
    #[arg(long, value_name = "X,Y[,LABEL]", value_parser = mark, allow_hyphen_values = true, conflicts_with_all = ["home", "top"])]
    mark: Vec<(Place, String)>,
    /// Show your empire, with a ring around each owned planet, instead of the best homes. For FILE, see `dfmap route
    /// --help`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["home", "top", "mark"])]
    mine: Option<PathBuf>,
    /// The title [default: the world's name, Lobby with --mark, or "A new universe" with --public]
    #[arg(long)]
    title: Option<String>,
    /// Write the world's three keys under the title. Without this flag, only a preset's keys are written
    #[arg(long)]
    show_keys: bool,
    /// The address that your browser shows once the game has loaded. It makes a page's links complete
    #[arg(long, value_parser = super::source::game_url)]
    url: Option<String>,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    filters: FilterArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum ColouringName {
    /// Nebula, space, deep space and dead space
    Space,
    /// Ocean, forest, lava and the other biomes
    Biome,
}

/// Reads a place, which may be followed by `,LABEL`.
fn mark(text: &str) -> Result<(Place, String), String> {
    Place::split_off(text).map(|(place, label)| (place, label.into()))
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let is_page = is_page(&self.output)?;
        if self.public && is_page {
            bail!(Usage(
                "--public draws only a PNG, because a page holds enough to work out the keys".into()
            ));
        }
        let inputs: Vec<_> = iter::once(&self.world).chain(&self.other_layers).chain(&self.mine).collect();
        output_file::check_with_inputs(&self.output, &inputs)?;
        let loaded = global.world(&self.world)?;
        let places = Places::of_world(&loaded);
        let marks = self.mark.iter().map(|(place, label)| Ok((places.find(place)?, label.as_str())));
        let marks: Vec<_> = marks.collect::<Result<_>>()?;
        let empire = empire::read_if_given(&self.mine, &loaded.world)?;
        let mut picture = empire.iter().fold(self.picture(&loaded, &places, &marks)?, Picture::empire);
        let other_layers: Vec<_> =
            self.other_layers.iter().map(|map| global.map(map)).collect::<Result<_>>()?;
        picture = other_layers.iter().fold(picture, Picture::overlay);
        if self.top > 0 && other_layers.is_empty() && empire.is_none() {
            picture = picture.best_homes_in_view(global.scanner());
        }
        let drawn = match is_page {
            true => picture.write_page(&self.output)?,
            false if self.public => picture.write_poster(&self.output)?,
            false => picture.write_png(&self.output)?,
        };

        if let Some(map) = &loaded.map {
            warn_if_provisional(map, drawn.still_to_scan);
        }
        for (at, _) in marks.iter().filter(|&&(at, _)| !drawn.view.contains(at)) {
            warn(format!("the mark at {at} lies outside the view"));
        }
        let json = json!({"file": self.output.to_string_lossy(), "rect": drawn.view});
        self.report.write(out, &json, |out| writeln!(out, "Wrote {}", shown(&self.output)))
    }

    fn picture<'a>(
        &self,
        loaded: &'a LoadedWorld,
        places: &Places,
        marks: &[(Coord, &str)],
    ) -> Result<Picture<'a>> {
        let (view, filter) = self.filters.view_and_filter(places)?;
        if self.public && (view.is_some() || filter.is_selective()) {
            bail!(Usage(
                "--public always shows the whole world and no planets, so it takes no area or filter".into()
            ));
        }
        let picture = match &loaded.map {
            Some(map) => Picture::of_map(map),
            None if self.home.is_some() || filter.is_selective() => {
                bail!(self.map_needed("--home and the planet filters", &loaded.name))
            }
            None if !self.other_layers.is_empty() => bail!(self.map_needed("overlaid layers", &loaded.name)),
            None => Picture::of_world(&loaded.world),
        };
        let colouring = match self.colouring {
            ColouringName::Space => Colouring::Space,
            ColouringName::Biome => Colouring::Biome,
        };
        let picture = match &self.title {
            Some(title) => picture.title(title),
            None if self.public => picture,
            None if self.mark.is_empty() => picture.title_from_name(&loaded.name),
            None => picture.title(LOBBY_TITLE),
        };
        let mut picture = self
            .size
            .into_iter()
            .fold(picture, Picture::size)
            .show_keys(self.show_keys)
            .bare(self.bare)
            .colouring(colouring)
            .filter(filter)
            .query(self.simulation.query().top(self.top as usize))
            .monitor(progress::monitor());
        if let Some(view) = view {
            picture = picture.view(view);
        }
        for (at, label) in marks {
            picture = picture.mark(*at, label);
        }
        if let Some(home) = places.find_if_given(&self.home)? {
            picture = picture.opening_from(home);
        }
        if let Some(url) = &self.url {
            picture = picture.game_url(url);
        }
        Ok(picture)
    }

    fn map_needed(&self, by: &str, world_name: &str) -> Usage {
        let usual = default_map(world_name);
        let remedy =
            if usual.exists() { format!("give {}", usual.display()) } else { "scan it first".into() };
        Usage(format!("{by} need a map, and {} is a world: {remedy}", self.world.display()))
    }
}

pub fn is_page(output: &Path) -> Result<bool> {
    let extension = output.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("png") => Ok(false),
        Some("html" | "htm") => Ok(true),
        _ => bail!(Usage(format!("-o {} must end in .png or .html", output.display()))),
    }
}

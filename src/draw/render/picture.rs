//! The builder that says what to draw.

use super::{Colouring, marks::Mark, page, png, scene::Scene};
use crate::{
    draw::view::{
        poster::{POSTER_WIDTH, Poster, USUAL_TITLE},
        secrets,
    },
    game::world::{Empire, Filter, World},
    geometry::{Coord, Rect, Region},
    play::rank::{Home, Opening, Query, Ranking, RoutePlan},
    report::{Error, Monitor, RequestError, Warning},
    scan::Scanner,
    store::{map::Map, output_file},
};
use std::{cell::RefCell, ops::RangeInclusive, path::Path};

/// Draws a world or a map, as a PNG or as a page that works offline.
///
/// ```no_run
#[doc = include_str!("../../../examples/draw.rs")]
/// ```
#[must_use]
pub struct Picture<'a> {
    pub(super) world: &'a World,
    pub(super) map: Option<&'a Map>,
    pub(super) other_layers: Vec<&'a Map>,
    title: Option<String>,
    pub(super) view: View,
    size: Option<u32>,
    pub(super) is_bare: bool,
    always_shows_keys: bool,
    pub(super) colouring: Colouring,
    pub(super) filter: Filter,
    pub(super) homes: Homes<'a>,
    pub(super) marks: Vec<Mark>,
    pub(super) opening_from: Option<Coord>,
    pub(super) route: Option<&'a Opening>,
    pub(super) empire: Option<&'a Empire>,
    pub(super) query: Query,
    pub(super) game_url: String,
    pub(super) monitor: Monitor,
    pub(super) is_made_by_explore: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    /// Shows the opening's area if the picture has an opening, or else the empire, or else the scanned area.
    Default,
    ScannedArea,
    Given(Rect),
}

pub(super) enum Homes<'a> {
    None,
    Given(&'a Ranking),
    BestInView(Box<RefCell<Scanner>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Png,
    Page,
}

/// What a picture turned out to show.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// The part of the plane that a PNG shows, or that a page opens on.
    pub view: Rect,
    /// The region to scan so that the picture's opening is final. `None` if no unscanned planet could change
    /// the opening.
    pub still_to_scan: Option<Region>,
}

impl<'a> Picture<'a> {
    /// The sizes that a PNG may have, in pixels. The largest takes about 500 MB to draw.
    pub(crate) const SIZES: RangeInclusive<u32> = 16..=8192;
    const DEFAULT_SIZE: u32 = 1600;

    /// A world's terrain, which needs no scan.
    pub fn of_world(world: &'a World) -> Self {
        Self {
            world,
            map: None,
            other_layers: Vec::new(),
            title: None,
            view: View::Default,
            size: None,
            is_bare: false,
            always_shows_keys: false,
            colouring: Colouring::default(),
            filter: Filter::default(),
            homes: Homes::None,
            marks: Vec::new(),
            opening_from: None,
            route: None,
            empire: None,
            query: Query::new(),
            game_url: String::new(),
            monitor: Monitor::new(),
            is_made_by_explore: false,
        }
    }

    /// A map's terrain and planets, with the unscanned area hatched.
    pub fn of_map(map: &'a Map) -> Self {
        Self { map: Some(map), ..Self::of_world(map.world()) }
    }

    /// Adds the planets of another layer of the same three-dimensional world. Call this once for each extra
    /// layer.
    ///
    /// Planets are then coloured by layer, and an area counts as scanned only if every map has scanned it.
    /// Homes and openings come from the first map. Only a PNG can show this.
    pub fn overlay(mut self, layer: &'a Map) -> Self {
        self.other_layers.push(layer);
        self
    }

    /// Sets the title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Makes the title from the name of a world or of its map, without the parts that could reveal the keys:
    /// the fingerprint and a contract's address.
    pub fn title_from_name(self, name: impl AsRef<str>) -> Self {
        Self { title: Some(secrets::title_from_name(self.world, name.as_ref())), ..self }
    }

    /// Whether to write the world's three keys under the title. Whoever has the keys can work out the whole map,
    /// so by default they are written only for a preset.
    pub fn show_keys(self, always_shows_keys: bool) -> Self {
        Self { always_shows_keys, ..self }
    }

    /// A picture with marks hides even a preset's keys, because the host may have used that preset for a
    /// lobby.
    pub(super) fn shows_keys(&self) -> bool {
        self.always_shows_keys || (self.marks.is_empty() && secrets::has_public_keys(self.world))
    }

    /// Shows the rectangle around `region`. The default is the area that a map has scanned, or the whole world.
    pub fn view(self, region: impl Into<Region>) -> Self {
        Self { view: View::Given(region.into().bounds()), ..self }
    }

    /// Shows the area that the map has scanned or the whole world if most of the world is scanned.
    pub fn view_scanned_area(self) -> Self {
        Self { view: View::ScannedArea, ..self }
    }

    /// Sets a PNG's width and height, from 16 to 8,192 pixels. The default is 1,600. For a poster, this sets
    /// the width, and the default is 1,200.
    pub fn size(self, pixels: u32) -> Self {
        Self { size: Some(pixels), ..self }
    }

    /// Whether a PNG is the view alone, without title, axes or legend. The [size](Self::size) then applies to
    /// its longer side.
    pub fn bare(self, is_bare: bool) -> Self {
        Self { is_bare, ..self }
    }

    /// Chooses what the terrain's colours stand for.
    pub fn colouring(self, colouring: Colouring) -> Self {
        Self { colouring, ..self }
    }

    /// Numbers the homes of `ranking`. A page also lists them, and plays their openings.
    pub fn homes(self, ranking: &'a Ranking) -> Self {
        Self { homes: Homes::Given(ranking), query: self.query.playing(&ranking.play), ..self }
    }

    /// Like [`Self::homes`], but ranks the homes in view first, by the [query](Self::query). `scanner` proves
    /// their links, as in [`Query::rank`].
    pub fn best_homes_in_view(self, scanner: Scanner) -> Self {
        Self { homes: Homes::BestInView(Box::new(RefCell::new(scanner))), ..self }
    }

    /// Numbers the place `at`, and writes `label` beside it. A picture can have up to 100 marks. If the place
    /// is a home in the map, the picture also gives the result of its opening.
    ///
    /// A PNG with marks is for a host to hand out: it numbers no other homes, and leaves out the world's keys.
    /// It shows a mined planet's mark only as a large box, with no coordinates and no mined planets inside.
    /// With more than four marks, the PNG is taller than it is wide.
    pub fn mark(mut self, at: Coord, label: &str) -> Self {
        self.marks.push(Mark::new(self.world, at, label));
        self
    }

    /// Marks each of `homes`, with the score and reasons that it has under the [query](Self::query) given so far.
    pub fn mark_homes(mut self, homes: &[Home]) -> Self {
        let marks: Vec<_> = homes
            .iter()
            .map(|home| Mark { facts: self.facts(home), ..Mark::new(self.world, home.planet.at, "") })
            .collect();
        self.marks.extend(marks);
        self
    }

    /// Draws the opening from the home at `at`, and shows its area unless another view is given. This
    /// needs a map.
    pub fn opening_from(self, at: Coord) -> Self {
        Self { opening_from: Some(at), ..self }
    }

    /// Draws a route, and shows its area unless another view is given.
    pub fn route(self, plan: &'a RoutePlan) -> Self {
        Self { route: Some(&plan.0), opening_from: None, ..self }
    }

    /// Puts a ring around each owned planet that `empire` knows, and shows the player's planets unless the picture has
    /// a route or another view. The picture then gives away where the player is.
    pub fn empire(self, empire: &'a Empire) -> Self {
        Self { empire: Some(empire), ..self }
    }

    /// Sets the query that is used to play openings and to rank the homes in view.
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }

    /// Gives the game's address, which makes a page's links complete.
    pub fn game_url(self, url: impl Into<String>) -> Self {
        Self { game_url: url.into(), ..self }
    }

    /// Reports progress to `monitor`. If the monitor cancels the work, no file is written.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Shows only the planets that pass `filter`.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Records in the PNG that `dfmap explore` made it, so that a later `dfmap explore` may replace it.
    #[doc(hidden)]
    pub fn made_by_explore(self) -> Self {
        Self { is_made_by_explore: true, ..self }
    }

    /// Writes a PNG, whole or not at all. It never replaces a map or a configuration.
    pub fn write_png(&self, path: impl AsRef<Path>) -> Result<Drawn, Error> {
        self.check_size()?;
        self.warn_of_missing_characters();
        self.write(Format::Png, path.as_ref())
    }

    /// Writes a poster that is safe to post in public, as a PNG of 1,200 by 630 pixels. The poster shows the whole
    /// world's terrain under the [title](Self::title), and no keys, homes or planets.
    pub fn write_poster(&self, path: impl AsRef<Path>) -> Result<Drawn, Error> {
        self.check_size()?;
        self.warn_of_missing_characters();
        output_file::check(path.as_ref())?;
        let (title, width) =
            (self.title.as_deref().unwrap_or(USUAL_TITLE), self.size.unwrap_or(POSTER_WIDTH));
        let bytes = png::poster(Poster::new(self.world, title, self.colouring, width, &self.monitor)?);
        output_file::write(path.as_ref(), |file| file.write_all(&bytes))?;
        Ok(Drawn { view: self.world.region().bounds(), still_to_scan: None })
    }

    pub(super) fn shown_title(&self) -> &str {
        self.title.as_deref().unwrap_or("Dark Forest")
    }

    pub(super) fn pixels(&self) -> u32 {
        self.size.unwrap_or(Self::DEFAULT_SIZE)
    }

    fn warn_of_missing_characters(&self) {
        let characters = png::missing_characters(self.shown_title());
        if !characters.is_empty() {
            self.monitor.warn(Warning::MissingCharacters { characters });
        }
    }

    fn check_size(&self) -> Result<(), RequestError> {
        let (size, (least, most)) = (self.pixels(), Self::SIZES.into_inner());
        if Self::SIZES.contains(&size) {
            Ok(())
        } else {
            Err(RequestError::PictureSize { size, least, most })
        }
    }

    /// Writes one HTML file to pan and zoom in, whole or not at all. It never replaces a map or a
    /// configuration.
    pub fn write_page(&self, path: impl AsRef<Path>) -> Result<Drawn, Error> {
        if !self.other_layers.is_empty() {
            return Err(RequestError::LayersInPage.into());
        }
        if self.marks.iter().any(|mark| mark.is_secret) {
            self.monitor.warn(Warning::PageShowsSecretPlaces);
        }
        self.write(Format::Page, path.as_ref())
    }

    fn write(&self, format: Format, path: &Path) -> Result<Drawn, Error> {
        output_file::check(path)?;
        if let Some(empire) = self.empire {
            empire.check_world(self.world)?;
            self.monitor.warn(Warning::PictureShowsEmpire);
        }
        let scene = Scene::new(self, format)?;
        let drawn = scene.drawn()?;
        let bytes = match format {
            Format::Png => png::render(&scene)?,
            Format::Page => page::render(&scene)?.into_bytes(),
        };
        self.monitor.check()?;
        output_file::write(path, |file| file.write_all(&bytes))?;
        Ok(drawn)
    }
}

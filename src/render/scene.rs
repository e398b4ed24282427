//! Working out what a picture holds: its view, its homes and their openings.

use super::{
    beyond_rim, framing,
    picture::{Drawn, Format, Homes, Picture, View},
};
use crate::{
    Error,
    geometry::{Coord, Coverage, Rect},
    map::Map,
    rank::{Home, Opening, opening},
};

/// A picture, with all that its settings leave open worked out.
pub(super) struct Scene<'a> {
    pub picture: &'a Picture<'a>,
    pub view: Rect,
    /// The scanned area, if there is a map.
    pub coverage: Option<Coverage>,
    /// Best first.
    pub homes: Vec<Home>,
    /// The opening that was asked for.
    pub opening: Option<Opening>,
}

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Picture<'a>, format: Format) -> Result<Self, Error> {
        let coverage = picture.map.map(Map::coverage).transpose()?;
        let play = |home| {
            let _task = picture.monitor.task("Playing the opening", "opening", None);
            picture.play_opening(home)
        };
        let opening = picture.opening_from.map(play).transpose()?;
        let view = match (picture.view, &coverage, &opening) {
            (View::Given(rect), ..) => rect,
            (View::ScannedArea, Some(coverage), _) => framing::scanned_area(picture.world, coverage),
            (View::Default, _, Some(opening)) => framing::opening(opening),
            _ => framing::whole_world(picture.world),
        };
        // A PNG of an opening numbers the captures, so it cannot number homes too.
        let has_homes = format == Format::Page || opening.is_none();
        let homes = if has_homes { picture.find_homes()? } else { Vec::new() };
        Ok(Self { picture, view, coverage, homes, opening })
    }

    pub fn drawn(&self) -> Result<Drawn, Error> {
        let is_view_given = matches!(self.picture.view, View::Given(_));
        let radius_needed = match (self.picture.map, &self.coverage) {
            (Some(map), Some(coverage)) if !is_view_given => beyond_rim::radius_needed(map, coverage)?,
            _ => None,
        };
        let still_to_scan = self.opening.as_ref().and_then(|opening| opening.still_to_scan);
        Ok(Drawn { view: self.view, still_to_scan, radius_needed })
    }
}

impl Picture<'_> {
    pub(super) fn play_opening(&self, home: Coord) -> Result<Opening, Error> {
        let no_map =
            || Error::Request("an opening needs a map's planets, and this picture has no map".into());
        opening(self.map.ok_or_else(no_map)?, home, &self.query.play)
    }

    fn find_homes(&self) -> Result<Vec<Home>, Error> {
        let (scanner, map) = match (&self.homes, self.map) {
            (Homes::Given(homes), _) => return Ok(homes.to_vec()),
            (Homes::BestInView(_), None) => return Ok(Vec::new()),
            (Homes::BestInView(scanner), Some(map)) => (scanner, map),
        };
        let query = match (self.opening_from, self.view) {
            (Some(home), _) => self.query.clone().within(Rect::cell(home)),
            (None, View::Given(rect)) => self.query.clone().within(rect),
            (None, _) => self.query.clone(),
        };
        Ok(query.rank(map, &mut scanner.borrow_mut())?.homes)
    }
}

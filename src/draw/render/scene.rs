//! Working out what a picture holds: its view, its homes and their openings.

use super::{
    framing, layers,
    marks::Mark,
    picture::{Drawn, Format, Homes, Picture, View},
};
use crate::{
    draw::view::{
        overlay::{self, ShapeGroup},
        whole_world,
    },
    geometry::{Coord, Coverage, Rect},
    play::rank::{Home, Opening, opening, rank},
    report::{Error, RequestError, Shortage},
    store::map::Map,
};
use std::collections::BTreeSet;

/// A picture's contents. Everything that the picture's settings leave open has been decided here.
pub(super) struct Scene<'a> {
    pub picture: &'a Picture<'a>,
    pub view: Rect,
    /// Empty for a picture of terrain only. Several maps are layers, with the lowest layer first.
    pub maps: Vec<&'a Map>,
    /// The area that every map has scanned, if there is a map.
    pub coverage: Option<Coverage>,
    /// The area that any map has scanned.
    pub coverage_of_any: Coverage,
    /// The best home is first.
    pub homes: Vec<Home>,
    /// If one home was asked for, its rank among all the homes of the map.
    pub rank_of_home: Option<usize>,
    /// Why a ranking has no home, if it has none.
    pub shortage: Option<Shortage>,
    /// A scene with marks has no homes.
    pub marks: Vec<Mark>,
    /// The opening that was asked for.
    pub opening: Option<Opening>,
    /// The targets of a race and, if the picture has an empire, the planets' owners.
    pub overlay: Vec<ShapeGroup>,
}

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Picture<'a>, format: Format) -> Result<Self, Error> {
        let maps = picture.maps()?;
        let coverages: Vec<_> = maps.iter().map(|map| map.coverage()).collect::<Result<_, _>>()?;
        let coverage_of_any = coverages.iter().flat_map(Coverage::squares).collect();
        let coverage = coverages.into_iter().reduce(layers::intersection);
        let play = |home| picture.play_opening(home);
        let opening = picture.opening_from.map(play).transpose()?.or_else(|| picture.route.cloned());
        let view = match (picture.view, &opening) {
            (View::Given(rect), _) => rect,
            (View::ScannedArea, _) => framing::scanned_area(picture.world, &coverage_of_any),
            (View::Default, Some(opening)) => framing::opening(opening),
            (View::Default, None) => match picture.empire {
                Some(empire) => framing::empire(empire),
                // Marks may lie outside the scanned area, and the scan's outline could hint at where they are.
                None if !picture.marks.is_empty() => whole_world(picture.world),
                None => framing::scanned_area(picture.world, &coverage_of_any),
            },
        };
        // A PNG of an opening numbers the captures, so it cannot number homes too.
        let has_homes = picture.marks.is_empty() && (format == Format::Page || opening.is_none());
        let (mut homes, shortage) = if has_homes { picture.find_homes()? } else { Default::default() };
        let mut rank_of_home = None;
        if let (Some(at), Homes::BestInView(_)) = (picture.opening_from, &picture.homes) {
            let position = homes.iter().position(|home| home.planet.at == at && home.score.is_some());
            homes = position
                .map(|position| Home {
                    tied_with: Vec::new(),
                    tie_differences: None,
                    ..homes.swap_remove(position)
                })
                .into_iter()
                .collect();
            rank_of_home =
                position.filter(|_| homes[0].spawn_number().is_none()).map(|position| position + 1);
        }
        let marks = picture.described_marks()?;
        let mut overlay = picture.empire.map(overlay::owners).unwrap_or_default();
        overlay.extend(overlay::targets(picture.world, picture.world.targets()));
        Ok(Self {
            picture,
            view,
            maps,
            coverage,
            coverage_of_any,
            homes,
            rank_of_home,
            shortage,
            marks,
            opening,
            overlay,
        })
    }

    /// The place that a PNG points to for each home or mark, in the order of their numbers. A home or mark
    /// that is out of view gives `None`.
    pub fn numbered_places(&self) -> impl Iterator<Item = Option<Coord>> {
        let marks = self.marks.iter().map(|mark| mark.area_in(self.view).map(Rect::center));
        marks.chain(self.homes.iter().map(|home| Some(home.planet.at).filter(|&at| self.view.contains(at))))
    }

    /// The boxes in view that stand for marked planets.
    pub fn marked_boxes(&self) -> impl Iterator<Item = Rect> {
        self.marks.iter().filter_map(|mark| mark.rough_place?.intersection(self.view))
    }

    /// The shapes of a PNG. They include the plan that was asked for or, in a picture of a race's homes, the route
    /// from the best home.
    pub fn shapes(&self) -> Vec<ShapeGroup> {
        let plan = self.opening.as_ref().or_else(|| self.homes.first()?.route());
        let mut groups = plan.map(|plan| overlay::plan(self.picture.world, plan)).unwrap_or_default();
        groups.extend(self.overlay.iter().cloned());
        groups
    }

    /// The number on the badge of the home or mark at this position. A race's spawn planets have the game's numbers.
    pub fn number_of(&self, index: usize) -> usize {
        self.homes.get(index).and_then(Home::spawn_number).unwrap_or(index + 1)
    }

    /// The targets of the world's race, and the target of the picture's route.
    pub fn targets(&self) -> BTreeSet<Coord> {
        let of_route = self.opening.iter().flat_map(|opening| &opening.targets);
        self.picture.world.targets().iter().chain(of_route).copied().collect()
    }

    pub fn has_several_layers(&self) -> bool {
        self.maps.len() > 1
    }

    pub fn drawn(&self) -> Result<Drawn, Error> {
        let ranks_homes = matches!(self.picture.homes, Homes::BestInView(_));
        if ranks_homes || !matches!(self.picture.view, View::Given(_)) {
            for map in &self.maps {
                map.warn_of_planets_beyond_rim(&self.picture.monitor)?;
            }
        }
        let still_to_scan = self.opening.as_ref().and_then(|opening| opening.still_to_scan);
        Ok(Drawn { view: self.view, still_to_scan })
    }
}

impl<'a> Picture<'a> {
    fn maps(&self) -> Result<Vec<&'a Map>, Error> {
        match self.map {
            Some(map) => layers::sorted(map, &self.other_layers),
            None if self.other_layers.is_empty() => Ok(Vec::new()),
            None => Err(RequestError::LayersWithoutMap.into()),
        }
    }

    pub(super) fn play_opening(&self, home: Coord) -> Result<Opening, Error> {
        opening(
            self.map.ok_or(RequestError::OpeningWithoutMap)?,
            home,
            &self.query.play(self.world),
            &self.monitor,
        )
    }

    fn find_homes(&self) -> Result<(Vec<Home>, Option<Shortage>), Error> {
        let (scanner, map) = match (&self.homes, self.map) {
            (Homes::Given(ranking), _) => return Ok((ranking.homes.clone(), ranking.shortage)),
            (Homes::None, _) | (Homes::BestInView(_), None) => return Ok(Default::default()),
            (Homes::BestInView(scanner), Some(map)) => (scanner, map),
        };
        let query = match (self.opening_from, self.view) {
            (Some(home), _) if self.query.play(self.world).goal.is_time_trial() => {
                self.query.clone().within(Rect::cell(home))
            }
            (Some(_), _) => self.query.clone().all(),
            (None, View::Given(rect)) => self.query.clone().within(rect),
            (None, _) => self.query.clone(),
        };
        let scanner = &mut *scanner.borrow_mut();
        let monitor = scanner.monitor.clone();
        let ranking = rank(map, &query, scanner, &monitor)?;
        Ok((ranking.homes, ranking.shortage))
    }
}

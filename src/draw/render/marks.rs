//! Places that a host marks in a picture, such as a lobby's seats.

use super::{Picture, RoughPlaces};
use crate::{
    game::world::{Origin, World},
    geometry::{Coord, Rect},
    play::rank::{Home, home_at},
    report::{Error, RequestError},
};
use std::cell::LazyCell;

/// The most marks that a picture may have.
const MAX_MARKS: usize = 100;
/// A longer label is cut short.
const MAX_LABEL_CHARACTERS: usize = 24;

#[derive(Clone)]
pub(super) struct Mark {
    pub at: Coord,
    /// Whether there is a mined planet at `at`, whose exact place must then be kept secret.
    pub is_secret: bool,
    /// The box that a PNG shows instead of `at`, if the place is secret. `described_marks` fills this in.
    pub rough_place: Option<Rect>,
    /// The label may be empty.
    pub label: String,
    /// For a home, the result of its opening. The text must not reveal where any other planet is.
    pub facts: Option<String>,
}

impl Mark {
    pub fn new(world: &World, at: Coord, label: &str) -> Self {
        let printable = label.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
        let is_secret = world.planet_at(at).is_some_and(|planet| planet.origin == Origin::Mined);
        let label = printable.take(MAX_LABEL_CHARACTERS).collect();
        Self { at, is_secret, rough_place: None, label, facts: None }
    }

    /// The part of `view` that a PNG marks: the mark's box or its single cell. `None` if the mark is out of
    /// view.
    pub fn area_in(&self, view: Rect) -> Option<Rect> {
        self.rough_place.unwrap_or(Rect::cell(self.at)).intersection(view)
    }

    /// Whether a PNG must leave out a mined planet at `at`, because it could be the marked planet.
    pub fn hides(&self, at: Coord) -> bool {
        self.rough_place.is_some_and(|rect| rect.contains(at))
    }

    /// The coordinates and the label. If the place is secret, only the label.
    pub fn name(&self) -> String {
        if self.is_secret {
            self.label.clone()
        } else {
            format!("{} {}", self.at, self.label).trim_end().into()
        }
    }
}

impl Picture<'_> {
    pub(super) fn facts(&self, home: &Home) -> Option<String> {
        let provisional = if home.still_to_scan.is_some() { " (provisional)" } else { "" };
        let result = home.result(self.world, self.query.play(self.world).goal)?;
        let explanation = home.public_explanation().map_or(String::new(), |text| format!("; {text}"));
        Some(format!("{result}{provisional}{explanation}"))
    }

    /// Returns the marks, with a box added to each secret mark, and facts added to each mark that is a home
    /// in the map.
    pub(super) fn described_marks(&self) -> Result<Vec<Mark>, Error> {
        if self.marks.len() > MAX_MARKS {
            return Err(RequestError::TooManyMarks { count: self.marks.len(), limit: MAX_MARKS }.into());
        }
        let mut marks = self.marks.clone();
        let rough_places = LazyCell::new(|| RoughPlaces::new(self.world));
        for mark in marks.iter_mut().filter(|mark| mark.is_secret) {
            mark.rough_place = Some(rough_places.around(mark.at));
        }
        let Some(map) = self.map else { return Ok(marks) };
        let task = self.monitor.task("Playing the marked homes", "home", Some(marks.len() as u64));
        for mark in marks.iter_mut().filter(|mark| mark.facts.is_none()) {
            match home_at(map, mark.at, &self.query.play(self.world), &self.monitor) {
                Ok(home) => mark.facts = self.facts(&home),
                // A marked place does not have to be a home.
                Err(Error::Spawn(_)) => {}
                Err(error) => return Err(error),
            }
            task.advance(1)?;
        }
        Ok(marks)
    }
}

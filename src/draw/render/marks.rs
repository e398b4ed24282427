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
    /// Whether there is a mined planet at `at`, whose place is then a secret.
    pub is_secret: bool,
    /// For a secret place, once the mark is described: the box that a PNG shows instead of `at`.
    pub rough_place: Option<Rect>,
    /// May be empty.
    pub label: String,
    /// For a home: what its opening comes to, in words that locate no other planet.
    pub facts: Option<String>,
}

impl Mark {
    pub fn new(world: &World, at: Coord, label: &str) -> Self {
        let printable = label.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
        let is_secret = world.planet_at(at).is_some_and(|planet| planet.origin == Origin::Mined);
        let label = printable.take(MAX_LABEL_CHARACTERS).collect();
        Self { at, is_secret, rough_place: None, label, facts: None }
    }

    /// The part of `view` in which a PNG shows the mark to be, if the mark is in view.
    pub fn area_in(&self, view: Rect) -> Option<Rect> {
        self.rough_place.unwrap_or(Rect::cell(self.at)).intersection(view)
    }

    /// Whether a PNG must leave out a mined planet at `at`, which could be the marked one.
    pub fn hides(&self, at: Coord) -> bool {
        self.rough_place.is_some_and(|rect| rect.contains(at))
    }

    /// The label, after the coordinates if those are no secret.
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

    /// The marks, with boxes for those that are secret, and facts for those that are homes in the map.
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
                // Any place may be marked.
                Err(Error::Spawn(_)) => {}
                Err(error) => return Err(error),
            }
            task.advance(1)?;
        }
        Ok(marks)
    }
}

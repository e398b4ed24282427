//! Requests that pass a limit, or ask for something that does not exist.

use crate::{geometry::Coord, text::grouped};
use std::{ops::RangeInclusive, path::PathBuf};

/// Why a request was refused before any work was done.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// A value that was given as text could not be parsed.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidValue {
        /// What the value is for, such as `game URL`.
        name: &'static str,
        /// What is wrong with the value, and what is expected.
        reason: String,
    },
    /// A number is too small or too large.
    #[error("{name} must be from {} to {}, not {}", grouped(*least), grouped(*most), grouped(*value))]
    #[non_exhaustive]
    OutOfRange {
        /// What the number counts, such as `the number of players`.
        name: &'static str,
        /// The number that was given.
        value: u64,
        /// The smallest number allowed.
        least: u64,
        /// The largest number allowed.
        most: u64,
    },
    /// A duel or a team names the same home twice.
    #[error("{0} is given twice, and two players cannot share a home")]
    RepeatedHome(Coord),
    /// A filter names a type of artifact, in a world whose artifacts are random.
    #[error(
        "this world's artifacts cannot be predicted. They can be only in an Arena lobby whose configuration sets \
         RANDOM_ARTIFACTS to false"
    )]
    ArtifactsNotPredictable,
    /// No known planet has this id.
    #[error("{}", match map {
        Some(map) => format!(
            "{} has no planet with the id {id}. An id does not reveal where its planet is, so give X,Y, or scan or \
             import that area first",
            map.display()
        ),
        None => format!("the id {id} does not reveal where its planet is: give X,Y, or give a map that has the planet"),
    })]
    #[non_exhaustive]
    UnknownId {
        /// The id, whole or shortened.
        id: String,
        /// The map that was searched, if there was one.
        map: Option<PathBuf>,
    },
    /// A shortened id matches more than one planet.
    #[error("the planets at {first} and at {second} both match {id}: give the whole id, or X,Y")]
    #[non_exhaustive]
    AmbiguousId {
        /// The shortened id.
        id: String,
        /// The place of one planet that matches.
        first: Coord,
        /// The place of another planet that matches.
        second: Coord,
    },
    /// No GPU has this number.
    #[error(
        "there is no GPU {number}: this machine has {}",
        if present.is_empty() { "none".into() } else { present.join(", ") }
    )]
    #[non_exhaustive]
    NoSuchGpu {
        /// The number that was asked for.
        number: usize,
        /// The numbers and names of the machine's GPUs.
        present: Vec<String>,
    },
    /// The region is too large to work out the odds for.
    #[error("odds are counted cell by cell, in a region at most {} across: choose a smaller region", grouped(*limit))]
    #[non_exhaustive]
    RegionTooWide {
        /// The greatest width and height allowed.
        limit: u64,
    },
    /// Too many planets match to search them for groups.
    #[error(
        "groups are sought among at most {} planets, and more match: narrow the filters or the region",
        grouped(*limit as u64)
    )]
    #[non_exhaustive]
    TooManyMatches {
        /// The most planets that may match.
        limit: usize,
    },
    /// A picture would be too small or too large.
    #[error("a picture's size must be from {least} to {most} pixels, not {size}")]
    #[non_exhaustive]
    PictureSize {
        /// The size that was asked for.
        size: u32,
        /// The smallest size allowed.
        least: u32,
        /// The largest size allowed.
        most: u32,
    },
    /// A picture was given too many marks.
    #[error("a picture has at most {limit} marks, not {count}")]
    #[non_exhaustive]
    TooManyMarks {
        /// The number of marks that were given.
        count: usize,
        /// The most marks allowed.
        limit: usize,
    },
    /// Other layers were asked for in a picture that shows only terrain.
    #[error("layers are overlaid on a map, and this picture has no map")]
    LayersWithoutMap,
    /// An opening was asked for in a picture that shows only terrain.
    #[error("an opening needs a map's planets, and this picture has no map")]
    OpeningWithoutMap,
    /// Other layers were asked for in an HTML page.
    #[error("a page shows only one layer: draw a PNG to overlay several")]
    LayersInPage,
}

impl RequestError {
    /// Fails unless `value` is in `range`. The message calls the value `name`.
    pub(crate) fn check_range(
        name: &'static str,
        value: u64,
        range: RangeInclusive<u64>,
    ) -> Result<(), Self> {
        let (least, most) = (*range.start(), *range.end());
        if range.contains(&value) { Ok(()) } else { Err(Self::OutOfRange { name, value, least, most }) }
    }

    /// Fails if any home is in `homes` twice.
    pub(crate) fn check_distinct(homes: &[Coord]) -> Result<(), Self> {
        let repeated = (1..homes.len()).find(|&index| homes[..index].contains(&homes[index]));
        repeated.map_or(Ok(()), |index| Err(Self::RepeatedHome(homes[index])))
    }

    /// For `map_err`: turns a parser's message about the value called `name` into an error.
    pub(crate) fn invalid(name: &'static str) -> impl FnOnce(String) -> Self {
        move |reason| Self::InvalidValue { name, reason }
    }
}

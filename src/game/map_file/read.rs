//! Reading the game's map file a planet at a time, in every form that players hold.

use super::{
    MAX_SIDE,
    claim::{Claim, StatedId},
};
use crate::{
    game::pasted::{self, ValueReader, WellFormed},
    geometry::{Coord, Rect, Square},
    report::{Error, ImportError, Monitor},
};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map as Object, Value};
use std::{
    cell::Cell,
    fmt,
    io::{self, BufReader, Read},
    path::Path,
};

/// The most text that is held in memory at once. A smaller file may use JavaScript's looser syntax. A larger
/// file is streamed, and may have at most this much text between one planet or chunk and the next.
const MAX_HELD_BYTES: u64 = 16_000_000;
/// How many `{"chunks": ...}` wrappers and strings may lie around the list.
const MAX_WRAPPERS: usize = 4;
/// Reads the few fields that a chunk or a planet has, and skips everything else without storing it.
#[rustfmt::skip]
const KNOWN_FIELDS: ValueReader = ValueReader::of_fields(
    &["chunkFootprint", "bottomLeft", "sideLength", "s", "coords", "x", "y", "hash", "h", "perlin", "p", "biomebase", "b"],
    3,
);

/// One thing that the file lists. A chunk's planets are reported before the chunk itself.
pub enum Item {
    Planet(Claim),
    Chunk(Square),
}

/// Passes each planet and chunk to `take`, and stops if `take` fails. `path` names the input in messages.
pub fn read(
    input: impl Read,
    path: &Path,
    monitor: &Monitor,
    mut take: impl FnMut(Item) -> Result<(), Error>,
) -> Result<(), Error> {
    let held_bytes = Cell::new(0);
    let mut reader =
        Reader { path, monitor, take: &mut take, held_bytes: &held_bytes, chunks: 0, failure: None };
    let outcome = reader.read_file(input);
    monitor.check()?;
    reader.failure.map_or(outcome, Err)
}

struct Reader<'a> {
    path: &'a Path,
    monitor: &'a Monitor,
    take: &'a mut dyn FnMut(Item) -> Result<(), Error>,
    /// The bytes read since the last item.
    held_bytes: &'a Cell<u64>,
    /// The chunks read so far.
    chunks: u64,
    /// The reason why this reader stopped the parser. The parser's own error type cannot carry an [`Error`].
    failure: Option<Error>,
}

impl Reader<'_> {
    fn read_file(&mut self, input: impl Read) -> Result<(), Error> {
        let mut text = pasted::unwrap(input);
        let mut start = Vec::new();
        text.by_ref().take(MAX_HELD_BYTES).read_to_end(&mut start).map_err(Error::file(self.path))?;
        if start.len() as u64 == MAX_HELD_BYTES {
            let limited = Limited { text: io::Cursor::new(start).chain(text), held_bytes: self.held_bytes };
            return self.read_json(serde_json::Deserializer::from_reader(BufReader::new(limited)));
        }
        if start.is_empty() {
            return Err(self.malformed("it is empty"));
        }
        match serde_json::from_slice::<IgnoredAny>(&start) {
            Ok(_) => self.read_json(serde_json::Deserializer::from_slice(&start)),
            // If the text is cut just after a number's sign or decimal point, the parser reports an invalid
            // number instead of an early end.
            Err(error)
                if error.is_eof()
                    || matches!(start[..], [.., b':' | b' ', b'-'] | [.., b'0'..=b'9', b'.']) =>
            {
                Err(self.malformed(pasted::CUT_SHORT))
            }
            Err(_) => self.read_javascript(&String::from_utf8_lossy(&start)),
        }
    }

    fn read_json<'de>(
        &mut self,
        mut parser: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    ) -> Result<(), Error> {
        let outcome =
            Chunks { reader: self, wrappers: 0 }.deserialize(&mut parser).and_then(|()| parser.end());
        outcome.map_err(|error| self.json_error(error))
    }

    /// Reads JavaScript's looser syntax, which allows comments, bare keys, single quotes and trailing commas.
    fn read_javascript(&mut self, text: &str) -> Result<(), Error> {
        if let Err(error) = json5::from_str::<WellFormed>(text) {
            return Err(self.not_json(io::Error::other(error.to_string())));
        }
        let outcome =
            Chunks { reader: self, wrappers: 0 }.deserialize(&mut json5::Deserializer::from_str(text));
        outcome.map_err(|error| self.malformed(format!("{:.200}", error.to_string())))
    }

    fn json_error(&self, error: serde_json::Error) -> Error {
        use serde_json::error::Category;
        match error.classify() {
            Category::Eof => self.malformed(pasted::CUT_SHORT),
            Category::Syntax => self.not_json(error.into()),
            Category::Data => self.malformed(format!("{:.200}", error.to_string())),
            Category::Io if self.held_bytes.get() > MAX_HELD_BYTES => self.malformed(
                "it has more than 16 MB of text between one planet or chunk and the next, which is over the limit",
            ),
            Category::Io => Error::file(self.path)(error.into()),
        }
    }

    fn not_json(&self, source: io::Error) -> Error {
        ImportError::NotJson { path: self.path.into(), source }.into()
    }

    fn malformed(&self, problem: impl Into<String>) -> Error {
        ImportError::Malformed { path: self.path.into(), problem: problem.into() }.into()
    }

    /// Passes on one item of the current chunk. If the item is malformed, this stops the parser.
    fn emit<E: de::Error>(&mut self, item: Result<Item, String>) -> Result<(), E> {
        self.held_bytes.set(0);
        let outcome = match item {
            Ok(item) => self.monitor.check().and_then(|()| (self.take)(item)),
            Err(problem) => Err(self.malformed(format!("chunk {} {problem}", self.chunks + 1))),
        };
        outcome.map_err(|error| {
            self.failure = Some(error);
            E::custom("stopped")
        })
    }
}

/// A reader that fails once too much text has been read since the last planet or chunk.
struct Limited<'a, R> {
    text: R,
    held_bytes: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.held_bytes.update(|held| held + length as u64);
        if self.held_bytes.get() > MAX_HELD_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(length)
        }
    }
}

/// Reads a list of chunks, a single chunk, or a wrapper around either.
struct Chunks<'r, 'a> {
    reader: &'r mut Reader<'a>,
    wrappers: usize,
}

impl<'a> Chunks<'_, 'a> {
    fn inner(&mut self) -> Chunks<'_, 'a> {
        Chunks { reader: self.reader, wrappers: self.wrappers + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Chunks<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.wrappers > MAX_WRAPPERS {
            return Err(de::Error::custom("it is nested too deeply to be a list of the game's chunks"));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Chunks<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of the game's chunks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.inner())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let mut is_wrapper = false;
        let mut planets: Option<Extremes> = None;
        let mut others = Object::new();
        while let Some(key) = entries.next_key::<String>()? {
            match key.as_str() {
                "chunks" => {
                    entries.next_value_seed(self.inner())?;
                    is_wrapper = true;
                }
                "planetLocations" | "l" => {
                    entries.next_value_seed(Planets {
                        reader: self.reader,
                        extremes: planets.get_or_insert_default(),
                    })?;
                }
                _ => KNOWN_FIELDS.read_field(key, &mut entries, &mut others)?,
            }
        }
        if is_wrapper && planets.is_none() {
            return Ok(());
        }
        self.reader.emit(chunk(&others.into(), planets).map(Item::Chunk))?;
        self.reader.chunks += 1;
        Ok(())
    }

    /// Reads a list that was turned into a string before it was put in its wrapper.
    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<(), E> {
        if text.is_empty() {
            return Ok(());
        }
        let mut parser = serde_json::Deserializer::from_str(text);
        self.inner().deserialize(&mut parser).and_then(|()| parser.end()).map_err(E::custom)
    }
}

/// The planets that lie farthest west, east, south and north. A square that holds these four holds every
/// planet.
#[derive(Default)]
struct Extremes(Option<[Coord; 4]>);

impl Extremes {
    fn add(&mut self, at: Coord) {
        let [west, east, south, north] = self.0.get_or_insert([at; 4]);
        *west = std::cmp::min_by_key(*west, at, |at| at.x);
        *east = std::cmp::max_by_key(*east, at, |at| at.x);
        *south = std::cmp::min_by_key(*south, at, |at| at.y);
        *north = std::cmp::max_by_key(*north, at, |at| at.y);
    }

    fn outside(&self, rect: Rect) -> Option<Coord> {
        self.0?.into_iter().find(|&at| !rect.contains(at))
    }
}

/// Reads one chunk's list of planets.
struct Planets<'r, 'a> {
    reader: &'r mut Reader<'a>,
    extremes: &'r mut Extremes,
}

impl<'de> DeserializeSeed<'de> for Planets<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Planets<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of planetLocations in chunk {}", self.reader.chunks + 1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(planet) = items.next_element_seed(KNOWN_FIELDS)? {
            let claim = claim(&planet).inspect(|claim| self.extremes.add(claim.at));
            self.reader.emit(claim.map(Item::Planet))?;
        }
        Ok(())
    }

    /// Some tools write an empty list as an empty string.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        if text.is_empty() { Ok(()) } else { Err(E::invalid_type(de::Unexpected::Other("text"), &self)) }
    }
}

/// Finds a field by its `long` name, which exports use, or by the `short` name under which the client stores
/// it.
fn field<'v>(value: &'v Value, long: &str, short: &str) -> &'v Value {
    value.get(long).unwrap_or(&value[short])
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

fn whole(value: &Value) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn coord(value: &Value) -> Option<Coord> {
    Coord::checked(whole(&value["x"])?, whole(&value["y"])?)
}

fn claim(planet: &Value) -> Result<Claim, String> {
    let at = coord(planet.get("coords").unwrap_or(planet))
        .ok_or("has a planet whose coords are not whole numbers that fit 32 bits")?;
    let hash =
        field(planet, "hash", "h").as_str().ok_or_else(|| format!("has a planet at {at} without a hash"))?;
    Ok(Claim {
        at,
        id: StatedId::parse(hash),
        perlin: number(field(planet, "perlin", "p")),
        biomebase: number(field(planet, "biomebase", "b")),
    })
}

fn chunk(fields: &Value, planets: Option<Extremes>) -> Result<Square, String> {
    let footprint = fields.get("chunkFootprint").unwrap_or(fields);
    let corner = coord(footprint.get("bottomLeft").unwrap_or(footprint));
    let corner = corner.ok_or("has no chunkFootprint whose corner is two whole numbers that fit 32 bits")?;
    let side =
        whole(field(footprint, "sideLength", "s")).ok_or("has no sideLength that is a whole number")?;
    let valid_side = u32::try_from(side).ok().filter(|&side| side <= MAX_SIDE);
    let square = valid_side.and_then(|side| Square::new(corner, side)).ok_or_else(|| {
        format!(
            "at {corner} has side {side}, but a chunk's side is a power of two from 16 to 16384, and its corner \
             is a multiple of its side"
        )
    })?;
    let planets = planets.ok_or_else(|| format!("at {corner} has no list of planetLocations"))?;
    match planets.outside(square.rect()) {
        Some(at) => Err(format!("at {corner} lists the planet at {at}, which lies outside it")),
        None => Ok(square),
    }
}

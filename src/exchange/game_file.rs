//! Reading the game's map file, a chunk at a time, in every form that is found in the wild.

use super::Export;
use crate::{
    geometry::{Coord, Square},
    hash::LocationId,
};
use encoding_rs_io::DecodeReaderBytesBuilder;
use num_bigint::BigUint;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use std::{
    fmt,
    io::{BufReader, Read},
};

pub struct Chunk {
    pub square: Square,
    pub claims: Vec<Claim>,
}

/// What a file says about a planet.
pub struct Claim {
    pub at: Coord,
    pub hash: String,
    pub perlin: Option<f64>,
    pub biomebase: Option<f64>,
}

impl Claim {
    /// Exports write ids in hex, and remote explorers in decimal.
    pub fn has_id(&self, id: LocationId) -> bool {
        let digits = self.hash.trim().trim_start_matches("0x").as_bytes();
        let is_id = |radix| {
            BigUint::parse_bytes(digits, radix).and_then(|number| LocationId::from_number(&number))
                == Some(id)
        };
        digits.len() < 100 && (is_id(16) || is_id(10))
    }
}

/// Hands each chunk to `take`, until that returns false.
pub fn read(reader: impl Read, take: impl FnMut(Chunk) -> bool) -> Result<(), String> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
    let mut parser = serde_json::Deserializer::from_reader(BufReader::new(decoded));
    let mut chunks = Chunks { take, count: 0, stopped: false };
    match (&mut chunks).deserialize(&mut parser).and_then(|()| parser.end()) {
        Err(error) if error.is_eof() => Err("it ends too early, as if it was not copied whole".into()),
        Err(error) if error.is_syntax() => {
            Err(format!("it is neither a dfmap map nor the game's JSON: {error}"))
        }
        Err(error) if !chunks.stopped => Err(error.to_string()),
        _ => Ok(()),
    }
}

struct Chunks<F> {
    take: F,
    count: u64,
    stopped: bool,
}

impl<F: FnMut(Chunk) -> bool> Chunks<F> {
    fn one<E: de::Error>(&mut self, value: &Value) -> Result<(), E> {
        self.count += 1;
        let chunk = chunk(value).map_err(|problem| E::custom(format!("chunk {} {problem}", self.count)))?;
        self.stopped = !(self.take)(chunk);
        if self.stopped { Err(E::custom("stopped")) } else { Ok(()) }
    }
}

impl<'de, F: FnMut(Chunk) -> bool> DeserializeSeed<'de> for &mut Chunks<F> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, F: FnMut(Chunk) -> bool> Visitor<'de> for &mut Chunks<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of the game's chunks")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(value) = items.next_element::<Value>()? {
            self.one(&value)?;
        }
        Ok(())
    }

    /// `{"chunks": [...]}`, or a single chunk.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (mut wrapped, mut others) = (false, serde_json::Map::new());
        while let Some(key) = entries.next_key::<String>()? {
            if key == "chunks" {
                entries.next_value_seed(&mut *self)?;
                wrapped = true;
            } else {
                others.insert(key, entries.next_value()?);
            }
        }
        if wrapped { Ok(()) } else { self.one(&others.into()) }
    }

    /// The file as a console prints it, in quotes.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        if text.is_empty() {
            return Ok(());
        }
        self.deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(E::custom)
    }
}

/// A field under its long name or its stored one.
fn field<'v>(value: &'v Value, long: &str, short: &str) -> &'v Value {
    value.get(long).unwrap_or(&value[short])
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn whole(value: &Value) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

fn coord(value: &Value) -> Option<Coord> {
    Coord::checked(whole(&value["x"])?, whole(&value["y"])?)
}

fn chunk(value: &Value) -> Result<Chunk, String> {
    let footprint = value.get("chunkFootprint").unwrap_or(value);
    let corner = coord(footprint.get("bottomLeft").unwrap_or(footprint))
        .ok_or("has no chunkFootprint with a 32-bit corner")?;
    let side = whole(field(footprint, "sideLength", "s")).ok_or("has no sideLength")?;
    let square = u32::try_from(side)
        .ok()
        .filter(|&side| side <= Export::MAX_SIDE)
        .and_then(|side| Square::new(corner, side));
    let square = square.ok_or_else(|| {
        format!("at {corner} has side {side}, but the game's chunks have a power of two from 16 to 16384 that divides their corner")
    })?;
    let planets = match field(value, "planetLocations", "l") {
        Value::Array(planets) => planets.as_slice(),
        Value::String(text) if text.is_empty() => &[],
        _ => return Err(format!("at {corner} has no list of planetLocations")),
    };
    let claim = |planet: &Value| {
        let at = coord(planet.get("coords").unwrap_or(planet))
            .ok_or_else(|| format!("at {corner} has a planet without coords"))?;
        let hash = field(planet, "hash", "h")
            .as_str()
            .ok_or_else(|| format!("has a planet at {at} without a hash"))?;
        if !square.rect().contains(at) {
            return Err(format!("at {corner} lists the planet at {at}, which lies outside it"));
        }
        Ok(Claim {
            at,
            hash: hash.into(),
            perlin: number(field(planet, "perlin", "p")),
            biomebase: number(field(planet, "biomebase", "b")),
        })
    };
    Ok(Chunk { square, claims: planets.iter().map(claim).collect::<Result<_, _>>()? })
}

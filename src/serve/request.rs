//! A client's request for one chunk. Its fields are checked before any work starts.

use super::reply::Refusal;
use crate::{
    game::{config::excerpt, world::World},
    geometry::{CHUNK, Coord, Rect, Square},
};
use hyper::StatusCode;
use serde_json::Value;
use std::fmt;

const MAX_SIDE: i64 = 16384;
/// The largest whole number that the game's JavaScript holds exactly.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;
/// The most planets in one reply, which is then about 30 MB long.
const MAX_PLANETS: u64 = 250_000;
/// A chunk is hashed and cached in tiles of at most this side.
const MAX_TILE_SIDE: u32 = 256;

/// The key and rarity in a request. Together with the server's rules, they decide which planets exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Universe {
    pub key: u64,
    pub rarity: u64,
}

impl Universe {
    pub fn of(world: &World) -> Self {
        Self { key: world.params.planethash_key, rarity: world.params.planet_rarity }
    }
}

impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "PLANETHASH_KEY {} with PLANET_RARITY {}", self.key, self.rarity)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub universe: Universe,
    pub rect: Rect,
}

impl Request {
    /// Whether `body` is meant as a request from the game's plugin, even if it has mistakes.
    pub fn is_from_plugin(body: &Value) -> bool {
        body.get("chunkFootprint").is_some()
    }

    /// Reads the JSON that the game's plugin posts.
    pub fn from_plugin(body: &Value) -> Result<Self, Refusal> {
        let footprint = &body["chunkFootprint"];
        let corner = &footprint["bottomLeft"];
        Self::new([
            &corner["x"],
            &corner["y"],
            &footprint["sideLength"],
            &body["planetRarity"],
            &body["planetHashKey"],
        ])
    }

    /// Checks x, y, side, rarity and key, which are given in that order.
    pub fn new([x, y, side, rarity, key]: [&Value; 5]) -> Result<Self, Refusal> {
        let x = whole_number("chunkFootprint.bottomLeft.x", x, i32::MIN.into(), i32::MAX.into())?;
        let y = whole_number("chunkFootprint.bottomLeft.y", y, i32::MIN.into(), i32::MAX.into())?;
        let side = whole_number("chunkFootprint.sideLength", side, 1, MAX_SIDE)?;
        let rarity = whole_number("planetRarity", rarity, 1, MAX_SAFE_INTEGER)?.unsigned_abs();
        let key = whole_number("planetHashKey", key, 0, MAX_SAFE_INTEGER)?.unsigned_abs();
        let rect = Rect::new(x, y, x + side, y + side)
            .ok_or_else(|| Refusal::bad_request("the chunk reaches beyond 32-bit coordinates"))?;

        let request = Self { universe: Universe { key, rarity }, rect };
        let planets = request.likely_planets();
        if planets > MAX_PLANETS {
            let reason = format!(
                "the reply would hold about {planets} planets, and the limit is {MAX_PLANETS}: use a smaller sideLength"
            );
            return Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, reason));
        }
        Ok(request)
    }

    pub fn likely_planets(&self) -> u64 {
        self.rect.cells() / self.universe.rarity
    }

    /// The chunk as an aligned square, or `None` if it is not aligned. The game's own chunks always are.
    pub fn square(&self) -> Option<Square> {
        Square::new(Coord::checked(self.rect.x0, self.rect.y0)?, self.rect.width() as u32)
    }

    pub fn tiles(&self) -> impl Iterator<Item = Square> + use<> {
        tiles_of(self.rect)
    }
}

/// Reads a field that clients send as `5`, `5.0` or `"5"`.
fn whole_number(name: &str, value: &Value, min: i64, max: i64) -> Result<i64, Refusal> {
    let from_float = || value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let from_text = || value.as_str()?.parse().ok();
    let number = value.as_i64().or_else(from_float).or_else(from_text);
    number.filter(|number| (min..=max).contains(number)).ok_or_else(|| {
        let found = if value.is_null() { "missing".into() } else { excerpt(value) };
        Refusal::bad_request(format!("{name} is {found}, but must be a whole number from {min} to {max}"))
    })
}

/// Aligned tiles that cover `rect`, which is a square of any size at any position. They cover little else.
pub fn tiles_of(rect: Rect) -> impl Iterator<Item = Square> {
    let side = 1 << rect.width().ilog2();
    let is_aligned = (rect.x0 | rect.y0 | rect.x1) % i64::from(side) == 0;
    let tile_side = if is_aligned { side } else { side / 8 };
    Square::tiling(rect, tile_side.clamp(CHUNK, MAX_TILE_SIDE))
}

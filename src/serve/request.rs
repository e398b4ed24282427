//! What a client asks for, checked before it costs anything.

use crate::geometry::{Coord, Rect, Square};
use axum::http::StatusCode;
use serde_json::Value;

const MAX_SIDE: i64 = 16384;
/// About 30 MB of reply.
const MOST_PLANETS: u64 = 250_000;
/// Ground is hashed and kept in squares of at most this side.
const TILE: u32 = 256;

/// Which planets exist, given the server's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Universe {
    pub key: u64,
    pub rarity: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub universe: Universe,
    pub rect: Rect,
}

pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad(reason: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, reason.into())
    }
}

impl Request {
    /// From the plugin's body.
    pub fn from_plugin(body: &Value) -> Result<Self, Refusal> {
        let (footprint, corner) = (&body["chunkFootprint"], &body["chunkFootprint"]["bottomLeft"]);
        Self::new([
            &corner["x"],
            &corner["y"],
            &footprint["sideLength"],
            &body["planetRarity"],
            &body["planetHashKey"],
        ])
    }

    /// From x, y, side, rarity and key.
    pub fn new([x, y, side, rarity, key]: [&Value; 5]) -> Result<Self, Refusal> {
        let number = |name: &str, value: &Value, least: i64, most: i64| {
            let whole = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
            let number = value.as_i64().or(whole).or_else(|| value.as_str()?.parse().ok());
            let found = if value.is_null() { "missing".into() } else { crate::config::excerpt(value) };
            number.filter(|number| (least..=most).contains(number)).ok_or_else(|| {
                Refusal::bad(format!("{name} is {found}, but must be a whole number from {least} to {most}"))
            })
        };
        let x = number("chunkFootprint.bottomLeft.x", x, i32::MIN.into(), i32::MAX.into())?;
        let y = number("chunkFootprint.bottomLeft.y", y, i32::MIN.into(), i32::MAX.into())?;
        let side = number("chunkFootprint.sideLength", side, 1, MAX_SIDE)?;
        let rarity = number("planetRarity", rarity, 1, (1 << 53) - 1)?.unsigned_abs();
        let key = number("planetHashKey", key, 0, (1 << 53) - 1)?.unsigned_abs();
        let rect = Rect::new(x, y, x + side, y + side)
            .ok_or_else(|| Refusal::bad("the chunk reaches beyond 32-bit coordinates"))?;

        let request = Self { universe: Universe { key, rarity }, rect };
        if request.likely_planets() > MOST_PLANETS {
            let planets = request.likely_planets();
            let reason = format!(
                "the reply would hold about {planets} planets, and the limit is {MOST_PLANETS}: use a smaller sideLength"
            );
            return Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, reason));
        }
        Ok(request)
    }

    pub fn likely_planets(&self) -> u64 {
        self.rect.cells() / self.universe.rarity
    }

    /// The chunk, if it is an aligned one, as a client's are.
    pub fn square(&self) -> Option<Square> {
        Square::new(Coord::checked(self.rect.x0, self.rect.y0)?, self.rect.width() as u32)
    }

    pub fn tiles(&self) -> impl Iterator<Item = Square> + use<> {
        tiles_of(self.rect)
    }
}

/// Aligned squares that cover a square of any size and place, with little to spare.
pub fn tiles_of(rect: Rect) -> impl Iterator<Item = Square> {
    let side = 1 << rect.width().ilog2();
    let aligned = (rect.x0 | rect.y0 | rect.x1) % i64::from(side) == 0;
    Square::tiling(rect, if aligned { side } else { side / 8 }.clamp(16, TILE))
}

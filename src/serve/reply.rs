//! The replies that the server sends, and the JSON in them.

use super::tile_queue::Location;
use crate::geometry::Rect;
use http_body_util::Full;
use hyper::{
    StatusCode,
    body::Bytes,
    header::{CONTENT_TYPE, HeaderValue},
};
use num_bigint::BigUint;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

pub type Response = hyper::Response<Full<Bytes>>;

pub fn json(status: StatusCode, body: impl Into<Bytes>) -> Response {
    response(status, "application/json", body.into())
}

pub fn text(status: StatusCode, body: &'static str) -> Response {
    response(status, "text/plain; charset=utf-8", body.into())
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// A mined chunk, in the form that the game's plugin reads.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chunk {
    chunk_footprint: Footprint,
    #[serde(serialize_with = "serialize_locations")]
    planet_locations: Vec<Location>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Footprint {
    bottom_left: Point,
    side_length: u64,
}

#[derive(Serialize)]
struct Point {
    x: i64,
    y: i64,
}

#[derive(Serialize)]
struct PlanetLocation {
    coords: Point,
    /// In decimal, unlike the ids in the game's map files.
    hash: String,
}

impl Chunk {
    /// The chunk that covers `rect`. Planets outside `rect` are left out, and the rest are sorted by x and
    /// then by y.
    pub fn new(rect: Rect, mut planets: Vec<Location>) -> Self {
        planets.retain(|planet| rect.contains(planet.at));
        planets.sort_unstable_by_key(|planet| planet.at);
        let bottom_left = Point { x: rect.x0, y: rect.y0 };
        Self {
            chunk_footprint: Footprint { bottom_left, side_length: rect.width() },
            planet_locations: planets,
        }
    }
}

fn serialize_locations<S: Serializer>(planets: &[Location], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(planets.iter().map(|planet| PlanetLocation {
        coords: Point { x: planet.at.x.into(), y: planet.at.y.into() },
        hash: BigUint::from_bytes_be(planet.id.bytes()).to_string(),
    }))
}

#[derive(Serialize)]
pub struct RpcResult {
    jsonrpc: &'static str,
    id: Value,
    result: Chunk,
}

impl RpcResult {
    pub fn new(id: Value, result: Chunk) -> Self {
        Self { jsonrpc: "2.0", id, result }
    }
}

/// JSON-RPC's error codes.
#[derive(Clone, Copy)]
pub enum RpcCode {
    ParseError = -32700,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    ServerError = -32000,
}

/// Why a request was refused, with the HTTP status to send.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    reason: String,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self { status, reason: reason.to_string() }
    }

    pub fn bad_request(reason: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, reason)
    }

    pub fn server_error(reason: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, reason)
    }

    pub fn into_rpc_response(self, id: &Value, code: RpcCode) -> Response {
        let error = json!({"code": code as i32, "message": self.reason});
        json(self.status, json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string())
    }

    pub fn into_response(self) -> Response {
        json(self.status, json!({"error": self.reason}).to_string())
    }
}

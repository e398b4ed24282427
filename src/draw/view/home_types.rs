//! The shape of the JSON that `draw::view::HomeList` is written as.

#![allow(dead_code, reason = "only the TypeScript declarations are used")]

use crate::geometry::Coord;
use ts_rs::TS;

#[derive(TS)]
#[ts(rename_all = "camelCase")]
pub struct HomeList {
    title: String,
    remarks: Vec<String>,
    link_advice: Option<String>,
    homes: Vec<HomeRow>,
    footnotes: Vec<String>,
}

#[derive(TS)]
struct HomeRow {
    at: Coord,
    number: Option<usize>,
    result: String,
    reasons: String,
    details: String,
    link: Option<String>,
    opening: Option<OpeningData>,
}

#[derive(TS)]
#[ts(rename_all = "camelCase")]
struct OpeningData {
    seconds: u64,
    moves: Vec<MoveData>,
    owned: usize,
    is_route: bool,
    outcome: String,
}

#[derive(TS)]
struct MoveData {
    time: u64,
    arrives: u64,
    from: Coord,
    to: Coord,
    captures: bool,
    abandons: bool,
}

//! Reading the JSON that the commands print. The benchmarks use this file too.

use dfmap::Coord;
use serde_json::Value;

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Reads `[x, y]`, or an object with the fields `x` and `y`.
pub fn coord(value: &Value) -> Coord {
    let part = |name: &str, index: usize| number(value.get(name).unwrap_or(&value[index])) as i32;
    Coord::new(part("x", 0), part("y", 1))
}

/// Coordinates as `X,Y`, the form that commands take.
pub fn pair(value: &Value) -> String {
    format!("{},{}", coord(value).x, coord(value).y)
}

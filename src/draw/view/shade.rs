//! The colour of one pixel of terrain, from its kind and a byte of flags.

use super::{
    Colouring, packed,
    palette::{BACKGROUND, Rgb},
};
use serde::Serialize;

pub const UNSCANNED: u8 = 1;
/// Scanned, but its planets are not in the picture.
pub const LEFT_OUT: u8 = 2;
/// Beyond the world's rim.
pub const OUTSIDE: u8 = 4;
pub const IN_BAND: u8 = 8;
pub const ON_BAND_EDGE: u8 = 16;
/// The next three flags depend only on a pixel's position. See [`pattern`].
const ON_HATCH: u8 = 32;
const ON_CROSS_HATCH: u8 = 64;
const ON_DOT: u8 = 128;

/// With lines one pixel wide, the pattern repeats after this many pixels.
const PATTERN_SIDE: usize = 90;

/// Returns the flags for three patterns at a pixel: the diagonal lines of an unscanned area, the opposite
/// diagonal lines that an area with left-out planets also has, and the staggered dots of the spawn band.
pub fn pattern(x: usize, y: usize, line_width: usize) -> u8 {
    let period = 9 * line_width;
    let column = x / line_width;
    let row = y / line_width;
    flag_if((x + y) % period < line_width, ON_HATCH)
        | flag_if((x + period - y % period) % period < line_width, ON_CROSS_HATCH)
        | flag_if(row % 5 == 2 && (column + row / 5 * 3) % 6 == 2, ON_DOT)
}

pub fn flag_if(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}

/// Returns the colour of a pixel that has the colour `terrain` and these `flags`. `band` is the spawn band's
/// colour.
pub fn shaded(terrain: Rgb, band: Rgb, flags: u8) -> Rgb {
    let has = |flag: u8| flags & flag != 0;
    let colour = if has(UNSCANNED) {
        terrain.unscanned(has(ON_HATCH))
    } else if has(LEFT_OUT) {
        terrain.unscanned(has(ON_HATCH | ON_CROSS_HATCH)).towards(BACKGROUND, 30)
    } else {
        terrain
    };
    if has(OUTSIDE) {
        colour.outside()
    } else if has(ON_BAND_EDGE) {
        colour.towards(band, 80)
    } else if has(IN_BAND) && has(ON_DOT) {
        colour.towards(band, 60)
    } else {
        colour
    }
}

/// Tables from which the viewer looks up the colour of each pixel of terrain.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Shades {
    flags: Flags,
    pattern_side: usize,
    /// The flags that a pixel gets from its position alone, as a square of bytes in base 64.
    pattern: String,
    palettes: Palettes,
}

/// The bit that stands for each flag.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Flags {
    unscanned: u8,
    left_out: u8,
    outside: u8,
    in_band: u8,
    on_band_edge: u8,
}

/// Each palette is RGBA pixels in base 64: for each kind of terrain, a pixel for each of the 256 sets of flags.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Palettes {
    space: String,
    biome: String,
    space_behind_planets: String,
    biome_behind_planets: String,
}

impl Shades {
    pub(super) fn new() -> Self {
        let palette = |colouring: Colouring, is_behind_planets| {
            let band = colouring.spawn_band_colour(is_behind_planets);
            let shades = |(_, terrain)| (0..=u8::MAX).map(move |flags| shaded(terrain, band, flags));
            let colours = colouring.key(is_behind_planets).into_iter().flat_map(shades);
            packed(colours.flat_map(|colour| colour.channels().into_iter().chain([u8::MAX])))
        };
        Self {
            flags: Flags {
                unscanned: UNSCANNED,
                left_out: LEFT_OUT,
                outside: OUTSIDE,
                in_band: IN_BAND,
                on_band_edge: ON_BAND_EDGE,
            },
            pattern_side: PATTERN_SIDE,
            pattern: packed((0..PATTERN_SIDE).flat_map(|y| (0..PATTERN_SIDE).map(move |x| pattern(x, y, 1)))),
            palettes: Palettes {
                space: palette(Colouring::Space, false),
                biome: palette(Colouring::Biome, false),
                space_behind_planets: palette(Colouring::Space, true),
                biome_behind_planets: palette(Colouring::Biome, true),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_repeats_after_its_side() {
        for (x, y) in (0..PATTERN_SIDE).flat_map(|x| (0..PATTERN_SIDE).map(move |y| (x, y))) {
            assert_eq!(pattern(x + PATTERN_SIDE, y, 1), pattern(x, y, 1));
            assert_eq!(pattern(x, y + PATTERN_SIDE, 1), pattern(x, y, 1));
        }
    }
}

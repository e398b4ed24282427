//! The colour of one pixel of terrain, from its kind and a byte of flags.

use super::{
    Colouring, packed,
    palette::{BACKGROUND, Rgb},
};
use serde_json::{Value, json};

pub const UNSCANNED: u8 = 1;
/// Scanned, but its planets are not in the picture.
pub const LEFT_OUT: u8 = 2;
/// Beyond the world's rim.
pub const OUTSIDE: u8 = 4;
pub const IN_BAND: u8 = 8;
pub const ON_BAND_EDGE: u8 = 16;
/// These three follow from a pixel's place alone: see [`pattern`].
const ON_HATCH: u8 = 32;
const ON_CROSS_HATCH: u8 = 64;
const ON_DOT: u8 = 128;

/// With lines one pixel wide, the pattern repeats after this many pixels.
const PATTERN_SIDE: usize = 90;

/// Whether a pixel is on the diagonal lines of an unscanned area, on those that cross them in an area that is
/// left out, and on the staggered dots of the spawn band.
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

/// `terrain` under `flags`, where the spawn band is drawn in `band`.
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

/// All of this as tables, for the viewer.
pub(super) fn tables() -> Value {
    let palette = |colouring: Colouring, is_behind_planets| {
        let band = colouring.spawn_band_colour(is_behind_planets);
        let shades = |(_, terrain)| (0..=u8::MAX).map(move |flags| shaded(terrain, band, flags));
        let colours = colouring.key(is_behind_planets).into_iter().flat_map(shades);
        packed(colours.flat_map(|colour| colour.channels().into_iter().chain([u8::MAX])))
    };
    json!({
        "flags": {
            "unscanned": UNSCANNED,
            "leftOut": LEFT_OUT,
            "outside": OUTSIDE,
            "inBand": IN_BAND,
            "onBandEdge": ON_BAND_EDGE,
        },
        "patternSide": PATTERN_SIDE,
        "pattern": packed((0..PATTERN_SIDE).flat_map(|y| (0..PATTERN_SIDE).map(move |x| pattern(x, y, 1)))),
        "palettes": {
            "space": palette(Colouring::Space, false),
            "biome": palette(Colouring::Biome, false),
            "spaceBehindPlanets": palette(Colouring::Space, true),
            "biomeBehindPlanets": palette(Colouring::Biome, true),
        },
    })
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

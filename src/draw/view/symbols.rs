//! The shapes and sizes of planets. Lengths are in thousandths of the picture's size, unless a comment says
//! that they are in planet radii.

use super::{palette, shade::Shades};
use crate::game::world::{Biome, PlanetType, VariantArray};
use serde::Serialize;

/// The smallest planets that are shown have a radius of this share of the distance between planets.
/// `LEAST_RADII` gives the lower and upper limits on that radius.
pub const RADIUS_IN_SPACINGS: f32 = 1.0 / 12.0;
pub const LEAST_RADII: (f32, f32) = (1.1, 2.6);
/// A planet's radius, as a multiple of the smallest radius. The index is how many levels the planet is above
/// the smallest planets that are shown.
pub const GROWTH: [f32; 10] = [1.0, 1.75, 2.5, 3.25, 4.0, 4.75, 5.5, 5.5, 5.5, 5.5];
/// The width of a planet's dark outline, in radii.
pub const OUTLINE_WIDTH: f32 = 0.45;
/// The radius of the ring around a placed or revealed planet is the first number times the planet's radius,
/// plus the second number.
pub const REVEALED_RING: (f32, f32) = (1.4, 3.5);
/// How far the cross over a taken planet reaches beyond it.
pub const CROSS_OVERHANG: f32 = 2.0;
/// Planets of this level or higher have their level written beside them.
pub const LABELLED_LEVEL: u8 = 5;

/// A polygon around a planet's middle.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Polygon {
    /// Each corner's distance, in radii, clockwise from the top.
    #[cfg_attr(test, ts(as = "Vec<f32>"))]
    pub corners: &'static [f32],
    /// How far the polygon is rotated, as a share of the angle between two corners.
    pub turn: f32,
}

/// Returns `None` for a plain planet, which is round.
pub fn shape(kind: PlanetType) -> Option<Polygon> {
    let (corners, turn): (&[f32], f32) = match kind {
        PlanetType::Planet => return None,
        PlanetType::AsteroidField => (&[1.35; 3], 0.0),
        PlanetType::Foundry => (&[1.25; 4], 0.5),
        PlanetType::SpacetimeRip => (&[1.45, 0.95, 1.45, 0.95], 0.0),
        PlanetType::Quasar => (&[1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], 0.0),
    };
    Some(Polygon { corners, turn })
}

/// Every colour, shape and size, for the viewer. The PNG is drawn from the same constants.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Style {
    colours: Colours,
    biome_colours: Vec<String>,
    /// One shape for each planet type. A planet without a shape is round.
    shapes: Vec<Option<Polygon>>,
    sizes: Sizes,
    shades: Shades,
}

/// The palette's colours, as CSS.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Colours {
    background: String,
    text: String,
    faint_text: String,
    border: String,
    rim: String,
    gold: String,
    taken: String,
    target: String,
    feed: String,
    revealed: String,
    outline: String,
}

/// The sizes of planets. `src/draw/view/symbols.rs` explains each size.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Sizes {
    least_radii: (f32, f32),
    radius_in_spacings: f32,
    growth: [f32; 10],
    outline: f32,
    revealed_ring: (f32, f32),
    cross_overhang: f32,
    labelled_level: u8,
}

impl Style {
    pub(super) fn new() -> Self {
        Self {
            colours: Colours {
                background: palette::BACKGROUND.css(),
                text: palette::TEXT.css(),
                faint_text: palette::FAINT_TEXT.css(),
                border: palette::BORDER.css(),
                rim: palette::RIM.css(),
                gold: palette::GOLD.css(),
                taken: palette::TAKEN.css(),
                target: palette::TARGET.css(),
                feed: palette::FEED.css(),
                revealed: palette::REVEALED.css(),
                outline: palette::OUTLINE.css(),
            },
            biome_colours: Biome::VARIANTS.iter().map(|&biome| palette::biome(biome).css()).collect(),
            shapes: PlanetType::VARIANTS.iter().copied().map(shape).collect(),
            sizes: Sizes {
                least_radii: LEAST_RADII,
                radius_in_spacings: RADIUS_IN_SPACINGS,
                growth: GROWTH,
                outline: OUTLINE_WIDTH,
                revealed_ring: REVEALED_RING,
                cross_overhang: CROSS_OVERHANG,
                labelled_level: LABELLED_LEVEL,
            },
            shades: Shades::new(),
        }
    }
}

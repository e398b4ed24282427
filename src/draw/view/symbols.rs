//! The shapes and sizes of planets. Lengths are in thousandths of a picture, unless they are in radii.

use super::{palette, shade};
use crate::game::world::{Biome, PlanetType, VariantArray};
use serde::Serialize;
use serde_json::{Value, json};

/// The radius of the smallest planets that are shown is this share of the distance between planets, within limits.
pub const RADIUS_IN_SPACINGS: f32 = 1.0 / 12.0;
pub const LEAST_RADII: (f32, f32) = (1.1, 2.6);
/// A planet's radius against the least, by how many levels it is above the smallest that are shown.
pub const GROWTH: [f32; 10] = [1.0, 1.75, 2.5, 3.25, 4.0, 4.75, 5.5, 5.5, 5.5, 5.5];
/// The width of a planet's dark outline, in radii.
pub const OUTLINE_WIDTH: f32 = 0.45;
/// The radius of the ring around a placed or revealed planet: so many radii, and so much more.
pub const REVEALED_RING: (f32, f32) = (1.4, 3.5);
/// How far the cross over a taken planet reaches beyond it.
pub const CROSS_OVERHANG: f32 = 2.0;
/// Planets of this level and up have it written beside them.
pub const LABELLED_LEVEL: u8 = 5;

/// A polygon around a planet's middle.
#[derive(Clone, Copy, Serialize)]
pub struct Shape {
    /// Each corner's distance, in radii, clockwise from the top.
    pub corners: &'static [f32],
    /// How far it is turned, as a share of the step between corners.
    pub turn: f32,
}

/// A plain planet has none, and is round.
pub fn shape(kind: PlanetType) -> Option<Shape> {
    let (corners, turn): (&[f32], f32) = match kind {
        PlanetType::Planet => return None,
        PlanetType::AsteroidField => (&[1.35; 3], 0.0),
        PlanetType::Foundry => (&[1.25; 4], 0.5),
        PlanetType::SpacetimeRip => (&[1.45, 0.95, 1.45, 0.95], 0.0),
        PlanetType::Quasar => (&[1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], 0.0),
    };
    Some(Shape { corners, turn })
}

/// Every colour, shape and size, for the viewer.
pub(super) fn style() -> Value {
    json!({
        "colours": {
            "background": palette::BACKGROUND.css(),
            "text": palette::TEXT.css(),
            "faintText": palette::FAINT_TEXT.css(),
            "border": palette::BORDER.css(),
            "rim": palette::RIM.css(),
            "gold": palette::GOLD.css(),
            "taken": palette::TAKEN.css(),
            "target": palette::TARGET.css(),
            "feed": palette::FEED.css(),
            "revealed": palette::REVEALED.css(),
            "outline": palette::OUTLINE.css(),
        },
        "biomeColours": Biome::VARIANTS.iter().map(|&biome| palette::biome(biome).css()).collect::<Vec<_>>(),
        "shapes": PlanetType::VARIANTS.iter().copied().map(shape).collect::<Vec<_>>(),
        "sizes": {
            "leastRadii": LEAST_RADII,
            "radiusInSpacings": RADIUS_IN_SPACINGS,
            "growth": GROWTH,
            "outline": OUTLINE_WIDTH,
            "revealedRing": REVEALED_RING,
            "crossOverhang": CROSS_OVERHANG,
            "labelledLevel": LABELLED_LEVEL,
        },
        "shades": shade::tables(),
    })
}

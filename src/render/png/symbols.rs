//! The symbols that the map and its legend share.

use super::{
    canvas::{Canvas, Pen, Point, circle, polygon},
    text::TextStyle,
};
use crate::{
    render::{
        palette::{GOLD, OUTLINE, REVEALED, Rgb, TAKEN},
        shown_planets::ShownPlanets,
    },
    world::PlanetType,
};
use std::f32::consts::TAU;

/// Each level above the least one shown adds this share of the least radius, for up to so many levels.
const GROWTH_PER_LEVEL: f32 = 0.75;
const GROWING_LEVELS: u8 = 6;

/// How large planets are drawn.
#[derive(Clone, Copy)]
pub struct PlanetSizes {
    least_level: u8,
    least_radius: f32,
}

impl PlanetSizes {
    /// The farther apart the planets are, the larger they are drawn.
    pub fn new(planets: Option<&ShownPlanets>, scanned_pixels: usize, unit: f32) -> Self {
        let count = planets.map_or(0, ShownPlanets::count);
        let spacing = (scanned_pixels as f32 / count.max(1) as f32).sqrt();
        Self {
            least_level: planets.map_or(0, |planets| planets.least_level),
            least_radius: (spacing / 12.0).clamp(1.1 * unit, 2.6 * unit),
        }
    }

    pub fn radius(self, level: u8) -> f32 {
        let steps = level.saturating_sub(self.least_level).min(GROWING_LEVELS);
        self.least_radius * (1.0 + GROWTH_PER_LEVEL * f32::from(steps))
    }
}

impl Canvas {
    /// A planet, whose shape shows its type.
    pub fn planet(&mut self, kind: PlanetType, (x, y): Point, radius: f32, colour: Rgb) {
        // Each corner has its own distance, in radii. `turn` rotates them by a share of one step.
        let star = |distances: &[f32], turn: f32| {
            let corner = |(index, distance): (usize, &f32)| {
                let (sin, cos) = (TAU * (index as f32 + turn) / distances.len() as f32).sin_cos();
                (x + radius * distance * sin, y - radius * distance * cos)
            };
            polygon(distances.iter().enumerate().map(corner))
        };
        let shape = match kind {
            PlanetType::Planet => circle((x, y), radius),
            PlanetType::AsteroidField => star(&[1.35; 3], 0.0),
            PlanetType::Foundry => star(&[1.25; 4], 0.5),
            PlanetType::SpacetimeRip => star(&[1.45, 0.95, 1.45, 0.95], 0.0),
            PlanetType::Quasar => star(&[1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], 0.0),
        };
        self.stroke(shape.clone(), Pen::new(radius * 0.45, OUTLINE).faded(0.7));
        self.fill(shape, colour);
    }

    /// The cross over a taken planet of this radius.
    pub fn taken_cross(&mut self, (x, y): Point, radius: f32, unit: f32) {
        let arm = radius + 2.0 * unit;
        for rise in [-arm, arm] {
            self.line((x - arm, y - rise), (x + arm, y + rise), Pen::new(1.2 * unit, TAKEN));
        }
    }

    /// The ring around a placed or revealed planet of this radius.
    pub fn revealed_ring(&mut self, at: Point, radius: f32, unit: f32) {
        self.stroke(circle(at, 1.4 * radius + 3.5 * unit), Pen::new(1.1 * unit, REVEALED));
    }

    /// A home's number, on a gold disc.
    pub fn badge(&mut self, at: Point, number: usize, unit: f32) {
        self.fill(circle(at, 10.0 * unit), OUTLINE);
        self.fill(circle(at, 8.8 * unit), GOLD);
        let text = number.to_string();
        let style = TextStyle::new(13.0 * unit, OUTLINE).bold().centred();
        self.text(&text, at, style.fitted(&text, 13.5 * unit));
    }

    /// An arrow that stops `gap` short of `to`.
    pub fn arrow(&mut self, from: Point, to: Point, gap: f32, pen: Pen) {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(0.001);
        let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        let before_end =
            |back: f32, aside: f32| (to.0 - dx * back - dy * aside, to.1 - dy * back + dx * aside);
        let head_length = 6.0 * pen.width;
        let head_half_width = head_length / 2.6;
        let neck = gap + head_length;
        self.line(from, before_end(neck.min(length), 0.0), pen);
        let head =
            [before_end(gap, 0.0), before_end(neck, head_half_width), before_end(neck, -head_half_width)];
        self.fill(polygon(head), pen.colour);
    }
}

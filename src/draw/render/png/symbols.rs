//! The symbols that the map and its legend share.

use super::{
    canvas::{Canvas, Pen, Point, circle, polygon},
    text::TextStyle,
};
use crate::{
    draw::{
        render::{
            palette::{GOLD, OUTLINE, REVEALED, Rgb, TAKEN},
            shown_planets::ShownPlanets,
        },
        view::symbols::{
            CROSS_OVERHANG, GROWTH, LEAST_RADII, OUTLINE_WIDTH, Polygon, RADIUS_IN_SPACINGS, REVEALED_RING,
            shape,
        },
    },
    game::world::PlanetType,
};
use std::f32::consts::TAU;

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
            least_radius: (spacing * RADIUS_IN_SPACINGS).clamp(LEAST_RADII.0 * unit, LEAST_RADII.1 * unit),
        }
    }

    pub fn radius(self, level: u8) -> f32 {
        self.least_radius * GROWTH[usize::from(level.saturating_sub(self.least_level))]
    }
}

impl Canvas {
    /// A planet, whose shape shows its type.
    pub fn planet(&mut self, kind: PlanetType, (x, y): Point, radius: f32, colour: Rgb) {
        let path = |Polygon { corners, turn }| {
            let corner = |(index, distance): (usize, &f32)| {
                let (sin, cos) = (TAU * (index as f32 + turn) / corners.len() as f32).sin_cos();
                (x + radius * distance * sin, y - radius * distance * cos)
            };
            polygon(corners.iter().enumerate().map(corner))
        };
        let shape = shape(kind).map_or_else(|| circle((x, y), radius), path);
        self.stroke(shape.clone(), Pen::new(radius * OUTLINE_WIDTH, OUTLINE).faded(0.7));
        self.fill(shape, colour);
    }

    /// The cross over a taken planet of this radius.
    pub fn taken_cross(&mut self, (x, y): Point, radius: f32, unit: f32) {
        let arm = radius + CROSS_OVERHANG * unit;
        for rise in [-arm, arm] {
            self.line((x - arm, y - rise), (x + arm, y + rise), Pen::new(1.2 * unit, TAKEN));
        }
    }

    /// The ring around a placed or revealed planet of this radius.
    pub fn revealed_ring(&mut self, at: Point, radius: f32, unit: f32) {
        self.stroke(
            circle(at, REVEALED_RING.0 * radius + REVEALED_RING.1 * unit),
            Pen::new(1.1 * unit, REVEALED),
        );
    }

    /// A ring with a dark edge, which shows on any terrain.
    pub fn edged_ring(&mut self, at: Point, radius: f32, colour: Rgb, unit: f32) {
        let ring = circle(at, radius);
        self.stroke(ring.clone(), Pen::new(3.4 * unit, OUTLINE).faded(0.7));
        self.stroke(ring, Pen::new(1.8 * unit, colour));
    }

    /// The sights over a target.
    pub fn sights(&mut self, (x, y): Point, radius: f32, colour: Rgb, unit: f32) {
        for pen in [Pen::new(3.6 * unit, OUTLINE).faded(0.7), Pen::new(1.8 * unit, colour)] {
            self.stroke(circle((x, y), radius), pen);
            for (dx, dy) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
                let at = |share: f32| (x + dx * share * radius, y + dy * share * radius);
                self.line(at(0.7), at(1.45), pen);
            }
        }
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

//! What is drawn over the ground: rims, planets, homes and an opening.

use super::{
    canvas::{Canvas, Pen, Point, Text, circle, polyline},
    marks::Marks,
    palette::{self, GOLD, INK, OUTLINE, REVEALED, RIM, TAKEN},
    view::View,
};
use crate::{
    geometry::Coord,
    rank::{Home, Opening},
    world::{Origin, Planet, World},
};
use std::f64::consts::TAU;

pub struct Overlay<'a> {
    pub canvas: &'a mut Canvas,
    pub world: &'a World,
    pub view: View,
    /// A thousandth of the picture's size.
    pub unit: f32,
    pub sizes: Sizes,
}

/// How large planets are drawn.
#[derive(Clone, Copy)]
pub struct Sizes {
    least_level: u8,
    least_radius: f32,
}

impl Sizes {
    /// Larger where there is room, and from the least level that is shown.
    pub fn new(marks: Option<&Marks>, scanned_pixels: usize, unit: f32) -> Self {
        let (least_level, count) = marks.map_or((0, 0), |marks| (marks.least_level, marks.count()));
        let spacing = (scanned_pixels as f32 / count.max(1) as f32).sqrt();
        Self { least_level, least_radius: (spacing / 12.0).clamp(1.1 * unit, 2.6 * unit) }
    }

    pub fn radius(self, level: u8) -> f32 {
        self.least_radius * (1.0 + 0.75 * f32::from(level.saturating_sub(self.least_level).min(6)))
    }
}

pub fn taken_mark(canvas: &mut Canvas, (x, y): Point, radius: f32, unit: f32) {
    let reach = radius + 2.0 * unit;
    for slant in [-reach, reach] {
        canvas.line((x - reach, y - slant), (x + reach, y + slant), Pen::new(1.2 * unit, TAKEN));
    }
}

pub fn revealed_mark(canvas: &mut Canvas, at: Point, radius: f32, unit: f32) {
    canvas.stroke(circle(at, 1.4 * radius + 3.5 * unit), Pen::new(1.1 * unit, REVEALED));
}

pub fn badge(canvas: &mut Canvas, at: Point, number: usize, unit: f32) {
    canvas.fill(circle(at, 10.0 * unit), OUTLINE);
    canvas.fill(circle(at, 8.8 * unit), GOLD);
    let (text, style) = (number.to_string(), Text::new(13.0 * unit, OUTLINE).bold().anchored(0.5));
    canvas.text(&text, at, style.fitted(&text, 13.5 * unit));
}

pub fn arrow(canvas: &mut Canvas, from: Point, to: Point, gap: f32, pen: Pen) {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(0.001);
    let (dx, dy, head) = ((to.0 - from.0) / length, (to.1 - from.1) / length, 6.0 * pen.width);
    let back = |by: f32, aside: f32| (to.0 - dx * by - dy * aside, to.1 - dy * by + dx * aside);
    canvas.line(from, back((gap + head).min(length), 0.0), pen);
    canvas.fill(
        polyline([back(gap, 0.0), back(gap + head, head / 2.6), back(gap + head, -head / 2.6)], true),
        pen.colour,
    );
}

impl Overlay<'_> {
    /// A circle in game coordinates. Only the arc in view is followed, since a whole one can be
    /// too large for a path's precision.
    fn ring(&mut self, center: Coord, radius: f64, pen: Pen) {
        let (bounds, middle) = (self.view.bounds, self.view.bounds.center());
        let (away, corner) =
            (center.distance(middle), (bounds.width() as f64).hypot(bounds.height() as f64) / 2.0 + 2.0);
        if (away - radius).abs() > corner {
            return;
        }
        let toward =
            (f64::from(middle.y) - f64::from(center.y)).atan2(f64::from(middle.x) - f64::from(center.x));
        let sweep = if away > corner { 2.0 * (corner / away).asin() } else { TAU };
        let point = |step: i32| {
            let (sin, cos) = (toward + sweep * f64::from(step) / 720.0).sin_cos();
            self.view
                .position(f64::from(center.x) + 0.5 + radius * cos, f64::from(center.y) + 0.5 + radius * sin)
        };
        self.canvas.stroke(polyline((-360..=360).map(point), false), pen);
    }

    pub fn rims(&mut self) {
        let (radii, pen) = (self.world.rules.radii(), Pen::new((1.5 * self.unit).max(1.0), RIM));
        self.ring(Coord::ORIGIN, radii.outer.into(), pen);
        if radii.inner > 0 {
            self.ring(Coord::ORIGIN, radii.inner.into(), pen.dashed());
        }
    }

    pub fn planets<'p>(&mut self, planets: impl Iterator<Item = &'p Planet>) {
        for planet in planets {
            let (at, radius) = (self.view.point(planet.at), self.sizes.radius(planet.level));
            self.canvas.planet(planet.kind, at, radius, palette::biome(planet.biome));
            if planet.origin != Origin::Mined {
                revealed_mark(self.canvas, at, radius, self.unit);
            }
            if self.world.is_taken(planet) {
                taken_mark(self.canvas, at, radius, self.unit);
            }
        }
    }

    /// Each home is ringed, and its number stands in the nearest free place.
    pub fn homes(&mut self, homes: &[Home]) {
        let (unit, view) = (self.unit, self.view);
        let shown = (1..).zip(homes).filter(|(_, home)| view.bounds.contains(home.planet.at));
        let spots: Vec<_> = shown.map(|(number, home)| (number, view.point(home.planet.at))).collect();
        let mut badges: Vec<(usize, Point, Point)> = Vec::new();
        for &(number, (x, y)) in &spots {
            let places = (0..240).map(|step| {
                let (sin, cos) = (0.6 + std::f32::consts::TAU * (step % 12 * 7) as f32 / 12.0).sin_cos();
                let away = (24.0 + 9.0 * (step / 12) as f32) * unit;
                (x + away * cos, y - away * sin)
            });
            let is_free = |&(x, y): &Point| {
                let clear =
                    |(other_x, other_y): Point, room: f32| (x - other_x).hypot(y - other_y) > room * unit;
                let within =
                    |position: f32, size: u32| (11.0 * unit..size as f32 - 11.0 * unit).contains(&position);
                within(x, view.width)
                    && within(y, view.height)
                    && spots.iter().all(|spot| clear(spot.1, 19.0))
                    && badges.iter().all(|badge| clear(badge.2, 22.0))
            };
            let place = places.into_iter().find(is_free).unwrap_or((x, y));
            badges.push((number, (x, y), place));
        }
        for &(_, spot, place) in &badges {
            for pen in [Pen::new(3.0 * unit, OUTLINE).faded(0.7), Pen::new(1.3 * unit, GOLD)] {
                self.canvas.line(spot, place, pen);
            }
        }
        for &(number, spot, place) in badges.iter().rev() {
            self.canvas.fill(circle(spot, 4.0 * unit), OUTLINE);
            self.canvas.fill(circle(spot, 2.7 * unit), GOLD);
            badge(self.canvas, place, number, unit);
        }
    }

    /// The arrows of an opening's captures, to go under the planets.
    pub fn captures(&mut self, opening: &Opening) {
        for made in opening.moves.iter().filter(|made| made.captures) {
            let pen = Pen::new(
                1.2 * self.unit,
                GOLD.towards(INK, (100 * made.arrives.0 / opening.seconds.0.max(1)) as u32),
            );
            arrow(
                self.canvas,
                self.view.point(made.from),
                self.view.point(made.to),
                self.sizes.radius(made.level.0) + self.unit,
                pen.faded(0.85),
            );
        }
    }

    /// The rings at which half and a quarter of a full send arrive, and the order of the captures.
    pub fn opening_labels(&mut self, opening: &Opening) {
        let (home, unit, style) = (opening.home, self.unit, Text::new(11.5 * self.unit, INK).bold());
        let (x, y) = self.view.point(home.at);
        let mut written = vec![(x, y)];
        for (share, text, side) in [(0.5, "50%", 1.0), (0.25, "25%", -1.0)] {
            // A twentieth of the cap is lost on any move.
            let radius = self.world.stats(&home).range as f64 * -f64::log2(share + 0.05);
            self.ring(home.at, radius, Pen::new(1.1 * unit, INK).dashed());
            written.push((x, y + side * ((radius * self.view.scale()) as f32 + 7.0 * unit)));
            self.canvas.label(text, written[written.len() - 1], style.anchored(0.5));
        }
        self.canvas.stroke(circle((x, y), self.sizes.radius(0) + 3.5 * unit), Pen::new(2.0 * unit, GOLD));

        let mut captures: Vec<_> = opening.moves.iter().filter(|made| made.captures).collect();
        captures.sort_by_key(|made| made.arrives);
        for (number, made) in (1..).zip(captures) {
            let ((x, y), away) = (self.view.point(made.to), self.sizes.radius(made.level.0) + 7.0 * unit);
            let places = [(1.0, -0.7), (-1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)]
                .map(|(dx, dy)| (x + dx * away, y + dy * away));
            let is_free = |&(x, y): &Point| {
                written
                    .iter()
                    .all(|other| (x - other.0).abs() > 17.0 * unit || (y - other.1).abs() > 11.0 * unit)
            };
            if let Some(place) = places.into_iter().find(is_free) {
                self.canvas.label(&format!("{number}"), place, Text { colour: GOLD, ..style.anchored(0.5) });
                written.push(place);
            }
        }
    }
}

//! What is drawn over the terrain: rims, planets, homes and an opening.

use super::{
    canvas::{Canvas, Pen, Point, circle, polyline, rectangle},
    symbols::PlanetSizes,
    text::TextStyle,
    viewport::Viewport,
};
use crate::{
    draw::{
        render::{
            palette::{self, GOLD, OUTLINE, RIM, Rgb, TEXT},
            scene::Scene,
            send_rings::{SendRing, send_rings},
            shown_planets::{ShownPlanet, ShownPlanets},
        },
        view::symbols::LABELLED_LEVEL,
    },
    game::world::Origin,
    geometry::Coord,
    play::rank::Opening,
};
use std::f64::consts::TAU;

/// An arc is drawn as twice this many straight lines.
const HALF_ARC_STEPS: i32 = 360;
/// A home's badge is tried in this many directions, at each of `BADGE_DISTANCES` distances.
const BADGE_DIRECTIONS: u32 = 12;
const BADGE_DISTANCES: u32 = 20;
/// The labels that give planets' levels keep this far apart.
const LABEL_GAP: f32 = 30.0;

pub struct Overlay<'a> {
    pub canvas: &'a mut Canvas,
    pub scene: &'a Scene<'a>,
    pub viewport: Viewport,
    pub unit: f32,
    pub sizes: PlanetSizes,
}

/// A home's number, which stands beside the home.
struct Badge {
    number: usize,
    home: Point,
    at: Point,
}

impl Overlay<'_> {
    pub fn draw(&mut self, planets: Option<&ShownPlanets>) {
        self.rims();
        if let Some(planets) = planets {
            self.planets(planets);
            self.level_labels(planets);
        }
        let labels = match &self.scene.opening {
            Some(opening) if !opening.is_route() => self.home_rings(opening),
            _ => Vec::new(),
        };
        self.shapes(&self.scene.shapes(), labels);
        self.homes();
    }

    /// Draws a circle that is given in game coordinates. Only the arc in view is drawn, because the whole
    /// circle can be too large for a path's precision.
    fn ring(&mut self, center: Coord, radius: f64, pen: Pen) {
        let bounds = self.viewport.bounds;
        let middle = bounds.center();
        let view_radius = (bounds.width() as f64).hypot(bounds.height() as f64) / 2.0 + 2.0;
        let distance_to_view = center.distance(middle);
        if (distance_to_view - radius).abs() > view_radius {
            return;
        }
        let (x, y) = (f64::from(center.x), f64::from(center.y));
        let angle_to_view = (f64::from(middle.y) - y).atan2(f64::from(middle.x) - x);
        let is_centre_in_view = distance_to_view <= view_radius;
        let sweep = if is_centre_in_view { TAU } else { 2.0 * (view_radius / distance_to_view).asin() };
        let point = |step: i32| {
            let angle = angle_to_view + sweep * f64::from(step) / f64::from(2 * HALF_ARC_STEPS);
            self.viewport.point(x + 0.5 + radius * angle.cos(), y + 0.5 + radius * angle.sin())
        };
        self.canvas.stroke(polyline((-HALF_ARC_STEPS..=HALF_ARC_STEPS).map(point)), pen);
    }

    fn rims(&mut self) {
        let radii = self.scene.picture.world.rules.radii();
        let pen = Pen::new((1.5 * self.unit).max(1.0), RIM);
        self.ring(Coord::ORIGIN, radii.outer.into(), pen);
        if radii.inner > 0 {
            self.ring(Coord::ORIGIN, radii.inner.into(), pen.dashed());
        }
    }

    fn colour_of(&self, shown: &ShownPlanet) -> Rgb {
        if self.scene.has_several_layers() {
            palette::layer(shown.map_index, self.scene.maps.len())
        } else {
            palette::biome(shown.planet.biome)
        }
    }

    fn planets(&mut self, planets: &ShownPlanets) {
        for shown @ ShownPlanet { planet, .. } in planets.iter() {
            let at = self.viewport.middle_of(planet.at);
            let radius = self.sizes.radius(planet.level);
            self.canvas.planet(planet.kind, at, radius, self.colour_of(shown));
            if planet.origin != Origin::Mined {
                self.canvas.revealed_ring(at, radius, self.unit);
            }
            if self.scene.picture.world.is_taken(planet) {
                self.canvas.taken_cross(at, radius, self.unit);
            }
        }
    }

    /// Writes the level beside each large planet. Where two labels would crowd each other, only the larger
    /// planet gets a label.
    fn level_labels(&mut self, planets: &ShownPlanets) {
        let gap = LABEL_GAP * self.unit;
        let mut used: Vec<Point> = Vec::new();
        for shown in planets.by_level[usize::from(LABELLED_LEVEL)..].iter().rev().flatten() {
            let (x, y) = self.viewport.middle_of(shown.planet.at);
            if used.iter().all(|other| (other.0 - x).abs() >= gap || (other.1 - y).abs() >= gap) {
                used.push((x, y));
                let level = shown.planet.level;
                let left = x + 1.3 * self.sizes.radius(level) + 2.0 * self.unit;
                let style = TextStyle::new(11.5 * self.unit, self.colour_of(shown)).bold();
                self.canvas.label(&format!("L{level}"), (left, y), style);
            }
        }
    }

    /// Each home is a gold dot, with a line to its number. A marked planet is only a number in a box.
    fn homes(&mut self) {
        let unit = self.unit;
        self.marked_boxes();
        let badges = self.place_badges();
        let pointing: Vec<_> = badges.iter().filter(|badge| self.is_exact(badge.number)).collect();
        for badge in &pointing {
            self.canvas.line(badge.home, badge.at, Pen::new(3.0 * unit, OUTLINE).faded(0.7));
            self.canvas.line(badge.home, badge.at, Pen::new(1.3 * unit, GOLD));
        }
        for badge in pointing.iter().rev() {
            self.canvas.fill(circle(badge.home, 4.0 * unit), OUTLINE);
            self.canvas.fill(circle(badge.home, 2.7 * unit), GOLD);
        }
        badges
            .iter()
            .rev()
            .for_each(|badge| self.canvas.badge(badge.at, self.scene.number_of(badge.number - 1), unit));
        badges.iter().for_each(|badge| self.mark_label(badge));
    }

    /// Whether the picture may show exactly where the home or mark with this number is.
    fn is_exact(&self, number: usize) -> bool {
        self.scene.marks.get(number - 1).is_none_or(|mark| !mark.is_secret)
    }

    fn marked_boxes(&mut self) {
        // Neighbouring boxes are drawn a little apart.
        let inset = 3.0 * self.unit;
        for rect in self.scene.marked_boxes() {
            let (left, top) = self.viewport.point(rect.x0 as f64, rect.y1 as f64);
            let (right, bottom) = self.viewport.point(rect.x1 as f64, rect.y0 as f64);
            let outline = rectangle(
                (left + inset, top + inset),
                right - left - 2.0 * inset,
                bottom - top - 2.0 * inset,
            );
            self.canvas.stroke(outline.clone(), Pen::new(4.0 * self.unit, OUTLINE).faded(0.7));
            self.canvas.stroke(outline, Pen::new(2.0 * self.unit, GOLD));
        }
    }

    /// A mark's label stands beside its number: on the side away from the mark, if it fits there.
    fn mark_label(&mut self, badge: &Badge) {
        let Some(mark) = self.scene.marks.get(badge.number - 1) else { return };
        let style = TextStyle::new(14.0 * self.unit, TEXT).bold();
        let gap = 13.0 * self.unit;
        let (x, y) = badge.at;
        let needed = gap + style.width(&mark.label);
        let fits_on_right = x + needed < self.viewport.width as f32;
        if fits_on_right && (x >= badge.home.0 || x < needed) {
            self.canvas.label(&mark.label, (x + gap, y), style);
        } else {
            self.canvas.label(&mark.label, (x - gap, y), style.right_aligned());
        }
    }

    /// Puts each number in the nearest place that is clear of the homes, the edges and the other numbers.
    fn place_badges(&self) -> Vec<Badge> {
        let Self { unit, viewport, .. } = *self;
        let homes: Vec<(usize, Point)> = (1..)
            .zip(self.scene.numbered_places())
            .filter_map(|(number, at)| Some((number, viewport.middle_of(at?))))
            .collect();
        let is_off_edge =
            |position: f32, size: u32| (11.0 * unit..size as f32 - 11.0 * unit).contains(&position);
        let mut badges: Vec<Badge> = Vec::new();
        for &(number, home) in &homes {
            let is_free = |&(x, y): &Point| {
                let is_clear_of = |other: Point, gap: f32| (x - other.0).hypot(y - other.1) > gap * unit;
                is_off_edge(x, viewport.width)
                    && is_off_edge(y, viewport.height)
                    && homes.iter().all(|&(other, dot)| !self.is_exact(other) || is_clear_of(dot, 19.0))
                    && badges.iter().all(|badge| is_clear_of(badge.at, 22.0))
            };
            let middle_of_box = (!self.is_exact(number)).then_some(home);
            let at = middle_of_box.into_iter().chain(places_around(home, unit)).find(is_free).unwrap_or(home);
            badges.push(Badge { number, home, at });
        }
        badges
    }

    /// Draws rings at the distances where a half and a quarter of the home's energy would arrive.
    /// Returns the places that other labels must avoid.
    fn home_rings(&mut self, opening: &Opening) -> Vec<Point> {
        let unit = self.unit;
        let home = opening.home;
        let world = self.scene.picture.world;
        let rings = send_rings(world, &world.stats(&home));
        let (x, y) = self.viewport.middle_of(home.at);
        let mut used_places = vec![(x, y)];
        // One label goes below its ring and one above, so that they never overlap.
        for (SendRing { percent, distance }, direction) in rings.into_iter().zip([1.0, -1.0]) {
            let radius = distance as f64;
            self.ring(home.at, radius, Pen::new(1.1 * unit, TEXT).dashed());
            let place = (x, y + direction * (self.viewport.pixels(radius) + 7.0 * unit));
            self.canvas.label(
                &format!("{percent}%"),
                place,
                TextStyle::new(11.5 * unit, TEXT).bold().centred(),
            );
            used_places.push(place);
        }
        used_places
    }
}

/// Places for a badge, nearest first. Each place is nearly opposite the previous place.
fn places_around((x, y): Point, unit: f32) -> impl Iterator<Item = Point> {
    (0..BADGE_DIRECTIONS * BADGE_DISTANCES).map(move |step| {
        let direction = step % BADGE_DIRECTIONS * (BADGE_DIRECTIONS / 2 + 1);
        let angle = 0.6 + std::f32::consts::TAU * direction as f32 / BADGE_DIRECTIONS as f32;
        let distance = (24.0 + 9.0 * (step / BADGE_DIRECTIONS) as f32) * unit;
        (x + distance * angle.cos(), y - distance * angle.sin())
    })
}

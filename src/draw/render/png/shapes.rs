//! Drawing an overlay's shapes, on the map and in the legend.

use super::{
    canvas::{Canvas, Pen, Point},
    overlay::Overlay,
    text::TextStyle,
};
use crate::draw::view::{
    overlay::{Shape, ShapeGroup},
    palette::{OUTLINE, Rgb},
};

const LINE_OPACITY: f32 = 0.55;
/// The places beside a planet that a step's number may take.
const CORNERS: [Point; 4] = [(1.0, -0.7), (-1.0, -0.7), (1.0, 0.7), (-1.0, 0.7)];

impl Canvas {
    /// A shape that runs from `from` to a planet of this radius at `to`. Rings and sights ignore `from`.
    pub fn shape(&mut self, shape: Shape, [from, to]: [Point; 2], radius: f32, colour: Rgb, unit: f32) {
        match shape {
            Shape::Line { width, .. } => {
                self.line(from, to, Pen::new(width * unit, colour).faded(LINE_OPACITY))
            }
            Shape::Arrow { .. } => {
                self.line(from, to, Pen::new(3.0 * unit, OUTLINE).faded(0.45));
                self.arrow(from, to, radius + unit, Pen::new(1.3 * unit, colour));
            }
            Shape::Ring { gap, .. } => self.edged_ring(to, 1.3 * radius + (2.5 + gap) * unit, colour, unit),
            Shape::Sights { .. } => self.sights(to, 1.6 * radius + 7.0 * unit, colour, unit),
        }
    }
}

impl Overlay<'_> {
    /// Draws the groups, and then the numbers of their steps. The numbers keep clear of `used_places`.
    pub(super) fn shapes(&mut self, groups: &[ShapeGroup], mut used_places: Vec<Point>) {
        let Self { unit, viewport, sizes, .. } = *self;
        let shapes =
            || groups.iter().flat_map(|group| group.shapes.iter().map(|&shape| (shape, group.colour)));
        for (shape, colour) in shapes() {
            let (from, level) = match shape {
                Shape::Line { from, .. } => (from, 0),
                Shape::Arrow { from, level, .. } => (from, level),
                Shape::Ring { at, level, .. } | Shape::Sights { at, level } => (at, level),
            };
            if from != shape.place() || viewport.bounds.contains(from) {
                let ends = [from, shape.place()].map(|at| viewport.middle_of(at));
                self.canvas.shape(shape, ends, sizes.radius(level), colour, unit);
            }
        }
        // A number that has no free corner beside its planet is left out.
        for (shape, colour) in shapes() {
            let Shape::Arrow { to, level, step: Some(step), .. } = shape else { continue };
            let (x, y) = viewport.middle_of(to);
            let distance = sizes.radius(level) + 8.0 * unit;
            let is_free = |&(x, y): &Point| {
                let is_clear_of =
                    |used: &Point| (x - used.0).abs() > 24.0 * unit || (y - used.1).abs() > 11.0 * unit;
                used_places.iter().all(is_clear_of)
            };
            let places = CORNERS.map(|(dx, dy)| (x + dx * distance, y + dy * distance));
            if let Some(place) = places.into_iter().find(is_free) {
                let style = TextStyle::new(11.5 * unit, colour.towards(Rgb(0xffffff), 60)).bold().centred();
                self.canvas.label(&step.to_string(), place, style);
                used_places.push(place);
            }
        }
    }
}

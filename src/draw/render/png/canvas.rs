//! Anti-aliased shapes and text. A shape is `None` if it is too small or too large to draw.

use super::text::TextStyle;
use crate::draw::render::palette::{OUTLINE, Rgb};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash, Transform,
};

/// Pixels from the left, and from the top.
pub type Point = (f32, f32);

/// The length of a dash and of a gap, in line widths.
const DASH_LENGTH: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f32,
    pub colour: Rgb,
    opacity: f32,
    is_dashed: bool,
}

impl Pen {
    pub fn new(width: f32, colour: Rgb) -> Self {
        Self { width, colour, opacity: 1.0, is_dashed: false }
    }

    pub fn dashed(self) -> Self {
        Self { is_dashed: true, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

pub fn polyline(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    join(points)?.finish()
}

pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Option<Path> {
    let mut path = join(corners)?;
    path.close();
    path.finish()
}

fn join(points: impl IntoIterator<Item = Point>) -> Option<PathBuilder> {
    let mut points = points.into_iter();
    let (x, y) = points.next()?;
    let mut path = PathBuilder::new();
    path.move_to(x, y);
    points.for_each(|(x, y)| path.line_to(x, y));
    Some(path)
}

pub fn circle((x, y): Point, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(x, y, radius)
}

pub fn rectangle((left, top): Point, width: f32, height: f32) -> Option<Path> {
    let right = left + width;
    let bottom = top + height;
    polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
}

pub struct Canvas(pub Pixmap);

impl Canvas {
    pub fn new(width: u32, height: u32, background: Rgb) -> Self {
        let mut pixmap = Pixmap::new(width.max(1), height.max(1)).expect("sizes are limited");
        let [red, green, blue] = background.channels();
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
        Self(pixmap)
    }

    pub fn fill(&mut self, shape: Option<Path>, colour: Rgb) {
        let Some(shape) = shape else { return };
        self.0.fill_path(&shape, &paint(colour, 1.0), FillRule::Winding, Transform::identity(), None);
    }

    pub fn stroke(&mut self, shape: Option<Path>, pen: Pen) {
        let Some(shape) = shape else { return };
        let dashes = || StrokeDash::new(vec![DASH_LENGTH * pen.width; 2], 0.0);
        let stroke = Stroke {
            width: pen.width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash: pen.is_dashed.then(dashes).flatten(),
            ..Stroke::default()
        };
        self.0.stroke_path(&shape, &paint(pen.colour, pen.opacity), &stroke, Transform::identity(), None);
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.stroke(polyline([from, to]), pen);
    }

    pub fn text(&mut self, text: &str, at: Point, style: TextStyle) {
        self.fill(style.outline(text, at), style.colour);
    }

    /// Text with a dark edge, which can be read over any terrain.
    pub fn label(&mut self, text: &str, at: Point, style: TextStyle) {
        self.stroke(style.outline(text, at), Pen::new(style.size / 3.5, OUTLINE).faded(0.9));
        self.text(text, at, style);
    }

    pub fn paste(&mut self, other: &Self, (left, top): Point) {
        let paint = PixmapPaint::default();
        self.0.draw_pixmap(left as i32, top as i32, other.0.as_ref(), &paint, Transform::identity(), None);
    }
}

fn paint(colour: Rgb, opacity: f32) -> Paint<'static> {
    let [red, green, blue] = colour.channels();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity) as u8);
    paint
}

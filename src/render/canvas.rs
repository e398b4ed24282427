//! Anti-aliased shapes and text.

use super::palette::{OUTLINE, Rgb};
use crate::world::PlanetType;
use ab_glyph::{Font, FontRef, OutlineCurve, ScaleFont};
use std::{f32::consts::TAU, sync::LazyLock};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash, Transform,
};

pub type Point = (f32, f32);

static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the font is compiled in"))
});

#[derive(Clone, Copy)]
pub struct Text {
    pub size: f32,
    pub colour: Rgb,
    pub bold: bool,
    /// 0 puts the text's start at its position, and 1 its end.
    pub anchor: f32,
}

impl Text {
    pub fn new(size: f32, colour: Rgb) -> Self {
        Self { size, colour, bold: false, anchor: 0.0 }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn anchored(self, anchor: f32) -> Self {
        Self { anchor, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        let font = FONTS[usize::from(self.bold)].as_scaled(self.size);
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }

    /// This style, smaller if that is needed for `text` to fit `width`.
    pub fn fitted(self, text: &str, width: f32) -> Self {
        Self { size: self.size * (width / self.width(text).max(1.0)).min(1.0), ..self }
    }

    /// The outline of `text`, with the middle of its capitals at the height of `y`.
    fn outline(self, text: &str, (x, y): Point) -> Option<Path> {
        let font = FONTS[usize::from(self.bold)].as_scaled(self.size);
        let (mut path, mut pen, scale) =
            (PathBuilder::new(), x - self.anchor * self.width(text), font.h_scale_factor());
        for glyph in text.chars().map(|c| font.glyph_id(c)) {
            let place =
                |point: ab_glyph::Point| (pen + point.x * scale, y + 0.31 * self.size - point.y * scale);
            let mut end = None;
            for curve in font.font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
                let [a, b, c] = match curve {
                    OutlineCurve::Line(a, c) => [a, a, c],
                    // TrueType has no cubic curves.
                    OutlineCurve::Quad(a, b, c) | OutlineCurve::Cubic(a, b, _, c) => [a, b, c],
                }
                .map(place);
                if end.replace(c) != Some(a) {
                    path.move_to(a.0, a.1);
                }
                path.quad_to(b.0, b.1, c.0, c.1);
            }
            pen += font.h_advance(glyph);
        }
        path.finish()
    }
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub width: f32,
    pub colour: Rgb,
    pub opacity: f32,
    pub dashed: bool,
}

impl Pen {
    pub fn new(width: f32, colour: Rgb) -> Self {
        Self { width, colour, opacity: 1.0, dashed: false }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

pub struct Canvas(pub Pixmap);

fn paint(colour: Rgb, opacity: f32) -> Paint<'static> {
    let ([red, green, blue], mut paint) = (colour.channels(), Paint::default());
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity) as u8);
    paint
}

pub fn polyline(points: impl IntoIterator<Item = Point>, closed: bool) -> Option<Path> {
    let (mut path, mut points) = (PathBuilder::new(), points.into_iter());
    let (x, y) = points.next()?;
    path.move_to(x, y);
    points.for_each(|(x, y)| path.line_to(x, y));
    if closed {
        path.close();
    }
    path.finish()
}

pub fn circle((x, y): Point, radius: f32) -> Option<Path> {
    PathBuilder::from_circle(x, y, radius)
}

pub fn rectangle((x, y): Point, width: f32, height: f32) -> Option<Path> {
    polyline([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], true)
}

impl Canvas {
    pub fn new(width: u32, height: u32, background: Rgb) -> Self {
        let mut pixmap = Pixmap::new(width.max(1), height.max(1)).expect("sizes are limited");
        let [red, green, blue] = background.channels();
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, 255));
        Self(pixmap)
    }

    pub fn fill(&mut self, path: Option<Path>, colour: Rgb) {
        if let Some(path) = path {
            self.0.fill_path(&path, &paint(colour, 1.0), FillRule::Winding, Transform::identity(), None);
        }
    }

    pub fn stroke(&mut self, path: Option<Path>, pen: Pen) {
        let dash = pen.dashed.then(|| StrokeDash::new(vec![4.0 * pen.width, 4.0 * pen.width], 0.0)).flatten();
        let stroke = Stroke {
            width: pen.width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            dash,
            ..Stroke::default()
        };
        if let Some(path) = path {
            self.0.stroke_path(&path, &paint(pen.colour, pen.opacity), &stroke, Transform::identity(), None);
        }
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.stroke(polyline([from, to], false), pen);
    }

    pub fn text(&mut self, text: &str, at: Point, style: Text) {
        self.fill(style.outline(text, at), style.colour);
    }

    /// Text with a dark edge, to be read over any ground.
    pub fn label(&mut self, text: &str, at: Point, style: Text) {
        self.stroke(style.outline(text, at), Pen::new(style.size / 3.5, OUTLINE).faded(0.9));
        self.text(text, at, style);
    }

    /// A planet: its shape is its type.
    pub fn planet(&mut self, kind: PlanetType, (x, y): Point, radius: f32, colour: Rgb) {
        let polygon = |radii: &[f32], turn: f32| {
            let corner = |(index, reach): (usize, &f32)| {
                let (sin, cos) = (TAU * (index as f32 + turn) / radii.len() as f32).sin_cos();
                (x + radius * reach * sin, y - radius * reach * cos)
            };
            polyline(radii.iter().enumerate().map(corner), true)
        };
        let shape = match kind {
            PlanetType::Planet => circle((x, y), radius),
            PlanetType::AsteroidField => polygon(&[1.35; 3], 0.0),
            PlanetType::Foundry => polygon(&[1.25; 4], 0.5),
            PlanetType::SpacetimeRip => polygon(&[1.45, 0.95, 1.45, 0.95], 0.0),
            PlanetType::Quasar => polygon(&[1.6, 0.55, 1.6, 0.55, 1.6, 0.55, 1.6, 0.55], 0.0),
        };
        self.stroke(shape.clone(), Pen::new(radius * 0.45, OUTLINE).faded(0.7));
        self.fill(shape, colour);
    }

    pub fn paste(&mut self, other: &Self, (x, y): Point) {
        self.0.draw_pixmap(
            x as i32,
            y as i32,
            other.0.as_ref(),
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
}

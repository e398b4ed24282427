//! Turning text into outlines, in a font that is compiled in.

use super::canvas::Point;
use crate::draw::render::palette::Rgb;
use ab_glyph::{Font, FontRef, OutlineCurve, PxScaleFont, ScaleFont};
use std::sync::LazyLock;
use tiny_skia::{Path, PathBuilder};

static REGULAR: LazyLock<FontRef> = LazyLock::new(|| load(dejavu::sans::regular()));
static BOLD: LazyLock<FontRef> = LazyLock::new(|| load(dejavu::sans::bold()));

/// The distance from the middle of a capital letter down to the baseline, as a share of the size.
const BASELINE_DROP: f32 = 0.31;

fn load(bytes: &'static [u8]) -> FontRef<'static> {
    FontRef::try_from_slice(bytes).expect("the font is compiled in")
}

/// The characters of a title that the font cannot draw.
pub fn missing_characters(title: &str) -> String {
    title.chars().filter(|&c| BOLD.glyph_id(c).0 == 0 && !c.is_whitespace() && !c.is_control()).collect()
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f32,
    pub colour: Rgb,
    is_bold: bool,
    /// The share of the text's width that lies left of its position.
    anchor: f32,
}

impl TextStyle {
    pub fn new(size: f32, colour: Rgb) -> Self {
        Self { size, colour, is_bold: false, anchor: 0.0 }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: 0.5, ..self }
    }

    pub fn right_aligned(self) -> Self {
        Self { anchor: 1.0, ..self }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self { size: self.size * factor, ..self }
    }

    /// This style, smaller if that is needed for `text` to fit `width`.
    pub fn fitted(self, text: &str, width: f32) -> Self {
        self.scaled((width / self.width(text).max(1.0)).min(1.0))
    }

    pub fn width(self, text: &str) -> f32 {
        let font = self.font();
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }

    fn font(self) -> PxScaleFont<&'static FontRef<'static>> {
        let font: &FontRef = if self.is_bold { &BOLD } else { &REGULAR };
        font.as_scaled(self.size)
    }

    /// The outline of `text`, with the middle of its capitals at the height of `y`.
    pub fn outline(self, text: &str, (x, y): Point) -> Option<Path> {
        let font = self.font();
        let scale = font.h_scale_factor();
        let baseline = y + BASELINE_DROP * self.size;
        let mut left = x - self.anchor * self.width(text);
        let mut path = PathBuilder::new();
        for glyph in text.chars().map(|c| font.glyph_id(c)) {
            let place = |point: ab_glyph::Point| (left + point.x * scale, baseline - point.y * scale);
            let mut last_end = None;
            for curve in font.font.outline(glyph).map(|outline| outline.curves).unwrap_or_default() {
                let [start, control, end] = as_quadratic(curve).map(place);
                if last_end.replace(end) != Some(start) {
                    path.move_to(start.0, start.1);
                }
                path.quad_to(control.0, control.1, end.0, end.1);
            }
            left += font.h_advance(glyph);
        }
        path.finish()
    }
}

/// A curve's start, control point and end. TrueType has no cubic curves.
fn as_quadratic(curve: OutlineCurve) -> [ab_glyph::Point; 3] {
    match curve {
        OutlineCurve::Line(start, end) => [start, start, end],
        OutlineCurve::Quad(start, control, end) | OutlineCurve::Cubic(start, control, _, end) => {
            [start, control, end]
        }
    }
}

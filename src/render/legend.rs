//! The column beside a picture's map: its legend and, for a part of the world, where that part is.

use super::{
    Layer, Scene,
    canvas::{Canvas, Pen, Point, Text, circle, rectangle},
    frame::{Frame, line_pixels},
    ground::{Ground, on_dot, on_hatch},
    marks::Marks,
    overlay::{revealed_mark, taken_mark},
    palette::{self, FAINT_INK, GOLD, INK, PAPER, RIM, RULE, Rgb},
    view::View,
};
use crate::{
    geometry::Overlap,
    text::grouped,
    world::{Biome, Origin, PlanetType, VariantArray},
};

/// In thousandths of the picture's size.
const LEGEND_LEFT: f32 = 844.0;
const LEGEND_WIDTH: f32 = 136.0;

/// The legend, written from the top down.
struct Column<'a> {
    canvas: &'a mut Canvas,
    unit: f32,
    top: f32,
}

impl Column<'_> {
    fn heading(&mut self, text: &str) {
        let at = (LEGEND_LEFT * self.unit, (self.top + 14.0) * self.unit);
        let (text, style) = (text.to_uppercase(), Text::new(11.5 * self.unit, FAINT_INK).bold());
        self.canvas.text(&text, at, style.fitted(&text, LEGEND_WIDTH * self.unit));
        self.top += 23.0;
    }

    /// Writes a row, and returns where its symbol goes.
    fn row(&mut self, text: &str, figure: &str) -> Point {
        let (unit, y) = (self.unit, (self.top + 8.0) * self.unit);
        self.canvas.text(
            &text.replace('-', " "),
            ((LEGEND_LEFT + 22.0) * unit, y),
            Text::new(13.0 * unit, INK),
        );
        self.canvas.text(
            figure,
            ((LEGEND_LEFT + LEGEND_WIDTH) * unit, y),
            Text::new(12.0 * unit, FAINT_INK).anchored(1.0),
        );
        self.top += 16.5;
        ((LEGEND_LEFT + 7.5) * unit, y)
    }

    fn swatch(&mut self, text: &str, figure: &str, border: Rgb, pixel: impl Fn(usize, usize) -> Rgb) {
        let ((x, y), side) = (self.row(text, figure), (13.0 * self.unit).max(1.0).round());
        let (mut patch, corner) = (
            Canvas::new(side as u32, side as u32, PAPER),
            ((x - side / 2.0).round(), (y - side / 2.0).round()),
        );
        for (index, out) in patch.0.data_mut().chunks_mut(4).enumerate() {
            out[..3].copy_from_slice(&pixel(index % side as usize, index / side as usize).channels());
        }
        self.canvas.paste(&patch, corner);
        self.canvas.stroke(rectangle(corner, side, side), Pen::new(self.unit, border));
    }
}

impl Frame<'_> {
    pub(super) fn legend(&self, canvas: &mut Canvas, top: f32) {
        let column = &mut Column { canvas, unit: self.unit, top };
        let (Scene { world, layer, .. }, unit, line) = (self.scene, self.unit, line_pixels(self.unit));
        column.heading("ground");
        for ((name, colour), pixels) in layer.key(self.marks.is_some()).into_iter().zip(self.shares.kinds) {
            column.swatch(&name, &self.percent(pixels), RULE, |_, _| colour);
        }
        let band = layer.band_colour(self.marks.is_some());
        let behind = if band == GOLD { PAPER } else { FAINT_INK };
        column.swatch("spawn band", &self.percent(self.shares.spawn), band, |x, y| {
            if on_dot(x, y, line) { band } else { behind }
        });
        if self.shares.unscanned > 0 {
            column.swatch("unscanned", &self.percent(self.shares.unscanned), RULE, |x, y| {
                RULE.unscanned(on_hatch(x, y, line))
            });
        }
        let rim = Pen::new(1.5 * unit, RIM);
        for (name, pen) in [("world's rim", rim), ("inner radius", rim.dashed())]
            .into_iter()
            .take(1 + usize::from(world.rules.radii().inner > 0))
        {
            let (x, y) = column.row(name, "");
            column.canvas.line(
                (x - 7.0 * unit, y),
                (x + 7.0 * unit, y),
                Pen { width: pen.width * 0.8, ..pen },
            );
        }
        if let Some(marks) = self.marks {
            self.planet_legend(column, marks);
        }
        if self.scene.bounds.intersection(world.region().bounds()) != Some(world.region().bounds()) {
            self.locator(column.canvas);
        }
    }

    fn planet_legend(&self, column: &mut Column, marks: &Marks) {
        let (unit, planets) = (self.unit, || marks.by_level.iter().flatten());
        column.heading("planet type");
        for &kind in PlanetType::VARIANTS {
            let at = column.row(&kind.to_string(), "");
            column.canvas.planet(kind, at, 4.5 * unit, INK);
        }
        if planets().any(|planet| planet.origin != Origin::Mined) {
            let at = column
                .row(if self.scene.world.chain.revealed.is_empty() { "placed" } else { "revealed" }, "");
            revealed_mark(column.canvas, at, 2.0 * unit, unit);
        }
        if !self.scene.world.chain.taken.is_empty() {
            let at = column.row("taken", "");
            taken_mark(column.canvas, at, 2.5 * unit, unit);
        }
        if self.scene.layer == Layer::Space {
            column.heading("planet biome");
            for &biome in Biome::VARIANTS {
                let at = column.row(&biome.to_string(), "");
                column.canvas.fill(circle(at, 4.5 * unit), palette::biome(biome));
            }
        }
        column.heading("planet level");
        for (level, planets) in (0..).zip(&marks.by_level).filter(|(_, planets)| !planets.is_empty()) {
            let extra = (self.sizes.radius(level) / unit - 7.5).max(0.0);
            column.top += extra;
            let at = column.row(&format!("  {level}"), &grouped(planets.len() as u64));
            column.canvas.fill(circle(at, self.sizes.radius(level)), INK);
            column.top += extra;
        }
    }

    /// The whole world, small, with the part in view marked.
    fn locator(&self, canvas: &mut Canvas) {
        let (world, unit) = (self.scene.world, self.unit);
        if world.region().overlap(self.scene.bounds) == Overlap::None {
            return;
        }
        let view = View::new(
            world.region().bounds().grown(world.radius() / 16),
            (LEGEND_WIDTH * unit).max(1.0) as u32,
        );
        let mut small = Ground::new(world, view, Layer::Space, None).paint(1, false);
        small.stroke(
            circle(view.position(0.0, 0.0), (f64::from(world.radius()) * view.scale()) as f32),
            Pen::new(unit, RIM),
        );
        let ((x, y), bounds) = (view.point(self.scene.bounds.center()), self.scene.bounds);
        let [width, height] = [bounds.width(), bounds.height()]
            .map(|side| ((side as f64 * view.scale()) as f32).max(6.0 * unit));
        small
            .stroke(rectangle((x - width / 2.0, y - height / 2.0), width, height), Pen::new(1.6 * unit, INK));
        canvas.paste(&small, (LEGEND_LEFT * unit, 850.0 * unit));
    }
}

//! The column beside a picture's map: a legend of what is in view. If the view is only part of the world, a
//! small map shows where that part is.

use super::{
    canvas::{Canvas, Pen, Point, circle, rectangle},
    frame::{Frame, MAP_TOP, MAX_NAMED_LAYERS},
    terrain::{TerrainPixels, line_width},
    text::TextStyle,
    viewport::Viewport,
};
use crate::{
    draw::{
        render::{
            Colouring,
            layers::layer_of,
            palette::{self, BACKGROUND, BORDER, FAINT_TEXT, GOLD, RIM, Rgb, TEXT},
            shown_planets::ShownPlanets,
        },
        view::{overlay::Shape, shade},
    },
    game::world::{Biome, Origin, PlanetType, VariantArray},
    geometry::{Coord, Overlap, Region},
    report::Error,
    text::grouped,
};

const LEFT: f32 = 844.0;
const WIDTH: f32 = 136.0;
const HEADING_HEIGHT: f32 = 23.0;
const ROW_HEIGHT: f32 = 16.5;
/// A symbol with a larger radius than this makes its row taller.
const SYMBOL_SPACE: f32 = 7.5;
const SYMBOL_RADIUS: f32 = 4.5;
const SWATCH_SIDE: f32 = 13.0;
const LOCATOR_TOP: f32 = 850.0;

/// The legend, written from the top down.
struct Column<'a> {
    canvas: &'a mut Canvas,
    unit: f32,
    /// Where the next row starts.
    top: f32,
}

impl Column<'_> {
    fn heading(&mut self, text: &str) {
        let unit = self.unit;
        let text = text.to_uppercase();
        let style = TextStyle::new(11.5 * unit, FAINT_TEXT).bold().fitted(&text, WIDTH * unit);
        self.canvas.text(&text, (LEFT * unit, (self.top + 14.0) * unit), style);
        self.top += HEADING_HEIGHT;
    }

    /// Writes a row, and returns where its symbol goes.
    fn row(&mut self, name: &str, figure: &str) -> Point {
        let unit = self.unit;
        let y = (self.top + 8.0) * unit;
        let figure_style = TextStyle::new(12.0 * unit, FAINT_TEXT).right_aligned();
        self.canvas.text(
            &name.replace('-', " "),
            ((LEFT + 22.0) * unit, y),
            TextStyle::new(13.0 * unit, TEXT),
        );
        self.canvas.text(figure, ((LEFT + WIDTH) * unit, y), figure_style);
        self.top += ROW_HEIGHT;
        ((LEFT + SYMBOL_SPACE) * unit, y)
    }

    /// A row whose symbol is a square, with each pixel coloured by `colour_at`.
    fn swatch(&mut self, name: &str, figure: &str, border: Rgb, colour_at: impl Fn(usize, usize) -> Rgb) {
        let (x, y) = self.row(name, figure);
        let side = (SWATCH_SIDE * self.unit).max(1.0).round();
        let corner = ((x - side / 2.0).round(), (y - side / 2.0).round());
        let mut swatch = Canvas::new(side as u32, side as u32, BACKGROUND);
        for (index, rgba) in swatch.0.data_mut().chunks_mut(4).enumerate() {
            rgba[..3].copy_from_slice(&colour_at(index % side as usize, index / side as usize).channels());
        }
        self.canvas.paste(&swatch, corner);
        self.canvas.stroke(rectangle(corner, side, side), Pen::new(self.unit, border));
    }

    fn line(&mut self, name: &str, pen: Pen) {
        let (x, y) = self.row(name, "");
        self.canvas.line((x - 7.0 * self.unit, y), (x + 7.0 * self.unit, y), pen);
    }

    fn planet(&mut self, name: &str, figure: &str, colour: Rgb) {
        let at = self.row(name, figure);
        self.canvas.fill(circle(at, SYMBOL_RADIUS * self.unit), colour);
    }
}

impl Frame<'_> {
    pub fn legend(&self, canvas: &mut Canvas) {
        let column = &mut Column { canvas, unit: self.unit, top: MAP_TOP - 10.0 };
        self.terrain_rows(column);
        self.rim_rows(column);
        self.shape_rows(column);
        self.mark_row(column);
        if let Some(planets) = self.planets.filter(|planets| planets.count() > 0) {
            self.type_rows(column, planets);
            if self.scene.has_several_layers() {
                self.layer_rows(column, planets);
            } else if self.scene.picture.colouring == Colouring::Space {
                self.biome_rows(column, planets);
            }
            self.level_rows(column, planets);
        }
    }

    fn terrain_rows(&self, column: &mut Column) {
        let colouring = self.scene.picture.colouring;
        let has_planets = self.planets.is_some();
        let counts = &self.counts;
        let line_width = line_width(self.unit);
        column.heading("terrain");
        for ((name, colour), pixels) in colouring.key(has_planets).into_iter().zip(counts.by_kind) {
            if pixels > 0 {
                column.swatch(&name, &counts.percent(pixels), BORDER, |_, _| colour);
            }
        }
        let band = colouring.spawn_band_colour(has_planets);
        let behind_dots = if band == GOLD { BACKGROUND } else { FAINT_TEXT };
        let shaded = |terrain, flags| {
            move |x, y| shade::shaded(terrain, band, flags | shade::pattern(x, y, line_width))
        };
        if counts.spawn_band > 0 {
            column.swatch(
                "spawn band",
                &counts.percent(counts.spawn_band),
                band,
                shaded(behind_dots, shade::IN_BAND),
            );
        }
        let hatching = shaded(BORDER, shade::UNSCANNED);
        if counts.unscanned > 0 {
            column.swatch("unscanned", &counts.percent(counts.unscanned), BORDER, hatching);
        }
        if counts.darkened > 0 {
            let is_hatched = counts.darkened_and_unscanned > 0;
            let darkened = shaded(BORDER, shade::OUTSIDE | shade::flag_if(is_hatched, shade::UNSCANNED));
            column.swatch("outside the world", "", BORDER, darkened);
        }
    }

    fn rim_rows(&self, column: &mut Column) {
        let radii = self.scene.picture.world.rules.radii();
        let pen = Pen::new(1.2 * self.unit, RIM);
        let is_in_view =
            |radius| Region::disc(Coord::ORIGIN, radius).overlap(self.scene.view) == Overlap::Part;
        if is_in_view(radii.outer) {
            column.line("world's rim", pen);
        }
        if radii.inner > 0 && is_in_view(radii.inner) {
            column.line("inner radius", pen.dashed());
        }
    }

    fn shape_rows(&self, column: &mut Column) {
        let unit = self.unit;
        for group in self.scene.shapes().iter().rev() {
            let mut in_view = group.shapes.iter().filter(|shape| self.scene.view.contains(shape.place()));
            let Some(&shape) = in_view.next() else { continue };
            let count = grouped(1 + in_view.count() as u64);
            let (x, y) =
                column.row(group.name, if matches!(shape, Shape::Line { .. }) { "" } else { &count });
            let (ends, scale) = match shape {
                Shape::Line { .. } | Shape::Arrow { .. } => ([(x - 7.0 * unit, y), (x + 8.0 * unit, y)], 0.9),
                Shape::Ring { gap, .. } => ([(x, y); 2], 5.5 / (3.8 + gap)),
                Shape::Sights { .. } => ([(x, y); 2], 0.55),
            };
            column.canvas.shape(shape, ends, scale * unit, group.colour, scale.min(1.0) * unit);
        }
    }

    fn mark_row(&self, column: &mut Column) {
        if self.scene.marked_boxes().next().is_some() {
            let (x, y) = column.row("a seat is in here", "");
            let side = (SWATCH_SIDE - 2.0) * self.unit;
            let outline = rectangle((x - side / 2.0, y - side / 2.0), side, side);
            column.canvas.stroke(outline, Pen::new(2.0 * self.unit, GOLD));
        }
    }

    fn type_rows(&self, column: &mut Column, planets: &ShownPlanets) {
        let unit = self.unit;
        column.heading("planet type");
        for &kind in PlanetType::VARIANTS {
            if planets.any(|planet| planet.kind == kind) {
                let at = column.row(&kind.to_string(), "");
                column.canvas.planet(kind, at, SYMBOL_RADIUS * unit, TEXT);
            }
        }
        for origin in [Origin::Placed, Origin::Revealed] {
            if planets.any(|planet| planet.origin == origin) {
                let at = column.row(&origin.to_string(), "");
                column.canvas.revealed_ring(at, 2.0 * unit, unit);
            }
        }
        if planets.any(|planet| self.scene.picture.world.is_taken(planet)) {
            let at = column.row("taken", "");
            column.canvas.taken_cross(at, 2.5 * unit, unit);
        }
    }

    fn biome_rows(&self, column: &mut Column, planets: &ShownPlanets) {
        column.heading("planet biome");
        for &biome in Biome::VARIANTS {
            if planets.any(|planet| planet.biome == biome) {
                column.planet(&biome.to_string(), "", palette::biome(biome));
            }
        }
    }

    /// Lists the layers, highest first. If there are many layers, only a few evenly spaced layers are listed.
    fn layer_rows(&self, column: &mut Column, planets: &ShownPlanets) {
        let maps = &self.scene.maps;
        let rows = maps.len().min(MAX_NAMED_LAYERS);
        column.heading("planet layer");
        for index in (0..rows).rev().map(|row| row * (maps.len() - 1) / (rows - 1)) {
            let name = format!("z = {}", layer_of(maps[index]).unwrap_or_default());
            let count = planets.iter().filter(|shown| shown.map_index == index).count();
            column.planet(&name, &grouped(count as u64), palette::layer(index, maps.len()));
        }
    }

    fn level_rows(&self, column: &mut Column, planets: &ShownPlanets) {
        column.heading("planet level");
        for (level, planets) in (0..).zip(&planets.by_level).filter(|(_, planets)| !planets.is_empty()) {
            let radius = self.sizes.radius(level);
            let padding = (radius / self.unit - SYMBOL_SPACE).max(0.0);
            column.top += padding;
            let at = column.row(&format!("  {level}"), &grouped(planets.len() as u64));
            column.canvas.fill(circle(at, radius), TEXT);
            column.top += padding;
        }
    }

    /// If the view is only part of the world, draws a small map of the whole world with the view outlined.
    pub fn locator(&self, canvas: &mut Canvas) -> Result<(), Error> {
        let unit = self.unit;
        let view = self.scene.view;
        let world = self.scene.picture.world;
        let world_bounds = world.region().bounds();
        let shows_all = view.intersection(world_bounds) == Some(world_bounds);
        if shows_all || world.region().overlap(view) == Overlap::None {
            return Ok(());
        }
        let viewport = Viewport::new(world_bounds.grown(world.radius() / 16), (WIDTH * unit).max(1.0) as u32);
        let terrain =
            TerrainPixels::new(world, viewport, Colouring::Space, None, &self.scene.picture.monitor)?;
        let mut locator = terrain.paint(1, false);
        let rim = circle(viewport.point(0.0, 0.0), viewport.pixels(world.radius().into()));
        locator.stroke(rim, Pen::new(unit, RIM));

        let (x, y) = viewport.middle_of(view.center());
        let [width, height] =
            [view.width(), view.height()].map(|side| viewport.pixels(side as f64).max(6.0 * unit));
        let outline = rectangle((x - width / 2.0, y - height / 2.0), width, height);
        locator.stroke(outline, Pen::new(1.6 * unit, TEXT));
        canvas.paste(&locator, self.point(LEFT, LOCATOR_TOP));
        Ok(())
    }
}

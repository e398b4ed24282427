//! What surrounds a picture's map: title, axes, scale bar and the list of homes.
//!
//! Positions are in thousandths of the picture's size.

use super::{
    Scene,
    canvas::{Canvas, Pen, Point, Text, rectangle},
    ground::Shares,
    marks::Marks,
    overlay::{Sizes, arrow, badge},
    palette::{FAINT_INK, GOLD, INK, PAPER, RULE},
    view::{View, round_length},
};
use crate::text::grouped;

/// The side of the square that the map is fitted into, and its top left corner.
pub const PANEL: f32 = 750.0;
const PANEL_CORNER: Point = (72.0, 96.0);
const FOOT_TOP: f32 = 908.0;

pub struct Frame<'a> {
    pub scene: &'a Scene<'a>,
    pub view: View,
    pub shares: Shares,
    pub marks: Option<&'a Marks>,
    pub sizes: Sizes,
    pub unit: f32,
}

/// The thickness of hatching, in pixels.
pub fn line_pixels(unit: f32) -> usize {
    (unit * 0.9).round().max(1.0) as usize
}

impl Frame<'_> {
    pub fn around(&self, map: &Canvas, size: u32) -> Canvas {
        let (mut canvas, unit) = (Canvas::new(size, size, PAPER), self.unit);
        let centred = |start: f32, pixels: u32| ((start + PANEL / 2.0) * unit - pixels as f32 / 2.0).round();
        let corner = (centred(PANEL_CORNER.0, self.view.width), centred(PANEL_CORNER.1, self.view.height));
        canvas.paste(map, corner);
        self.title(&mut canvas);
        self.axes(&mut canvas, corner);
        self.legend(&mut canvas, PANEL_CORNER.1 - 10.0);
        self.foot(&mut canvas);
        canvas
    }

    fn write(&self, canvas: &mut Canvas, text: &str, (x, y): Point, width: f32, style: Text) {
        let style = Text { size: style.size * self.unit, ..style }.fitted(text, width * self.unit);
        canvas.text(text, (x * self.unit, y * self.unit), style);
    }

    fn title(&self, canvas: &mut Canvas) {
        let (world, left) = (self.scene.world, PANEL_CORNER.0);
        let title: String = self.scene.title.chars().take(100).collect();
        self.write(canvas, &title, (left, 38.0), 900.0, Text::new(34.0, INK).bold());
        let [planets, space, biomes] = world.params.keys();
        let facts = format!(
            "Dark Forest, {} rules  ·  keys {planets}, {space}, {biomes}  ·  radius {}  ·  1 planet in {} cells",
            world.rule_set.name,
            grouped(world.radius()),
            grouped(world.params.planet_rarity)
        );
        self.write(canvas, &facts, (left, 71.0), 900.0, Text::new(15.0, FAINT_INK));
    }

    fn axes(&self, canvas: &mut Canvas, (left, top): Point) {
        let (View { bounds, width, height }, unit) = (self.view, self.unit);
        let (bottom, pen, style) =
            (top + height as f32, Pen::new(unit, RULE), Text::new(12.0 * unit, FAINT_INK));
        canvas.stroke(rectangle((left, top), width as f32, height as f32), pen);
        let step = round_length(bounds.width().max(bounds.height()) as f64 / 4.0);
        let ticks = |low: i64, high: i64| {
            (low.div_euclid(step)..=high.div_euclid(step)).map(|n| n * step).filter(move |&tick| tick >= low)
        };
        for tick in ticks(bounds.x0, bounds.x1) {
            let x = left + self.view.position(tick as f64, 0.0).0;
            canvas.line((x, bottom), (x, bottom + 5.0 * unit), pen);
            canvas.text(
                &tick.to_string(),
                (x, bottom + 15.0 * unit),
                style.anchored(0.5).fitted(&tick.to_string(), 66.0 * unit),
            );
        }
        for tick in ticks(bounds.y0, bounds.y1) {
            let y = top + self.view.position(0.0, tick as f64).1;
            canvas.line((left - 5.0 * unit, y), (left, y), pen);
            canvas.text(
                &tick.to_string(),
                (left - 9.0 * unit, y),
                style.anchored(1.0).fitted(&tick.to_string(), 58.0 * unit),
            );
        }

        let length = round_length(f64::from(150.0 * unit) / self.view.scale());
        let (start, y) = (PANEL_CORNER.0 * unit, 884.0 * unit);
        let end = start + (length as f64 * self.view.scale()) as f32;
        canvas.line((start, y), (end, y), Pen::new(1.5 * unit, INK));
        for x in [start, end] {
            canvas.line((x, y - 4.0 * unit), (x, y + 4.0 * unit), Pen::new(1.5 * unit, INK));
        }
        canvas.text(
            &format!("{} units", grouped(length)),
            (end + 9.0 * unit, y),
            Text::new(13.0 * unit, INK),
        );
    }

    pub(super) fn percent(&self, pixels: u64) -> String {
        match 100.0 * pixels as f64 / self.shares.kinds.iter().sum::<u64>().max(1) as f64 {
            0.0 => "0%".into(),
            ..0.1 => "<0.1%".into(),
            share @ ..9.95 => format!("{share:.1}%"),
            share => format!("{share:.0}%"),
        }
    }

    fn foot(&self, canvas: &mut Canvas) {
        let (left, unit) = (PANEL_CORNER.0, self.unit);
        let note = match self.marks {
            Some(&Marks { least_level, one_in: one_in @ 2.., .. }) => {
                format!("At this zoom, 1 in {one_in} planets of level {least_level} is shown")
            }
            Some(&Marks { least_level: least_level @ 1.., .. }) => {
                format!("At this zoom, planets below level {least_level} are left out")
            }
            Some(_) if self.scene.filter.is_selective() => {
                "Only the planets that match the filter are shown".into()
            }
            Some(_) => "Every scanned planet is shown".into(),
            None => "Terrain only: no planets were scanned".into(),
        };
        self.write(canvas, &note, (left + PANEL, 884.0), 480.0, Text::new(13.0, FAINT_INK).anchored(1.0));

        if let Some(opening) = self.scene.openings.first() {
            let (minutes, score) = (opening.seconds.0 / 60, grouped(opening.score.round() as u64));
            let result = format!(
                "From {}: {} planets and {score} energy after {minutes} minutes",
                opening.home.at,
                opening.owned.len()
            );
            self.write(canvas, &result, (left, FOOT_TOP + 12.0), PANEL, Text::new(19.0, INK).bold());
            let y = (FOOT_TOP + 42.0) * unit;
            arrow(canvas, (left * unit, y), ((left + 28.0) * unit, y), 0.0, Pen::new(1.2 * unit, GOLD));
            canvas.line(
                (left * unit, y + 21.0 * unit),
                ((left + 28.0) * unit, y + 21.0 * unit),
                Pen::new(1.1 * unit, INK).dashed(),
            );
            for (row, text) in [
                (42.0, "captures, numbered in order; later ones are paler"),
                (63.0, "where 50% and 25% of a full send from the home arrives"),
            ] {
                self.write(canvas, text, (left + 38.0, FOOT_TOP + row), PANEL, Text::new(14.0, FAINT_INK));
            }
        } else if self.scene.homes.is_empty() {
            self.ground_bar(canvas);
        }
        for (index, home) in
            self.scene.homes.iter().enumerate().take(if self.scene.openings.is_empty() { 10 } else { 0 })
        {
            let (x, y) = (left + 152.0 * (index % 5) as f32, FOOT_TOP + 12.0 + 41.0 * (index / 5) as f32);
            badge(canvas, ((x + 9.0) * unit, (y + 7.0) * unit), index + 1, unit);
            self.write(canvas, &home.planet.at.to_string(), (x + 25.0, y), 120.0, Text::new(14.5, INK));
            let score = home.score.map_or(String::new(), |score| format!("score {}", grouped(score as u64)));
            self.write(canvas, &score, (x + 25.0, y + 16.0), 120.0, Text::new(12.5, FAINT_INK));
        }
    }

    /// The ground's shares, as one bar.
    fn ground_bar(&self, canvas: &mut Canvas) {
        let (total, unit, mut x) =
            (self.shares.kinds.iter().sum::<u64>().max(1) as f32, self.unit, PANEL_CORNER.0);
        for ((name, colour), pixels) in self
            .scene
            .layer
            .key(self.marks.is_some())
            .into_iter()
            .zip(self.shares.kinds)
            .filter(|&(_, pixels)| pixels > 0)
        {
            let width = PANEL * pixels as f32 / total;
            let bar = rectangle((x * unit, (FOOT_TOP + 8.0) * unit), width * unit, 22.0 * unit);
            canvas.fill(bar.clone(), colour);
            canvas.stroke(bar, Pen::new(unit, RULE));
            let label = format!("{} {}", name.replace('-', " "), self.percent(pixels));
            if Text::new(13.0, INK).width(&label) < width {
                self.write(
                    canvas,
                    &label,
                    (x + width / 2.0, FOOT_TOP + 45.0),
                    width,
                    Text::new(13.0, INK).anchored(0.5),
                );
            }
            x += width;
        }
    }
}

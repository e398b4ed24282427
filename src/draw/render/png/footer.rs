//! The footer under a picture's map. It has an opening's result, the best homes, the marks, or the share of
//! each kind of terrain.

use super::{
    canvas::{Canvas, Pen, Point, rectangle},
    frame::{Frame, MAP_LEFT, MAP_SIDE, SCALE_BAR_Y},
    text::TextStyle,
};
use crate::{
    draw::render::palette::{BORDER, FAINT_TEXT, FEED, GOLD, TEXT},
    play::rank::Opening,
};

const TOP: f32 = 908.0;
const NOTE_WIDTH: f32 = 480.0;
const LISTED_HOMES: usize = 10;
const HOMES_PER_ROW: usize = 5;
const HOME_WIDTH: f32 = 152.0;
const HOME_HEIGHT: f32 = 35.0;
const MARK_HEIGHT: f32 = 21.0;
/// This many marks are listed without making the picture taller.
const MARKS_THAT_FIT: usize = 4;
const PROVISIONAL_NOTE: &str = "* Provisional: planets that are not yet scanned could change this score";

impl Frame<'_> {
    pub fn footer(&self, canvas: &mut Canvas) {
        let style = TextStyle::new(13.0, FAINT_TEXT).right_aligned();
        self.write(canvas, &self.note_on_planets(), (MAP_LEFT + MAP_SIDE, SCALE_BAR_Y), NOTE_WIDTH, style);
        match &self.scene.opening {
            Some(route) if route.is_route() => self.route_result(canvas, route),
            Some(opening) => self.opening_result(canvas, opening),
            None if !self.scene.marks.is_empty() => self.mark_list(canvas),
            None if self.scene.homes.is_empty() => self.terrain_bar(canvas),
            None => self.home_list(canvas),
        }
    }

    /// The pixels that a long list of marks adds under the picture.
    pub fn extra_height(&self) -> u32 {
        (self.scene.marks.len().saturating_sub(MARKS_THAT_FIT) as f32 * MARK_HEIGHT * self.unit).ceil() as u32
    }

    fn note_on_planets(&self) -> String {
        let Some(planets) = self.planets else { return "Terrain only: no planets are shown".into() };
        let level = planets.least_level;
        if planets.one_in > 1 {
            format!("At this zoom, 1 in {} planets of level {level} is shown", planets.one_in)
        } else if level > 0 {
            format!("At this zoom, planets below level {level} are left out")
        } else if self.scene.picture.filter.is_selective() {
            "Only the planets that match the filter are shown".into()
        } else if self.scene.marked_boxes().next().is_some() {
            "Planets inside the gold boxes are left out".into()
        } else if planets.count() == 0 && self.counts.unscanned == self.counts.total() {
            "This area is not scanned".into()
        } else {
            "Every scanned planet is shown".into()
        }
    }

    fn opening_result(&self, canvas: &mut Canvas, opening: &Opening) {
        let result = format!(
            "From {}: {} planets and {} after {} minutes{}",
            opening.home.at,
            opening.owned.len(),
            opening.goal.amount(self.scene.picture.world, opening.score),
            opening.seconds.0 / 60,
            if opening.still_to_scan.is_some() { "*" } else { "" },
        );
        self.write(canvas, &result, (MAP_LEFT, TOP + 12.0), MAP_SIDE, TextStyle::new(19.0, TEXT).bold());

        if opening.still_to_scan.is_some() {
            self.last_line(canvas, PROVISIONAL_NOTE);
        }

        self.key_to_captures(canvas);
        let (start, end) = self.key_row(
            canvas,
            TOP + 57.0,
            "how far the home can send with 50% or 25% of its energy arriving",
        );
        canvas.line(start, end, Pen::new(1.1 * self.unit, TEXT).dashed());
    }

    fn route_result(&self, canvas: &mut Canvas, route: &Opening) {
        let mark = if route.still_to_scan.is_some() { "*" } else { "" };
        let result = format!("{}{mark}: {}", route.arrival(), route.route_summary());
        self.write(canvas, &result, (MAP_LEFT, TOP + 12.0), MAP_SIDE, TextStyle::new(17.0, TEXT).bold());
        if route.still_to_scan.is_some() {
            self.last_line(canvas, PROVISIONAL_NOTE);
        }
        self.key_to_captures(canvas);
        let (start, end) = self.key_row(canvas, TOP + 57.0, "energy sent; a wider line carries more");
        canvas.line(start, end, Pen::new(3.0 * self.unit, FEED).faded(0.6));
    }

    fn key_to_captures(&self, canvas: &mut Canvas) {
        let (start, end) =
            self.key_row(canvas, TOP + 38.0, "a capture, with the number of the step that sends it");
        canvas.arrow(start, end, 0.0, Pen::new(1.3 * self.unit, GOLD));
    }

    /// Writes a line of the key, and returns the two ends of its symbol.
    fn key_row(&self, canvas: &mut Canvas, y: f32, text: &str) -> (Point, Point) {
        self.write(canvas, text, (MAP_LEFT + 38.0, y), MAP_SIDE, TextStyle::new(14.0, FAINT_TEXT));
        (self.point(MAP_LEFT, y), self.point(MAP_LEFT + 28.0, y))
    }

    fn home_list(&self, canvas: &mut Canvas) {
        let world = self.scene.picture.world;
        let play = self.scene.picture.query.play(world);
        for (index, home) in self.scene.homes.iter().take(LISTED_HOMES).enumerate() {
            let x = MAP_LEFT + HOME_WIDTH * (index % HOMES_PER_ROW) as f32;
            let y = TOP + 6.0 + HOME_HEIGHT * (index / HOMES_PER_ROW) as f32;
            let score = home.marked_result(world, play.goal).unwrap_or_default();
            canvas.badge(self.point(x + 9.0, y + 7.0), self.scene.number_of(index), self.unit);
            self.write(canvas, &home.planet.at.to_string(), (x + 25.0, y), 120.0, TextStyle::new(14.5, TEXT));
            self.write(canvas, &score, (x + 25.0, y + 16.0), 120.0, TextStyle::new(12.5, FAINT_TEXT));
        }
        let is_provisional = self.scene.homes.iter().any(|home| home.still_to_scan.is_some());
        let note = if is_provisional { "* Provisional until more is scanned." } else { "" };
        let has_route = self.scene.homes[0].route().is_some();
        let route =
            if has_route { "The best home's route is drawn, with the numbers of its steps. " } else { "" };
        self.last_line(canvas, &format!("Score: {}. {route}{note}", play.score_meaning(world)));
    }

    fn last_line(&self, canvas: &mut Canvas, text: &str) {
        self.write(canvas, text, (MAP_LEFT, TOP + 78.0), MAP_SIDE, TextStyle::new(12.5, FAINT_TEXT));
    }

    fn mark_list(&self, canvas: &mut Canvas) {
        const NAME_LEFT: f32 = MAP_LEFT + 25.0;
        const NAME_WIDTH: f32 = 150.0;
        const FACTS_LEFT: f32 = NAME_LEFT + NAME_WIDTH + 8.0;
        for (index, mark) in self.scene.marks.iter().enumerate() {
            let y = TOP + 8.0 + MARK_HEIGHT * index as f32;
            canvas.badge(self.point(MAP_LEFT + 9.0, y), index + 1, self.unit);
            let name = Some(mark.name()).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| format!("Seat {}", index + 1));
            self.write(canvas, &name, (NAME_LEFT, y), NAME_WIDTH, TextStyle::new(14.0, TEXT));
            let facts = mark.facts.as_deref().unwrap_or_default();
            let width = MAP_LEFT + MAP_SIDE - FACTS_LEFT;
            self.write(canvas, facts, (FACTS_LEFT, y), width, TextStyle::new(12.0, FAINT_TEXT));
        }
    }

    /// The share of each kind of terrain, as one bar.
    fn terrain_bar(&self, canvas: &mut Canvas) {
        let key = self.scene.picture.colouring.key(self.planets.is_some());
        let total = self.counts.total() as f32;
        let style = TextStyle::new(13.0, TEXT).centred();
        let mut left = MAP_LEFT;
        for ((name, colour), pixels) in key.into_iter().zip(self.counts.by_kind) {
            if pixels == 0 {
                continue;
            }
            let width = MAP_SIDE * pixels as f32 / total;
            let part = rectangle(self.point(left, TOP + 8.0), width * self.unit, 22.0 * self.unit);
            canvas.fill(part.clone(), colour);
            canvas.stroke(part, Pen::new(self.unit, BORDER));
            let label = format!("{} {}", name.replace('-', " "), self.counts.percent(pixels));
            if style.width(&label) < width {
                self.write(canvas, &label, (left + width / 2.0, TOP + 45.0), width, style);
            }
            left += width;
        }
    }
}

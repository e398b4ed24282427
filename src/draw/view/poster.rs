//! A poster that a host can post in public. It shows a world's terrain, and no keys, homes or planets.
//!
//! This file makes the whole picture except for its letters, which each front end draws in its own font. Lengths are in
//! pixels, for a poster of the usual width.

use super::{
    Colouring,
    palette::{BACKGROUND, FAINT_TEXT, GOLD, OUTLINE, RIM, Rgb, TEXT},
    secrets::has_guessable_keys,
};
use crate::{
    game::world::World,
    geometry::Coord,
    report::{Error, Monitor, Warning},
    text::{grouped, percent},
};
use rayon::prelude::*;
use serde::Serialize;

/// Chat programs show a picture of this size without cropping it.
pub const POSTER_WIDTH: u32 = 1200;
const HEIGHT: u32 = 630;
pub const USUAL_TITLE: &str = "A new universe";

const DISC_CENTER: (f32, f32) = (872.0, 315.0);
const DISC_RADIUS: f32 = 268.0;
const GLOW: Rgb = Rgb(0x2f6fd0);
const GLOW_WIDTH: f32 = 85.0;
/// The terrain is tinted with this dark blue, so that deep space is not a flat black, and lit with this pale blue.
const TINT: Rgb = Rgb(0x1c1850);
const LIGHT: Rgb = Rgb(0xb4c4ff);

const TEXT_LEFT: f32 = 68.0;
const TEXT_WIDTH: f32 = 492.0;
const TITLE_MIDDLE: f32 = 250.0;
/// For each size of title: the most characters in a line, and the most lines.
const TITLE_SIZES: [(f32, usize, usize); 3] = [(76.0, 12, 2), (58.0, 16, 3), (42.0, 22, 4)];
const BAR_TOP: f32 = 478.0;
const BAR_HEIGHT: f32 = 12.0;
/// The key names this many of the most common kinds of terrain, two in each row.
const KEY_ENTRIES: usize = 4;

/// A picture, and the text to write on it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Poster {
    pub width: u32,
    pub height: u32,
    pub lines: Vec<TextLine>,
    /// Red, green, blue and alpha for each pixel, row by row from the top.
    #[serde(skip)]
    pub pixels: Vec<u8>,
}

/// `y` is the height of the middle of the capital letters. Text that is wider than `width` must be drawn smaller.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextLine {
    pub text: String,
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub width: f32,
    pub is_bold: bool,
    #[cfg_attr(test, ts(as = "String"))]
    pub colour: Rgb,
}

/// A rectangle of one colour: a part of the bar of terrain shares, or a swatch of its key.
struct Block {
    corner: (f32, f32),
    size: (f32, f32),
    colour: Rgb,
}

impl Poster {
    pub fn new(
        world: &World,
        title: &str,
        colouring: Colouring,
        width: u32,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        if has_guessable_keys(world) {
            monitor.warn(Warning::GuessableKeys);
        }
        let scale = width as f32 / POSTER_WIDTH as f32;
        let height = (width * HEIGHT).div_ceil(POSTER_WIDTH);
        let disc = Disc::new(world, colouring, scale, monitor)?;
        let (mut lines, blocks) = disc.key();
        lines.extend(heading(world, title));

        let pixel = |index: u32| {
            let (x, y) = (((index % width) as f32 + 0.5) / scale, ((index / width) as f32 + 0.5) / scale);
            let colour = blocks.iter().find_map(|block| block.colour_at(x, y));
            let [red, green, blue] = colour.unwrap_or_else(|| disc.colour_at(x, y, scale)).channels();
            [red, green, blue, 255]
        };
        let pixels = (0..width * height).flat_map(pixel).collect();
        for TextLine { x, y, size, width, .. } in &mut lines {
            [x, y, size, width].into_iter().for_each(|length| *length *= scale);
        }
        Ok(Self { width, height, lines, pixels })
    }
}

/// The pixels of a small square picture of the whole world, in the style of a poster.
pub fn thumbnail(
    world: &World,
    colouring: Colouring,
    side: u32,
    monitor: &Monitor,
) -> Result<Vec<u8>, Error> {
    let reach = 1.02 * DISC_RADIUS;
    let scale = side as f32 / (2.0 * reach);
    let disc = Disc::new(world, colouring, scale, monitor)?;
    let pixel = |index: u32| {
        let [right, down] = [index % side, index / side].map(|pixels| (pixels as f32 + 0.5) / scale - reach);
        let [red, green, blue] =
            disc.colour_at(DISC_CENTER.0 + right, DISC_CENTER.1 + down, scale).channels();
        [red, green, blue, if right.hypot(down) < reach { 255 } else { 0 }]
    };
    Ok((0..side * side).flat_map(pixel).collect())
}

impl TextLine {
    fn new(text: impl Into<String>, y: f32, size: f32, colour: Rgb) -> Self {
        Self { text: text.into(), x: TEXT_LEFT, y, size, width: TEXT_WIDTH, is_bold: false, colour }
    }
}

impl Block {
    /// Deep space is black, so each block has a lighter edge.
    fn colour_at(&self, x: f32, y: f32) -> Option<Rgb> {
        let (across, down) = (x - self.corner.0, y - self.corner.1);
        let from_edge = across.min(down).min(self.size.0 - across).min(self.size.1 - down);
        (from_edge >= 0.0).then(|| self.colour.towards(LIGHT, if from_edge < 1.0 { 35 } else { 6 }))
    }
}

/// The game's name, the title, and the facts that tell a player what kind of game to expect.
fn heading(world: &World, title: &str) -> Vec<TextLine> {
    let (size, title) = wrapped_title(title);
    let spacing = 1.12 * size;
    let top = TITLE_MIDDLE - spacing * (title.len() - 1) as f32 / 2.0;
    let bold = |line| TextLine { is_bold: true, ..line };
    let mut lines = vec![bold(TextLine::new("D A R K   F O R E S T", 84.0, 21.0, GOLD))];
    let title_line = |(row, text)| bold(TextLine::new(text, top + spacing * row as f32, size, TEXT));
    lines.extend(title.into_iter().enumerate().map(title_line));

    let kind = if world.is_race() { "A race" } else { "An open world" };
    let mut facts = format!("{kind} · radius {}", grouped(world.radius()));
    // A fork that has no time factor has 0 here.
    if let hundredths @ (1..=99 | 101..) = world.params.time_factor_hundredths {
        facts += &format!(" · {}× speed", hundredths as f64 / 100.0);
    }
    lines.push(TextLine::new(facts, 432.0, 26.0, TEXT));
    lines
}

/// The largest size at which `title` fits, and its lines at that size. A title that is too long is cut short.
fn wrapped_title(title: &str) -> (f32, Vec<String>) {
    let words: Vec<_> = title.split(|c: char| c.is_whitespace() || c.is_control()).collect();
    let wrap = |most: usize| {
        let mut lines = vec![String::new()];
        let parts = words.iter().flat_map(|word| {
            let letters: Vec<_> = word.chars().collect();
            letters.chunks(TITLE_SIZES[2].1).map(String::from_iter).collect::<Vec<_>>()
        });
        for part in parts {
            let line = lines.last_mut().expect("there is always a line");
            match line.chars().count() {
                0 => *line = part,
                length if length + 1 + part.chars().count() <= most => *line += &format!(" {part}"),
                _ => lines.push(part),
            }
        }
        lines
    };
    for (size, most_characters, most_lines) in TITLE_SIZES {
        let lines = wrap(most_characters);
        if lines.len() <= most_lines && lines.iter().all(|line| line.chars().count() <= most_characters) {
            return (size, lines);
        }
    }
    let (size, most_characters, most_lines) = TITLE_SIZES[2];
    let mut lines = wrap(most_characters);
    lines.truncate(most_lines);
    lines[most_lines - 1].push('…');
    (size, lines)
}

/// The world's terrain, sampled twice as finely as the poster's pixels.
struct Disc {
    side: usize,
    /// The kind of terrain and the value of the space noise, for each sample, row by row from the top.
    samples: Vec<(u8, u8)>,
    kinds: Vec<(String, Rgb)>,
    /// The radius of the closed middle of the world, as a share of the world's radius.
    inner_radius: f32,
}

impl Disc {
    fn new(world: &World, colouring: Colouring, scale: f32, monitor: &Monitor) -> Result<Self, Error> {
        let side = (4.0 * DISC_RADIUS * scale).ceil() as usize;
        let radius = f64::from(world.radius());
        let coordinate = |index: usize| (radius * ((2 * index + 1) as f64 / side as f64 - 1.0)) as i32;
        let task = monitor.task("Working out the terrain", "row", Some(side as u64));
        let mut samples = vec![(0, 0); side * side];
        samples.par_chunks_mut(side).enumerate().try_for_each_init(
            || world.terrain(),
            |terrain, (row, samples)| {
                for (column, sample) in samples.iter_mut().enumerate() {
                    let at = Coord::new(coordinate(column), -coordinate(row));
                    let site = terrain.site(at);
                    *sample = (colouring.kind_at(terrain, at, site), site.perlin);
                }
                task.advance(1)
            },
        )?;
        let kinds =
            colouring.key(false).into_iter().map(|(name, colour)| (name, colour.towards(TINT, 30))).collect();
        let inner_radius = (f64::from(world.rules.radii().inner) / radius) as f32;
        Ok(Self { side, samples, kinds, inner_radius })
    }

    /// A sample's colour. A lighter line runs wherever the noise changes, like a contour on a map of hills.
    fn sample_colour(&self, column: usize, row: usize) -> Rgb {
        let at = |column: usize, row: usize| {
            self.samples[row.min(self.side - 1) * self.side + column.min(self.side - 1)]
        };
        let (kind, noise) = at(column, row);
        let neighbours = [at(column + 2, row), at(column, row + 2)];
        let lightening = match neighbours {
            _ if neighbours.iter().any(|other| other.0 != kind) => 65,
            _ if neighbours.iter().any(|other| other.1 != noise) => 30,
            _ => 3 * u32::from(noise % 4),
        };
        self.kinds[usize::from(kind)].1.towards(LIGHT, lightening)
    }

    fn colour_at(&self, x: f32, y: f32, scale: f32) -> Rgb {
        let (right, down) = (x - DISC_CENTER.0, y - DISC_CENTER.1);
        let distance = right.hypot(down);
        let blend = |from: Rgb, to, share: f32| from.towards(to, (100.0 * share.clamp(0.0, 1.0)) as u32);
        let colour = if distance > DISC_RADIUS {
            blend(BACKGROUND.towards(OUTLINE, 40), GLOW, 0.5 * (-(distance - DISC_RADIUS) / GLOW_WIDTH).exp())
        } else {
            let index = |offset: f32| ((offset / DISC_RADIUS + 1.0) / 2.0 * self.side as f32) as usize;
            let (column, row) = (index(right), index(down));
            let pair = |row| self.sample_colour(column, row).towards(self.sample_colour(column + 1, row), 50);
            let share = distance / DISC_RADIUS;
            let darkening = if share < self.inner_radius { 0.75 } else { 0.4 * share.powi(6) };
            blend(pair(row).towards(pair(row + 1), 50), OUTLINE, darkening)
        };
        blend(colour, RIM, scale * (1.1 - (distance - DISC_RADIUS).abs()) + 0.5)
    }

    /// A bar with the share of each kind of terrain, and the key to its most common kinds.
    fn key(&self) -> (Vec<TextLine>, Vec<Block>) {
        let mut counts = vec![0_u32; self.kinds.len()];
        for (index, &(kind, _)) in self.samples.iter().enumerate() {
            let offset = |index: usize| (2 * index + 1) as f32 / self.side as f32 - 1.0;
            let distance = offset(index % self.side).hypot(offset(index / self.side));
            counts[usize::from(kind)] += u32::from((self.inner_radius..1.0).contains(&distance));
        }
        let total = counts.iter().sum::<u32>().max(1) as f32;
        let mut kinds: Vec<_> = counts.into_iter().zip(&self.kinds).filter(|&(count, _)| count > 0).collect();
        kinds.sort_by_key(|&(count, _)| u32::MAX - count);

        let (mut lines, mut blocks, mut left) = (Vec::new(), Vec::new(), TEXT_LEFT);
        for (index, (count, &(ref name, colour))) in kinds.into_iter().enumerate() {
            let share = count as f32 / total;
            blocks.push(Block { corner: (left, BAR_TOP), size: (share * TEXT_WIDTH, BAR_HEIGHT), colour });
            left += share * TEXT_WIDTH;
            if index < KEY_ENTRIES {
                let x = TEXT_LEFT + TEXT_WIDTH / 2.0 * (index % 2) as f32;
                let y = BAR_TOP + 44.0 + 34.0 * (index / 2) as f32;
                blocks.push(Block { corner: (x, y - 8.0), size: (16.0, 16.0), colour });
                let text = format!("{} {}", name.replace('-', " "), percent(share.into()));
                lines.push(TextLine {
                    x: x + 26.0,
                    width: 210.0,
                    ..TextLine::new(text, y, 22.0, FAINT_TEXT)
                });
            }
        }
        (lines, blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_title_is_smaller_and_a_very_long_title_is_cut_short() {
        assert_eq!(wrapped_title(" Friday\tnight "), (76.0, vec!["Friday night".into()]));
        let (size, lines) = wrapped_title("The autumn championship final");
        assert_eq!((size, lines.join("|").as_str()), (58.0, "The autumn|championship|final"));
        let (size, lines) = wrapped_title(&"ü".repeat(500));
        assert!(size == 42.0 && lines.len() == 4 && lines[3].ends_with("ü…"));
        assert_eq!(wrapped_title("").1, [""]);
    }
}

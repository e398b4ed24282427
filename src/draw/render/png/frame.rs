//! What surrounds a picture's map: the title, the axes and the scale bar.

use super::{
    canvas::{Canvas, Pen, Point, rectangle},
    symbols::PlanetSizes,
    terrain::PixelCounts,
    text::TextStyle,
    viewport::Viewport,
};
use crate::{
    draw::{
        render::{
            framing::longer_side,
            layers::layer_of,
            palette::{BACKGROUND, BORDER, FAINT_TEXT, TEXT},
            scene::Scene,
            shown_planets::ShownPlanets,
        },
        view::secrets::keys_text,
    },
    geometry::Overlap,
    report::Error,
    text::grouped,
};

/// The square that the map is fitted into.
pub const MAP_LEFT: f32 = 72.0;
pub const MAP_TOP: f32 = 96.0;
pub const MAP_SIDE: f32 = 750.0;
pub const SCALE_BAR_Y: f32 = 884.0;
const LONGEST_SCALE_BAR: f32 = 150.0;
const TITLE_WIDTH: f32 = 900.0;
const MAX_TITLE_CHARACTERS: usize = 100;
/// The subtitle and the legend name no more layers than this.
pub const MAX_NAMED_LAYERS: usize = 6;
const TICK_LENGTH: f32 = 5.0;

pub struct Frame<'a> {
    pub scene: &'a Scene<'a>,
    pub viewport: Viewport,
    pub counts: PixelCounts,
    pub planets: Option<&'a ShownPlanets>,
    pub sizes: PlanetSizes,
    pub unit: f32,
}

impl Frame<'_> {
    /// Draws the whole picture around `map`.
    pub fn around(&self, map: &Canvas) -> Result<Canvas, Error> {
        let size = self.scene.picture.pixels();
        let mut canvas = Canvas::new(size, size + self.extra_height(), BACKGROUND);
        let centred =
            |start: f32, pixels: u32| ((start + MAP_SIDE / 2.0) * self.unit - pixels as f32 / 2.0).round();
        let corner = (centred(MAP_LEFT, self.viewport.width), centred(MAP_TOP, self.viewport.height));
        canvas.paste(map, corner);
        self.title(&mut canvas);
        self.axes(&mut canvas, corner);
        self.scale_bar(&mut canvas);
        self.legend(&mut canvas);
        self.locator(&mut canvas)?;
        self.footer(&mut canvas);
        Ok(canvas)
    }

    /// Converts thousandths of the picture to pixels.
    pub fn point(&self, x: f32, y: f32) -> Point {
        (x * self.unit, y * self.unit)
    }

    /// Writes text no wider than `width`. Its place, width and size are in thousandths of the picture.
    pub fn write(&self, canvas: &mut Canvas, text: &str, (x, y): Point, width: f32, style: TextStyle) {
        canvas.text(text, self.point(x, y), style.scaled(self.unit).fitted(text, width * self.unit));
    }

    fn title(&self, canvas: &mut Canvas) {
        let title: String = self.scene.picture.shown_title().chars().take(MAX_TITLE_CHARACTERS).collect();
        self.write(canvas, &title, (MAP_LEFT, 38.0), TITLE_WIDTH, TextStyle::new(34.0, TEXT).bold());
        self.write(canvas, &self.subtitle(), (MAP_LEFT, 71.0), TITLE_WIDTH, TextStyle::new(15.0, FAINT_TEXT));
    }

    fn subtitle(&self) -> String {
        let world = self.scene.picture.world;
        let mut facts = vec![
            format!("Dark Forest, {} rules", world.fork.name),
            format!("radius {}", grouped(world.radius())),
            format!("1 planet in {} cells", grouped(world.params.planet_rarity)),
        ];
        if self.scene.picture.shows_keys() {
            facts.insert(1, keys_text(world));
        }
        if let Some((layer, depth)) = world.params.layer.zip(world.params.depth) {
            facts.insert(1, format!("{} of {}", self.layer_names(layer), grouped(depth)));
        }
        if world.region().overlap(self.scene.view) == Overlap::None {
            facts.push("this view is outside the world".into());
        }
        facts.join("  ·  ")
    }

    /// Such as "layer 2" or "layers 0, 1, 5". If there are many layers, only their number is given.
    fn layer_names(&self, own_layer: u32) -> String {
        let layers: Vec<_> =
            self.scene.maps.iter().filter_map(|map| layer_of(map)).map(|z| z.to_string()).collect();
        match layers.len() {
            ..=1 => format!("layer {own_layer}"),
            count if count <= MAX_NAMED_LAYERS => format!("layers {}", layers.join(", ")),
            count => format!("{count} layers"),
        }
    }

    fn axes(&self, canvas: &mut Canvas, (left, top): Point) {
        let Viewport { bounds, width, height } = self.viewport;
        let unit = self.unit;
        let bottom = top + height as f32;
        let pen = Pen::new(unit, BORDER);
        let style = TextStyle::new(12.0 * unit, FAINT_TEXT);
        canvas.stroke(rectangle((left, top), width as f32, height as f32), pen);

        let step = round_length(longer_side(bounds) as f64 / 4.0);
        let ticks = |low: i64, high: i64| {
            (low.div_euclid(step)..=high.div_euclid(step)).map(|n| n * step).filter(move |&tick| tick >= low)
        };
        for tick in ticks(bounds.x0, bounds.x1) {
            let x = left + self.viewport.point(tick as f64, 0.0).0;
            let text = tick.to_string();
            canvas.line((x, bottom), (x, bottom + TICK_LENGTH * unit), pen);
            canvas.text(&text, (x, bottom + 15.0 * unit), style.centred().fitted(&text, 66.0 * unit));
        }
        for tick in ticks(bounds.y0, bounds.y1) {
            let y = top + self.viewport.point(0.0, tick as f64).1;
            let text = tick.to_string();
            canvas.line((left - TICK_LENGTH * unit, y), (left, y), pen);
            canvas.text(&text, (left - 9.0 * unit, y), style.right_aligned().fitted(&text, 58.0 * unit));
        }
    }

    fn scale_bar(&self, canvas: &mut Canvas) {
        let unit = self.unit;
        let length = round_length(f64::from(LONGEST_SCALE_BAR * unit) / self.viewport.scale());
        let (start, y) = self.point(MAP_LEFT, SCALE_BAR_Y);
        let end = start + self.viewport.pixels(length as f64);
        let pen = Pen::new(1.5 * unit, TEXT);
        canvas.line((start, y), (end, y), pen);
        for x in [start, end] {
            canvas.line((x, y - 4.0 * unit), (x, y + 4.0 * unit), pen);
        }
        let text = format!("{} units", grouped(length));
        canvas.text(&text, (end + 9.0 * unit, y), TextStyle::new(13.0 * unit, TEXT));
    }
}

/// The greatest of 1, 2, 5, 10, 20, 50 and so on that is at most `length`.
fn round_length(length: f64) -> i64 {
    let lengths = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    lengths.take_while(|&round| round as f64 <= length).last().unwrap_or(1)
}

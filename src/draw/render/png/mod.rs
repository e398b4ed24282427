//! Drawing a scene as a PNG.
//!
//! Lengths are given in thousandths of the picture's size, and `unit` is the number of pixels in one
//! thousandth.

mod canvas;
mod file;
mod footer;
mod frame;
mod legend;
mod overlay;
mod shapes;
mod symbols;
mod terrain;
mod text;
mod viewport;

pub use file::is_made_by_explore;
pub use text::missing_characters;

use super::{scene::Scene, shown_planets::ShownPlanets};
use crate::{
    draw::view::{palette::BACKGROUND, poster::Poster},
    game::world::{Origin, Planet},
    report::Error,
};
use canvas::Canvas;
use frame::Frame;
use overlay::Overlay;
use symbols::PlanetSizes;
use terrain::TerrainPixels;
use text::TextStyle;
use viewport::Viewport;

/// In a picture of size 1,000, each planet that is shown has at least this many scanned pixels.
const PIXELS_PER_PLANET: f32 = 100.0;
/// However little is scanned, this many planets may be shown.
const LEAST_PLANET_BUDGET: usize = 50;

/// Draws the scene, and returns the bytes of the PNG file.
pub(super) fn render(scene: &Scene) -> Result<Vec<u8>, Error> {
    let canvas = draw(scene)?;
    let _task = scene.picture.monitor.task("Compressing the picture", "pixel", None);
    Ok(file::encode(canvas, scene.picture.is_made_by_explore))
}

/// Writes the poster's text on its picture, and returns the bytes of the PNG file.
pub(super) fn poster(Poster { width, height, lines, pixels }: Poster) -> Vec<u8> {
    let mut canvas = Canvas::new(width, height, BACKGROUND);
    canvas.0.data_mut().copy_from_slice(&pixels);
    for line in lines {
        let style = TextStyle::new(line.size, line.colour);
        let style = if line.is_bold { style.bold() } else { style };
        canvas.text(&line.text, (line.x, line.y), style.fitted(&line.text, line.width));
    }
    file::encode(canvas, false)
}

fn draw(scene: &Scene) -> Result<Canvas, Error> {
    let picture = scene.picture;
    let unit = picture.pixels() as f32 / 1000.0;
    let longer_side = if picture.is_bare { picture.pixels() } else { (frame::MAP_SIDE * unit) as u32 };
    let viewport = Viewport::new(scene.view, longer_side);
    let terrain = TerrainPixels::new(
        picture.world,
        viewport,
        picture.colouring,
        scene.coverage.as_ref(),
        &picture.monitor,
    )?;

    // Planets grow more slowly than the picture does, so that a larger picture has space for more planets.
    let planet_unit = unit.sqrt();
    let scanned_pixels = terrain.pixels_in(&scene.coverage_of_any);
    let budget = (scanned_pixels as f32 / (PIXELS_PER_PLANET * planet_unit * planet_unit)) as usize;
    let planets = planets_in_view(scene, budget.max(LEAST_PLANET_BUDGET))?;
    let sizes = PlanetSizes::new(planets.as_ref(), scanned_pixels, planet_unit);

    let _task = picture.monitor.task("Drawing", "planet", None);
    let mut map = terrain.paint(terrain::line_width(unit), planets.is_some());
    Overlay { canvas: &mut map, scene, viewport, unit, sizes }.draw(planets.as_ref());
    if picture.is_bare {
        return Ok(map);
    }
    let frame = Frame { scene, viewport, counts: terrain.counts(), planets: planets.as_ref(), sizes, unit };
    frame.around(&map)
}

fn planets_in_view(scene: &Scene, budget: usize) -> Result<Option<ShownPlanets>, Error> {
    if scene.maps.is_empty() {
        return Ok(None);
    }
    let mut filter = scene.picture.filter.clone();
    filter.regions.push(scene.view.into());
    let mut shown = ShownPlanets::choose(&scene.maps, &filter, budget, &scene.picture.monitor)?;
    let is_hidden = |planet: &Planet| {
        planet.origin == Origin::Mined && scene.marks.iter().any(|mark| mark.hides(planet.at))
    };
    shown.by_level.iter_mut().for_each(|planets| planets.retain(|shown| !is_hidden(&shown.planet)));
    Ok(Some(shown))
}

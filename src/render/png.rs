//! Putting a picture together.

use super::{
    Scene,
    canvas::Canvas,
    frame::{Frame, PANEL, line_pixels},
    ground::Ground,
    marks::Marks,
    overlay::{Overlay, Sizes},
    view::View,
};
use crate::{Error, map::Map, output_file};
use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use std::{io, ops::RangeInclusive, path::Path};

/// The sizes that a picture may have, in pixels. The largest takes about 500 MB to draw.
pub const SIZES: RangeInclusive<u32> = 16..=8192;

/// Each planet that is shown has at least this much scanned ground, in square thousandths of the size.
const ROOM: f32 = 100.0;

/// Writes a picture `size` pixels square. A `bare` one is the map alone, with its longer side that long.
pub fn write_png(scene: &Scene, size: u32, bare: bool, path: &Path) -> Result<(), Error> {
    if !SIZES.contains(&size) {
        return Err(Error::Request(format!(
            "a picture's size must be from {} to {} pixels, not {size}",
            SIZES.start(),
            SIZES.end()
        )));
    }
    let Canvas(pixmap) = draw(scene, size, bare)?;
    let (width, height, mut bytes) = (pixmap.width(), pixmap.height(), pixmap.take());
    // Every pixel is opaque, so the alpha channel is squeezed out.
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    output_file::write(path, |file| {
        let encoder = PngEncoder::new_with_quality(file, CompressionType::Default, FilterType::NoFilter);
        encoder
            .write_image(&bytes[..3 * pixels], width, height, ExtendedColorType::Rgb8)
            .map_err(io::Error::other)
    })
}

fn draw(scene: &Scene, size: u32, bare: bool) -> Result<Canvas, Error> {
    let unit = size as f32 / 1000.0;
    let view = View::new(scene.bounds, if bare { size } else { (PANEL * unit) as u32 });
    let ground =
        Ground::new(scene.world, view, scene.layer, scene.map.map(Map::coverage).transpose()?.as_ref());

    let (mut filter, scanned) = (scene.filter.clone(), ground.scanned_pixels());
    filter.regions.push(scene.bounds.into());
    // A larger picture has room for more planets, and not only for larger ones.
    let planet_unit = unit.sqrt();
    let budget = (scanned as f32 / (ROOM * planet_unit * planet_unit)) as usize;
    let marks = scene.map.map(|map| Marks::new(map, &filter, budget.max(50))).transpose()?;
    let sizes = Sizes::new(marks.as_ref(), scanned, planet_unit);

    let mut canvas = ground.paint(line_pixels(unit), marks.is_some());
    let mut overlay = Overlay { canvas: &mut canvas, world: scene.world, view, unit, sizes };
    overlay.rims();
    scene.openings.iter().take(1).for_each(|opening| overlay.captures(opening));
    overlay.planets(marks.iter().flat_map(|marks| marks.by_level.iter().flatten()));
    match scene.openings.first() {
        Some(opening) => overlay.opening_labels(opening),
        None => overlay.homes(scene.homes),
    }
    let frame = || Frame { scene, view, shares: ground.shares(), marks: marks.as_ref(), sizes, unit };
    Ok(if bare { canvas } else { frame().around(&canvas, size) })
}

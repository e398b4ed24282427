//! The gradients from which a page computes its terrain. A page cannot hash, so it is given the gradient at
//! every corner of the noise's lattice.

use crate::{
    draw::{render::framing::longer_side, view::packed},
    game::{
        hash::{GRADIENTS, KeyedHash, OCTAVES, Perlin},
        world::World,
    },
    geometry::Rect,
    report::{Error, Monitor},
};
use rayon::prelude::*;
use serde::Serialize;

/// The terrain gets a margin around the world only if the whole area is then at most this many lattice cells
/// wide.
const MOST_CELLS_WITH_MARGIN: u64 = 160;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lattice {
    gradients: [(i64, i64); 16],
    octaves: Vec<Octave>,
}

/// The corners of one octave's lattice, by column and then by row. `perlin` and `biomebase` are in base 64,
/// and each of their bytes is an index into the lattice's `gradients`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Octave {
    scale: i64,
    corner: (i64, i64),
    columns: i64,
    rows: i64,
    perlin: String,
    biomebase: String,
}

/// Chooses the area in which a page has terrain. This is all of `wanted`, unless the noise is too fine for
/// that. Then it is an area around the middle of `view`.
pub fn terrain_area(world: &World, wanted: Rect, view: Rect) -> Rect {
    let scale = u64::from(world.params.perlin_length_scale);
    // With either hash, a lattice of this width takes a few seconds to compute.
    let most_cells = if matches!(world.hash(), KeyedHash::Mimc(_)) { 1024 } else { 256 };
    let with_margin = wanted.grown(u32::try_from(3 * longer_side(wanted)).unwrap_or(u32::MAX));
    if longer_side(with_margin) <= MOST_CELLS_WITH_MARGIN * scale {
        with_margin
    } else if longer_side(wanted) <= most_cells * scale {
        wanted
    } else {
        Rect::cell(view.center()).grown((most_cells * scale / 2) as u32)
    }
}

impl Lattice {
    pub fn new(world: &World, area: Rect, monitor: &Monitor) -> Result<Self, Error> {
        let task = monitor.task("Working out the terrain", "column", None);
        let [perlin, biomebase] = world.noises();
        let octave = |&(multiple, _): &(i64, i64)| {
            let scale = multiple * i64::from(perlin.scale);
            let (x0, columns) = corners_along(area.x0, area.x1 - 1, perlin.mirror_y, scale);
            let (y0, rows) = corners_along(area.y0, area.y1 - 1, perlin.mirror_x, scale);
            let numbers = |noise: Perlin| {
                let column = |column: i64| {
                    task.advance(1)?;
                    let number = |row| noise.gradient_number(x0 + column * scale, y0 + row * scale, scale);
                    Ok((0..rows).map(number).collect())
                };
                let columns: Vec<Vec<u8>> =
                    (0..columns).into_par_iter().map(column).collect::<Result<_, Error>>()?;
                Ok::<_, Error>(packed(columns.into_iter().flatten()))
            };
            let corner = (x0, y0);
            Ok(Octave {
                scale,
                corner,
                columns,
                rows,
                perlin: numbers(perlin)?,
                biomebase: numbers(biomebase)?,
            })
        };
        Ok(Self { gradients: GRADIENTS, octaves: OCTAVES.iter().map(octave).collect::<Result<_, Error>>()? })
    }
}

/// Finds the lattice corners along one axis that enclose the coordinates from `least` to `greatest`. Returns
/// the first corner, and the number of corners.
fn corners_along(least: i64, greatest: i64, is_mirrored: bool, scale: i64) -> (i64, i64) {
    let (least, greatest) = if is_mirrored {
        (0.clamp(least, greatest).abs(), least.abs().max(greatest.abs()))
    } else {
        (least, greatest)
    };
    let first = least.div_euclid(scale);
    (first * scale, greatest.div_euclid(scale) - first + 2)
}

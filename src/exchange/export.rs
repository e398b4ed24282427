//! Writing the game's map file.
//!
//! The client trusts a chunk to list all of its planets, and one that does not hides the rest from
//! that player for good. So filters choose chunks, and never planets.

use crate::{
    Error, files,
    geometry::{CHUNK, Coverage, Overlap, Rect, Square},
    map::{CoverageSource, Map},
    world::{Filter, Planet, Terrain},
};
use serde::Serialize;
use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};
use tempfile::{NamedTempFile, TempPath};

/// A little more than a planet takes.
const PLANET_BYTES: u64 = 160;

pub struct Export<'a> {
    pub map: &'a Map,
    pub filter: Filter,
    /// A power of two from 16 to [`Self::MAX_SIDE`].
    pub max_side: u32,
    /// No file is larger, unless a single 16-by-16 chunk is.
    pub max_bytes: u64,
}

#[derive(Debug, Default, Serialize)]
pub struct Exported {
    pub files: Vec<PathBuf>,
    pub chunks: u64,
    pub cells: u64,
    pub planets: u64,
    /// Whether some of the ground came from a game file, and so may lack planets.
    pub includes_imported_ground: bool,
}

impl Export<'_> {
    /// The largest chunk that the client accepts.
    pub const MAX_SIDE: u32 = 16384;

    /// Writes `path` or, if the chunks need several files, `NAME-1.json`, `NAME-2.json` and so on.
    /// None appears until all are whole.
    pub fn to_files(&self, path: &Path) -> Result<Exported, Error> {
        let start = || Ok::<_, Error>(Part { file: BufWriter::new(files::file_beside(path)?), bytes: 0 });
        let (mut part, mut parts) = (start()?, Vec::new());
        let mut exported = self.chunks(|chunk| {
            if part.bytes > 0 && part.bytes + chunk.len() as u64 + 4 > self.max_bytes {
                parts.push(std::mem::replace(&mut part, start()?).close().map_err(Error::file(path))?);
            }
            part.add(chunk).map_err(Error::file(path))
        })?;
        parts.push(part.close().map_err(Error::file(path))?);

        let (count, stem) = (parts.len(), path.file_stem().unwrap_or_default().to_string_lossy());
        let extension =
            path.extension().map_or(String::new(), |extension| format!(".{}", extension.to_string_lossy()));
        let width = count.to_string().len();
        for (number, part) in (1..).zip(parts) {
            let target = if count == 1 {
                path.into()
            } else {
                path.with_file_name(format!("{stem}-{number:0width$}{extension}"))
            };
            part.persist(&target).map_err(|error| Error::file(&target)(error.error))?;
            exported.files.push(target);
        }
        Ok(exported)
    }

    /// Writes one array, however long.
    pub fn to_stream(&self, out: impl Write) -> Result<Exported, Error> {
        let mut part = Part { file: out, bytes: 0 };
        let exported = self.chunks(|chunk| part.add(chunk).map_err(Error::file("standard output")))?;
        part.end().map_err(Error::file("standard output"))?;
        Ok(exported)
    }

    /// Hands each chunk's JSON to `emit`.
    fn chunks(&self, mut emit: impl FnMut(&str) -> Result<(), Error>) -> Result<Exported, Error> {
        let (world, imported) = (self.map.world(), self.map.coverage_from(CoverageSource::Imported)?);
        let (mut exported, mut terrain) = (Exported::default(), world.terrain());
        for square in self.chosen_ground()?.squares() {
            let mut waiting = vec![square];
            while let Some(square) = waiting.pop() {
                let likely_bytes = (square.cells() / world.params.planet_rarity).saturating_mul(PLANET_BYTES);
                if square.side > self.max_side
                    || (likely_bytes / 2 > self.max_bytes.min(64 << 20) && square.side > CHUNK)
                {
                    waiting.extend(square.quarters());
                    continue;
                }
                let mut planets = self.map.planets(square.rect()).collect::<Result<Vec<_>, _>>()?;
                planets.retain(|planet| world.is_minable(planet.id));
                let text = chunk_json(&mut terrain, square, &planets);
                if text.len() as u64 + 4 > self.max_bytes && square.side > CHUNK {
                    waiting.extend(square.quarters());
                    continue;
                }
                emit(&text)?;
                exported.chunks += 1;
                exported.cells += square.cells();
                exported.planets += planets.len() as u64;
                exported.includes_imported_ground |= imported.overlap(square) != Overlap::None;
            }
        }
        Ok(exported)
    }

    /// The scanned chunks that the filter's regions touch or, if it asks for more, that hold a match.
    fn chosen_ground(&self) -> Result<Coverage, Error> {
        let (mut ground, nothing) = (self.map.coverage()?, Coverage::default());
        if self.filter.is_selective() {
            let mut chosen = Coverage::default();
            for planet in self.map.select(self.filter.clone()) {
                let Planet { at, id, .. } = planet?;
                if self.map.world().is_minable(id) && ground.covers(Rect::cell(at).into()) {
                    chosen.insert(Square::chunk(at));
                }
            }
            return Ok(chosen);
        }
        for &region in &self.filter.regions {
            ground = nothing.gaps(region, ground.squares()).collect();
        }
        Ok(ground)
    }
}

fn chunk_json(terrain: &mut Terrain, square: Square, planets: &[Planet]) -> String {
    let planet = |&Planet { at, id, perlin, biomebase, .. }: &Planet| {
        format!(
            r#"{{"coords":{{"x":{},"y":{}}},"hash":"{id}","perlin":{perlin},"biomebase":{biomebase}}}"#,
            at.x, at.y
        )
    };
    format!(
        r#"{{"chunkFootprint":{{"bottomLeft":{{"x":{},"y":{}}},"sideLength":{}}},"planetLocations":[{}],"perlin":{}}}"#,
        square.corner.x,
        square.corner.y,
        square.side,
        planets.iter().map(planet).collect::<Vec<_>>().join(","),
        f64::from(terrain.perlin.at(square.center()).hundredths()) / 100.0,
    )
}

/// One JSON array, being written.
struct Part<W> {
    file: W,
    bytes: u64,
}

impl<W: Write> Part<W> {
    fn add(&mut self, chunk: &str) -> std::io::Result<()> {
        write!(self.file, "{}{chunk}", if self.bytes == 0 { "[" } else { "," })?;
        self.bytes += chunk.len() as u64 + 1;
        Ok(())
    }

    fn end(&mut self) -> std::io::Result<()> {
        writeln!(self.file, "{}]", if self.bytes == 0 { "[" } else { "" })?;
        self.file.flush()
    }
}

impl Part<BufWriter<NamedTempFile>> {
    fn close(mut self) -> std::io::Result<TempPath> {
        self.end()?;
        Ok(self.file.into_inner()?.into_temp_path())
    }
}

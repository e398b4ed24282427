//! Writing the game's map file.
//!
//! The client trusts each chunk to list all of its planets. If a chunk leaves planets out, that player never
//! sees them. So a filter chooses whole chunks, and never single planets.

use super::{checked_planets::CheckedPlanets, parts, rehash::MissingPlanets};
use crate::store::map::Unscanned;
use crate::{
    game::{
        map_file::{self, ChunkArray, EMPTY_ARRAY},
        world::Filter,
    },
    geometry::{CHUNK, Coverage, Overlap, Region, Square},
    report::{Error, Monitor, OutputError, Warning},
    scan::Scanner,
    store::{
        files::{self, Unfinished},
        map::Map,
        output_file,
    },
    text::grouped,
};
use serde::Serialize;
use std::{
    cell::RefCell,
    fs::File,
    io::{BufWriter, Write},
    mem,
    path::{Path, PathBuf},
};

/// Writes a map in the game's own JSON, for a player to import into the client.
///
/// The planets are checked as they are read, and a damaged map gives [`Error::Map`]. Chunks that were imported
/// from game files may lack planets, so they are hashed again first. The map does not change.
///
/// ```no_run
/// # use dfmap::{Coord, Error, Map, Region, Export};
/// let map = Map::open("maps/round5.dfmap")?;
/// let exported = Export::new(&map).within(Region::disc(Coord::ORIGIN, 3000)).to_file("near.json")?;
/// println!("{} planets in {:?}", exported.planets, exported.files);
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct Export<'a> {
    map: &'a Map,
    filter: Filter,
    max_side: u32,
    max_bytes: u64,
    inputs: Vec<PathBuf>,
    trusts_imported: bool,
    saves_hashed: bool,
    scanner: RefCell<Scanner>,
    monitor: Monitor,
}

/// What an export wrote.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The files, in order. There are none after [`Export::to_writer`].
    pub files: Vec<PathBuf>,
    /// The number of chunks.
    pub chunks: u64,
    /// The cells that those chunks cover.
    pub cells: u64,
    /// The planets in them.
    pub planets: u64,
    /// The cells that were hashed again before they were exported.
    pub hashed_cells: u64,
    /// Whether some chunks came from a game file and were never hashed here, so that they may lack planets. This
    /// happens only with [`Export::trust_imported`].
    #[serde(rename = "includes_imported_ground")]
    pub includes_imported_area: bool,
}

/// One file of an export. It has a hidden name until every file of the export is complete.
struct Part {
    array: ChunkArray<BufWriter<File>>,
    name: Unfinished,
}

impl<'a> Export<'a> {
    /// An export of all of `map`, in files of at most 10 MB, with the largest chunks that its game accepts.
    pub fn new(map: &'a Map) -> Self {
        Self {
            map,
            filter: Filter::default(),
            max_side: map_file::max_side_in(map.world()),
            max_bytes: map_file::USUAL_MAX_BYTES,
            inputs: vec![map.path().into()],
            trusts_imported: false,
            saves_hashed: false,
            scanner: RefCell::default(),
            monitor: Monitor::new(),
        }
    }

    /// Exports only the 16-by-16 chunks that `region` touches.
    pub fn within(mut self, region: impl Into<Region>) -> Self {
        self.filter.regions.push(region.into());
        self
    }

    /// Limits the side of each chunk. A limit below 16 counts as 16.
    pub fn max_side(self, max_side: u32) -> Self {
        Self { max_side: max_side.clamp(CHUNK, map_file::MAX_SIDE), ..self }
    }

    /// Limits the size of each file. A file is larger only if a single 16-by-16 chunk does not fit.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Exports imported chunks without hashing them again. If such a chunk lacks a planet, whoever imports
    /// the export will never see that planet. Chunks that clearly have too few planets are left out.
    pub fn trust_imported(self) -> Self {
        Self { trusts_imported: true, ..self }
    }

    /// Hashes imported chunks with this scanner's kernels. The scanner reports to the export's monitor.
    pub fn scanner(self, scanner: Scanner) -> Self {
        Self { scanner: scanner.into(), ..self }
    }

    /// Saves the hashed chunks in the map's file, if that file can be written. The next export then need not
    /// hash them again.
    pub fn save_hashed(self) -> Self {
        Self { saves_hashed: true, ..self }
    }

    /// Reports progress and warnings to `monitor`, and stops when `monitor` is cancelled.
    pub fn monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Exports only the chunks that hold a matching planet. If the filter has nothing but regions, exports
    /// every chunk that those regions touch.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Names another file that this job has read. The export refuses to overwrite that file.
    pub fn input(mut self, path: &Path) -> Self {
        self.inputs.push(path.into());
        self
    }

    /// The area that the filter asks about and the map has not scanned, if there is any. An export with no filter asks
    /// only for what the map has.
    pub fn unscanned(&self) -> Result<Option<Unscanned>, Error> {
        let whole_world = self.filter.is_selective().then(|| self.map.world().region());
        match self.filter.regions.last().copied().or(whole_world) {
            Some(region) => self.map.unscanned(region),
            None => Ok(None),
        }
    }

    /// Writes `path` or, if the chunks need several files, `NAME-1.json`, `NAME-2.json` and so on.
    ///
    /// No file appears until every file is complete. A map or a configuration is never overwritten, and an
    /// export with no chunks never overwrites a file that has contents. A pipe or a device gets a single JSON
    /// array, however long it is.
    pub fn to_file(&self, path: impl AsRef<Path>) -> Result<Exported, Error> {
        let path = path.as_ref();
        output_file::check_with_inputs(path, &self.inputs)?;
        if output_file::is_stream(path) {
            let exported = self.write_array(output_file::open_stream(path)?, path)?;
            return Ok(Exported { files: vec![path.into()], ..exported });
        }

        let start_part = || {
            let (file, name) = Unfinished::beside(&files::follow_links(path))?;
            Ok::<_, Error>(Part { array: ChunkArray::new(BufWriter::new(file)), name })
        };
        let end_part = |part: Part| {
            part.array.end().and_then(files::close).map_err(Error::file(path))?;
            Ok::<_, Error>(part.name)
        };
        let mut finished = Vec::new();
        let mut part = start_part()?;
        let exported = self.for_each_chunk(|chunk| {
            if !part.array.has_room(chunk, self.max_bytes) {
                finished.push(end_part(mem::replace(&mut part, start_part()?))?);
            }
            part.array.add(chunk).map_err(Error::file(path))
        })?;
        if exported.chunks == 0 && path.metadata().is_ok_and(|old| old.len() > EMPTY_ARRAY.len() as u64) {
            return Err(OutputError::EmptyExport(path.into()).into());
        }
        finished.push(end_part(part)?);
        self.warn_if_empty(&exported);

        let names = parts::names(path, finished.len());
        output_file::rename_all(finished, &names, &self.inputs, &self.monitor)?;
        self.warn_of_stale_files(path, &names);
        Ok(Exported { files: names, ..exported })
    }

    /// Writes a single JSON array, however long it is. After an error the array has no closing bracket, so no
    /// client accepts it.
    pub fn to_writer(&self, out: impl Write) -> Result<Exported, Error> {
        self.write_array(out, Path::new("the export's output"))
    }

    fn write_array(&self, out: impl Write, name: &Path) -> Result<Exported, Error> {
        let mut array = ChunkArray::new(BufWriter::new(out));
        let exported = self.for_each_chunk(|chunk| array.add(chunk).map_err(Error::file(name)))?;
        array.end().map_err(Error::file(name))?;
        self.warn_if_empty(&exported);
        Ok(exported)
    }

    fn warn_if_empty(&self, exported: &Exported) {
        if exported.chunks == 0 {
            self.monitor.warn(Warning::EmptyExport);
        }
    }

    fn warn_of_stale_files(&self, path: &Path, written: &[PathBuf]) {
        let stale = parts::stale(path, written);
        let (whole, numbered): (Vec<_>, Vec<_>) = stale.iter().partition(|stale| *stale == path);
        for group in [whole, numbered] {
            let Some(first) = group.first() else { continue };
            self.monitor
                .warn(Warning::StaleExportFile { file: first.into(), others: group.len() as u64 - 1 });
        }
    }

    /// Hands each chunk's JSON to `emit`.
    fn for_each_chunk(&self, mut emit: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<Exported, Error> {
        let world = self.map.world();
        self.map.check_coverage_pages()?;
        self.map.unsaved_findings(&self.monitor)?;
        let [hashed, imported, incomplete] = self.map.coverage_by_source()?;
        let mut area = self.chosen_area()?;
        if self.trusts_imported {
            self.warn_if_left_out(&area.shared_with(&incomplete));
            area = area.without(&incomplete);
        }
        let Some(bounds) = area.bounds() else {
            return Ok(Exported::default());
        };
        let mut checked_planets = CheckedPlanets::new(self.map, bounds, &self.monitor)?;
        let trusted = if self.trusts_imported { imported } else { Coverage::default() };
        let mut to_rehash = area.without(&hashed).without(&trusted);
        if !self.map.has_all_checksums()? {
            // Without checksums, the only sign that rows were deleted is an area with too few planets.
            to_rehash.extend(
                self.map.findings_in(&area.shared_with(&hashed), &self.monitor)?.incomplete.squares(),
            );
        }
        let missing = self.hash_again(&to_rehash)?;
        let task = self.monitor.task("Exporting", "cell", Some(area.cells()));
        let mut exported = Exported { hashed_cells: to_rehash.cells(), ..Exported::default() };

        let planets_in = |square| Ok(missing.added_to(checked_planets.in_square(square)?, square));
        map_file::for_each_chunk(
            world,
            &area,
            self.max_side,
            self.max_bytes,
            planets_in,
            |square, planets, json| {
                emit(json)?;
                exported.chunks += 1;
                exported.cells += square.cells();
                exported.planets += planets.len() as u64;
                exported.includes_imported_area |= trusted.overlap(square) != Overlap::None;
                task.advance(square.cells())
            },
        )?;
        Ok(exported)
    }

    fn hash_again(&self, area: &Coverage) -> Result<MissingPlanets, Error> {
        if area.cells() > 0 {
            self.monitor.note(&format!(
                "Hashing {} cells again first, because the chunks that they came from may lack planets.",
                grouped(area.cells())
            ));
        }
        let scanner = &mut *self.scanner.borrow_mut();
        scanner.monitor = self.monitor.clone();
        MissingPlanets::find(self.map, area, scanner, self.saves_hashed)
    }

    fn warn_if_left_out(&self, incomplete: &Coverage) {
        if incomplete.cells() > 0 {
            self.monitor.warn(Warning::IncompleteAreaNotExported { cells: incomplete.cells() });
        }
    }

    /// The map's chunks that the filter chooses.
    fn chosen_area(&self) -> Result<Coverage, Error> {
        let mut area = self.map.listed_area()?;
        if self.filter.is_selective() {
            return self.chunks_with_matches(&area);
        }
        for &region in &self.filter.regions {
            // An empty coverage is all gaps, so this gives the part of the region that lies within the area.
            area = Coverage::default().gaps(region, area.squares()).collect();
        }
        Ok(area)
    }

    fn chunks_with_matches(&self, scanned: &Coverage) -> Result<Coverage, Error> {
        let task = self.monitor.task("Filtering", "planet", None);
        let mut chosen = Coverage::default();
        let mut unread = self.filter.bounds();
        while let Some(planets) = self.map.next_strip(&mut unread, &self.filter)? {
            task.advance(planets.len() as u64)?;
            for planet in &planets {
                let chunk = Square::chunk(planet.at);
                if self.map.world().is_minable(planet.id) && scanned.overlap(chunk) == Overlap::Whole {
                    chosen.insert(chunk);
                }
            }
        }
        Ok(chosen)
    }
}

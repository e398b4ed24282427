//! A copy of the client's search for a home.

use super::{Expiry, SpawnArea, SpawnCheck};
use crate::{
    game::{
        hash::LocationId,
        world::{Origin, Planet, PlanetSource, World},
    },
    geometry::{Coord, Coverage, Overlap, Square},
    report::{Error, Monitor},
};
use std::collections::HashMap;

/// A source's planets are read in squares of this side.
const BLOCK: u32 = 256;
/// How many chunks are hashed at a time, at first and at most. The number doubles with each batch, so at most
/// half of the hashing is wasted.
const FIRST_BATCH: usize = 8;
const LARGEST_BATCH: usize = 1 << 14;
/// A long search drops its cache of planets once the cache holds this many squares.
const MAX_KEPT_SQUARES: usize = 1 << 20;

/// Hashes the chunks that a search needs and that the map does not have.
pub trait ChunkScanner {
    /// Every planet in `chunks`.
    fn planets_in(&mut self, world: &World, chunks: Vec<Square>) -> Result<Vec<Planet>, Error>;
}

/// Hashes with the reference, which needs no kernel.
pub struct ReferenceScanner;

impl ChunkScanner for ReferenceScanner {
    fn planets_in(&mut self, world: &World, chunks: Vec<Square>) -> Result<Vec<Planet>, Error> {
        Ok(world.planets_by_reference(&chunks))
    }
}

/// Runs searches, reading planets from a source where it can and hashing the rest.
pub struct HomeSearch<'a> {
    area: SpawnArea<'a>,
    planets: MinedPlanets<'a>,
    monitor: Monitor,
}

/// A cache of the planets that the client's miner would find.
struct MinedPlanets<'a> {
    world: &'a World,
    source: Option<&'a dyn PlanetSource>,
    /// The area that the source hashed itself. An imported area is not trusted, because one missing planet
    /// could change where a link lands.
    trusted: Coverage,
    scanner: &'a mut dyn ChunkScanner,
    /// The planets of each block that was read from the source, and of each chunk that was hashed here. Each
    /// list is sorted by place.
    known: HashMap<Square, Vec<Planet>>,
}

impl<'a> HomeSearch<'a> {
    pub fn new(
        world: &'a World,
        source: Option<&'a dyn PlanetSource>,
        scanner: &'a mut dyn ChunkScanner,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let trusted = source.map(PlanetSource::hashed_area).transpose()?.unwrap_or_default();
        let planets = MinedPlanets { world, source, trusted, scanner, known: HashMap::new() };
        Ok(Self { area: SpawnArea::new(world), planets, monitor: monitor.clone() })
    }

    /// The planet on which a search from `center` first tries to join, or `None` if the search never ends.
    ///
    /// A new client knows only the revealed planets, so it stops at a home even if someone has taken that home.
    pub fn first_try(&mut self, center: Coord) -> Result<Option<Planet>, Error> {
        self.search(center, |_| false)
    }

    /// The first free planet at which a search from `center` stops. Each taken home before it costs the
    /// player a failed join and a reload. A planet counts as taken if the world knows it to be, or if
    /// `is_taken` says so.
    pub fn first_home(
        &mut self,
        center: Coord,
        is_taken: impl Fn(LocationId) -> bool,
    ) -> Result<Option<Planet>, Error> {
        let world = self.planets.world;
        self.search(center, |planet| world.is_taken(planet) || is_taken(planet.id))
    }

    fn search(
        &mut self,
        center: Coord,
        passes_over: impl Fn(&Planet) -> bool,
    ) -> Result<Option<Planet>, Error> {
        let world = self.planets.world;
        let task = self.monitor.task("Following a link", "chunk", None);
        let mut order = self.area.search_order(center, &self.monitor);
        let mut batch = FIRST_BATCH;
        loop {
            let chunks: Vec<_> = order.by_ref().take(batch).collect();
            task.advance(chunks.len() as u64)?;
            if chunks.is_empty() {
                return Ok(None);
            }
            for (index, &chunk) in chunks.iter().enumerate() {
                let planets = self.planets.around(chunk, &chunks[index..])?;
                if let Some(home) = first_stop(world, chunk, planets, &passes_over) {
                    return Ok(Some(home));
                }
            }
            if self.planets.known.len() > MAX_KEPT_SQUARES {
                self.planets.known.clear();
            }
            batch = (2 * batch).min(LARGEST_BATCH);
        }
    }

    /// When a link stops landing on `home`, for a link whose centre is in the home's own chunk.
    pub fn expiry_in_chunk(&mut self, home: &Planet) -> Result<Option<Expiry>, Error> {
        let world = self.planets.world;
        let chunk = Square::chunk(home.at);
        let planets = self.planets.around(chunk, &[chunk])?;
        // The client searches the chunk for as long as the home in it is inside the world.
        Expiry::find(world, |later| {
            Ok(SpawnCheck::Contract.accepts(later, home)
                && first_stop(later, chunk, planets, |_| false) == Some(*home))
        })
    }
}

/// The first planet in `chunk` that the client accepts as a home. `planets` must be sorted by place.
fn first_stop(
    world: &World,
    chunk: Square,
    planets: &[Planet],
    passes_over: impl Fn(&Planet) -> bool,
) -> Option<Planet> {
    let mut in_chunk = planets.iter().filter(|planet| chunk.rect().contains(planet.at));
    in_chunk.find(|planet| SpawnCheck::Client.accepts(world, planet) && !passes_over(planet)).copied()
}

fn mined_by_place(mut planets: Vec<Planet>) -> Vec<Planet> {
    planets.retain(|planet| planet.origin == Origin::Mined);
    planets.sort_unstable_by_key(|planet| planet.at);
    planets
}

impl MinedPlanets<'_> {
    /// The planets of a square that contains `chunk`. If `chunk` has to be hashed, the `upcoming` chunks are
    /// hashed with it.
    fn around(&mut self, chunk: Square, upcoming: &[Square]) -> Result<&[Planet], Error> {
        let source = self.source.filter(|_| self.is_trusted(chunk));
        let square = if source.is_some() { Square::around(chunk.corner, BLOCK) } else { chunk };
        if !self.known.contains_key(&square) {
            match source {
                Some(source) => self.read(source, square)?,
                None => self.hash(upcoming)?,
            }
        }
        Ok(&self.known[&square])
    }

    fn is_trusted(&self, chunk: Square) -> bool {
        self.trusted.overlap(chunk) == Overlap::Whole
    }

    fn read(&mut self, source: &dyn PlanetSource, block: Square) -> Result<(), Error> {
        self.known.insert(block, mined_by_place(source.planets_in(block.rect())?));
        Ok(())
    }

    fn hash(&mut self, chunks: &[Square]) -> Result<(), Error> {
        let mut unknown = chunks.to_vec();
        unknown.retain(|&chunk| !self.is_trusted(chunk) && !self.known.contains_key(&chunk));
        let planets = self.scanner.planets_in(self.world, unknown.clone())?;
        self.known.extend(unknown.into_iter().map(|chunk| (chunk, Vec::new())));
        for planet in mined_by_place(planets) {
            self.known.entry(Square::chunk(planet.at)).or_default().push(planet);
        }
        Ok(())
    }
}

//! Where a `?searchCenter=` link lands: the client's search for a home.

use super::ground::{Judge, SpawnGround};
use crate::{
    Error,
    geometry::{Coord, Coverage, Overlap, Square},
    hash::LocationId,
    map::{CoverageSource, Map},
    scan::{Plan, Scanner},
    world::{Origin, Planet, World},
};
use std::collections::{HashMap, hash_map::Entry};

/// A map's homes are read in squares of this side.
const BLOCK: u32 = 256;

/// The link to a search centre: complete if the game's `url` is known, and otherwise its query alone.
pub fn link(url: Option<&str>, center: Coord) -> String {
    let url = url.unwrap_or_default();
    let (url, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let (page, query) = url.split_once('?').unwrap_or((url, ""));
    let others: String = query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.starts_with("searchCenter="))
        .flat_map(|pair| [pair, "&"])
        .collect();
    format!("{page}?{others}searchCenter={},{}{fragment}", center.x, center.y)
}

/// Follows links, reading ground from a map where it can and hashing the rest.
pub struct Lander<'a> {
    ground: SpawnGround<'a>,
    stops: Stops<'a>,
}

/// The planets at which the client would stop, as far as they are known.
struct Stops<'a> {
    world: &'a World,
    map: Option<&'a Map>,
    /// Imported ground is not trusted, since one planet left out could move a landing.
    mapped: Coverage,
    scanner: &'a mut Scanner,
    /// By a block of the map, or by a chunk that was hashed here. Sorted by place.
    known: HashMap<Square, Vec<Planet>>,
}

impl<'a> Lander<'a> {
    pub fn new(world: &'a World, map: Option<&'a Map>, scanner: &'a mut Scanner) -> Result<Self, Error> {
        let mapped =
            map.map(|map| map.coverage_from(CoverageSource::Hashed)).transpose()?.unwrap_or_default();
        Ok(Self {
            ground: SpawnGround::new(world),
            stops: Stops { world, map, mapped, scanner, known: HashMap::new() },
        })
    }

    /// The planet on which the client tries to join, if its search ever ends. `taken` adds to the
    /// planets that the world knows to be touched.
    pub fn land(&mut self, center: Coord, taken: &[LocationId]) -> Result<Option<Planet>, Error> {
        let touched = &self.stops.world.chain.taken;
        let mut order = self.ground.search_order(center);
        // Looking further ahead each time wastes at most half of the hashing.
        let mut ahead = 8;
        loop {
            let chunks: Vec<_> = order.by_ref().take(ahead).collect();
            if chunks.is_empty() {
                return Ok(None);
            }
            for index in 0..chunks.len() {
                let mut stops = self.stops.of_first(&chunks[index..])?;
                if let Some(&home) =
                    stops.find(|planet| !touched.contains(&planet.id) && !taken.contains(&planet.id))
                {
                    return Ok(Some(home));
                }
            }
            ahead = (2 * ahead).min(1 << 14);
        }
    }
}

impl Stops<'_> {
    /// The stops in the first of `chunks`. If that has to be hashed, so are the others.
    fn of_first(&mut self, chunks: &[Square]) -> Result<impl Iterator<Item = &Planet>, Error> {
        let (world, chunk) = (self.world, chunks[0]);
        let is_stop =
            |planet: &Planet| planet.origin == Origin::Mined && Judge::Client.accepts(world, planet);
        let is_mapped = |chunk| self.mapped.overlap(chunk) == Overlap::Whole;
        let key = if is_mapped(chunk) { Square::around(chunk.corner, BLOCK) } else { chunk };

        if let (Some(map), true) = (self.map, key != chunk) {
            if let Entry::Vacant(entry) = self.known.entry(key) {
                entry.insert(
                    map.planets(key.rect())
                        .filter(|planet| planet.as_ref().map_or(true, is_stop))
                        .collect::<Result<_, _>>()?,
                );
            }
        } else if !self.known.contains_key(&chunk) {
            let unknown =
                chunks.iter().copied().filter(|&chunk| !is_mapped(chunk) && !self.known.contains_key(&chunk));
            self.scanner.run(world, Plan::list(unknown.collect()), |ground| {
                self.known.extend(ground.squares.into_iter().map(|chunk| (chunk, Vec::new())));
                for planet in ground.planets.into_iter().filter(is_stop) {
                    self.known.entry(Square::chunk(planet.at)).or_default().push(planet);
                }
                Ok(())
            })?;
        }
        let stops = self.known.get(&key).ok_or(Error::Interrupted)?;
        Ok(stops.iter().filter(move |planet| chunk.rect().contains(planet.at)))
    }
}

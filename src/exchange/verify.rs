//! Checking a map against the reference, and repairing it.

use super::audit::{Audit, Finding, is_covered};
use crate::{
    game::world::{Planet, World},
    geometry::{Coord, Coverage, Square},
    report::{Error, Monitor, RequestError},
    scan::{Plan, ScanCost, Scanner},
    store::map::{BLOCK_SIDE, Checksums, CoverageSource, Map, RowCursor, ScannedTiles, StoredRow},
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{BuildHasher, RandomState},
};

/// A sample is made of squares of at most this side.
const SAMPLE_SIDE: u32 = 256;
/// A verdict lists at most this many problems, and only counts the rest.
const MAX_LISTED_PROBLEMS: usize = 1000;
/// If at least this many rows are checked and none has the right id, the stored keys are blamed, and not the
/// rows.
const MIN_ROWS_TO_BLAME_KEYS: usize = 8;

/// Checks a map against the reference hash, and can repair it.
///
/// By default it recomputes every stored planet and changes nothing. It hashes an area again only where that area
/// shows damage.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verify {
    rescan: bool,
    /// The share of the map to check.
    share: f64,
    seed: u64,
    repair: bool,
}

impl Default for Verify {
    fn default() -> Self {
        Self { rescan: false, share: 1.0, seed: RandomState::new().hash_one(0), repair: false }
    }
}

/// What [`Verify`] found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The planets that were recomputed.
    pub planets: u64,
    /// The cells that were hashed again.
    pub cells: u64,
    /// The number of stored planets that are wrong.
    pub wrong: u64,
    /// The number of planets that the map lacks.
    pub missing: u64,
    /// Whether there were problems, and every one of them is repaired.
    pub repaired: bool,
    /// The first thousand problems, sorted by place.
    pub problems: Vec<Problem>,
}

/// One thing that is wrong with a map. A problem with a whole table has no coordinates.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The planet's x.
    pub x: Option<i32>,
    /// The planet's y.
    pub y: Option<i32>,
    /// What is wrong.
    pub problem: &'static str,
}

impl Verdict {
    fn list(&mut self, at: Option<Coord>, problem: &'static str) {
        if self.problems.len() < MAX_LISTED_PROBLEMS {
            self.problems.push(Problem { x: at.map(|at| at.x), y: at.map(|at| at.y), problem });
        }
    }

    fn list_missing(&mut self, planet: &Planet) {
        self.missing += 1;
        self.list(Some(planet.at), "the map lacks this planet");
    }
}

impl Verify {
    /// A check of every stored planet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to hash the whole scanned area again. Only this finds a planet that an imported file left out.
    pub fn rescan(self, rescan: bool) -> Self {
        Self { rescan, ..self }
    }

    /// Checks only a random share of the scanned area. The share must be above 0, and at most 1.
    pub fn sample(self, share: f64) -> Self {
        Self { share, ..self }
    }

    /// Picks the same sample every time. Without a seed, each new `Verify` picks a different sample.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Whether to repair what is wrong. To repair a map, open it with [`Map::open_to_repair`].
    pub fn repair(self, repair: bool) -> Self {
        Self { repair, ..self }
    }

    /// About how much hashing this check needs, not counting any damage that it finds.
    pub fn cost(&self, map: &Map) -> Result<ScanCost, Error> {
        let scanned = if self.rescan { map.readable_coverage()?.cells() } else { 0 };
        Ok(ScanCost { cells: (scanned as f64 * self.share) as u64, bytes: 0 })
    }

    /// The part of the scanned area that is checked.
    fn choose_sample(&self, scanned: &Coverage, monitor: &Monitor) -> Result<Coverage, Error> {
        if self.is_whole() {
            return Ok(scanned.clone());
        }
        let piece_side = |square: Square| square.side.min(SAMPLE_SIDE);
        let piece_count = |square: Square| u64::from(square.side / piece_side(square)).pow(2);
        let pieces: u64 = scanned.squares().map(piece_count).sum();

        // One piece is picked from every `stride` pieces in a row, so that the sample is spread out and never
        // empty.
        let runs = (pieces as f64 * self.share).ceil();
        let stride = pieces as f64 / runs;
        let mut random = Pcg32::seed_from_u64(self.seed);
        let mut picks =
            (0..runs as u64).map(|run| ((run as f64 + random.random::<f64>()) * stride) as u64).peekable();

        let task = monitor.task("Choosing the sample", "square", Some(runs as u64));
        let mut sample = Coverage::default();
        let mut first = 0;
        for square in scanned.squares() {
            let end = first + piece_count(square);
            while let Some(pick) = picks.next_if(|&pick| pick < end) {
                sample.insert(nth_piece(square, piece_side(square), pick - first));
                task.advance(1)?;
            }
            first = end;
        }
        Ok(sample)
    }

    fn is_whole(&self) -> bool {
        self.share >= 1.0
    }

    /// Checks `map`. If the scanner's monitor cancels, the verdict covers what was checked until then. This
    /// fails with [`MapProblem::Damaged`](crate::report::MapProblem::Damaged) only if the damage cannot be
    /// repaired.
    pub fn run(&self, map: &mut Map, scanner: &mut Scanner) -> Result<Verdict, Error> {
        let is_a_share = self.share > 0.0 && self.share <= 1.0;
        if !is_a_share {
            let reason = format!("a sample's share must be above 0 and at most 1, not {}", self.share);
            return Err(RequestError::InvalidValue { name: "sample", reason }.into());
        }
        let monitor = scanner.monitor.clone();
        map.check_pages(&monitor)?;
        let mut check = Verification {
            options: self,
            world: map.world().clone(),
            recorded: map.all_checksums()?,
            map,
            monitor,
            verdict: Verdict::default(),
            checksums: Checksums::default(),
            level_counts: [0; 10],
            suspect_blocks: BTreeSet::new(),
        };
        match check.run(scanner) {
            Ok(()) => check.verdict.repaired = self.repair && !check.verdict.problems.is_empty(),
            Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        check.verdict.problems.sort_by_key(|problem| (problem.x, problem.y));
        Ok(check.verdict)
    }
}

/// The square of this side that is number `index` inside `square`, counted by x and then by y.
fn nth_piece(square: Square, side: u32, index: u64) -> Square {
    let per_column = u64::from(square.side / side);
    let offset = |steps: u64| (steps * u64::from(side)) as u32;
    let x = square.corner.x.wrapping_add_unsigned(offset(index / per_column));
    let y = square.corner.y.wrapping_add_unsigned(offset(index % per_column));
    Square { corner: Coord::new(x, y), side }
}

/// One run of [`Verify`].
struct Verification<'a> {
    options: &'a Verify,
    map: &'a mut Map,
    world: World,
    monitor: Monitor,
    verdict: Verdict,
    /// The checksums that the map stored.
    recorded: Checksums,
    /// The right checksums and counts for the planets that have been seen so far.
    checksums: Checksums,
    level_counts: [u64; 10],
    /// The blocks that may have lost a planet, and are hashed again.
    suspect_blocks: BTreeSet<Square>,
}

impl Verification<'_> {
    fn run(&mut self, scanner: &mut Scanner) -> Result<(), Error> {
        let has_right_counts = self.map.has_right_level_counts(&self.monitor)?;
        self.check_areas()?;
        let scanned = self.map.readable_coverage()?;
        let sample = self.options.choose_sample(&scanned, &self.monitor)?;
        self.check_planets(&sample)?;
        if self.options.repair {
            self.map.write(|writer| writer.set_level_counts(self.level_counts))?;
        }

        let blocks_with_losses = self.recorded.blocks_with_losses(&self.checksums);
        self.suspect_blocks.extend(&blocks_with_losses);
        let mut area = if self.options.rescan { sample } else { Coverage::default() };
        for block in &self.suspect_blocks {
            Coverage::default()
                .gaps(block.rect().into(), scanned.squares())
                .for_each(|square| area.insert(square));
        }
        self.rescan(&area, scanner)?;

        // A wrong or missing planet already explains wrong counts. So wrong counts are listed only if nothing
        // else is wrong.
        if self.verdict.problems.is_empty() && !(has_right_counts && blocks_with_losses.is_empty()) {
            self.verdict.list(None, "the map's counts of its planets are wrong");
        }
        if !self.options.repair {
            return Ok(());
        }
        self.map.write(|writer| match self.options.is_whole() {
            true => writer.replace_checksums(&self.checksums),
            false => blocks_with_losses.iter().try_for_each(|&block| writer.forget_checksum(block)),
        })
    }

    fn check_areas(&mut self) -> Result<(), Error> {
        if !self.map.has_sound_coverage()? {
            self.verdict.list(
                None,
                "a row in the list of scanned squares is wrong, so its square must be scanned again",
            );
        }
        if !self.map.has_sound_regions()? {
            self.verdict.list(None, "an area that a scan asked for cannot be read");
        }
        if self.options.repair {
            self.map.write(|writer| writer.repair_coverage().and_then(|()| writer.repair_regions()))?;
        }
        Ok(())
    }

    fn check_planets(&mut self, sample: &Coverage) -> Result<(), Error> {
        let task = self.monitor.task("Recomputing", "planet", self.map.rough_planet_count());
        let mut unseen: BTreeMap<_, _> =
            self.world.known_planets().into_iter().map(|planet| (planet.at, planet)).collect();
        let mut audit = Audit::new(self.map)?;
        let mut cursor = RowCursor::start();
        while let Some(rows) = self.map.rows_after(&mut cursor)? {
            let row_count = rows.len() as u64;
            for at in rows.iter().filter_map(|row| row.at) {
                unseen.remove(&at);
            }
            // A row with a value out of range is checked wherever it is.
            let is_checked = |row: &StoredRow| {
                self.options.is_whole() || row.planet.is_none_or(|planet| is_covered(sample, planet.at))
            };
            let (checked, skipped): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_checked);
            skipped.iter().filter_map(|row| row.planet).for_each(|planet| self.count(&planet));
            let findings = audit.check(self.map, checked)?;
            self.record(&findings)?;
            task.advance(row_count)?;
        }
        self.add_missing(&Vec::from_iter(unseen.into_values()), &[])
    }

    fn count(&mut self, planet: &Planet) {
        self.checksums.add(&self.world, planet);
        self.level_counts[usize::from(planet.level)] += 1;
    }

    fn record(&mut self, findings: &[Finding]) -> Result<(), Error> {
        if self.verdict.planets == 0 && self.are_keys_damaged(findings) {
            return Err(self.map.damaged(
                "none of its planets matches its stored keys, so the keys cannot be used to repair it",
            ));
        }
        self.verdict.planets += findings.len() as u64;
        for finding in findings {
            if let Some(planet) = &finding.truth {
                self.count(planet);
            }
            let Some(problem) = finding.problem else { continue };
            self.verdict.wrong += 1;
            self.verdict.list(finding.row.at, problem);
            // A row at a cell with no planet may be a real planet's row, with a damaged coordinate.
            let stray_at = finding.row.at.filter(|_| finding.truth.is_none());
            self.suspect_blocks.extend(stray_at.map(|at| Square::around(at, BLOCK_SIDE)));
        }
        let wrong: Vec<_> = findings.iter().filter(|finding| finding.problem.is_some()).collect();
        if !self.options.repair || wrong.is_empty() {
            return Ok(());
        }
        self.map.write(|writer| {
            for finding in wrong {
                writer.delete_row(&finding.row)?;
                finding.truth.iter().try_for_each(|planet| writer.restore_planet(planet))?;
            }
            Ok(())
        })
    }

    /// Whether so few rows fit the stored world that its keys must be damaged. Repairing would then delete
    /// every planet.
    fn are_keys_damaged(&self, findings: &[Finding]) -> bool {
        let has_right_id = |planet: Planet| planet.id == self.world.hash().id(planet.at);
        let strays = findings.iter().filter(|finding| finding.truth.is_none()).count();
        findings.len() >= MIN_ROWS_TO_BLAME_KEYS
            && 2 * strays > findings.len()
            && !findings.iter().filter_map(|finding| finding.row.planet).any(has_right_id)
    }

    fn rescan(&mut self, area: &Coverage, scanner: &mut Scanner) -> Result<(), Error> {
        let world = self.world.clone();
        let plan = Plan { allows_mock_hash: true, ..Plan::new(area.squares(), area.cells()) };
        self.verdict.cells = scanner.run(&world, plan, |tiles| self.compare(&tiles))?.cells;
        self.monitor.check()
    }

    fn compare(&mut self, tiles: &ScannedTiles) -> Result<(), Error> {
        let stored = self.map.stored_places(&tiles.squares)?;
        let missing: Vec<_> =
            tiles.planets.iter().filter(|planet| !stored.contains(&planet.at)).copied().collect();
        self.add_missing(&missing, &tiles.squares)
    }

    /// Lists planets that the map lacks. A repair stores them, and marks `hashed` as hashed.
    fn add_missing(&mut self, planets: &[Planet], hashed: &[Square]) -> Result<(), Error> {
        for planet in planets {
            self.verdict.list_missing(planet);
            self.count(planet);
        }
        if !self.options.repair {
            return Ok(());
        }
        self.map.write(|writer| {
            planets.iter().try_for_each(|planet| writer.restore_planet(planet))?;
            if hashed.is_empty() {
                Ok(())
            } else {
                writer.cover(hashed.iter().copied(), CoverageSource::Hashed)
            }
        })
    }
}

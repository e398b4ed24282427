//! CPU kernels. Each instruction set supplies three operations on a block of lanes, and one
//! driver feeds them.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod ifma;
mod portable;

use super::{
    Batch, BatchResult, Fault, Identity, Kernel, KernelName, Radix, Schedule,
    limbs::{column_starts, words},
};
use crate::{
    geometry::Rect,
    hash::{Fr, KeyedHash},
};
use std::time::Duration;

/// The kernel of this name, if the processor can run it.
pub fn kernel(name: KernelName) -> Option<Box<dyn Kernel>> {
    match name {
        #[cfg(target_arch = "x86_64")]
        KernelName::Ifma => Some(ifma::arithmetic()?.into_kernel()),
        #[cfg(target_arch = "x86_64")]
        KernelName::Avx2 => Some(avx2::arithmetic()?.into_kernel()),
        KernelName::Portable => Some(portable::arithmetic().into_kernel()),
        _ => None,
    }
}

/// The processor's own name for itself, where it has one.
pub fn processor() -> String {
    #[cfg(target_arch = "x86_64")]
    if let Some(brand) = raw_cpuid::CpuId::new().get_processor_brand_string() {
        return brand.as_str().trim().to_owned();
    }
    format!("{} CPU", std::env::consts::ARCH)
}

/// `N` numbers of `L` limbs, limb by limb, so that one limb of neighbouring lanes loads as a vector.
type Block<const L: usize, const N: usize> = [[u64; N]; L];

/// Field arithmetic on `N` lanes. Numbers are in Montgomery form, and need not be fully reduced.
struct Arithmetic<const L: usize, const N: usize> {
    name: KernelName,
    radix: Radix,
    /// Adds a block of numbers below p to one that `rounds` has left.
    add: fn(&mut Block<L, N>, &Block<L, N>),
    /// Takes (t[i - 1], t[i]) through one round for each step.
    rounds: fn(&mut [Block<L, N>; 2], &[[u64; L]]),
    /// Leaves Montgomery form. The results are below 2p.
    unscale: fn(&mut Block<L, N>),
}

impl<const L: usize, const N: usize> Arithmetic<L, N> {
    fn into_kernel(self) -> Box<dyn Kernel> {
        Box::new(Driver { arithmetic: self, hash: None, column_steps: Vec::new(), cell_steps: Vec::new() })
    }

    fn encode(&self, values: impl IntoIterator<Item = Fr>) -> Vec<[u64; L]> {
        self.radix.scale(values).map(|words| self.radix.split(&words)).collect()
    }
}

struct Driver<const L: usize, const N: usize> {
    arithmetic: Arithmetic<L, N>,
    /// The hash that the steps belong to.
    hash: Option<KeyedHash>,
    column_steps: Vec<[u64; L]>,
    cell_steps: Vec<[u64; L]>,
}

impl<const L: usize, const N: usize> Driver<L, N> {
    /// The state that each column's cells start from, before y is added.
    fn prefixes(&self, hash: KeyedHash, tile: Rect) -> Vec<[[u64; L]; 2]> {
        let starts = self.arithmetic.encode(column_starts(hash.mimc(), tile.x0..tile.x1));
        let mut prefixes = Vec::with_capacity(starts.len());
        for starts in starts.chunks(N) {
            let mut state = [[[0; N]; L]; 2];
            for (lane, start) in starts.iter().enumerate() {
                set_lane(&mut state[1], lane, start);
            }
            (self.arithmetic.rounds)(&mut state, &self.column_steps);
            prefixes
                .extend((0..starts.len()).map(|lane| [get_lane(&state[1], lane), get_lane(&state[0], lane)]));
        }
        prefixes
    }

    fn hash_tile(
        &self,
        batch: &Batch,
        tile: Rect,
        first: u32,
        report: &mut BatchResult,
    ) -> Result<(), Fault> {
        let Arithmetic { radix, add, rounds, unscale, .. } = self.arithmetic;
        let prefixes = self.prefixes(batch.hash, tile);
        let rows = self.arithmetic.encode((tile.y0..tile.y1).map(Fr::from));
        let mut cells = prefixes.iter().flat_map(|prefix| rows.iter().map(move |row| (prefix, row)));

        // A hit is a number below the bound, or that plus p, and the top limb rules out most others.
        let (bound, modulus) = (radix.limb(&words(batch.bound), L - 1), radix.modulus::<L>()[L - 1]);
        let may_hit = |top: u64| top <= bound || top.wrapping_sub(modulus) <= bound + 1;
        let probe = batch.probe();

        let end = first + tile.cells() as u32;
        for start in (first..end).step_by(N) {
            let (mut state, mut ys) = ([[[0; N]; L]; 2], [[0; N]; L]);
            for (lane, (prefix, row)) in (0..N).zip(cells.by_ref()) {
                set_lane(&mut state[0], lane, &prefix[0]);
                set_lane(&mut state[1], lane, &prefix[1]);
                set_lane(&mut ys, lane, row);
            }
            add(&mut state[1], &ys);
            rounds(&mut state, &self.cell_steps);
            let hashes = &mut state[1];
            unscale(hashes);
            for (lane, cell) in (0..N).zip(start..end) {
                report.cells += 1;
                if may_hit(hashes[L - 1][lane]) || cell == probe {
                    let id = radix.id(get_lane(hashes, lane).into_iter());
                    batch.nominate(
                        report,
                        cell,
                        id.ok_or_else(|| Fault::Wrong("a hash is out of range".into()))?,
                    );
                }
            }
        }
        Ok(())
    }
}

fn get_lane<const L: usize, const N: usize>(block: &Block<L, N>, lane: usize) -> [u64; L] {
    std::array::from_fn(|limb| block[limb][lane])
}

fn set_lane<const L: usize, const N: usize>(block: &mut Block<L, N>, lane: usize, number: &[u64; L]) {
    for (limbs, &limb) in block.iter_mut().zip(number) {
        limbs[lane] = limb;
    }
}

impl<const L: usize, const N: usize> Kernel for Driver<L, N> {
    fn identity(&self) -> Identity {
        Identity { name: self.arithmetic.name, device: processor() }
    }

    /// Long enough for tiles whose column prefixes are a small share of the work.
    fn batch_time(&self) -> Duration {
        Duration::from_millis(200)
    }

    fn submit(&mut self, _: &Batch) -> Result<(), Fault> {
        Ok(())
    }

    fn collect(&mut self, batch: &Batch) -> Result<BatchResult, Fault> {
        if !matches!(batch.hash, KeyedHash::Mimc(mimc) if mimc.layer.is_none()) {
            let mut report = BatchResult { cells: batch.cells(), ..BatchResult::default() };
            let mut reference = batch.hash.cached();
            for cell in 0..batch.cells() {
                batch.nominate(&mut report, cell, reference.id(batch.coord(cell)));
            }
            return Ok(report);
        }
        if self.hash.replace(batch.hash) != Some(batch.hash) {
            let schedule = Schedule::new(batch.hash.mimc());
            self.column_steps = self.arithmetic.encode(schedule.column);
            self.cell_steps = self.arithmetic.encode(schedule.cell);
        }
        let mut report = BatchResult::default();
        for (tile, first) in batch.tiles() {
            self.hash_tile(batch, tile, first, &mut report)?;
        }
        Ok(report)
    }
}

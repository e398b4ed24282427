//! Finding what is fastest on a device, once, and remembering it by device, driver and hash.

use super::{Gpu, device::GpuKernel};
use crate::{
    files,
    hash::KeyedHash,
    kernel::{Fault, Kernel, KernelName, Rejected, measure, pass_known_answer},
};
use serde::{Deserialize, Serialize};
use sha3::{Digest, Keccak256};
use std::{env, fs, path::PathBuf, time::Duration};

const WORKGROUP_SIZES: [u32; 3] = [64, 128, 256];
/// Both are far below the time after which an operating system resets the device.
const SHORT_BATCH_MILLISECONDS: u64 = 20;
const LONG_BATCH_MILLISECONDS: u64 = 50;
const TRIAL: Duration = Duration::from_millis(200);

/// One way to run one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: KernelName,
    pub workgroup_size: u32,
    pub batch_milliseconds: u64,
}

impl Variant {
    pub fn untuned(name: KernelName) -> Self {
        Self { name, workgroup_size: WORKGROUP_SIZES[0], batch_milliseconds: LONG_BATCH_MILLISECONDS }
    }

    /// `name` in every workgroup size.
    pub fn all(name: KernelName) -> [Self; 3] {
        WORKGROUP_SIZES.map(|workgroup_size| Self { workgroup_size, ..Self::untuned(name) })
    }
}

/// A variant that has passed a known answer, and its rate.
pub struct Tuned {
    pub variant: Variant,
    pub rate: f64,
    pub kernel: GpuKernel,
}

/// Chooses how one GPU runs one hash.
pub struct Tuner<'a> {
    gpu: &'a Gpu,
    hash: KeyedHash,
}

impl<'a> Tuner<'a> {
    pub fn new(gpu: &'a Gpu, hash: KeyedHash) -> Self {
        Self { gpu, hash }
    }

    /// The best variant of any of `names` that passes a known answer. One that was chosen before is
    /// used again. Otherwise they are timed, if the job is `worth_tuning` for.
    pub fn best_of(
        &self,
        names: &[KernelName],
        worth_tuning: bool,
        rejected: &mut Rejected,
    ) -> Option<Box<dyn Kernel>> {
        let remembered = self.recall(names).and_then(|variant| self.open(variant).ok());
        let kernel = remembered.or_else(|| {
            if worth_tuning {
                return Some(self.tune(names, rejected)?.kernel);
            }
            names
                .iter()
                .find_map(|&name| self.unless_rejected(name, self.open(Variant::untuned(name)), rejected))
        });
        Some(Box::new(kernel?))
    }

    /// Times the kernels, then the winner's workgroup sizes, then its batch sizes, and remembers the result.
    pub fn tune(&self, names: &[KernelName], rejected: &mut Rejected) -> Option<Tuned> {
        let by_rate = |a: &Tuned, b: &Tuned| a.rate.total_cmp(&b.rate);
        let untuned = |&name| self.unless_rejected(name, self.time(Variant::untuned(name)), rejected);
        let winner = names.iter().filter_map(untuned).max_by(by_rate)?;
        let name = winner.variant.name;

        // A size beyond the device's limits just fails, and is no fault of the kernel's.
        let [_, other_sizes @ ..] = Variant::all(name);
        let others = other_sizes.into_iter().filter_map(|variant| self.time(variant).ok());
        let best_size = others.chain([winner]).max_by(by_rate)?;

        let best = self.unless_rejected(name, self.choose_batch_time(best_size), rejected)?;
        self.remember(names, best.variant);
        Some(best)
    }

    /// Short batches keep a desktop smooth, so they win a near tie.
    fn choose_batch_time(&self, mut tuned: Tuned) -> Result<Tuned, Fault> {
        tuned.kernel.set_batch_milliseconds(SHORT_BATCH_MILLISECONDS);
        let rate = measure(&mut tuned.kernel, self.hash, TRIAL)?;
        if rate > 0.99 * tuned.rate {
            tuned.variant.batch_milliseconds = SHORT_BATCH_MILLISECONDS;
            tuned.rate = rate;
        }
        tuned.kernel.set_batch_milliseconds(tuned.variant.batch_milliseconds);
        Ok(tuned)
    }

    fn unless_rejected<T>(
        &self,
        name: KernelName,
        result: Result<T, Fault>,
        rejected: &mut Rejected,
    ) -> Option<T> {
        result.map_err(|fault| rejected.push((self.gpu.identity(name), fault))).ok()
    }

    fn time(&self, variant: Variant) -> Result<Tuned, Fault> {
        let mut kernel = self.open(variant)?;
        Ok(Tuned { variant, rate: measure(&mut kernel, self.hash, TRIAL)?, kernel })
    }

    fn open(&self, variant: Variant) -> Result<GpuKernel, Fault> {
        let mut kernel = GpuKernel::new(self.gpu, variant)?;
        pass_known_answer(&mut kernel, self.hash).map(|()| kernel)
    }

    /// Each device, hash and list of kernels has its own file, so that no two processes need to merge theirs.
    fn file_name(&self, names: &[KernelName]) -> String {
        let kernels: Vec<_> = names.iter().map(|&name| self.gpu.identity(name)).collect();
        let version = env!("CARGO_PKG_VERSION");
        let subject = format!("{kernels:?} {} {} {version}", self.gpu.driver(), self.hash);
        format!("gpu-{}.json", hex::encode(&Keccak256::digest(subject)[..8]))
    }

    fn file(&self, names: &[KernelName]) -> Option<PathBuf> {
        let folder = match env::var_os("DFMAP_CACHE") {
            Some(folder) => PathBuf::from(folder),
            None => dirs::cache_dir()?.join("dfmap"),
        };
        Some(folder.join(self.file_name(names)))
    }

    fn recall(&self, names: &[KernelName]) -> Option<Variant> {
        let variant: Variant = serde_json::from_slice(&fs::read(self.file(names)?).ok()?).ok()?;
        let known = WORKGROUP_SIZES.contains(&variant.workgroup_size)
            && [SHORT_BATCH_MILLISECONDS, LONG_BATCH_MILLISECONDS].contains(&variant.batch_milliseconds);
        (known && names.contains(&variant.name)).then_some(variant)
    }

    /// Without a cache the next run merely tunes again.
    pub fn remember(&self, names: &[KernelName], variant: Variant) {
        if let Some(path) = self.file(names) {
            _ = files::replace(&path, |file| Ok(serde_json::to_writer(file, &variant)?));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::gpu::hardware_or_software;

    #[test]
    fn each_hash_is_remembered_apart_whatever_its_key() {
        // The kernel tests say so when there is no adapter.
        for gpu in hardware_or_software() {
            let name = |hash| Tuner::new(&gpu, hash).file_name(&KernelName::GPU);
            let [first, second, ..] = KeyedHash::every_function(1);
            assert_ne!(name(first), name(second));
            assert_eq!(name(first), name(first.with_key(2)));
        }
    }
}

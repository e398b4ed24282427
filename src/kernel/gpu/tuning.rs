//! Finding what is fastest on a device, once, and remembering it by device and driver.

use super::{Gpu, device::GpuKernel};
use crate::{
    files,
    hash::KeyedHash,
    kernel::{Fault, Identity, Kernel, KernelName, measure, pass_known_answer},
};
use serde::{Deserialize, Serialize};
use sha3::{Digest, Keccak256};
use std::{env, fs, path::PathBuf, time::Duration};

const WORKGROUP_SIZES: [u32; 3] = [64, 128, 256];
/// Far below the time after which an operating system resets the device.
const BATCH_MILLISECONDS: [u64; 2] = [20, 50];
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
        Self { name, workgroup_size: WORKGROUP_SIZES[0], batch_milliseconds: BATCH_MILLISECONDS[1] }
    }

    /// `name` in every workgroup size.
    pub fn all(name: KernelName) -> [Self; 3] {
        WORKGROUP_SIZES.map(|workgroup_size| Self { workgroup_size, ..Self::untuned(name) })
    }
}

type Rejected = Vec<(Identity, Fault)>;

/// A variant that has passed a known answer, and its rate.
pub struct Tuned {
    pub variant: Variant,
    pub rate: f64,
    pub kernel: GpuKernel,
}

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
        let kernel = remembered.or_else(|| match worth_tuning {
            true => Some(self.tune(names, rejected)?.kernel),
            false => names.iter().find_map(|&name| {
                self.open(Variant::untuned(name))
                    .map_err(|fault| rejected.push((self.gpu.identity(name), fault)))
                    .ok()
            }),
        });
        Some(Box::new(kernel?))
    }

    /// Times the kernels, then the winner's workgroup sizes, then its batch sizes, and remembers the result.
    pub fn tune(&self, names: &[KernelName], rejected: &mut Rejected) -> Option<Tuned> {
        let time = |variant| {
            let mut kernel = self.open(variant)?;
            Ok(Tuned { variant, rate: measure(&mut kernel, self.hash, TRIAL)?, kernel })
        };
        let by_rate = |a: &Tuned, b: &Tuned| a.rate.total_cmp(&b.rate);
        let first = |&name| {
            time(Variant::untuned(name)).map_err(|fault| rejected.push((self.gpu.identity(name), fault))).ok()
        };
        let winner = names.iter().filter_map(first).max_by(by_rate)?;
        // A size beyond the device's limits just fails, and is no fault of the kernel's.
        let others =
            Variant::all(winner.variant.name).into_iter().skip(1).filter_map(|variant| time(variant).ok());
        let mut best = others.chain([winner]).max_by(by_rate)?;

        best.kernel.set_batch_milliseconds(BATCH_MILLISECONDS[0]);
        match measure(&mut best.kernel, self.hash, TRIAL) {
            // Short batches keep a desktop smooth, so they win a near tie.
            Ok(rate) if rate > 0.99 * best.rate => {
                (best.variant.batch_milliseconds, best.rate) = (BATCH_MILLISECONDS[0], rate)
            }
            Ok(_) => best.kernel.set_batch_milliseconds(best.variant.batch_milliseconds),
            Err(fault) => {
                rejected.push((best.kernel.identity(), fault));
                return None;
            }
        }
        self.remember(names, best.variant);
        Some(best)
    }

    fn open(&self, variant: Variant) -> Result<GpuKernel, Fault> {
        let mut kernel = GpuKernel::new(self.gpu, variant)?;
        pass_known_answer(&mut kernel, self.hash).map(|()| kernel)
    }

    /// One file for each question, so that no two processes need to merge their answers.
    fn file(&self, names: &[KernelName]) -> Option<PathBuf> {
        let folder = env::var_os("DFMAP_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("dfmap")))?;
        let (device, version) = (self.gpu.identity(*names.first()?).device, env!("CARGO_PKG_VERSION"));
        let question =
            format!("{device} {} {names:?} {} {version}", self.gpu.driver(), self.hash.mimc().rounds);
        let name: String =
            Keccak256::digest(question)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        Some(folder.join(format!("gpu-{name}.json")))
    }

    fn recall(&self, names: &[KernelName]) -> Option<Variant> {
        let variant: Variant = serde_json::from_slice(&fs::read(self.file(names)?).ok()?).ok()?;
        let known = WORKGROUP_SIZES.contains(&variant.workgroup_size)
            && BATCH_MILLISECONDS.contains(&variant.batch_milliseconds);
        (known && names.contains(&variant.name)).then_some(variant)
    }

    /// Without a cache the next run merely tunes again.
    pub fn remember(&self, names: &[KernelName], variant: Variant) {
        if let Some(path) = self.file(names) {
            _ = files::replace(&path, |file| Ok(serde_json::to_writer(file, &variant)?));
        }
    }
}

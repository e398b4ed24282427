//! Remembering which variant was fastest on a GPU.

use super::{BackEnd, Shader, Variant, cuda::Ptx};
use crate::{
    game::hash::KeyedHash,
    kernel::{KernelName, rounds},
    store::files,
};
use sha3::{Digest, Keccak256};
use std::{env, fs, path::PathBuf, time::Duration};

/// A GPU is tuned again after this long. Metal does not report when its driver has changed, and another
/// program may have been using the GPU during the earlier tuning.
const LIFETIME: Duration = Duration::from_secs(14 * 24 * 3600);

/// A folder of tuning results. Each result has its own file, so two processes never need to merge their
/// results.
#[derive(Clone, Debug)]
pub struct TuningCache {
    /// If there is no folder, every run tunes again.
    pub folder: Option<PathBuf>,
}

/// The folder that `DFMAP_CACHE` names, or else `dfmap` in the user's cache folder.
impl Default for TuningCache {
    fn default() -> Self {
        let given = env::var_os("DFMAP_CACHE").map(PathBuf::from);
        Self { folder: given.or_else(|| Some(dirs::cache_dir()?.join("dfmap"))) }
    }
}

impl TuningCache {
    /// The variant that was fastest among the kernels in `names`, unless that result has expired.
    pub fn recall(&self, back_end: &dyn BackEnd, hash: KeyedHash, names: &[KernelName]) -> Option<Variant> {
        let path = self.file(back_end, hash, names)?;
        // A network file system's clock may be ahead of this machine's clock.
        let age =
            fs::metadata(&path).ok()?.modified().ok()?.elapsed().unwrap_or_else(|ahead| ahead.duration());
        let variant: Variant = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let is_known = names.contains(&variant.name) && Variant::all(variant.name).contains(&variant);
        (is_known && age < LIFETIME).then_some(variant)
    }

    /// If the file cannot be written, the next run merely tunes again.
    pub fn remember(&self, back_end: &dyn BackEnd, hash: KeyedHash, names: &[KernelName], variant: Variant) {
        if let Some(path) = self.file(back_end, hash, names) {
            _ = files::replace(&path, |file| Ok(serde_json::to_writer(file, &variant)?));
        }
    }

    fn file(&self, back_end: &dyn BackEnd, hash: KeyedHash, names: &[KernelName]) -> Option<PathBuf> {
        let device = format!("{} {}", back_end.device(), back_end.driver());
        let sources: Vec<_> = names.iter().map(|&name| source(name, hash)).collect();
        Some(self.folder.as_ref()?.join(file_name(&device, hash, &sources)))
    }
}

/// The text that a GPU compiles for this kernel and this hash.
fn source(name: KernelName, hash: KeyedHash) -> String {
    if let Some(ptx) = Ptx::named(name) {
        return ptx.source(hash).into();
    }
    let shader = Shader::named(name);
    shader.source(rounds::for_shader(hash, shader.radix).source, Variant::untuned(name).workgroup_size)
}

/// Names the file after a digest of everything that could change which variant is fastest.
fn file_name(device: &str, hash: KeyedHash, sources: &[String]) -> String {
    let mut digest = Keccak256::new();
    digest.update(format!("{device} {hash} {}", env!("CARGO_PKG_VERSION")));
    for source in sources {
        digest.update(source);
    }
    format!("gpu-{}.json", hex::encode(&digest.finalize()[..8]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_belongs_to_a_device_a_hash_and_the_shaders_text_but_to_no_key() {
        let [first, second, ..] = KeyedHash::every_function(1);
        for kernel in KernelName::GPU {
            let name = |device, hash| file_name(device, hash, &[source(kernel, hash)]);
            let usual = name("card", first);
            assert_eq!(usual, name("card", first.with_key(2)));
            assert_ne!(usual, name("card", second));
            assert_ne!(usual, name("another card", first));
            assert_ne!(usual, file_name("card", first, &[source(kernel, first) + "edited"]));
        }
    }
}

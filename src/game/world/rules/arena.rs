//! Dark Forest Arena: fewer planets, and spawn planets that an author places.

use super::{Official, Rules, Site, SpawnMethod};
use crate::game::world::stats::Ratio;
use std::sync::Arc;

struct Arena(Official);

pub fn build(mut base: Official) -> Arc<dyn Rules> {
    base.time_factor = Ratio(base.params.time_factor_hundredths, 100);
    Arc::new(Arena(base))
}

impl Rules for Arena {
    fn base(&self) -> &Official {
        &self.0
    }

    fn exists(&self, level_roll: u32) -> bool {
        level_roll < self.0.params.planet_level_thresholds[0]
    }

    fn spawn_method(&self) -> SpawnMethod {
        if self.0.params.manual_spawn { SpawnMethod::Manual } else { SpawnMethod::Link }
    }

    fn contract_allows(&self, site: Site) -> bool {
        self.0.params.in_spawn_band(site.perlin) && self.0.within_contracts_rim(site)
    }
}

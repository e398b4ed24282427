//! Zones: the rings around the origin that change planets' levels in Ares and Punk.

use super::{BaseRules, Site};
use crate::game::world::{Level, Params, Space};

pub struct Zones {
    pub borders: [u32; 5],
    /// Each zone's highest level.
    pub limits: [Level; 6],
    /// What each zone adds to a level.
    pub bonuses: [i8; 6],
}

impl Zones {
    pub fn new(params: &Params) -> Result<Self, String> {
        let missing = |key: &str| format!("{key} is missing, and these rules have no defaults");
        Ok(Self {
            borders: params.max_level_dist.ok_or_else(|| missing("MAX_LEVEL_DIST"))?,
            limits: params.max_level_limit.ok_or_else(|| missing("MAX_LEVEL_LIMIT"))?,
            bonuses: params.min_level_bias.ok_or_else(|| missing("MIN_LEVEL_BIAS"))?,
        })
    }

    /// The error for borders in the wrong order. They should rise or fall, as `direction` says. Their actual
    /// order suggests the fork called `other_rules`.
    pub fn out_of_order(&self, direction: &str, other_rules: &str) -> String {
        format!(
            "MAX_LEVEL_DIST is {:?}, but its values must {direction} from first to last. Does this world use the {other_rules} rules?",
            self.borders
        )
    }

    /// Whether the client's search stops at `site`. Both forks' clients round the distance down before they
    /// work out the space type.
    pub fn client_allows(&self, base: &BaseRules, site: Site, client_space: impl Fn(Site) -> Space) -> bool {
        let rounded = Site { distance_squared: site.distance_squared.isqrt().pow(2), ..site };
        base.params.in_spawn_band(site.perlin)
            && client_space(rounded) == Space::Nebula
            && site.cmp_distance(base.radii.inner.max(self.borders[1])).is_ge()
            && site.cmp_distance(base.radii.outer).is_lt()
    }
}

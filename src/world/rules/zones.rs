//! The rings around the origin that Ares and Punk share.

use super::{Official, Site};
use crate::{
    config::{Form, Resolved},
    world::{Space, params::DISTANCE},
};
use serde::Deserialize;

pub const BORDERS: Form = Form::List(&DISTANCE, 5);
pub const LIMITS: Form = Form::List(&Form::Int(0, 9), 6);

#[derive(Deserialize)]
pub struct Zones {
    #[serde(rename = "MAX_LEVEL_DIST")]
    pub borders: [u32; 5],
    #[serde(rename = "MAX_LEVEL_LIMIT")]
    pub limits: [i32; 6],
    #[serde(rename = "MIN_LEVEL_BIAS")]
    pub bonuses: [i32; 6],
}

impl Zones {
    pub fn new(config: &Resolved, ascending: bool) -> Result<Self, String> {
        let zones: Self = config.typed()?;
        if !zones.borders.is_sorted_by(|a, b| if ascending { a <= b } else { a >= b }) {
            let (order, other) = if ascending { ("rise", "ares") } else { ("fall", "punk") };
            return Err(format!(
                "MAX_LEVEL_DIST is {:?}, but must {order}. Are these the {other} rules?",
                zones.borders
            ));
        }
        Ok(zones)
    }

    /// Where both forks' clients stop. They judge the space type by the distance rounded down.
    pub fn client_allows(
        &self,
        official: &Official,
        site: Site,
        client_space: impl Fn(Site) -> Space,
    ) -> bool {
        let rounded = Site { distance_squared: site.distance_squared.isqrt().pow(2), ..site };
        official.params.in_spawn_band(site.perlin)
            && client_space(rounded) == Space::Nebula
            && site.versus(official.radii.inner.max(self.borders[1])).is_ge()
            && site.versus(official.radii.outer).is_lt()
    }
}

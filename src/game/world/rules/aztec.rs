//! Dark Forest Aztec: round 5's planets and spawning, with linear growth and decay, and no space junk.

use super::{ArrivalLimit, EnergyRules, Official, Rules};
use crate::game::world::{Version, stats::Ratio};
use std::sync::Arc;

pub fn build(version: Version, mut base: Official, warnings: &mut Vec<String>) -> Arc<dyn Rules> {
    let params = &base.params;
    if params.perlin_mirror_x != params.perlin_mirror_y {
        warnings.push(
            "only one of PERLIN_MIRROR_X and PERLIN_MIRROR_Y is on, and Aztec's client and contract mirror \
             different axes. This map follows the client, whose proofs fail wherever the two disagree"
                .into(),
        );
    }
    if params.players_joined > 0 {
        warnings
            .push("the number of players changes nothing: only its admin moves an Aztec world's rim".into());
    }
    base.time_factor = Ratio(params.time_factor_hundredths, 100);
    base.has_junk = false;
    base.moves.can_abandon = false;
    base.moves.reorders_voyages = false;
    base.moves.arrivals = ArrivalLimit::EachSide(10);
    base.moves.energy =
        if version == Version::OlderAztec { EnergyRules::OlderLinear } else { EnergyRules::Linear };
    Arc::new(base)
}

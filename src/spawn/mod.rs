//! Where a player can spawn, and where a link lands.

mod ground;
mod land;
mod survey;

pub use ground::{Judge, SpawnGround, is_provable, lacks_level_0, why_no_homes};
pub use land::{Lander, link};
pub use survey::{best_start, survey_plan};

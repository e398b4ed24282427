//! Where to spawn: homes and their links, odds, and the simulator that compares them.

mod duel;
mod fair;
mod ground;
mod home;
mod keys;
mod land;
mod matching;
mod odds;
mod opening;
mod peers;
mod rank;
mod reasons;
mod shortlist;
pub mod sim;
mod survey;
mod team;

pub use duel::{Pair, Rating, Table, ratings};
pub use fair::{Lobby, Spread, fair};
pub use ground::{Judge, SpawnGround, is_provable, lacks_level_0, why_no_homes};
pub use home::{Census, Home, needed_radius};
pub use keys::{KeyTrial, try_keys};
pub use land::{Lander, link};
pub use odds::{Odds, odds};
pub use opening::{LoggedMove, Opening, galaxy_of, opening};
pub use rank::{Query, Ranking, Rows, best_homes, rank};
pub use reasons::Reasons;
pub use shortlist::{mean_score, promise};
pub use survey::{best_start, survey_plan};
pub use team::team;

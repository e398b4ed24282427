//! Ranking homes by playing their openings.

pub mod home;
mod opening;
mod ranking;
mod reasons;
mod shortlist;
mod team;

pub use home::{Census, Home, needed_radius};
pub use opening::{LoggedMove, Opening, galaxy_of, opening};
pub use ranking::{Query, Ranking, Rows, best_homes, rank};
pub use reasons::Reasons;
pub use shortlist::{mean_score, promise};
pub use team::team;

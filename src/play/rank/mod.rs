//! Ranking homes by playing their openings.

mod districts;
mod estimate;
mod explain;
mod home;
mod logged_plan;
mod merit;
mod opening;
mod plan_states;
mod query;
mod race;
mod ranking;
mod reasons;
mod route;
mod shortlist;
mod team;

pub use districts::{districts, homes_in, spaced};
pub use estimate::estimated_strength;
pub use explain::{home_at, other_settings};
pub use home::{Home, HomeStatus};
pub use logged_plan::{LoggedJunk, LoggedMove, LoggedPlan, LoggedUpgrade, LoggedWithdrawal};
pub use opening::{Opening, graph_around, opening};
pub use plan_states::{GameState, PlanetAmounts};
pub use query::{Query, Rows};
pub use race::{race_homes, race_region};
pub use ranking::{HomeCounts, Ranking, could_scan_more, has_rankable_home, rank, rank_unexplained};
pub use reasons::Reasons;
pub use route::{RoutePlan, RouteQuery, route};
pub use shortlist::mean_score;
pub use team::{Site, TeamQuery, Teams, teams};

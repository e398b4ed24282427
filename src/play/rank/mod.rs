//! Ranking homes by playing their openings.

mod districts;
mod estimate;
mod explain;
mod home;

mod merit;
mod opening;
mod plan_states;
mod query;
mod race;
mod ranking;
mod reasons;
mod route;
mod scorer;
mod shortlist;
mod team;

pub use districts::{districts, homes_in, spaced};
pub use estimate::estimated_strength;
pub use explain::other_settings;
pub use home::{Home, HomeStatus};

pub use opening::{Opening, graph_around};
pub use plan_states::{GameState, PlanetAmounts};
pub use query::{Query, Rows};

pub use ranking::{HomeCounts, Ranking, could_scan_more, has_rankable_home};
pub use reasons::Reasons;
pub use route::{RoutePlan, RouteQuery, route};
pub use scorer::{home_at, opening, rank, rank_unexplained, score_homes};
pub use shortlist::mean_score;
pub use team::{Site, TeamQuery, Teams, teams};

//! Ranking homes, and planning from the planets that a user names.
//!
//! | File | Job |
//! |---|---|
//! | `query`, `needs`, `home` | What to rank, and what is known about each home |
//! | `scorer` | The entry points. They choose between openings and races, by the goal |
//! | `districts`, `estimate`, `shortlist`, `ranking` | Finding homes, and ranking them by their openings |
//! | `explain`, `reasons`, `ties` | Why a listed home ranks where it does, and which homes cannot be told apart |
//! | `terrain_odds` | Where good homes are likely to be, before anything is scanned |
//! | `opening`, `plan_states` | One home's plan, and its planets after each step |
//! | `empire_opening` | What to do next with a whole empire |
//! | `route`, `race` | Planning a route, and ranking homes by their time to victory |
//! | `team`, `line_ups`, `team_game` | Homes for a team |
//! | `team_opening`, `team_race` | The plans of a team's members |

mod districts;
mod empire_opening;
mod estimate;
mod explain;
mod home;
mod line_ups;
mod merit;
mod needs;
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
mod team_game;
mod team_opening;
mod team_race;
mod terrain_odds;
mod ties;

pub use districts::{districts, homes_in, spaced};
pub use empire_opening::empire_opening;
pub use estimate::estimated_strength;
pub use explain::{opposite_settings, other_settings};
pub use home::{Home, HomeStatus};

pub use opening::{Opening, graph_around};
pub use plan_states::{GameState, PlanetAmounts};
pub use query::{Query, Rows};

pub use race::Race;
pub use ranking::{HomeCounts, Ranking, could_scan_more, has_rankable_home};
pub use reasons::Reasons;
pub use route::{Pooled, RoutePlan, RouteQuery, route};
pub use scorer::{home_at, opening, rank, rank_unexplained, score_homes};
pub use shortlist::mean_score;
pub use team::{Site, TeamQuery, Teams, teams};
pub use team_opening::{TeamOpening, team_opening};
pub use team_race::time_of_victory;
pub use terrain_odds::TerrainOdds;

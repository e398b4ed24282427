//! The real binary and the library, against the game's own answers. One executable, to link once.

mod advice;
mod arguments;
mod aztec;
mod checker;
mod config;
mod contract;
mod exchange;
mod faults;
mod finding;
mod forks;
mod goals;
mod gpu;
mod joining;
mod kernels;
mod layout;
mod library;
mod maps;
mod mutations;
mod odds;
mod openings;
mod pinned_planners;
mod planning;
mod public;
mod reference;
mod refreshing;
mod render;
mod routes;
mod scan;
#[cfg(feature = "serve")]
mod serve;
mod spawn;
mod suggestions;
mod support;
mod user_errors;
mod world_files;
mod wrong_answers;

//! Tests of the real binary and of the library, against answers recorded from the game. They form one
//! executable, so that it is linked only once.

mod advice;
mod arguments;
mod aztec;
mod checker;
mod checker_tests;
mod choosing;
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
mod manual;
mod maps;
mod mutations;
mod odds;
mod openings;
mod pinned_planners;
mod planning;
mod points;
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
mod tuning;
mod user_errors;
mod walkthroughs;
mod world_files;
mod wrong_answers;

//! Making plans that a person can follow by hand.
//!
//! A person sets sliders in whole percentages, and each of their transactions is mined a few seconds late. So a plan
//! is made in three stages:
//!
//! 1. A planner plays a game that has [margins](super::engine::Margins), and sends only what the `sliders` allow.
//! 2. `orders` turns that game's steps into orders, which say what to wait for and where to set the sliders.
//! 3. A simulated `late_player` follows the orders many times. If that player fails too often, the planner tries again
//!    with wider margins.

mod late_player;
mod orders;
mod sliders;

pub use late_player::{LatePlayer, LateResult, Lateness};
pub use orders::{Order, Orders};
pub use sliders::{MOST_PERCENT, Sliders, follow_by_hand, is_possible_by_hand, most_by_hand, set_by_sliders};

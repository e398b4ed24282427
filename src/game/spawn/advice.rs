//! Advice about joining, which the command and the web pages both show.

use super::Link;
use crate::game::world::World;

pub const TAKEN_FIRST_ADVICE: &str = "If someone joins on your home before you do, your join fails, and so does \
    \"Try Again\". Open another link, or reload the page to move on to the next home.";

/// Explains where to put a link, for when dfmap does not know the game's address.
pub fn link_advice(world: &World, example: Link) -> String {
    let contract = world.chain.contract().map_or("0xCONTRACT".into(), |address| address.to_string());
    format!(
        "These links lack the game's address. Open the game, wait until its address ends in /play/0x and the \
         contract's digits, and add a link to the end of that address, as in {} (an address that ends in /play \
         loses the link).",
        example.in_address(&format!("https://game.example/play/{contract}"))
    )
}

/// Explains how to join a world in which players choose a placed planet.
pub fn manual_spawn_advice(world: &World) -> String {
    match world.joined_spawn() {
        Some(spawn) => {
            format!("The spawn planet at {} is already joined. It is listed as your home.", spawn.at)
        }
        None => "This world has MANUAL_SPAWN: choose the planet in the game. Links do nothing there.".into(),
    }
}

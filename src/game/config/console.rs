//! The two files that a player downloads from the game, by running a line in the browser's console.
//!
//! The plugin reads the game with the same lines. `web/build-plugin.js` cuts each line before `const link`, and takes
//! the value of `file`.

use crate::report::ConsoleFile;

/// Downloads the world file. The line is asynchronous because Aztec's client computes its hash
/// asynchronously.
pub const CONSOLE_LINE: &str = include_str!("console_line.txt").trim_ascii_end();
/// Downloads the player's planets as they are now.
pub const EMPIRE_LINE: &str = include_str!("empire_line.txt").trim_ascii_end();

impl ConsoleFile {
    /// What messages call the file.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::World => "a configuration",
            Self::Empire => "a list of planets",
        }
    }

    /// The line of JavaScript that downloads the file, when it is run in the console of the game's page.
    pub fn line(self) -> &'static str {
        match self {
            Self::World => CONSOLE_LINE,
            Self::Empire => EMPIRE_LINE,
        }
    }

    /// The name under which the browser saves the file.
    pub fn name(self) -> &'static str {
        match self {
            Self::World => "dfmap-world.json",
            Self::Empire => "dfmap-empire.json",
        }
    }
}

/// If `text` is something that people often save by mistake from the console, this describes the mistake.
pub fn saved_by_mistake(text: &str) -> Option<&'static str> {
    let text = text.trim();
    let is_reply = |line: &str| {
        ["Copied.", "undefined", "Promise {", "Downloading dfmap-"].iter().any(|reply| line.contains(reply))
    };
    let has_json_field = ["\"PLANETHASH_KEY\":", "\"myPlanets\":"].iter().any(|field| text.contains(field));
    let is_bare_json = text.starts_with(['{', '[']) && !text.lines().next_back().is_some_and(is_reply);
    Some(if text.contains("df.getContractConstants()") || text.contains("df.getMyPlanets()") {
        "it holds the console line itself, and not only what that line gives"
    } else if text.contains("…}") || text.contains("…]") || text.contains("… }") {
        "it is the console's shortened preview, in which … stands for the values that are left out"
    } else if has_json_field && !is_bare_json {
        "it has other text around the JSON, such as the console's line numbers or its `undefined`"
    } else if !has_json_field && text.lines().all(is_reply) {
        "it holds only the console's reply, and none of the game's data"
    } else {
        return None;
    })
}

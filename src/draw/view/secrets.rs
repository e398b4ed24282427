//! Keeping a world's keys out of pictures and pages. Whoever has the keys can work out the whole map.

use crate::game::{
    config::{TODAYS_SIZE_KEYS, matching_preset},
    world::World,
};

/// The title of a picture for a host to hand out, and of a world whose whole name must be kept secret.
pub const LOBBY_TITLE: &str = "Lobby";

const LARGEST_GUESSABLE_KEY: u64 = 1_000_000_000;

/// This many hex digits are enough to find a contract on its chain.
const TELLING_DIGITS: usize = 6;

/// Whether `world` is a preset, whose keys everyone knows.
///
/// A lobby that reuses a preset's keys does not count, because its players do not know which keys it uses.
pub fn has_public_keys(world: &World) -> bool {
    let is_same = |preset: &World| {
        let [ours, theirs] = [&world.config.values, &preset.config.values];
        let mut names = ours.keys().chain(theirs.keys());
        names.all(|name| TODAYS_SIZE_KEYS.contains(&name.as_str()) || ours.get(name) == theirs.get(name))
    };
    let is_particular_game =
        world.config.provenance.file_digest.is_some() || world.chain.contract().is_some();
    !is_particular_game && matching_preset(is_same).is_some()
}

/// Whether the terrain's key is secret, but so small that someone could find it from a picture by trying every number.
pub fn has_guessable_keys(world: &World) -> bool {
    world.params.spacetype_key <= LARGEST_GUESSABLE_KEY && !has_public_keys(world)
}

/// The world's keys as text, such as `keys 115, 116, 117`.
pub fn keys_text(world: &World) -> String {
    format!("keys {}", world.params.keys().map(|key| key.to_string()).join(", "))
}

/// A title made from the `name` of a world or of its map, without the words that could reveal the keys.
///
/// The fingerprint is a hash of the keys, so it confirms a guess at them. A contract gives its keys to anyone
/// who has its address.
pub fn title_from_name(world: &World, name: &str) -> String {
    let fingerprint = world.fingerprint();
    let is_separator = |c: char| !c.is_alphanumeric();
    let is_secret = |word: &str| word == fingerprint || is_start_of_address(word);
    let words = name.split_inclusive(is_separator);
    let title: String = words.filter(|word| !is_secret(word.trim_end_matches(is_separator))).collect();
    match title.trim_end_matches(['-', '_', '.', ' ']) {
        "" => LOBBY_TITLE.into(),
        title => title.into(),
    }
}

fn is_start_of_address(word: &str) -> bool {
    let digits = word.strip_prefix("0x").unwrap_or_default();
    digits.len() >= TELLING_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

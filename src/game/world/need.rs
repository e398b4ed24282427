//! Planets that a home must have nearby, and reading such a need from text.

use super::{Filter, Levels, PlanetType, World};
use crate::{
    report::RequestError,
    text::{whole_number, with_ascii_punctuation},
};
use std::str::FromStr;

/// Planets that a home must have nearby.
///
/// A need parses from `COUNT FILTER within R`, such as `3 foundries level 3.. within 2000`. The filter is any mix of
/// types, levels, kinds of space, biomes, bonuses and types of artifact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub(crate) count: u32,
    pub(crate) filter: Filter,
    pub(crate) within: u32,
}

const FORM: &str = "expected COUNT FILTER within R, such as \"3 foundries level 3+ within 2000\"";
const SEVERAL_NEEDS: &str = "this looks like several needs. Give each need separately, with its own count and \
    distance. To count planets of several types together, write \"or\" between the types";
const COUNT_WORDS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// Words that may be written for the reader's sake, and that select nothing.
const FILLER_WORDS: [&str; 15] = [
    "a", "an", "and", "any", "artifact", "biome", "bonus", "in", "level", "levels", "of", "or", "planets",
    "type", "with",
];

impl Need {
    /// The most planets that one need may ask for.
    pub const MAX_COUNT: u32 = 10_000;
    /// The greatest distance at which a planet may count as nearby.
    pub const MAX_DISTANCE: u32 = 20_000;

    /// At least `count` planets that pass `filter`, each no farther than `within` from the home.
    pub fn new(count: u32, filter: Filter, within: u32) -> Self {
        Self { count, filter, within }
    }

    fn check_limits(&self) -> Result<(), RequestError> {
        RequestError::check_range("the number of planets", self.count.into(), 1..=Self::MAX_COUNT.into())?;
        RequestError::check_range("the distance", self.within.into(), 1..=Self::MAX_DISTANCE.into())
    }

    pub(crate) fn check(&self, world: &World) -> Result<(), RequestError> {
        self.check_limits()?;
        self.filter.check(world)
    }
}

impl FromStr for Need {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = with_ascii_punctuation(text).to_ascii_lowercase();
        let (planets, distance) = text.rsplit_once("within").ok_or(FORM)?;
        let (count, filter) = planets.trim().split_once(char::is_whitespace).unwrap_or((planets.trim(), ""));
        let number = |text: &str| whole_number(text.trim()).and_then(|number| u32::try_from(number).ok());
        let in_words = || (1..).zip(COUNT_WORDS).find(|&(_, word)| word == count).map(|(number, _)| number);
        let need = Self {
            count: number(count).or_else(in_words).ok_or(FORM)?,
            filter: filter_of(filter)?,
            within: number(distance).ok_or(FORM)?,
        };
        need.check_limits().map_err(|error| error.to_string())?;
        Ok(need)
    }
}

/// Reads a filter from words in lower case.
fn filter_of(text: &str) -> Result<Filter, String> {
    let mut text = text.replace(['=', ':', ','], " ").split_whitespace().collect::<Vec<_>>().join(" ");
    for (phrase, short) in [(" or more", ".."), (" or higher", ".."), (" or above", ".."), (" to ", "..")] {
        text = text.replace(phrase, short);
    }
    // A word may be written as the flag that has the same name.
    let words: Vec<_> = text.split(' ').map(|word| word.strip_prefix("--").unwrap_or(word)).collect();
    if has_second_count(&words) {
        return Err(SEVERAL_NEEDS.into());
    }
    let mut filter = Filter { levels: Levels(0), ..Filter::default() };
    let mut rest = &words[..];
    while let [word, after @ ..] = rest {
        rest = match (*word, after) {
            ("type" | "plain", ["planet" | "planets", after @ ..]) => {
                filter.kinds.push(PlanetType::Planet);
                after
            }
            // Here "space" is the name of the filter, and not a kind of space.
            ("space", [kind, after @ ..]) if kind.parse().map(|kind| filter.spaces.push(kind)).is_ok() => {
                after
            }
            (_, [next, after @ ..]) if add_name(&mut filter, &format!("{word}-{next}")) => after,
            ("" | "planet", _) => after,
            _ if FILLER_WORDS.contains(word)
                || add_levels(&mut filter, word)
                || add_name(&mut filter, word) =>
            {
                after
            }
            _ => {
                return Err(format!(
                    "{word:?} is not a type, a level from 0 to 9, a kind of space, a biome, a bonus or an artifact: {FORM}"
                ));
            }
        };
    }
    // A planet has only one type, so "and" between two types cannot describe one kind of planet.
    if filter.kinds.len() > 1 && words.contains(&"and") {
        return Err(SEVERAL_NEEDS.into());
    }
    Ok(if filter.levels == Levels(0) { Filter { levels: Levels::default(), ..filter } } else { filter })
}

/// Whether a filter's `words` count some more planets, as in `foundry and 2 rips`. That number would be read as a level.
fn has_second_count(words: &[&str]) -> bool {
    let is_noun = |word: &str| word.parse::<PlanetType>().is_ok() || ["planets", "level"].contains(&word);
    let is_count = |three: &[&str]| {
        !three[0].starts_with("level") && whole_number(three[1]).is_some() && is_noun(three[2])
    };
    words.contains(&"within") || words.windows(3).any(is_count)
}

/// Adds levels that are written as `3..`, `level3` or `l3+`. Returns false if `word` names no levels.
fn add_levels(filter: &mut Filter, word: &str) -> bool {
    let range = word.strip_prefix("level").or(word.strip_prefix('l')).unwrap_or(word);
    range.parse().map(|Levels(levels)| filter.levels.0 |= levels).is_ok()
}

/// Adds whatever `name` names. Returns false if it names nothing.
fn add_name(filter: &mut Filter, name: &str) -> bool {
    name.parse().map(|space| filter.spaces.push(space)).is_ok()
        || name.parse().map(|kind| filter.kinds.push(kind)).is_ok()
        || name.parse().map(|biome| filter.biomes.push(biome)).is_ok()
        || name.parse().map(|bonus| filter.bonuses.insert(bonus)).is_ok()
        || name.parse().map(|artifact| filter.artifacts.push(artifact)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::world::{ArtifactType, Bonus, Space};

    #[test]
    fn a_need_may_be_written_in_several_ways() {
        let foundries = Need::new(3, Filter::new().kinds([PlanetType::Foundry]).levels(3..), 2000);
        for text in [
            "3 foundries level 3.. within 2000",
            "Three foundries of level 3 or more within 2,000",
            "3 --type foundry --level 3.. within 2000",
            "3 type=foundry, level=3-9 within 2000",
            "3 L3+ foundry within 2000",
        ] {
            assert_eq!(text.parse(), Ok(foundries.clone()), "{text}");
        }
        let filter = |text: &str| format!("1 {text} within 5").parse::<Need>().unwrap().filter;
        assert_eq!(filter("level 2 foundry or rip"), filter("foundry, rip of level 2"));
        assert_eq!(filter("planet"), Filter::new());
        assert_eq!(filter("plain planets with range"), filter("type planet").bonuses([Bonus::Range]));
        assert_eq!(filter("asteroid fields in deep space"), filter("field").spaces([Space::DeepSpace]));
        assert_eq!(filter("space nebula"), Filter::new().spaces([Space::Nebula]));
        assert_eq!(filter("photoid cannon"), Filter::new().artifacts([ArtifactType::PhotoidCannon]));
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, words) in [
            ("3 foundries", "COUNT FILTER within R"),
            ("foundries within 500", "COUNT FILTER within R"),
            ("3 castles within 500", "\"castles\" is not a type"),
            ("3 level 12 within 500", "\"12\" is not a type, a level from 0 to 9"),
            ("1 foundry and 1 rip within 300", "several needs"),
            ("1 foundry and a rip within 300", "several needs"),
            ("1 foundry level 2, 2 planets within 300", "several needs"),
            ("1 foundry within 300 and 1 rip within 500", "several needs"),
            ("0 rips within 500", "from 1 to 10,000"),
            ("1 rip within 900000", "from 1 to 20,000"),
        ] {
            assert!(text.parse::<Need>().unwrap_err().contains(words), "{text}");
        }
    }
}

//! `?searchCenter=` links, and where they land.

use super::{ChunkScanner, Expiry, HomeSearch, SpawnCheck, check::lacks_level_0, check_world, is_provable};
use crate::{
    game::{
        hash::LocationId,
        world::{Planet, PlanetSource, World, rules::SpawnMethod},
    },
    geometry::Coord,
    report::{Error, Monitor, SpawnError},
};
use std::{fmt, str::FromStr};
use url::Url;

const PARAMETER: &str = "searchCenter";

/// The end of a game's address that tells the client where to start its search for a home.
///
/// Prints as `?searchCenter=X,Y`. Parses from that, from a whole address that has it, or from `X,Y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// Where the search starts.
    pub center: Coord,
}

/// Where a link leads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Landing {
    /// The first free planet on which the client tries to join.
    pub planet: Planet,
    /// Where the client stops on its first try. If this is not [`planet`](Self::planet), it is a home that
    /// someone has taken. The join then fails, and the player must reload the page to move on to the next
    /// home.
    pub first_try: Coord,
    /// Why joining on [`planet`](Self::planet) fails, if it does.
    pub refusal: Option<&'static str>,
    /// Where the link lands after a reload, if someone else takes [`planet`](Self::planet) first.
    pub if_taken: Option<Coord>,
    /// When the link stops landing on [`planet`](Self::planet) as the world's rim moves, if that ever
    /// happens.
    pub expiry: Option<Expiry>,
}

impl Link {
    /// A link that starts the search at `center`.
    pub fn new(center: Coord) -> Self {
        Self { center }
    }

    /// Adds this link to the game's `address`, replacing any link that the address had. The rest of the
    /// address stays as it was typed.
    ///
    /// Give the address that the browser shows once the game has loaded, which [`World::game_url`] may know. It looks
    /// like `https://game.example/play/0xCONTRACT`. The game redirects a shorter address, and drops the link.
    pub fn in_address(self, address: &str) -> String {
        let (address, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let (page, query) = address.split_once('?').unwrap_or((address, ""));
        let is_kept = |pair: &&str| !pair.is_empty() && pair.split('=').next() != Some(PARAMETER);
        let kept: String = query.split('&').filter(is_kept).flat_map(|pair| [pair, "&"]).collect();
        format!("{page}?{kept}{PARAMETER}={},{}{fragment}", self.center.x, self.center.y)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.in_address(""))
    }
}

impl FromStr for Link {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Joining to a dummy address also accepts text that is only a query, such as `?searchCenter=1,2`.
        let address = Url::parse("https://game.example").and_then(|base| base.join(text)).ok();
        let mut pairs =
            address.iter().flat_map(Url::query_pairs).chain(url::form_urlencoded::parse(text.as_bytes()));
        let center = pairs.find(|(name, _)| name == PARAMETER).map(|(_, center)| center);
        center.as_deref().unwrap_or(text).parse().map(Self::new)
    }
}

/// Follows `link` as the client would. A planet counts as taken if the world knows it to be, or if `is_taken`
/// says so.
pub fn land(
    link: Link,
    world: &World,
    is_taken: impl Fn(LocationId) -> bool,
    source: Option<&dyn PlanetSource>,
    scanner: &mut dyn ChunkScanner,
    monitor: &Monitor,
) -> Result<Landing, Error> {
    if source.is_none() {
        // With no stored map, the answer would rest wholly on new hashing.
        world.check_real_hash()?;
    }
    let center = link.center;
    match world.rules.spawn_method() {
        SpawnMethod::Manual => return Err(SpawnError::ChosenByHand.into()),
        SpawnMethod::RandomSearch => return Err(SpawnError::LinksIgnored.into()),
        SpawnMethod::LinkWithoutZero if center.x == 0 || center.y == 0 => {
            return Err(SpawnError::ZeroCoordinate(center).into());
        }
        SpawnMethod::Link | SpawnMethod::LinkWithoutZero => {}
    }
    // The client may stop on a planet where nobody can join. So the search runs whenever the client could
    // stop anywhere, even in a world that cannot be joined.
    let mut search = HomeSearch::new(world, source.map(|source| source as _), scanner, monitor)?;
    let first_stop = if lacks_level_0(world) { None } else { search.first_try(center)? };
    let found = match first_stop {
        Some(stop) if world.is_taken(&stop) || is_taken(stop.id) => search.first_home(center, &is_taken)?,
        free => free,
    };
    let (Some(Planet { at: first_try, .. }), Some(planet)) = (first_stop, found) else {
        check_world(world, monitor)?;
        return Err(SpawnError::SearchNeverEnds.into());
    };
    let refusal = if !is_provable(planet.at) {
        Some("it is so near the origin that the client cannot prove where it is")
    } else if !SpawnCheck::Contract.accepts(world, &planet) {
        Some("the contract refuses it")
    } else {
        None
    };

    let next = search.first_home(center, |id| id == planet.id || is_taken(id))?;
    let holds = |later: &World| {
        if !SpawnCheck::Both.accepts(later, &planet) {
            return Ok(false);
        }
        let mut search = HomeSearch::new(later, source.map(|source| source as _), scanner, monitor)?;
        Ok(search.first_home(center, &is_taken)? == Some(planet))
    };
    let expiry = if refusal.is_none() { Expiry::find(world, holds)? } else { None };
    Ok(Landing { planet, first_try, refusal, if_taken: next.map(|planet| planet.at), expiry })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{spawn::ReferenceScanner, test_support::small_world, world::PlanetList};

    #[test]
    fn a_link_keeps_the_rest_of_an_address_and_is_read_back_from_it() {
        let link = Link::new(Coord::new(-8, 24));
        assert_eq!(link.to_string(), "?searchCenter=-8,24");
        let address = link.in_address("https://a.example/p?searchCenter=1,1&b=2#c");
        assert_eq!(address, "https://a.example/p?b=2&searchCenter=-8,24#c");
        for text in [&address, "?searchCenter=-8%2C24", "searchCenter=-8,24", "(-8, 24)", " -8,24"] {
            assert_eq!(text.parse(), Ok(link), "{text}");
        }
    }

    #[test]
    fn a_landing_is_the_same_from_planets_in_memory_as_from_hashing() {
        let world = small_world();
        let list = PlanetList::hashed(&world, world.region());
        let link = Link::new(Coord::new(120, -90));
        let follow = |source: Option<&dyn PlanetSource>, taken: Option<LocationId>| {
            land(link, &world, |id| Some(id) == taken, source, &mut ReferenceScanner, &Monitor::new())
                .unwrap()
        };
        let landing = follow(Some(&list), None);
        assert_eq!(landing.planet, follow(None, None).planet);
        assert_eq!((landing.planet.level, landing.refusal), (0, None));
        assert_eq!(Some(follow(Some(&list), Some(landing.planet.id)).planet.at), landing.if_taken);
    }
}

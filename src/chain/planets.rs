//! The planets that players have touched or revealed on chain.

use super::{
    abi::{self, Layout, PlanetHead, RevealedCoords, U256},
    contract::Contract,
};
use crate::{
    game::{
        hash::{KeyedHash, LocationId, modulus},
        world::{Chain, Named, PlanetType, Revealed, World},
    },
    geometry::Coord,
    report::{Error, NodeError},
};
use alloy_sol_types::SolCall;
use num_bigint::{BigInt, BigUint};
use std::ops::Range;

// The game's own client uses these page sizes, so nodes are known to accept them.
const TOUCHED_PAGE: usize = 1000;
pub const REVEALED_PAGE: usize = 200;

/// The most touched planets that a node may report. This many take about 400 MB of memory.
const MAX_TOUCHED: usize = 5_000_000;
pub const MAX_REVEALED: usize = 100_000;

/// What the contract says of a revealed planet, not yet checked.
pub struct Reveal {
    pub id: U256,
    at: Option<Coord>,
    head: PlanetHead,
}

impl Reveal {
    /// The planet's coordinates, if they really hash to its id.
    pub fn verified_coords(&self, hash: KeyedHash) -> Option<Coord> {
        self.at.filter(|&at| location_id(self.id) == Some(hash.id(at)))
    }

    pub fn is_owned(&self) -> bool {
        !self.head.owner.is_zero()
    }

    pub fn planet(&self, contract: &Contract, at: Coord) -> Result<Revealed, Error> {
        let PlanetHead { level, kind, .. } = self.head;
        match PlanetType::from_number(kind).filter(|_| level <= 9) {
            Some(kind) => Ok(Revealed { at, level, kind }),
            None => {
                Err(contract
                    .fork_error(format!("the revealed planet at {at} has level {level} and type {kind}")))
            }
        }
    }

    pub fn wrong_hash_error(&self, contract: &Contract) -> Error {
        contract.fork_error(format!("the revealed planet {:064x} does not hash to its id", self.id))
    }
}

/// Reads the touched planets into a `Chain`. The revealed planets are returned separately, because they are
/// not yet checked.
pub fn read(contract: &Contract, layout: Layout) -> Result<(Chain, Vec<Reveal>), Error> {
    let touched_count = count(contract, &abi::getNPlanetsCall {}, "touched", MAX_TOUCHED)?;
    let revealed_count = count(contract, &abi::getNRevealedPlanetsCall {}, "revealed", MAX_REVEALED)?;
    let total = (touched_count + revealed_count) as u64;
    let task = contract.node.monitor().task("Reading planets from the contract", "planet", Some(total));
    let mut chain = Chain { address: Some(contract.address.clone()), knows_taken: true, ..Chain::default() };

    for page in pages(touched_count, TOUCHED_PAGE) {
        let call = abi::bulkGetPlanetIdsCall { start: U256::from(page.start), end: U256::from(page.end) };
        let ids = contract.call_for_list(&call, page.len())?;
        chain.taken.extend(ids.into_iter().filter_map(location_id));
        task.advance(page.len() as u64)?;
    }
    let mut revealed = Vec::new();
    for page in pages(revealed_count, REVEALED_PAGE) {
        let call =
            abi::bulkGetRevealedPlanetIdsCall { start: U256::from(page.start), end: U256::from(page.end) };
        let ids = contract.call_for_list(&call, page.len())?;
        revealed.extend(reveals(contract, layout, &ids)?);
        task.advance(page.len() as u64)?;
    }
    Ok((chain, revealed))
}

/// Calls a getter that counts planets, and fails if the count is above `limit`. `kind` names the planets in
/// that error.
pub fn count<C>(contract: &Contract, call: &C, kind: &'static str, limit: usize) -> Result<usize, Error>
where
    C: SolCall<Return = U256>,
{
    let count = contract.call(call)?;
    usize::try_from(count).ok().filter(|&count| count <= limit).ok_or_else(|| {
        let host = contract.node.host().into();
        NodeError::TooManyPlanets { host, kind, count: count.saturating_to(), limit: limit as u64 }.into()
    })
}

pub fn pages(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

fn reveals(contract: &Contract, layout: Layout, ids: &[U256]) -> Result<Vec<Reveal>, Error> {
    let call = abi::bulkGetRevealedCoordsByIdsCall { ids: ids.to_vec() };
    let places = contract.call_for_list(&call, ids.len())?;
    let heads = planet_heads(contract, layout, ids)?;
    let all = ids.iter().zip(places).zip(heads);
    Ok(all.map(|((&id, place), head)| Reveal { id, at: coord(&place), head }).collect())
}

/// Checks the revealed planets of a contract that demands a proof for each reveal. If one of them does not
/// hash to its id, the contract must use a different hash, and this fails.
pub fn verify_all(contract: &Contract, world: &World, reveals: &[Reveal]) -> Result<Vec<Revealed>, Error> {
    let checked = |reveal: &Reveal| match reveal.verified_coords(world.hash()) {
        Some(at) => reveal.planet(contract, at),
        None => Err(reveal.wrong_hash_error(contract)),
    };
    reveals.iter().map(checked).collect()
}

/// Reads each planet's owner, level and type. They cannot be worked out from the id, because an admin can
/// give a planet any level and type.
fn planet_heads(contract: &Contract, layout: Layout, ids: &[U256]) -> Result<Vec<PlanetHead>, Error> {
    let count = ids.len();
    let ids = ids.to_vec();
    Ok(match layout {
        Layout::Round5 | Layout::Arena => {
            let planets = contract.call_for_list(&abi::Round5::bulkGetPlanetsByIdsCall { ids }, count)?;
            planets.into_iter().map(|planet| planet.head).collect()
        }
        Layout::Monorepo => {
            let planets = contract.call_for_list(&abi::Monorepo::bulkGetPlanetsByIdsCall { ids }, count)?;
            planets.into_iter().map(|planet| planet.head).collect()
        }
    })
}

fn big(number: U256) -> BigUint {
    BigUint::from_bytes_be(&number.to_be_bytes::<32>())
}

pub fn location_id(number: U256) -> Option<LocationId> {
    LocationId::from_number(&big(number))
}

/// The contract stores a negative coordinate v as p + v, where p is the field's prime.
fn coord(place: &RevealedCoords) -> Option<Coord> {
    let signed = |residue: U256| {
        let negative = || i32::try_from(BigInt::from(big(residue)) - BigInt::from(modulus())).ok();
        i32::try_from(residue).ok().or_else(negative)
    };
    Some(Coord::new(signed(place.x)?, signed(place.y)?))
}

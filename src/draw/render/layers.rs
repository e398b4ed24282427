//! Overlaying the maps of several layers of a three-dimensional world.

use crate::{
    geometry::{Coverage, Overlap},
    report::{Error, MapProblem},
    store::map::Map,
};

/// Sorts `first` and `others` by layer, lowest first. Fails unless they are different layers of one world.
pub(super) fn sorted<'a>(first: &'a Map, others: &[&'a Map]) -> Result<Vec<&'a Map>, Error> {
    let mut maps = vec![first];
    for &map in others {
        check_same_world(first, map)?;
        if let Some(twin) = maps.iter().find(|other| layer_of(other) == layer_of(map)) {
            return Err(map.error(MapProblem::SameLayer { other: twin.path().into() }));
        }
        maps.push(map);
    }
    maps.sort_by_key(|map| layer_of(map));
    Ok(maps)
}

pub(super) fn layer_of(map: &Map) -> Option<u32> {
    map.world().params.layer
}

fn check_same_world(first: &Map, other: &Map) -> Result<(), Error> {
    if let Some(flat) = [first, other].into_iter().find(|map| layer_of(map).is_none()) {
        return Err(flat.error(MapProblem::NotLayered));
    }
    let mut differences = other.world().differences_apart_from(first.world(), &["LAYER"]);
    let [depth, first_depth] = [other, first].map(|map| map.world().params.depth.unwrap_or(1));
    if depth != first_depth {
        differences.push(format!("DEPTH is {depth}, not {first_depth}"));
    }
    if differences.is_empty() {
        return Ok(());
    }
    Err(other.error(MapProblem::LayerOfOtherWorld { other: first.path().into(), differences }))
}

/// The area that is in both `a` and `b`.
pub(super) fn intersection(a: Coverage, b: Coverage) -> Coverage {
    // Aligned squares never partly overlap. If two squares overlap, the larger contains the smaller.
    let a_within_b = a.squares().filter(|&square| b.overlap(square) == Overlap::Whole);
    let b_within_a = b.squares().filter(|&square| a.overlap(square) == Overlap::Whole);
    a_within_b.chain(b_within_a).collect()
}

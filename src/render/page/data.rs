//! What the page is told about a scene. `web/data.js` declares the same types.

use super::{packed, planets::PlanetTable};
use crate::{
    Error,
    geometry::{Coord, Coverage, Rect, Square},
    hash::{KeyedHash, LocationId, Mimc, Poseidon2},
    rank::{Home, Opening},
    render::{Colouring, marks::Mark, palette, scene::Scene},
    spawn::{SpawnArea, SpawnCheck},
    world::{Biome, Named, PlanetType, Space, VariantArray, World, rules::Site},
};
use serde::Serialize;
use std::{collections::BTreeSet, ops::RangeInclusive};

/// Tables by perlin or by biomebase have an entry for each of these.
const NOISE_VALUES: RangeInclusive<u8> = 0..=32;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageData<'a> {
    title: &'a str,
    rules: &'a str,
    keys: [u64; 3],
    hash: HashData,
    layer: Option<Layer>,
    scale: u32,
    mirror_x: bool,
    mirror_y: bool,
    radius: u32,
    inner_radius: u32,
    rings: Vec<Ring>,
    /// By kind of space, and then by biomebase.
    biomes: Vec<Vec<u8>>,
    names: Names,
    colours: Colours,
    view: Rect,
    colouring: Colouring,
    coverage: Option<String>,
    planets: Option<PlanetTable>,
    homes: Vec<HomeData>,
    targets: BTreeSet<Coord>,
}

/// The world's hash function. Its constants are written in hex, as ids are.
#[derive(Serialize)]
#[serde(tag = "name", rename_all = "lowercase")]
enum HashData {
    /// It has every round's constant, because the noise may take more rounds than ids do.
    Mimc {
        rounds: usize,
        constants: Vec<LocationId>,
    },
    Poseidon2 {
        constants: Vec<LocationId>,
        diagonal: [LocationId; 4],
    },
}

/// Which layer of a three-dimensional world this is.
#[derive(Serialize)]
struct Layer {
    z: u32,
    depth: u32,
}

/// The rules from one distance outwards, as tables by perlin, so that the page needs to know no fork.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Ring {
    from_distance_squared: u64,
    space: Vec<u8>,
    can_spawn: Vec<bool>,
}

#[derive(Serialize)]
struct Names {
    space: Vec<String>,
    biome: Vec<String>,
    r#type: Vec<String>,
    /// Only those that this version of the game has.
    bonus: Vec<String>,
}

#[derive(Serialize)]
struct Colours {
    space: Vec<String>,
    biome: Vec<String>,
    rim: String,
    target: String,
    feed: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HomeData {
    at: Coord,
    score: Option<f64>,
    percentile: Option<f64>,
    reasons: Option<String>,
    link: Option<String>,
    if_taken: Option<Coord>,
    /// Up to when the link holds, if not for ever.
    expiry: Option<String>,
    /// The name of a marked place.
    label: Option<String>,
    is_provisional: bool,
    opening: Option<Opening>,
}

impl<'a> PageData<'a> {
    pub fn new(scene: &Scene<'a>) -> Result<Self, Error> {
        let picture = scene.picture;
        let world = picture.world;
        let params = &world.params;
        Ok(Self {
            title: &picture.title,
            rules: world.rule_set.name,
            keys: params.keys(),
            hash: HashData::new(world),
            layer: params.layer.zip(params.depth).map(|(z, depth)| Layer { z, depth }),
            scale: params.perlin_length_scale,
            mirror_x: params.perlin_mirror_x,
            mirror_y: params.perlin_mirror_y,
            radius: world.radius(),
            inner_radius: world.rules.radii().inner,
            rings: rings(world),
            biomes: biome_table(world),
            names: Names {
                space: Space::names(),
                biome: Biome::names(),
                r#type: PlanetType::names(),
                bonus: world.rules.bonuses().iter().map(|bonus| bonus.to_string()).collect(),
            },
            colours: Colours {
                space: css_colours(Colouring::Space),
                biome: css_colours(Colouring::Biome),
                rim: palette::RIM.css(),
                target: palette::TARGET.css(),
                feed: palette::FEED.css(),
            },
            view: scene.view,
            colouring: picture.colouring,
            coverage: scene.coverage.as_ref().map(packed_squares),
            planets: picture
                .map
                .map(|map| PlanetTable::new(map, &picture.filter, &picture.monitor))
                .transpose()?,
            homes: homes(scene)?,
            targets: scene.targets(),
        })
    }
}

impl HashData {
    fn new(world: &World) -> Self {
        match world.hash() {
            KeyedHash::Mimc(Mimc { key, rounds, .. }) => {
                let constants = Mimc::new(key, Mimc::FULL_ROUNDS).constants().iter().copied();
                Self::Mimc { rounds, constants: constants.map(LocationId::from).collect() }
            }
            KeyedHash::Poseidon2(_) => Self::Poseidon2 {
                constants: Poseidon2::constants().in_order().map(LocationId::from).collect(),
                diagonal: Poseidon2::DIAGONAL.map(LocationId::from),
            },
        }
    }
}

impl HomeData {
    fn unranked(opening: &Opening) -> Self {
        Self {
            is_provisional: opening.still_to_scan.is_some(),
            label: (!opening.targets.is_empty()).then(|| opening.seconds.to_string()),
            reasons: (!opening.targets.is_empty())
                .then(|| format!("{}: {}", opening.arrival(), opening.route_summary())),
            opening: Some(opening.clone()),
            ..Self::place(opening.home.at)
        }
    }

    fn marked(mark: &Mark) -> Self {
        Self { reasons: mark.facts.clone(), label: Some(mark.label.clone()), ..Self::place(mark.at) }
    }

    fn place(at: Coord) -> Self {
        Self {
            at,
            score: None,
            percentile: None,
            reasons: None,
            link: None,
            if_taken: None,
            expiry: None,
            label: None,
            is_provisional: false,
            opening: None,
        }
    }

    fn new(scene: &Scene, home: &Home) -> Result<Self, Error> {
        let picture = scene.picture;
        let at = home.planet.at;
        let opening = match &scene.opening {
            Some(opening) if opening.home.at == at => Some(opening.clone()),
            _ if home.race.is_some() => home.race_plan().cloned(),
            _ if picture.map.is_some() && home.score.is_some() => Some(picture.play_opening(at)?),
            _ => None,
        };
        Ok(Self {
            at,
            score: home.score,
            percentile: home.percentile,
            reasons: home.race_note().or_else(|| home.reasons.as_ref().map(ToString::to_string)),
            link: home.link().map(|link| link.in_address(&picture.game_url)),
            if_taken: home.if_taken,
            expiry: home.link_expiry.map(|expiry| expiry.to_string()),
            label: home.race_result(),
            is_provisional: home.still_to_scan.is_some(),
            opening,
        })
    }
}

fn homes(scene: &Scene) -> Result<Vec<HomeData>, Error> {
    let task = scene.picture.monitor.task("Playing openings", "opening", Some(scene.homes.len() as u64));
    let mut homes: Vec<_> = scene.marks.iter().map(HomeData::marked).collect();
    for home in &scene.homes {
        homes.push(HomeData::new(scene, home)?);
        task.advance(1)?;
    }
    // The page plays openings from its list of homes, so the one that was asked for must be there.
    let is_unlisted = |opening: &&Opening| homes.iter().all(|home| home.at != opening.home.at);
    homes.extend(scene.opening.as_ref().filter(is_unlisted).map(HomeData::unranked));
    Ok(homes)
}

fn rings(world: &World) -> Vec<Ring> {
    let check = SpawnCheck::to_join(world);
    let ring = |distance_squared: u64| {
        let sites = NOISE_VALUES.map(|perlin| Site { distance_squared, perlin });
        Ring {
            from_distance_squared: distance_squared,
            space: sites.clone().map(|site| world.rules.space(site) as u8).collect(),
            can_spawn: sites.map(|site| check.allows(world, site)).collect(),
        }
    };
    SpawnArea::new(world).ring_starts(check).into_iter().map(ring).collect()
}

fn biome_table(world: &World) -> Vec<Vec<u8>> {
    let row = |&space: &Space| NOISE_VALUES.map(|biomebase| world.biome(space, biomebase) as u8).collect();
    Space::VARIANTS.iter().map(row).collect()
}

fn css_colours(colouring: Colouring) -> Vec<String> {
    colouring.key(false).into_iter().map(|(_, colour)| colour.css()).collect()
}

fn packed_squares(coverage: &Coverage) -> String {
    let numbers = |square: Square| [square.corner.x, square.corner.y, square.side.ilog2() as i32];
    packed(coverage.squares().flat_map(numbers))
}

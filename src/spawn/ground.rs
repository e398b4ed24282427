//! Where a home could be, from the terrain alone.

use crate::{
    geometry::{CHUNK, Coord, Spiral, Square, best_first, squared},
    hash::Noise,
    world::{Planet, PlanetType, Terrain, World, level_chances, rules::Site},
};
use std::collections::BTreeSet;

/// Whose consent a place needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    /// The client's search stops there.
    Client,
    /// The contract allows it.
    Contract,
    /// Both do, so a player can join there.
    Both,
}

impl Judge {
    /// The judge whose ground is drawn as a world's spawn band.
    pub fn of_band(world: &World) -> Self {
        if world.rules.spawns_by_hand() { Self::Contract } else { Self::Both }
    }

    pub fn allows(self, world: &World, site: Site) -> bool {
        (self == Self::Contract || world.rules.client_allows(site))
            && (self == Self::Client || world.rules.contract_allows(site))
    }

    /// Whether this judge takes `planet` for a home, if it is untouched.
    pub fn accepts(self, world: &World, planet: &Planet) -> bool {
        let plain = (0, PlanetType::Planet);
        self.allows(world, Site::new(planet.at, planet.perlin))
            && (self == Self::Contract || world.rules.client_view(planet) == plain)
            && (self == Self::Client || (planet.level, planet.kind) == plain)
    }
}

/// Whether a client can prove that it is near the radius it claims. Close to the origin it cannot,
/// and the player is left unable to join.
pub fn is_provable(at: Coord) -> bool {
    let site = Site::new(at, 0);
    98 * u128::from(site.claimed_radius()).pow(2) < 100 * u128::from(site.distance_squared)
}

pub struct SpawnGround<'w> {
    terrain: Terrain<'w>,
    /// The greatest squared distances at which spawning can be allowed before it stops being so.
    edges: Vec<u64>,
}

impl<'w> SpawnGround<'w> {
    pub fn new(world: &'w World) -> Self {
        let radii = world.rules.borders().iter().copied().chain([world.radius()]).map(u64::from);
        let edges = radii
            .flat_map(|radius| [radius.pow(2).saturating_sub(1), radius.pow(2), (radius + 1).pow(2) - 1])
            .collect();
        Self { terrain: world.terrain(), edges }
    }

    /// False only if `judge` allows no cell of `square`.
    pub fn may_allow(&mut self, judge: Judge, square: Square) -> bool {
        let world = self.terrain.world;
        self.may_hold(square, |site| judge.allows(world, site))
    }

    /// The cell inside the world that is nearest to `from` and passes `test`, up to `limit` away.
    pub fn nearest(world: &World, from: Coord, limit: u32, test: impl Fn(Site) -> bool) -> Option<Coord> {
        let (mut ground, mut terrain) = (SpawnGround::new(world), world.terrain());
        let distance = |square: Square| square.rect().nearest(from).distance_squared(from);
        let wanted = |square| {
            (distance(square) <= squared(limit) && ground.may_hold(square, &test)).then(|| distance(square))
        };
        let mut best: Option<(u128, Coord)> = None;
        for chunk in best_first(CHUNK, wanted) {
            if best.is_some_and(|(least, _)| least <= distance(chunk)) {
                break;
            }
            let passing =
                chunk.rect().coords().filter(|&at| world.region().contains(at) && test(terrain.site(at)));
            best = passing.map(|at| (at.distance_squared(from), at)).chain(best).min();
        }
        best.map(|(_, at)| at)
    }

    /// False only if no cell of `square` inside the world passes `test`.
    fn may_hold(&mut self, square: Square, test: impl Fn(Site) -> bool) -> bool {
        let world = self.terrain.world;
        let (nearest, farthest) = square.rect().distances_squared(Coord::ORIGIN);
        let (nearest, farthest) = (nearest as u64, farthest as u64);
        if nearest > u64::from(world.radius()).pow(2) {
            return false;
        }
        // A stretch of allowed distances ends at an edge, or else reaches the square's far corner.
        let distances =
            self.edges.iter().copied().filter(|edge| (nearest..farthest).contains(edge)).chain([farthest]);
        let allowed =
            |perlin| distances.clone().any(|distance_squared| test(Site { distance_squared, perlin }));
        self.terrain.perlin.range(square).any(allowed)
    }

    /// The squared distances from the origin, zero included, at which a space type or `judge`'s
    /// answer can change. Between two of them, both depend on the perlin alone.
    pub fn ring_starts(&self, judge: Judge) -> Vec<u64> {
        let mut starts: BTreeSet<u64> = self.edges.iter().map(|edge| edge + 1).chain([0]).collect();
        let stretches: Vec<_> =
            starts.iter().copied().zip(starts.iter().skip(1).map(|next| next - 1)).collect();
        for ((mut low, mut high), perlin) in
            stretches.into_iter().flat_map(|stretch| Noise::RANGE.map(move |perlin| (stretch, perlin)))
        {
            let allows =
                |distance_squared| judge.allows(self.terrain.world, Site { distance_squared, perlin });
            if allows(high) {
                while low < high {
                    let middle = low.midpoint(high);
                    (low, high) = if allows(middle) { (low, middle) } else { (middle + 1, high) };
                }
                starts.insert(low);
            }
        }
        starts.into_iter().collect()
    }

    /// Whether the client's search looks into `chunk` at all.
    pub fn is_searched(&mut self, chunk: Square) -> bool {
        let (world, center) = (self.terrain.world, chunk.center());
        let inward =
            |coordinate: i32| (i64::from(coordinate).abs() - i64::from(CHUNK / 2)).pow(2).unsigned_abs();
        let (distance_squared, radii) = (inward(center.x) + inward(center.y), world.rules.radii());
        (u64::from(radii.inner).pow(2)..u64::from(radii.outer).pow(2)).contains(&distance_squared)
            && world.params.in_spawn_band((self.terrain.perlin.at(center).hundredths() / 100) as u8)
    }

    /// A cell of `square` on which a link could land a player.
    pub fn find_in(&mut self, square: Square) -> Option<Coord> {
        if !self.may_allow(Judge::Both, square) {
            return None;
        }
        if square.side > CHUNK {
            return square.quarters().into_iter().find_map(|quarter| self.find_in(quarter));
        }
        let world = self.terrain.world;
        self.is_searched(square).then_some(())?;
        square.rect().coords().find(|&at| is_provable(at) && Judge::Both.allows(world, self.terrain.site(at)))
    }

    /// The squares of this side that hold spawn ground, nearest to `from` first.
    pub fn squares(world: &'w World, side: u32, from: Coord) -> impl Iterator<Item = Square> + Send {
        let (mut rough, mut exact) = (Self::new(world), Self::new(world));
        let distance = move |square: Square| square.rect().nearest(from).distance_squared(from);
        best_first(side, move |square| rough.may_allow(Judge::Both, square).then(|| distance(square)))
            .filter(move |&square| exact.find_in(square).is_some())
    }

    /// The chunks in which the client's search from `center` could stop, in its order.
    pub fn search_order(&mut self, center: Coord) -> impl Iterator<Item = Square> {
        // Most searches end within this many steps. Beyond, empty stretches are skipped whole.
        const NEAR: u64 = 33 * 33;
        let spiral = Spiral { start: Square::chunk(center) };
        let mut far_ground = Self::new(self.terrain.world);
        let far = best_first(CHUNK, move |square| {
            far_ground.may_allow(Judge::Client, square).then(|| spiral.step(square))
        });
        let near = (0..NEAR).filter_map(move |step| spiral.square(step));
        near.chain(far.filter(move |&chunk| spiral.step(chunk) >= NEAR))
            .filter(|&chunk| self.is_searched(chunk))
    }
}

/// Why no search for a home can ever end in this world, if that is so.
pub fn why_no_homes(world: &World) -> Option<String> {
    if world.rules.spawns_by_hand() {
        let usable = |planet: &Planet| {
            world.is_spawn_planet(planet)
                && Judge::Contract.allows(world, Site::new(planet.at, planet.perlin))
        };
        let none = "this world has MANUAL_SPAWN, but none of the placed spawn planets that dfmap was told of is on spawn ground";
        return (!world.known_planets().iter().any(usable)).then(|| none.into());
    }
    let params = &world.params;
    if SpawnGround::squares(world, 256, Coord::ORIGIN).next().is_none() {
        return Some(format!(
            "this world has no spawn ground: within its radius of {}, nowhere that players may spawn has a perlin from \
             {} to below {} (INIT_PERLIN_MIN and INIT_PERLIN_MAX). A larger --world-radius may reach some, and \
             `dfmap keys` finds terrain that has it",
            world.radius(),
            params.init_perlin_min,
            params.init_perlin_max
        ));
    }
    lacks_level_0(world).then(|| {
        "this world has no homes: its level thresholds and type weights leave practically no planet of level 0 to spawn on, so a search for one never ends".into()
    })
}

/// Whether, wherever the client might stop, fewer than one planet in a million could be a home.
pub fn lacks_level_0(world: &World) -> bool {
    let at_edge = |distance_squared| Noise::RANGE.map(move |perlin| Site { distance_squared, perlin });
    let edges = SpawnGround::new(world).edges.into_iter().flat_map(at_edge);
    edges.filter(|&site| Judge::Client.allows(world, site)).all(|site| {
        let (chances, space) = (level_chances(world, site), world.rules.space(site));
        let is_on_border = world.rules.borders().iter().any(|&border| site.versus(border).is_eq());
        let has_plain_ones = (0..=255).any(|roll| world.rules.kind(space, 0, roll) == PlanetType::Planet);
        is_on_border || !has_plain_ones || chances[0] <= 1e-6 * chances.iter().sum::<f64>()
    })
}

//! The worlds in which the simulator is measured. They have round 5's parameters, a five-round hash, and keys that the
//! planner was not tuned on.

use crate::support::{kept, report};
use dfmap::{
    HomeStatus, Map, Monitor, Rect, Scanner, World,
    internal::{
        lobby::KeySearch,
        rank::homes_in,
        sim::{PLAYER, Plan, PlanetGraph, PlanetIndex, PlaySettings, Reach, engine::Game},
        world::PlanetSource,
    },
};
use std::env;

/// The number of worlds that `--worlds=N` asks for. The default is 8.
pub fn world_count() -> usize {
    env::args().find_map(|argument| argument.strip_prefix("--worlds=")?.parse().ok()).unwrap_or(8)
}

/// The first number of the fresh runs. No ranking uses these runs.
pub const FRESH: u64 = 1000;

/// The first `count` worlds, counting keys from 1, in which at least 3% is spawn area, so that a lobby fits.
pub fn worlds(radius: u32, count: usize) -> Vec<World> {
    let with = |world: World, (key, value): (&str, u64)| world.with(key, &value.to_string()).unwrap();
    let base = [("MIMC_ROUNDS", 5), ("WORLD_RADIUS_MIN", radius.into())]
        .into_iter()
        .fold(World::preset("round5").unwrap(), with);
    let mut keys: Vec<_> = KeySearch::trying(59)
        .starting_at(1)
        .run(&base, &Monitor::new())
        .unwrap()
        .iter()
        .filter(|trial| trial.spawn_share >= 0.03)
        .map(|trial| trial.key)
        .collect();
    keys.sort_unstable();
    let world = |key: u64| {
        [("SPACETYPE_KEY", key), ("PLANETHASH_KEY", key + 100), ("BIOMEBASE_KEY", key + 200)]
            .into_iter()
            .fold(base.clone(), with)
    };
    keys.into_iter().take(count).map(world).collect()
}

pub fn scanned(name: &str, world: &World) -> Map {
    let mut map = Map::edit(kept(name), world).unwrap();
    Scanner::new().scan(&mut map, world.region()).unwrap();
    map
}

pub fn graph<'w>(map: &Map, world: &'w World, play: &PlaySettings) -> PlanetGraph<'w> {
    let planets = map.planets(world.region()).map(Result::unwrap).collect();
    PlanetGraph::new(world, planets, Reach::new(world, play))
}

pub fn whole(map: &Map) -> Rect {
    let radius = i64::from(map.world().radius());
    Rect::new(-radius, -radius, radius, radius).unwrap()
}

pub fn ranked_homes(map: &Map, graph: &PlanetGraph) -> Vec<PlanetIndex> {
    let homes = homes_in(graph, &map.scanned_area().unwrap(), whole(map)).into_iter();
    homes.filter(|(_, home)| home.status == HomeStatus::Ranked).map(|(index, _)| index).collect()
}

/// Up to `count` of `homes`, evenly spaced through the list.
pub fn some_of(homes: &[PlanetIndex], count: usize) -> Vec<PlanetIndex> {
    homes.iter().copied().step_by(homes.len().div_ceil(count)).collect()
}

/// What `plan` scores under `play`, whichever goal the plan was made for.
pub fn score_of_plan(graph: &PlanetGraph, home: PlanetIndex, plan: &Plan, play: &PlaySettings) -> f64 {
    let mut game = Game::new(graph, &[home]);
    for (time, action) in plan.actions() {
        game.run_until(time);
        game.act(PLAYER, action).unwrap();
    }
    game.run_until(play.horizon);
    play.goal.measure(&game, PLAYER)
}

/// Each figure's name, its number of decimals, and its value in each world.
#[derive(Default)]
pub struct Figures(Vec<(String, usize, Vec<f64>)>);

impl Figures {
    pub fn note(&mut self, name: &str, decimals: usize, value: f64) {
        eprintln!("{name}: {value:.decimals$}");
        match self.0.iter_mut().find(|(known, ..)| known == name) {
            Some((.., values)) => values.push(value),
            None => self.0.push((name.into(), decimals, vec![value])),
        }
    }

    pub fn report(&self) {
        self.0.iter().for_each(|(name, decimals, values)| report(name, values, *decimals));
    }
}

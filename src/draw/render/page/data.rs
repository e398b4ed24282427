//! What the page is told about a scene.

use super::lattice::{Lattice, terrain_area};
use crate::{
    draw::{
        render::{scene::Scene, shown_planets::ShownPlanets},
        view::{
            HomeList, HomeRow, MAX_PLANETS, PlanetTable, Profiles, WorldData, packed_coverage, whole_world,
        },
    },
    game::world::{Filter, Levels, PlanetSource},
    geometry::{Coord, Coverage, Overlap, Rect, Region},
    report::{Error, Shortage},
    text::grouped,
};
use serde::Serialize;

const TERRAIN_ONLY: &str = "This page has only terrain. Planets and homes need a map: run `dfmap explore` to \
                            scan this world, and render the map that it writes.";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PageData {
    world: WorldData,
    lattice: Lattice,
    coverage: Option<String>,
    planets: Option<PlanetTable>,
    /// Whether a filter or the page's limit left out some planets. Planets that a region left out do not
    /// count.
    is_partial: bool,
    /// What the page lacks, and why.
    notices: Vec<String>,
    homes: HomeList,
    chosen_home: Option<Coord>,
}

impl PageData {
    pub(super) fn new(scene: &Scene) -> Result<Self, Error> {
        let picture = scene.picture;
        let filter = &picture.filter;
        let mut world = WorldData::new(picture.world, picture.shown_title());
        world.show_keys(picture.world, picture.shows_keys());
        world.view = scene.view;
        world.colouring = picture.colouring;
        world.targets = scene.targets();
        world.overlay = scene.overlay.clone();
        let mut notices = Vec::new();
        let mut is_partial = filter.is_selective();
        let mut planets = None;
        if let Some(map) = picture.map {
            world.regions = regions_that_cut(filter, &scene.coverage_of_any);
            notices.extend(world.regions.iter().copied().map(region_notice));
            notices.extend(is_partial.then(|| filter_notice(filter)));
            let mut shown = ShownPlanets::choose(&[map], filter, MAX_PLANETS, &picture.monitor)?;
            is_partial |= shown.leaves_some_out();
            notices.extend(shown.leaves_some_out().then(|| limit_notice(&shown)));
            for planets in &mut shown.by_level {
                planets.sort_unstable_by_key(|shown| shown.planet.at);
            }
            let sorted = shown.by_level.iter().flatten().map(|shown| &shown.planet);
            planets = Some(Profiles::default().table(picture.world, sorted));
        } else if scene.marks.is_empty() {
            notices.push(TERRAIN_ONLY.into());
        }

        let wanted = scene.coverage_of_any.bounds().into_iter().fold(whole_world(picture.world), Rect::hull);
        let wanted = wanted.hull(scene.view);
        let area = terrain_area(picture.world, wanted, scene.view);
        if area.intersection(wanted) != Some(wanted) {
            notices.push(format!(
                "A page cannot hold so much of this terrain, so the terrain outside {} is left out. To see \
                 more, render another view.",
                corners(area)
            ));
        }
        Ok(Self {
            world,
            lattice: Lattice::new(picture.world, area, &picture.monitor)?,
            coverage: scene.coverage.as_ref().map(packed_coverage),
            planets,
            is_partial,
            notices,
            homes: homes(scene)?,
            chosen_home: scene.opening.as_ref().map(|opening| opening.home.at),
        })
    }
}

fn homes(scene: &Scene) -> Result<HomeList, Error> {
    let picture = scene.picture;
    let world = picture.world;
    let source = picture.map.map(|map| map as &dyn PlanetSource);
    let play = picture.query.play(world);
    let mut list = HomeList::new(world, source, &scene.homes, &play, &picture.game_url, &picture.monitor)?;
    if let Some(rank) = scene.rank_of_home {
        list.set_rank(rank);
    }
    for (number, mark) in (1..).zip(&scene.marks) {
        let facts = mark.facts.clone().unwrap_or_default();
        list.homes.push(HomeRow::place(mark.at, Some(number), mark.label.clone(), facts));
        list.title = "Marked places";
    }
    match (&scene.opening, scene.shortage) {
        (Some(opening), _) => list.add_opening(world, opening),
        (None, Some(shortage)) => {
            list.add_shortage(shortage);
            if matches!(shortage, Shortage::NoneScanned | Shortage::SurroundingsNotScanned { .. }) {
                list.remarks.push("Run `dfmap explore` on this map to scan more.".into());
            }
        }
        (None, None) => {}
    }
    Ok(list)
}

/// Returns the filter's regions that leave out part of the scanned area.
fn regions_that_cut(filter: &Filter, scanned: &Coverage) -> Vec<Region> {
    let cuts =
        |region: &Region| scanned.squares().any(|square| region.overlap(square.rect()) != Overlap::Whole);
    filter.regions.iter().copied().filter(cuts).collect()
}

fn corners(rect: Rect) -> String {
    format!("the rectangle from ({}, {}) to ({}, {})", rect.x0, rect.y0, rect.x1, rect.y1)
}

fn region_notice(region: Region) -> String {
    let area = match region {
        Region::Rect(rect) => corners(rect),
        Region::Disc { center, radius } => format!("the area within {} of {center}", grouped(radius)),
    };
    format!(
        "This page was made for {area}. The planets beyond it are left out, and their area is cross-hatched."
    )
}

fn filter_notice(filter: &Filter) -> String {
    fn names<T: ToString>(items: impl IntoIterator<Item = T>, joint: &str) -> String {
        let names: Vec<_> = items.into_iter().map(|item| item.to_string().replace('-', " ")).collect();
        names.join(joint)
    }
    let parts = [
        ("level", names(Some(filter.levels).filter(|&levels| levels != Levels::default()), "")),
        ("type", names(&filter.kinds, " or ")),
        ("space", names(&filter.spaces, " or ")),
        ("biome", names(&filter.biomes, " or ")),
        ("bonus", names(filter.bonuses.iter(), " and ")),
        ("artifact", names(&filter.artifacts, " or ")),
    ];
    let given = parts.iter().filter(|(_, values)| !values.is_empty());
    let terms = names(given.map(|(name, values)| format!("{name} {values}")), "; ");
    format!("This page was made with a filter: {terms}. All other planets are left out.")
}

fn limit_notice(shown: &ShownPlanets) -> String {
    let ShownPlanets { least_level, one_in, .. } = shown;
    let left_out = match one_in {
        ..=1 => format!("the planets below level {least_level}"),
        _ => format!("all but 1 in {one_in} planets of level {least_level}"),
    };
    format!("A page can hold {} planets, so {left_out} are left out.", grouped(MAX_PLANETS as u64))
}

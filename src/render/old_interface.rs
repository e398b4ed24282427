//! What `dfmap explore` calls in place of [`Picture`].

pub(crate) use super::{Colouring as Layer, framing::whole_world as world_view};
use super::{Picture, picture::Homes};
use crate::{Error, Home, Map, Rect, World, rank::Opening, world::Filter};
use std::path::Path;

pub(crate) struct Scene<'a> {
    pub title: &'a str,
    pub world: &'a World,
    pub map: Option<&'a Map>,
    pub bounds: Rect,
    pub layer: Layer,
    pub filter: Filter,
    pub homes: &'a [Home],
    pub openings: &'a [Opening],
}

pub(crate) fn write_png(scene: &Scene, size: u32, bare: bool, path: &Path) -> Result<(), Error> {
    let mut picture = scene.map.map_or(Picture::of_world(scene.world), Picture::of_map);
    picture.homes = Homes::Given(scene.homes);
    picture.opening_from = scene.openings.first().map(|opening| opening.home.at);
    let picture = picture.title(scene.title).view(scene.bounds).colouring(scene.layer);
    picture.filter(scene.filter.clone()).size(size).bare(bare).write_png(path).map(drop)
}

//! Draws round 5's biomes, and then the map that the `homes` example scans.

use dfmap::{Colouring, Error, Map, Picture, Query, Scanner, World};

fn main() -> Result<(), Error> {
    let world = World::preset("round5")?;
    Picture::of_world(&world).colouring(Colouring::Biome).write_png("maps/biomes.png")?;

    let map = Map::open("maps/round5.dfmap")?;
    let ranking = Query::new().top(5).rank(&map, &mut Scanner::new())?;
    let picture = Picture::of_map(&map).title("Round 5").view_scanned_area().homes(&ranking);
    picture.write_png("maps/homes.png")?;
    picture.write_page("maps/homes.html")?;
    Ok(())
}

//! Scans round 5's spawn band, and lists the best homes.

use dfmap::{Coord, Error, Map, Region, Scanner, World, best_homes};

fn main() -> Result<(), Error> {
    let mut map = Map::edit("maps/round5.dfmap", &World::preset("round5")?)?;
    let summary = Scanner::new().scan(&mut map, Region::disc(Coord::new(0, 6850), 1500))?;
    println!("found {} planets in {:.1?}", summary.planets, summary.time);

    for home in best_homes(&map, 3)? {
        if let (Some(Coord { x, y }), Some(score)) = (home.search_center, home.score) {
            println!("{} scores {score}: ?searchCenter={x},{y}", home.planet.at);
        }
    }
    Ok(())
}

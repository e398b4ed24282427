//! Scans a disc of any world, with progress, and lists its large planets.
//!
//! Usage: `cargo run --release --example scan -- [WORLD]`

use dfmap::{Coord, Error, Map, Monitor, Region, Scanner, WorldReader};

fn main() -> Result<(), Error> {
    let source = std::env::args().nth(1).unwrap_or("round5".into());
    let loaded = WorldReader::new().read(source)?;
    loaded.world.warnings().for_each(|warning| eprintln!("warning: {warning}"));

    let monitor = Monitor::new().on_progress(|progress| eprint!("\r{} cells", progress.done));
    let mut map = Map::edit(format!("maps/{}.dfmap", loaded.name), &loaded.world)?;
    let disc = Region::disc(Coord::ORIGIN, 1000);
    let summary = Scanner::new().monitor(monitor).scan(&mut map, disc)?;
    eprintln!("\rFound {} new planets in {:.1?}", summary.planets, summary.time);

    for planet in map.planets(disc) {
        let planet = planet?;
        if planet.level >= 3 {
            println!("level {} {} at {}", planet.level, planet.kind, planet.at);
        }
    }
    Ok(())
}

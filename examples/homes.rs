//! Explores round 5 for half a minute, and lists the best homes with their links.

use dfmap::{Error, Explore, Map, Query, Scanner, World};

fn main() -> Result<(), Error> {
    let mut map = Map::edit("maps/round5.dfmap", &World::preset("round5")?)?;
    let explore = Explore::new().query(Query::new().top(3));
    let exploration = explore.run(&mut map, &mut Scanner::new())?;

    for home in exploration.ranking.homes {
        if let (Some(link), Some(reasons)) = (home.link(), &home.reasons) {
            println!("{link} lands on {}, which {reasons}", home.planet.at);
        }
    }
    Ok(())
}

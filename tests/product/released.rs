//! A program written against version 0.1.0's exports. It must keep compiling, and keep working, unchanged.

use crate::support::Sandbox;
use dfmap::{
    Biome, Bonus, Coord, Error, Home, KernelChoice, LocationId, Map, Planet, PlanetType, Rect, Region,
    Scanner, Space, Stats, Summary, World, best_homes,
};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fmt::{Debug, Display},
    hash::Hash,
    io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    str::FromStr,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

/// Reads `text`, with every trait that the names and ids of 0.1.0 have.
fn read<T>(text: &str) -> T
where
    T: Copy + Debug + Display + Ord + Hash + Serialize + FromStr<Err = String> + Send + Sync,
{
    text.parse().unwrap()
}

fn through_json<T: Serialize + DeserializeOwned + Copy + Debug + Eq>(value: T) -> String {
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), value);
    json
}

fn sendable<T: Send>(value: T) -> T {
    value
}

fn shareable<T: Send + Sync + Debug>(value: T) -> T {
    value
}

#[test]
fn names_and_shapes() {
    assert_eq!(read::<Space>("Deep Space"), Space::DeepSpace);
    assert_eq!(read::<PlanetType>("spacetime_rip"), PlanetType::SpacetimeRip);
    assert_eq!(format!("{:>6}", read::<Biome>("lava")), "  lava");
    assert_eq!(serde_json::to_string(&read::<Bonus>("energy-cap")).unwrap(), r#""energy-cap""#);
    assert_eq!(
        [Space::DeadSpace as u8, PlanetType::Quasar as u8, Biome::Corrupted as u8, Bonus::SpaceJunk as u8],
        [3, 4, 9, 5]
    );
    let bytes: [u8; 32] = *read::<LocationId>("0x1ff").bytes();
    assert_eq!(bytes[30..], [1, 255]);

    let at: Coord = read("(3, -4)");
    assert_eq!((at, at.distance(Coord::ORIGIN)), (Coord { x: 3, y: -4 }, 5.0));
    assert_eq!(<[i32; 2]>::from(Coord::from([1, 2])), [1, 2]);
    let rect: Rect = "0,0,2,1".parse().unwrap();
    assert_eq!((Rect::new(0, 0, 2, 1), Rect::try_from([0, 0, 2, 1])), (Some(rect), Ok(rect)));
    assert_eq!(rect.coords().collect::<Vec<_>>(), [Coord::new(0, 0), Coord::new(1, 0)]);
    assert_eq!(Region::from(rect), Region::Rect(rect));
    assert_eq!(Region::disc(at, 9), Region::Disc { center: at, radius: 9 });
    assert_eq!(through_json(Region::disc(at, 9)), r#"{"disc":{"center":[3,-4],"radius":9}}"#);
    assert_eq!(through_json(rect), "[0,0,2,1]");
}

#[test]
fn scanning_and_ranking() -> Result<(), Error> {
    let sandbox = Sandbox::new();
    let world: World =
        shareable(World::preset("arena")?.with("WORLD_RADIUS", "1500")?.with("INIT_PERLIN_MAX", "30")?);
    let radius: u32 = world.radius();
    let choice: KernelChoice = "cpu".parse().unwrap();
    assert_ne!(choice, KernelChoice::default());
    let scanner = Scanner::default()
        .kernels(choice)
        .threads(NonZeroUsize::MIN)
        .cancel_on(Arc::new(AtomicBool::new(false)));
    let mut map = sendable(Map::edit(sandbox.path("m.dfmap"), &world)?);
    let summary: Summary = shareable(sendable(scanner).scan(&mut map, world.region())?.clone());
    let (cells, planets, _): (u64, u64, Duration) = (summary.cells, summary.planets, summary.time);
    assert!(cells > u64::from(3 * radius * radius) && planets > Summary::default().planets);
    drop(map);

    let map = Map::open(sandbox.path("m.dfmap"))?;
    assert!(map.covers(map.world().region())?);
    let planet: Planet = map.planets(world.region()).next().unwrap()?;
    let Planet { at, id, perlin, biomebase, space, biome, level, kind, .. } = planet;
    let _: (LocationId, u8, u8, Space, Biome, u8, PlanetType, bool) =
        (id, perlin, biomebase, space, biome, level, kind, planet.has(Bonus::Range));
    assert_eq!(world.planet_at(at), Some(planet));
    let stats: Stats = world.stats(&planet);
    let Stats {
        energy_cap,
        energy_growth,
        range,
        speed,
        defense,
        silver_cap,
        silver_growth,
        pirates,
        silver,
        junk,
        ..
    } = stats;
    let _: [u64; 10] =
        [energy_cap, energy_growth, range, speed, defense, silver_cap, silver_growth, pirates, silver, junk];
    assert_ne!(stats, Stats::default());

    let Home { planet, search_center, if_taken, score, .. } = shareable(best_homes(&map, 2)?[1].clone());
    let (center, fallback, score): (Option<Coord>, Option<Coord>, Option<f64>) =
        (search_center, if_taken, score);
    assert!(center.unwrap().distance(planet.at) < 12.0 && fallback != Some(planet.at) && score > Some(0.0));
    Ok(())
}

#[test]
fn errors() {
    let sandbox = Sandbox::new();
    let variant = |error: Error| match shareable(error) {
        Error::Config(message) | Error::Kernel(message) | Error::Request(message) => ("message", message),
        Error::Map { path, problem, .. } => {
            ("map", format!("{}{problem}", PathBuf::as_path(&path).display()))
        }
        Error::File { path, error, .. } => {
            ("file", format!("{}{:?}", path.display(), io::Error::kind(&error)))
        }
        Error::Interrupted => ("interrupted", String::new()),
        other => panic!("0.1.0 has no such error: {other:?}"),
    };
    assert!(matches!(World::preset("chess"), Err(Error::Config(_))));
    assert!(matches!(World::preset("round5").unwrap().with("PLANET_RARITY", "0"), Err(Error::Config(_))));
    assert_eq!(
        variant(World::from_file(Path::new("absent")).unwrap_err()),
        ("file", "absentNotFound".into())
    );
    assert_eq!(variant(Map::open(sandbox.write("text", "words")).err().unwrap()).0, "map");
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::Request("why".into()).into();
    assert_eq!(boxed.to_string(), "why");
}

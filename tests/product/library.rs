//! A program can do what the commands do, and gets the same answers.

mod jobs;

use crate::support::*;
use dfmap::{
    Coord, Error, Explore, HomeStatus, Link, Map, Monitor, Query, Region, Scanner, SourceError, SpawnError,
    World, WorldReader,
};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

#[test]
fn any_world_is_read_with_its_warnings() {
    let sandbox = Sandbox::dense();
    let reader = WorldReader::new().set("DISABLE_ZK_CHECKS", "true");
    for source in ["round5".into(), data("dense.toml"), sandbox.path("dense.dfmap")] {
        let loaded = reader.read(&source).unwrap();
        assert!(loaded.world.warnings().any(|warning| warning.contains("mock hash")));
        assert_eq!(loaded.map.is_some(), source.ends_with("dense.dfmap"));
    }
    let address = "0x26B862f640357268Bd2d9E95bc81553a2Aa81D7E";
    for source in [
        address.into(),
        format!("https://game.example/play/{address}/?a=1"),
        format!("https://game.example/#/{address}"),
    ] {
        assert!(matches!(reader.read(source), Err(Error::Source(SourceError::NodeNeeded(_)))));
    }
}

#[test]
fn exploring_reports_progress_and_gives_the_commands_homes() {
    let sandbox = Sandbox::new();
    let world = World::from_file(data("dense.toml")).unwrap().with("MIMC_ROUNDS", "5").unwrap();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let seen = reports.clone();
    let monitor = Monitor::new().on_progress(move |progress| seen.lock().unwrap().push(*progress));
    let mut scanner = Scanner::new().monitor(monitor);
    let query =
        Query::new().top(3).horizon(Duration::from_secs(900)).avoid(Region::disc(Coord::new(-400, 0), 200));
    let mut map = Map::edit(sandbox.path("m.dfmap"), &world).unwrap();
    let exploration = Explore::new().whole_world().query(query).run(&mut map, &mut scanner).unwrap();
    drop(map);

    let reports = reports.lock().unwrap().clone();
    assert!(
        reports.iter().any(|progress| progress.done == exploration.scan.cells && progress.share == Some(1.0))
    );
    assert!(reports.iter().any(|progress| progress.task == "Ranking homes" && progress.done > 100));
    let rows = sandbox.json("spawn m.dfmap --top 3 --horizon 15m --avoid -400,0,200");
    assert_eq!([exploration.ranking.homes.len(), list(&rows).len()], [3, 3]);
    for (home, row) in exploration.ranking.homes.iter().zip(list(&rows)) {
        assert_eq!((home.status, home.score), (HomeStatus::Ranked, row["score"].as_f64()));
        assert_eq!(home.explanation().unwrap(), row["reasons"]);
        let link: Link = row["link"].as_str().unwrap().parse().unwrap();
        assert_eq!(home.link(), Some(link));
        assert_eq!(link.follow(&world, &[], &mut scanner).unwrap().planet, home.planet);
        assert_eq!(
            Some(link.follow(&world, &[home.planet.id], &mut scanner).unwrap().planet.at),
            home.if_taken
        );
    }
}

#[test]
fn without_a_time_limit_exploring_goes_on_until_a_home_is_ranked() {
    let sandbox = Sandbox::new();
    let world = World::preset("round5").unwrap().with("MIMC_ROUNDS", "20").unwrap();
    let warnings = Arc::new(Mutex::new(String::new()));
    let seen = warnings.clone();
    let mut scanner =
        Scanner::new().monitor(Monitor::new().on_warning(move |warning| *seen.lock().unwrap() += warning));
    let mut map = Map::edit(sandbox.path("m.dfmap"), &world).unwrap();
    let mut run = |explore: Explore| {
        explore.query(Query::new().horizon(Duration::from_secs(60))).run(&mut map, &mut scanner).unwrap()
    };

    assert!(run(Explore::new().time_limit(Duration::ZERO)).ranking.shortage.is_some());
    assert_eq!(*warnings.lock().unwrap(), "");
    assert!(run(Explore::new().at_least(Duration::ZERO)).ranking.homes[0].link().is_some());
    assert!(warnings.lock().unwrap().contains("goes on until"));
}

#[test]
fn errors_are_typed() {
    let sandbox = Sandbox::new();
    let world = World::preset("round5").unwrap().with("WORLD_RADIUS", "5000").unwrap();
    let mut map = Map::edit(sandbox.path("m.dfmap"), &world).unwrap();
    let error = Explore::new().run(&mut map, &mut Scanner::new()).unwrap_err();
    assert!(matches!(error, Error::Spawn(SpawnError::NoSpawnArea { radius: 5000, .. })), "{error}");
}

//! A program can do what the commands do, and gets the same answers.

use crate::support::*;
use dfmap::{
    Coord, Error, Explore, HomeStatus, Link, Map, Monitor, Query, Region, Scanner, SourceError, SpawnError,
    World, WorldReader,
};
use std::{
    fs,
    path::Path,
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
    assert_eq!(exploration.ranking.homes.len(), 3);
    for (home, row) in exploration.ranking.homes.iter().zip(list(&rows)) {
        assert_eq!((home.status, home.score), (HomeStatus::Ranked, row["score"].as_f64()));
        assert_eq!(home.reasons.as_ref().unwrap().to_string(), row["reasons"]);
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

/// Every source file in `folder`, with its text up to its tests.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() {
            return sources(&path);
        }
        let text = fs::read_to_string(&path).unwrap();
        let name = path.strip_prefix(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
        vec![(
            name.to_string_lossy().replace('\\', "/"),
            text.split("#[cfg(test)]\nmod tests {").next().unwrap().into(),
        )]
    };
    fs::read_dir(folder).unwrap().flat_map(read).filter(|(name, _)| name.ends_with(".rs")).collect()
}

#[test]
fn the_librarys_messages_name_no_flags() {
    let library = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(library.len() > 50);
    for (name, text) in library.iter().filter(|(name, _)| !name.starts_with("cli/")) {
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let names_a_flag =
            |line: &&str| line.split(" --").skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        assert_eq!(code.find(names_a_flag), None, "{name}");
    }
}

#[test]
fn a_module_imports_only_from_those_above_it_in_the_architecture() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page
        .split_once("## Modules")
        .unwrap()
        .1
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split(" |").next());
    let order: Vec<_> =
        rows.flat_map(|names| names.split(['`', ',', ' '])).filter(|name| !name.is_empty()).collect();
    for (name, text) in sources(&root.join("src")) {
        let module = name.split(['/', '.']).next().unwrap();
        if ["lib", "main", "test_support"].contains(&module) {
            continue;
        }
        let place = order
            .iter()
            .position(|listed| *listed == module)
            .unwrap_or_else(|| panic!("{module} is not listed"));
        // Only a GPU's tuning, which is no part of the WebAssembly build, is remembered in a file.
        let later = order[place + 1..].iter().filter(|later| (module, **later) != ("kernel", "files"));
        let imports: Vec<_> =
            text.split("use crate::").skip(1).filter_map(|rest| rest.split(';').next()).collect();
        for later in later {
            let is_named = |import: &&str| {
                import.split(['{', ',', ' ', '\n']).any(|path| path.starts_with(&format!("{later}::")))
            };
            assert!(!imports.iter().any(is_named), "{name} imports {later}");
        }
    }
}

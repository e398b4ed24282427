//! A map's locks and journals.

use crate::support::*;
use dfmap::{Coord, Error, Map, Region, Scanner, World, internal::output_file};
use std::fs;

fn dense_world() -> World {
    World::from_file(data("dense.toml")).unwrap()
}

#[test]
fn looking_at_a_map_keeps_its_writers_locks() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("m.dfmap");
    let mut writer = Map::edit(&path, &dense_world()).unwrap();
    let mut scanner = Scanner::new().kernels("cpu".parse().unwrap());
    scanner.scan(&mut writer, Region::disc(Coord::ORIGIN, 20)).unwrap();
    drop(Map::open(&path).unwrap());
    assert!(output_file::check(&path).is_err());

    // If the writer had lost its locks, this reader would think itself the last user, and would delete the
    // writer's log.
    let cells_before = number(&sandbox.json("info m.dfmap")["cells"]);
    assert!(sandbox.path("m.dfmap-wal").exists());
    let added = scanner.scan(&mut writer, Region::disc(Coord::ORIGIN, 60)).unwrap().cells;
    assert_eq!(number(&sandbox.json("info m.dfmap")["cells"]), cells_before + added as f64);
}

#[test]
fn a_second_writer_in_one_process_is_refused_until_the_first_ends() {
    let sandbox = Sandbox::new();
    let first = Map::edit(sandbox.path("m.dfmap"), &dense_world()).unwrap();
    let error = Map::edit(sandbox.path("m.dfmap"), &dense_world()).err().unwrap();
    assert!(matches!(&error, Error::Map { problem: dfmap::MapProblem::OtherWriter, .. }), "{error}");
    assert!(sandbox.path("m.dfmap-lock").exists());
    drop(first);
    drop(Map::edit(sandbox.path("m.dfmap"), &dense_world()).unwrap());
    assert_eq!(sandbox.files(), ["m.dfmap"]);
}

#[test]
fn a_restored_backup_is_not_given_the_old_log() {
    let sandbox = Sandbox::dense();
    let mut killed = Map::edit(sandbox.path("killed.dfmap"), &dense_world()).unwrap();
    Scanner::new()
        .kernels("cpu".parse().unwrap())
        .scan(&mut killed, Region::disc(Coord::ORIGIN, 20))
        .unwrap();
    sandbox.write("dense.dfmap-wal", sandbox.read("killed.dfmap-wal"));
    let backup = sandbox.read("dense.dfmap");

    for line in ["info dense.dfmap", "scan dense.toml -o dense.dfmap --radius 9"] {
        sandbox.says(line, 1, &["dense.dfmap-wal is left from another copy", "delete"]);
    }
    assert!(sandbox.read("dense.dfmap") == backup);
    fs::remove_file(sandbox.path("dense.dfmap-wal")).unwrap();
    assert_eq!(sandbox.json("info dense.dfmap")["planets"], 4028);
}

#[test]
#[cfg(unix)]
fn a_new_map_is_made_at_the_end_of_a_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("real.dfmap", sandbox.path("link.dfmap")).unwrap();
    sandbox.ok("scan @dense.toml -o link.dfmap --radius 0");
    assert!(sandbox.path("link.dfmap").is_symlink());
    assert_eq!(sandbox.json("info real.dfmap")["cells"], 256);
    sandbox.says("scan @dense.toml -o real.dfmap-wal --radius 0", 1, &["another map's journal"]);
}

//! Exporting and importing from a program.

use crate::support::*;
use dfmap::{
    Error, Export, Import, ImportError, Map, Monitor, OutputError, Rect, World, internal::output_file,
};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A monitor that stops a job as soon as it has done anything.
fn impatient_monitor() -> Monitor {
    let stop = Arc::new(AtomicBool::new(false));
    Monitor::new().cancel_on(stop.clone()).on_progress(move |progress| {
        stop.fetch_or(progress.done > 0, Ordering::Relaxed);
    })
}

#[test]
fn a_program_exports_a_region_and_imports_it() {
    let sandbox = Sandbox::dense();
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    let region = Rect::new(-128, 0, 128, 128).unwrap();
    let export = Export::new(&map).within(region).max_side(100).max_bytes(10_000);
    let exported = export.to_file(sandbox.path("a.json")).unwrap();
    assert_eq!((exported.chunks, exported.cells), (8, 256 * 128));
    assert!(exported.files.len() > 1);

    let import = Import::new(sandbox.path("copy.dfmap")).files(&exported.files);
    let error = import.run().unwrap_err();
    assert!(matches!(error, Error::Import(ImportError::UnknownWorld { .. })), "{error}");
    assert!(!error.to_string().contains("--"), "the library names no flags: {error}");
    let imported = import.world(map.world()).run().unwrap();
    assert_eq!((imported.planets, imported.cells), (exported.planets, exported.cells));
    let planets = |map: &Map| map.planets(region).collect::<Result<Vec<_>, _>>().unwrap();
    assert_eq!(planets(&Map::open(sandbox.path("copy.dfmap")).unwrap()), planets(&map));
}

#[test]
fn a_stopped_job_leaves_no_file() {
    let sandbox = Sandbox::dense();
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    let before = sandbox.files();
    let export = Export::new(&map).max_bytes(50_000).monitor(impatient_monitor());
    assert!(matches!(export.to_file(sandbox.path("a.json")), Err(Error::Interrupted)));
    let import = Import::new(sandbox.path("new/copy.dfmap")).files([sandbox.path("dense.dfmap")]);
    assert!(matches!(import.monitor(impatient_monitor()).run(), Err(Error::Interrupted)));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn errors_are_typed_and_keep_their_sources() {
    let sandbox = Sandbox::new();
    let notes = sandbox.write("notes", "hello");
    let import = Import::new(sandbox.write("empty.dfmap", "")).world(&World::preset("round5").unwrap());
    let error = import.files([&notes]).run().unwrap_err();
    assert!(matches!(error, Error::Import(ImportError::NotJson { .. })));
    assert!(std::error::Error::source(&error).unwrap().to_string().contains("line 1"));
    assert_eq!(sandbox.read("empty.dfmap"), b"");

    assert!(output_file::check(&notes).is_ok());
    let refusal = output_file::check_with_inputs(&notes, &[sandbox.path("./notes")]);
    assert!(matches!(refusal, Err(Error::Output(OutputError::Input(_)))));
}

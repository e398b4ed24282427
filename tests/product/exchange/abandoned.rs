//! A later command removes the hidden files of a killed command, but not the files of a command that is still
//! running.

use crate::support::*;
use dfmap::{Export, Map, Monitor};
use std::{
    fs::File,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

fn hidden_files(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files().into_iter().filter(|name| name.starts_with(".dfmap-")).collect()
}

#[test]
fn hidden_files_are_removed_only_after_their_export_is_killed() {
    let sandbox = Arc::new(Sandbox::dense());
    let left_behind = Arc::new(Mutex::new(Vec::new()));
    let (watched, names) = (sandbox.clone(), left_behind.clone());
    let monitor = Monitor::new().on_progress(move |progress| {
        if progress.task == "Exporting" && progress.is_finished {
            let before = hidden_files(&watched);
            watched.ok("export dense.dfmap -o other.json");
            assert_eq!(hidden_files(&watched), before);
            *names.lock().unwrap() = before;
        }
    });
    let map = Map::open(sandbox.path("dense.dfmap")).unwrap();
    let exported =
        Export::new(&map).max_bytes(200_000).monitor(monitor).to_file(sandbox.path("a.json")).unwrap();
    let left_behind = left_behind.lock().unwrap();
    assert!(exported.files.len() > 1 && left_behind.len() > exported.files.len());
    assert_eq!(hidden_files(&sandbox), [""; 0]);

    // A kill at that moment would have left the same files, with no process holding their lock.
    for line in [
        "export dense.dfmap -o other.json",
        "render dense.dfmap --top 0 --size 64 -o m.png",
        "scan dense.dfmap --radius 0",
        "import new.dfmap dense.dfmap",
    ] {
        left_behind.iter().for_each(|name| _ = sandbox.write(name, "[{"));
        sandbox.ok(line);
        assert_eq!(hidden_files(&sandbox), [""; 0], "{line}");
    }
}

#[test]
fn a_file_without_a_lock_is_removed_only_if_it_is_an_old_export() {
    let sandbox = Sandbox::dense();
    let export = r#"[{"chunkFootprint":{"#;
    let yesterday = SystemTime::now() - Duration::from_secs(86_400);
    for (name, contents) in [(".dfmap-a1B2c3", export), (".dfmap-backup", "my notes"), (".dfmap-notes.1", "")]
    {
        File::options()
            .write(true)
            .open(sandbox.write(name, contents))
            .unwrap()
            .set_modified(yesterday)
            .unwrap();
    }
    sandbox.write(".dfmap-Fresh1", export);
    sandbox.ok("export dense.dfmap -o a.json");
    assert_eq!(hidden_files(&sandbox), [".dfmap-Fresh1", ".dfmap-backup", ".dfmap-notes.1"]);
}

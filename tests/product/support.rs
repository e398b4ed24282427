//! Helpers for running the binary, and for reading the *vectors*: answers recorded from the game, in
//! `tests/data`.

mod json;
mod process;

pub use json::{coord, list, number, pair};
pub use process::interrupt;

use crate::checker::Replay;
use dfmap::{Coord, World, internal::kernel::gpu};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    env, fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
    process::{Command, Output},
    sync::{Arc, LazyLock, Mutex, Once, OnceLock},
    thread,
    time::Duration,
};
use tempfile::TempDir;

/// The planet fields that the vectors have.
pub const FACTS: [&str; 10] =
    ["x", "y", "id", "perlin", "biomebase", "space", "biome", "level", "type", "bonuses"];

pub fn data(name: &str) -> PathBuf {
    // Under Wine, this adds the drive's letter.
    path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

pub fn vector(name: &str) -> Value {
    serde_json::from_slice(&fs::read(data(name)).unwrap()).unwrap()
}

/// A list for a test to loop over. This fails on an empty list, with which the loop would check nothing.
#[track_caller]
pub fn nonempty(value: &Value) -> &[Value] {
    assert!(!list(value).is_empty(), "the list is empty");
    list(value)
}

pub fn whole(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a whole number"))
}

/// The planets that a plan takes. It may abandon some of them later.
pub fn captured(plan: &Value) -> Vec<Coord> {
    list(&plan["moves"])
        .iter()
        .filter(|made| made["captures"] == true)
        .map(|made| coord(&made["to"]))
        .collect()
}

/// The given fields of each object in a list.
pub fn fields(objects: &Value, names: &[&str]) -> Vec<Vec<Value>> {
    list(objects).iter().map(|object| names.iter().map(|&name| object[name].clone()).collect()).collect()
}

/// `text` as UTF-16 with a byte order mark, as Windows programs save it.
pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

/// Fails if `condition` does not come true within a minute or so.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..30_000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(2));
    }
    panic!("the condition never came true");
}

/// The JSON pointer of every value inside `value`, whose own pointer is `here`.
pub fn pointers(value: &Value, here: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, child)| (key.clone(), child)).collect(),
        // The ends of a list are enough, and keep long tables from crowding out single keys.
        Value::Array(items) => items
            .iter()
            .enumerate()
            .step_by(items.len().max(2) - 1)
            .map(|(index, child)| (index.to_string(), child))
            .collect(),
        _ => Vec::new(),
    };
    let with_descendants = |(key, child): (String, &Value)| {
        let pointer = format!("{here}/{key}");
        [pointers(child, &pointer), vec![pointer]].concat()
    };
    children.into_iter().flat_map(with_descendants).collect()
}

pub fn world_from(config: &Value) -> World {
    let sandbox = Sandbox::new();
    World::from_file(sandbox.write("world.json", config.to_string())).unwrap()
}

/// Whether there is a GPU adapter. If there is none, this prints a notice that the test harness cannot hide,
/// or fails if `DFMAP_REQUIRE_GPU` is set.
pub fn has_adapter() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| !gpu::hardware_or_software().is_empty());
    static TOLD: Once = Once::new();
    if !*FOUND {
        assert!(
            env::var_os("DFMAP_REQUIRE_GPU").is_none(),
            "DFMAP_REQUIRE_GPU is set, and there is no GPU adapter"
        );
        // The test harness would hide what `eprintln!` prints.
        TOLD.call_once(|| {
            io::stderr().write_all(b"\nNO GPU ADAPTER: the GPU kernels were NOT tested.\n\n").unwrap()
        });
    }
    *FOUND
}

/// An empty folder in which to run the binary.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A sandbox with the map `name`, as `dfmap scan ARGUMENTS` makes it. Tests share the work of scanning.
    pub fn with_map(name: &str, arguments: &str) -> Self {
        static MAPS: Mutex<BTreeMap<String, Arc<OnceLock<Vec<u8>>>>> = Mutex::new(BTreeMap::new());
        let map = MAPS.lock().unwrap().entry(arguments.into()).or_default().clone();
        let scan = || {
            let sandbox = Self::new();
            sandbox.ok(&format!("scan {arguments} -o m.dfmap"));
            sandbox.read("m.dfmap")
        };
        let sandbox = Self::new();
        sandbox.write(name, map.get_or_init(scan));
        sandbox
    }

    /// A sandbox with `dense.toml`, and with `dense.dfmap`, which covers the same rectangle as `dense.json`.
    pub fn dense() -> Self {
        let sandbox = Self::with_map("dense.dfmap", "@dense.toml --rect -512,-512,512,512");
        sandbox.write("dense.toml", fs::read(data("dense.toml")).unwrap());
        sandbox
    }

    /// The checker's game on `map`, which no one has joined.
    pub fn replay(&self, map: &str) -> Replay {
        Replay::new(self.json(&format!("info {map}")), &self.json(&format!("planets {map}")))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.0.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The binary with the arguments in `line`, which is split at spaces. `@NAME` stands for a file in
    /// `tests/data`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = process::binary();
        command.args(line.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.into(), data)));
        command
            .current_dir(self.0.path())
            .env("DFMAP_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env_remove("PORT").env_remove("RAYON_NUM_THREADS");
        command
    }

    /// Like [`Self::command`], under a limit that `ulimit` sets: `-f BLOCKS` acts as if the disk were full once a
    /// file has that size, and `-d KILOBYTES` limits memory.
    #[cfg(unix)]
    pub fn command_with_limit(&self, line: &str, limit: &str) -> Command {
        let unlimited = self.command(line);
        let mut command = Command::new("sh");
        command.args(["-c", &format!(r#"trap '' XFSZ; ulimit {limit} && exec "$@""#), "sh"]);
        command.arg(unlimited.get_program()).args(unlimited.get_args()).current_dir(self.0.path());
        command.envs(unlimited.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    /// Runs a command that must exit with `code`. Returns its standard output and its standard error.
    #[track_caller]
    pub fn run(&self, line: &str, code: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "dfmap {line}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --format json"))).unwrap()
    }

    /// Runs a command that must exit with `code`, and must print all of `words` on standard error. Returns
    /// that output.
    #[track_caller]
    pub fn says(&self, line: &str, code: i32, words: &[&str]) -> String {
        let message = self.run(line, code).1;
        assert!(
            words.iter().all(|word| message.contains(word)),
            "dfmap {line} should say {words:?}, and said:\n{message}"
        );
        message
    }

    /// A map's coverage and planets, row by row.
    pub fn rows(&self, map: &str) -> Vec<String> {
        let db = rusqlite::Connection::open(self.path(map)).unwrap();
        let sql = "SELECT concat_ws(' ', x, y, side, source) FROM coverage UNION ALL \
                   SELECT concat_ws(' ', x, y, id, perlin, biomebase, space, biome, level, type, bonuses, origin) FROM planets";
        db.prepare(sql).unwrap().query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    pub fn sql(&self, map: &str, statements: &str) {
        rusqlite::Connection::open(self.path(map)).unwrap().execute_batch(statements).unwrap();
    }
}

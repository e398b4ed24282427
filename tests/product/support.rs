//! Running the binary, and reading the vectors.

mod process;

pub use process::interrupt;

use dfmap::{Coord, World, internal::kernel::gpu};
use serde_json::Value;
use std::{
    env, fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
    process::{Command, Output},
    sync::{LazyLock, Once},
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

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// From `[x, y]`, or from an object with those fields.
pub fn coord(value: &Value) -> Coord {
    let part = |name: &str, index: usize| number(value.get(name).unwrap_or(&value[index])) as i32;
    Coord::new(part("x", 0), part("y", 1))
}

/// As a command takes it.
pub fn pair(value: &Value) -> String {
    format!("{},{}", coord(value).x, coord(value).y)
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

pub fn world_from(config: &Value) -> World {
    let sandbox = Sandbox::new();
    World::from_file(sandbox.write("world.json", config.to_string())).unwrap()
}

/// Whether there is an adapter. If not, this says so past the test runner's capture, or fails
/// if `DFMAP_REQUIRE_GPU` is set.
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

    /// With `dense.toml`, and `dense.dfmap`, which has all of `dense.json`'s rectangle.
    pub fn dense() -> Self {
        static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let sandbox = Sandbox::new();
            sandbox.ok("scan @dense.toml -o dense.dfmap --rect -512,-512,512,512");
            sandbox.read("dense.dfmap")
        });
        let sandbox = Self::new();
        sandbox.write("dense.dfmap", &*MAP);
        sandbox.write("dense.toml", fs::read(data("dense.toml")).unwrap());
        sandbox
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

    /// Arguments are split at spaces, and `@NAME` is a file of test data.
    pub fn command(&self, line: &str) -> Command {
        let mut command = process::binary();
        command.args(line.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.into(), data)));
        command
            .current_dir(self.0.path())
            .env("DFMAP_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env_remove("PORT").env_remove("RAYON_NUM_THREADS");
        command
    }

    /// Like [`Self::command`], but as if the disk were full once a file has this many blocks.
    #[cfg(unix)]
    pub fn command_with_file_limit(&self, line: &str, blocks: u32) -> Command {
        let unlimited = self.command(line);
        let mut command = Command::new("sh");
        command.args(["-c", &format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$@""#), "sh"]);
        command.arg(unlimited.get_program()).args(unlimited.get_args()).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error, of a command that must exit with `code`.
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

    /// A command must exit with `code`, and say all of `words` on standard error.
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

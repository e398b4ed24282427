//! Everything that crosses between the core and JavaScript.
//!
//! JavaScript sends a [`Request`] as JSON, with some bytes beside it. The core sends back any number of progress
//! reports and warnings, and then one [`Reply`] or one [`Failure`]. `web/generated/types.d.ts` is generated from
//! these types by a test.

use super::{
    choices::{Choices, Timing},
    empire::{EmpireData, ThreatList},
    game_map::Sample,
    hasher::{GpuBatch, GpuInput, GpuShader},
    keys::KeyComparison,
    memory_map::News,
    plan::{PlanData, PlanQuery},
    scan::{ScanEvent, ScanUpdate},
    source::{Description, FileKind},
};
use crate::{
    draw::view::{Colouring, HomeList, OpeningData, poster::Poster},
    geometry::{Coord, Square},
    kernel::Fault,
    report::Error,
    scan::ranking_times::MapSize,
};
use serde::{Deserialize, Serialize};
use std::iter;

/// Declares each request together with the type of its reply. Both enums get a variant of the same name, and that
/// is how TypeScript finds the reply's type from the request.
macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* } -> $reply:ty;)*) => {
        /// What JavaScript can ask of the core. Every request after `open` needs an open world.
        #[derive(Deserialize)]
        #[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub enum Request {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        /// The reply to the request that has the same `ask`.
        #[derive(Serialize)]
        #[serde(tag = "ask", content = "value", rename_all = "camelCase")]
        #[cfg_attr(test, derive(ts_rs::TS))]
        pub enum Reply {
            $($name($reply),)*
        }
    };
}

requests! {
    /// Asks for what the start page shows.
    Welcome {} -> Welcome;
    /// Asks what kind of file starts with the given bytes.
    Identify {} -> FileKind;
    /// Opens a world, and replies with its name. The bytes are a configuration or a preset's name. `file` is the
    /// name of the file that they came from, and `radius` is today's radius as the player typed it.
    Open { file: Option<String>, radius: Option<String> } -> String;
    Describe {} -> Box<Description>;
    /// Asks for the gradient of a noise at one corner of its lattice, in thousandths.
    Gradient { noise: Noise, x: i64, y: i64, scale: i64 } -> (i64, i64);
    /// Adds a link to the game's address. Fails if the game would drop a link from that address.
    Link { link: String, game_url: String } -> String;

    /// Adds pieces to the map. The bytes are the pieces.
    Add {} -> ();
    /// Asks what is scanned, and for some of the planets that the viewer has not been given yet.
    News {} -> News;
    /// The reply's bytes are the whole map, as one piece.
    Snapshot {} -> ();
    /// The reply's bytes are one or more of the game's map files. The reply gives each file's length.
    Export {} -> Vec<usize>;
    /// Checks the game's map file, which is given as the bytes. The reply's bytes are a piece.
    Import { name: String } -> ();
    /// Draws a poster. The reply's bytes are its pixels. Without a title, the poster has the usual title.
    Poster { title: Option<String>, colouring: Colouring } -> Poster;
    /// Tries terrain keys, from `first` on. The reply's bytes are the pixels of each choice's picture.
    TryKeys { first: u64, colouring: Colouring } -> KeyComparison;

    /// Asks for some ids and noise values, to compare with the game's own.
    Samples {} -> Vec<Sample>;
    /// Counts tiles as scanned, because the game has them. The map gets none of their planets.
    SkipTiles { tiles: Vec<Tile> } -> ();
    /// Adds tiles that the game has to the map. The bytes are their planets, as a JSON list of `[x, y, id]`.
    AddFromGame { tiles: Vec<Tile> } -> ();
    /// The bytes are pieces. Their squares count as scanned, and the reply's bytes are the game's chunks, in JSON.
    ToGame {} -> ();

    /// Reads an empire file, which is given as the bytes, and adds its planets to the map. Errors call it `name`.
    OpenEmpire { name: String } -> ();
    /// Asks for what the map and the planets' cards show of the open empire.
    DescribeEmpire {} -> EmpireData;
    /// Asks which planets of the open empire are in danger.
    Threats {} -> ThreatList;
    /// Plans from the open empire.
    Plan { query: PlanQuery } -> Box<PlanData>;

    /// Fails if a choice cannot be used in this world.
    CheckChoices { choices: Choices } -> Timing;
    /// Ranks the homes. `also` is a home to list with its opening, even if it is not among the best.
    Rank { choices: Choices, also: Option<Coord> } -> Ranked;
    /// Plans the opening from one home.
    Opening { choices: Choices, home: Coord } -> OpeningData;
    /// Asks whether to start a ranking now. `ranked_map` is the map's size when the latest ranking for this goal began.
    IsRankingDue {
        goal: String, map: MapSize, ranked_map: MapSize, is_scanning: bool, is_ranking: bool, has_homes: bool
    } -> bool;

    /// Gives the scheduler a worker whose kernel has passed its test, and replies with the worker's number. `gpu` is
    /// the name of the worker's GPU, or null for a worker on the CPU.
    AddWorker { kernel: String, gpu: Option<String> } -> u32;
    /// Tells the scheduler what has happened, and asks what each worker should do next.
    Scan { event: ScanEvent } -> ScanUpdate;

    /// Tests the CPU kernel on cells whose hits are known, and replies with the kernel's name.
    CpuKnownAnswer {} -> &'static str;
    /// Hashes tiles on this thread. The reply's bytes are a piece.
    CpuHash { tiles: Vec<Tile> } -> ();
    /// Starts a batch for the GPU. Without tiles, the batch is the test on cells whose hits are known.
    GpuStart { tiles: Option<Vec<Tile>> } -> GpuBatch;
    GpuShader { batch: u32, workgroup_size: u32 } -> GpuShader;
    /// The reply's bytes fill the shader's buffers, to hash the batch's cells from `start` up to `end`.
    GpuInput { batch: u32, start: u32, end: u32 } -> GpuInput;
    /// Reads the shader's output, which is given as the bytes. Replies false if the buffer of hits overflowed, and
    /// then those cells must be hashed again in two halves.
    GpuRead { batch: u32 } -> bool;
    /// Confirms the batch's hits. The reply's bytes are a piece.
    GpuFinish { batch: u32 } -> ();
}

/// What the core sends to JavaScript.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Message {
    Progress(Progress),
    Warning(String),
    Reply(Reply),
    Failure(Failure),
}

/// How far a long task has come. For example, the task "Checking" has done 500 of the unit "planet".
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub task: &'static str,
    pub unit: &'static str,
    pub done: u64,
}

/// Why a request failed. Code decides what to do from `kind`. The message is only for people to read.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FailureKind {
    /// The bytes given to `open` are not meant as a configuration. They may be a map.
    NotAConfiguration,
    /// The bytes given to `open` are a configuration, but it has a mistake.
    BadConfiguration,
    /// The pieces given to `add` cannot be read.
    DamagedScan,
    /// The map holds as many planets as the explorer can show.
    MapFull,
    /// A kernel gave a wrong answer, and must not be used again.
    WrongAnswer,
    /// The request was understood, but cannot be done with this world, file or setting.
    Refused,
    /// The request is malformed or out of order, which is a bug in the JavaScript.
    BadRequest,
    /// The core panicked or ran out of memory, and cannot be used again.
    #[cfg_attr(test, allow(dead_code, reason = "only WebAssembly reports a crash"))]
    Crashed,
}

impl FailureKind {
    pub fn because(self, message: impl ToString) -> Failure {
        Failure { kind: self, message: message.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let causes = iter::successors(Some(&error as &dyn std::error::Error), |&error| error.source());
        FailureKind::Refused.because(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        // The page passes the kind and the cause on to the scheduler, which words the warning.
        match fault {
            Fault::Wrong(cause) => FailureKind::WrongAnswer.because(cause),
            Fault::Device(cause) => FailureKind::Refused.because(cause),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Welcome {
    pub presets: Vec<&'static str>,
    /// The line that a player runs in the game's console to download the world file.
    pub console_line: &'static str,
    /// The line that downloads the empire file.
    pub empire_line: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Noise {
    Perlin,
    Biomebase,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ranked {
    pub list: HomeList,
    /// The best homes whose scores could change when more is scanned.
    pub leaders: Vec<Coord>,
}

/// A square to hash: its south-west corner, and its side.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile(Coord, u32);

impl Tile {
    pub fn of(square: Square) -> Self {
        Self(square.corner, square.side)
    }

    pub fn squares(tiles: Vec<Self>) -> Result<Vec<Square>, Failure> {
        let square = |Self(corner, side)| {
            let misaligned = || format!("the tile at {corner} with side {side} is not an aligned square");
            Square::new(corner, side).ok_or_else(|| FailureKind::BadRequest.because(misaligned()))
        };
        tiles.into_iter().map(square).collect()
    }
}

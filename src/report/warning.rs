//! Every warning that the library gives. The command and the explorer both show these.

use crate::{
    geometry::{Coord, Rect},
    report::SpawnError,
    text::{counted, grouped, hours_and_minutes, span},
};
use std::{path::PathBuf, time::Duration};

/// Something that a job has reason to doubt, or has had to work around. The job goes on.
///
/// A warning's message names no flag and no button. To advise the user in terms of your own controls, match on the
/// variant, and never on the message.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains the variant and its fields")]
pub enum Warning {
    // Reading a world.
    #[error(
        "these keys shape the map and were not given, so the game's defaults are assumed: {}",
        keys.join(", ")
    )]
    AssumedKeys { keys: Vec<String> },
    #[error(
        "no fork that dfmap knows has these keys, so they are ignored: {}. If they change the game's planets or \
         rules, dfmap's results will not match the game",
        short_list(keys)
    )]
    UnknownKeys { keys: Vec<String> },
    #[error("{key} changes nothing that dfmap works out, and is ignored")]
    UnusedKey { key: String },
    #[error("gameUrl is not used for links: {problem}")]
    UnusableGameUrl { problem: String },
    #[error(
        "the {preset} preset has the contracts' compiled defaults, which no live season has confirmed. For a \
         season's own values, download its world file from the game's console"
    )]
    UnconfirmedPreset { preset: &'static str },
    #[error("originId proves that the hash is {hash}, so the {used} rules are used, not {stated}")]
    RulesOverruled { hash: String, used: &'static str, stated: &'static str },
    #[error("originId proves that the hash has {used} rounds, so that is used, not {stated}")]
    HashRoundsOverruled { used: usize, stated: u64 },
    #[error(
        "this configuration has no MODIFIERS, so dfmap assumes that it is from an early Arena build, which hashes \
         with 220 rounds. If the game is from after April 2022, set MIMC_ROUNDS=5"
    )]
    AssumedEarlyArena,
    #[error(
        "DISABLE_ZK_CHECKS is true, so the game's client uses a mock hash and sees a different universe from the \
         one that dfmap shows"
    )]
    MockHash,
    #[error("PERLIN_LENGTH_SCALE is below {usual_minimum}, so finding where players can spawn may be slow")]
    SmallPerlinScale { usual_minimum: u32 },
    #[error(
        "this world shrinks over time, and so does the ring in which players spawn. Its starting radius is used: \
         set WORLD_RADIUS to today's radius"
    )]
    AssumedStartingRadius,
    #[error(
        "no inner radius is given, so the spawn zone's edge, {radius}, is used: set INNER_RADIUS to today's inner \
         radius"
    )]
    AssumedInnerRadius { radius: u32 },
    #[error(
        "only one of PERLIN_MIRROR_X and PERLIN_MIRROR_Y is on, and Aztec's client and contract mirror different \
         axes. This map follows the client, whose proofs fail wherever the client and the contract disagree"
    )]
    MirrorsDisagree,
    #[error("the number of players changes nothing: only its admin moves an Aztec world's rim")]
    PlayerCountIgnored,
    #[error("ADMIN_CAN_ADD_PLANETS is false, so the map leaves out {}", counted(*count, "planned planet"))]
    PlannedPlanetsForbidden { count: u64 },
    #[error("the planet at {at} does not hash to its stated location: check PLANETHASH_KEY")]
    WrongPlanetId { at: Coord },
    #[error(
        "the planet planned at {at} is left out: it has requireValidLocationId, and no planet hashes there"
    )]
    PlannedPlanetNotMinable { at: Coord },
    #[error("the planet revealed at {at} is left out: its level and type are unknown")]
    RevealedPlanetUnknown { at: Coord },
    #[error("the map leaves out {} whose stated place is false", counted(*count, "revealed planet"))]
    FalseReveals { count: u64 },
    #[error("the node at {host} has a rate limit: waiting {}", span(pause.as_secs_f64().ceil()))]
    NodeRateLimit { host: String, pause: Duration },
    #[error("what the chain says is used, but could not be saved: {cause}")]
    ChainNotSaved { cause: String },

    // Importing and exporting.
    #[error("{} holds no chunks", file.display())]
    EmptyFile { file: PathBuf },
    #[error("{}: its ids fit a PLANET_RARITY of about {estimated}, and this map's is {expected}", file.display())]
    DoubtfulRarity { file: PathBuf, estimated: u64, expected: u64 },
    #[error(
        "{} lists too few planets on {} cells, as when a plugin exports only the large planets. The listed planets \
         are kept, but those cells do not count as scanned until a scan has hashed them",
        file.display(),
        grouped(*cells)
    )]
    IncompleteFile { file: PathBuf, cells: u64 },
    #[error(
        "the map has planets beyond the world's radius of {radius}, and they are left out. The game mines that far \
         only in a radius of at least {needed}. If the world has grown, set WORLD_RADIUS={needed}, or better, the \
         radius that the game has today"
    )]
    PlanetsBeyondRim { radius: u32, needed: u32 },
    #[error(
        "{} has planets without checksums, so this export recomputes them and takes longer. Verifying and \
         repairing the map adds the checksums",
        map.display()
    )]
    MissingChecksums { map: PathBuf },
    #[error("{} imported cells clearly have too few planets, so this export leaves them out", grouped(*cells))]
    IncompleteAreaNotExported { cells: u64 },
    #[error("the export is empty: the map has no scanned chunk that matches")]
    EmptyExport,
    #[error("{} is not part of this export: it was there before{}", file.display(), like_others(*others))]
    StaleExportFile { file: PathBuf, others: u64 },

    // Scanning.
    #[error("{0}")]
    NoHomesInWorld(SpawnError),
    #[error("no home can be ranked after {}, so the scan goes on until one can", span(after.as_secs_f64()))]
    ScanExtended { after: Duration },
    #[error("{kernel} failed its trial, and is not used ({fault})")]
    KernelRejected { kernel: String, fault: String },
    #[error("{kernel} is dropped, and the other kernels take over its tiles ({fault})")]
    KernelDropped { kernel: String, fault: String },
    #[error("the chosen GPUs are not used, since only CPU kernels were asked for")]
    ChosenGpusUnused,
    #[error("a GPU's driver crashed as it started, so that GPU is not used")]
    GpuDriverCrashed,
    #[error("a GPU could not be started: {cause}")]
    GpuNotStarted { cause: String },
    #[error("the CUDA kernels are not used, because {reason}")]
    CudaUnusable { reason: String },
    #[error(
        "the GPU ({gpu}) hashes more slowly than the CPU. On a laptop with two GPUs, the browser often uses the \
         built-in GPU, and not the faster card"
    )]
    GpuSlowerThanCpu { gpu: String },
    /// The machine has a GPU that no installed driver can use. `advice` depends on the GPU and the operating system.
    #[error("{advice}")]
    GpuDriverMissing { advice: String },

    // Ranking, planning and drawing.
    #[error(
        "no listed home scores anything in {}, so their order means nothing",
        hours_and_minutes(horizon.as_secs())
    )]
    NothingScores { horizon: Duration },
    #[error("dfmap leaves out {} of the player's: {causes}", counted(*count, "planet"))]
    EmpirePlanetsLeftOut { count: u64, causes: String },
    #[error(
        "the empire file does not say where the player's gear ship is, so the plan collects no artifacts"
    )]
    GearShipUnknown,
    #[error("{at} may be a player's, and the plan allows only for its pirates")]
    TargetMayBeOwned { at: Coord },
    #[error(
        "there is no live data about other players, so the plan assumes that untouched pirates hold each planet that \
         it captures"
    )]
    AssumedPirates,
    #[error(
        "{at} is another player's, and there is no live data about it. In place of its pirates, the plan assumes a \
         defender at the planet's energy cap, with no upgrades and no help"
    )]
    AssumedFullDefender { at: Coord },
    #[error(
        "this plan has little room for delay: a simulated player who was a few seconds late with each step succeeded \
         in only {percent}% of the runs"
    )]
    UnreliablePlan { percent: u8 },
    #[error("{at} falls to an attack before enough help can arrive, so the plan takes the planet back")]
    FallsBeforeHelp { at: Coord },
    #[error(
        "attacks that are under way will capture {} of yours, {} {first}. This plan makes no attempt to stop them",
        counted(*count, "planet"),
        if *count == 1 { "at" } else { "such as" }
    )]
    PlanetsNotDefended { first: Coord, count: u64 },
    #[error(
        "this plan stops any attack that is under way, but no plan lets {at} also withstand the strongest attack that \
         an opponent could send. So the planet could still fall"
    )]
    CannotWithstandThreat { at: Coord },
    /// `planets` has a description of each planet.
    #[error(
        "this plan gives up {} that you start with: {}",
        counted(planets.len() as u64, "planet"),
        planets.join("; ")
    )]
    PlanetsAbandoned { planets: Vec<String> },
    #[error(
        "{players} players grow this world to a radius of {}, and planets out there that are not yet scanned could \
         change the homes' strength",
        grouped(*radius)
    )]
    LobbyOutgrowsMap { players: usize, radius: u32 },
    #[error("the map is too large to search whole, so only homes in the rectangle {area} are considered")]
    LobbyAreaLimited { area: Rect },
    #[error("a page shows exactly where each marked planet is. For a picture to hand out, write a PNG")]
    PageShowsSecretPlaces,
    #[error("the picture shows where your planets are, so do not share it")]
    PictureShowsEmpire,
    #[error(
        "this world's SPACETYPE_KEY is small, so someone could find that key by trying numbers until the terrain \
         matches the poster. Choose large random keys before you post it"
    )]
    GuessableKeys,
    #[error(
        "the font of PNG pictures lacks these characters of the title, so they are drawn as boxes: {characters}"
    )]
    MissingCharacters { characters: String },

    /// The remote explorer's server has a problem with a request or with its map. Only the command runs that server.
    #[error("{message}")]
    Server { message: String },
}

/// The first few of `names`, each cut short and escaped, since they come from the user's file.
fn short_list(names: &[String]) -> String {
    const MOST_NAMED: usize = 12;
    const LONGEST_NAME: usize = 60;
    let shown = |name: &String| name.escape_debug().take(LONGEST_NAME).collect::<String>();
    let list = names.iter().take(MOST_NAMED).map(shown).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

fn like_others(count: u64) -> String {
    match count {
        0 => String::new(),
        _ => format!(", like {} numbered in the same way", counted(count, "other file")),
    }
}

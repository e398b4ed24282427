//! What the explorer in `web/explorer/` asks of the core. The page and each of its workers run one [`Core`].
//!
//! A request is JSON with some bytes beside it, and so is its reply.

mod boundary;
mod files;
mod hasher;
mod memory_map;
mod piece;
mod source;
mod tiles;

use crate::{
    draw::view::{HomeList, counts_text},
    game::{
        config::{CONSOLE_LINE, preset_names},
        spawn::Link,
        world::{GameUrl, World},
    },
    geometry::{Coord, Rect, Square},
    play::{
        rank::{Query, opening, rank},
        sim::Goal,
    },
    report::{Error, ExplorerError, Monitor, RequestError},
};
use hasher::Hasher;
use memory_map::MemoryMap;
use piece::Piece;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use source::Source;
use std::ops::Range;
use tiles::Tiles;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Request {
    /// The presets and the console line.
    Welcome,
    /// Reads the world that all later requests are about. The bytes are its configuration.
    Open(Source),
    /// Whether the bytes are meant as a configuration, and not as a map.
    IsConfiguration,
    #[serde(untagged)]
    InWorld(WorldRequest),
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum WorldRequest {
    Describe,
    Gradient {
        is_biomebase: bool,
        x: i64,
        y: i64,
        scale: i64,
    },
    /// A link, in the game's address. Fails if the game would drop a link from that address.
    Link {
        link: String,
        game_url: String,
    },

    /// The bytes are pieces, to add to the map.
    Add,
    /// What is scanned, and some planets that the viewer has not had.
    News,
    /// The whole map, as one piece.
    Snapshot,
    /// The game's map file, in parts.
    Export,
    /// The bytes are the game's map file. The reply is a piece.
    Import {
        name: String,
    },
    /// `also` is a home to play even if it is not among the best.
    Rank {
        goal: String,
        also: Option<Coord>,
    },

    /// Puts the tiles in order: those of a view or else, after those around `leaders`, from the spawn band outwards.
    Aim {
        view: Option<Rect>,
        goal: String,
        leaders: Vec<Coord>,
    },
    Take {
        cells: u64,
    },
    /// Tiles that were taken and could not be hashed. They are handed out again after the next aim.
    GiveBack {
        tiles: Vec<Tile>,
    },

    CpuKnownAnswer,
    /// The reply is a piece.
    CpuHash {
        tiles: Vec<Tile>,
    },
    /// Starts a batch. Without tiles, it is that of the known answer.
    GpuStart {
        tiles: Option<Vec<Tile>>,
    },
    GpuShader {
        batch: u32,
        workgroup_size: u32,
    },
    GpuInput {
        batch: u32,
        cells: Range<u32>,
    },
    /// The bytes are the shader's output.
    GpuRead {
        batch: u32,
    },
    /// The reply is a piece.
    GpuFinish {
        batch: u32,
    },
}

/// A square's corner and side.
type Tile = (Coord, u32);

fn squares(tiles: Vec<Tile>) -> Vec<Square> {
    tiles.into_iter().map(|(corner, side)| Square { corner, side }).collect()
}

#[derive(Default)]
struct Reply {
    value: Value,
    bytes: Vec<u8>,
}

impl Reply {
    fn of(value: impl Serialize) -> Self {
        Self { value: json!(value), bytes: Vec::new() }
    }

    fn of_piece(piece: &Piece) -> Self {
        Self { value: Value::Null, bytes: piece.to_bytes() }
    }
}

#[derive(Default)]
struct Core {
    session: Option<Session>,
}

struct Session {
    world: &'static World,
    name: String,
    map: MemoryMap,
    tiles: Tiles,
    hasher: Hasher,
}

impl Core {
    fn answer(&mut self, request: &[u8], bytes: &[u8], monitor: &Monitor) -> Result<Reply, Error> {
        match serde_json::from_slice(request)
            .map_err(|error| RequestError::invalid("request")(error.to_string()))?
        {
            Request::Welcome => {
                let presets: Vec<_> = preset_names().collect();
                Ok(Reply::of(json!({"presets": presets, "consoleLine": CONSOLE_LINE})))
            }
            Request::Open(source) => {
                let (world, name) = source.read(bytes)?;
                // The order of tiles borrows it for as long as the core runs.
                let world = Box::leak(Box::new(world));
                let reply = Reply::of(&name);
                let map = MemoryMap::new(world);
                self.session =
                    Some(Session { world, name, map, tiles: Tiles::new(world), hasher: Hasher::new(world) });
                Ok(reply)
            }
            Request::IsConfiguration => Ok(Reply::of(source::is_configuration(bytes))),
            Request::InWorld(request) => match &mut self.session {
                Some(session) => session.answer(request, bytes, monitor),
                None => Err(ExplorerError::NoWorld.into()),
            },
        }
    }
}

impl Session {
    fn answer(&mut self, request: WorldRequest, bytes: &[u8], monitor: &Monitor) -> Result<Reply, Error> {
        let query = |goal: &str| {
            goal.parse::<Goal>().map(|goal| Query::new().goal(goal)).map_err(RequestError::invalid("goal"))
        };
        Ok(match request {
            WorldRequest::Describe => Reply::of(source::describe(self.world, &self.name)),
            WorldRequest::Gradient { is_biomebase, x, y, scale } => {
                Reply::of(self.world.noises()[usize::from(is_biomebase)].gradient(x, y, scale))
            }
            WorldRequest::Link { link, game_url } => {
                let game_url = game_url.parse::<GameUrl>().map_err(RequestError::invalid("game URL"))?;
                Reply::of(
                    link.parse::<Link>()
                        .map_err(RequestError::invalid("link"))?
                        .in_address(game_url.as_str()),
                )
            }

            WorldRequest::Add => {
                for piece in Piece::read_all(bytes)? {
                    piece.hashed.iter().for_each(|tile| self.tiles.release(tile));
                    self.map.add(piece);
                }
                Reply::default()
            }
            WorldRequest::News => Reply::of(self.map.news()),
            WorldRequest::Snapshot => Reply::of_piece(&self.map.to_piece()),
            WorldRequest::Export => files::export(&self.map)?,
            WorldRequest::Import { name } => {
                Reply::of_piece(&files::import(self.world, &name, bytes, monitor)?)
            }
            WorldRequest::Rank { goal, also } => self.rank(&query(&goal)?, also, monitor)?,

            WorldRequest::Aim { view, goal, leaders } => {
                self.world.check_real_hash()?;
                let play = query(&goal)?.play(self.world);
                Reply::of(self.tiles.aim(self.map.scanned(), view, &play, &leaders, monitor)?)
            }
            WorldRequest::Take { cells } => {
                self.map.check_room()?;
                let tiles = self.tiles.take(cells).into_iter().map(|tile| (tile.corner, tile.side));
                Reply::of(tiles.collect::<Vec<Tile>>())
            }
            WorldRequest::GiveBack { tiles } => {
                squares(tiles).iter().for_each(|tile| self.tiles.release(tile));
                Reply::default()
            }

            WorldRequest::CpuKnownAnswer => Reply::of(self.hasher.cpu_known_answer()?),
            WorldRequest::CpuHash { tiles } => Reply::of_piece(&self.hasher.hash_on_cpu(squares(tiles))?),
            WorldRequest::GpuStart { tiles } => Reply::of(self.hasher.start(tiles.map(squares))),
            WorldRequest::GpuShader { batch, workgroup_size } => {
                Reply::of(self.hasher.shader(batch, workgroup_size))
            }
            WorldRequest::GpuInput { batch, cells } => self.hasher.input(batch, cells),
            WorldRequest::GpuRead { batch } => Reply::of(self.hasher.read(batch, bytes)?),
            WorldRequest::GpuFinish { batch } => Reply::of_piece(&self.hasher.finish(batch)?),
        })
    }

    /// The list of homes, and the leaders: the best homes whose scores more scanning could change.
    fn rank(&mut self, query: &Query, also: Option<Coord>, monitor: &Monitor) -> Result<Reply, Error> {
        const LEADERS: usize = 5;
        let ranking = rank(&self.map, query, &mut self.hasher, monitor)?;
        let play = query.play(self.world);
        let mut list = HomeList::new(self.world, Some(&self.map), &ranking.homes, &play, "", monitor)?;
        match ranking.shortage {
            Some(shortage) => list.add_shortage(shortage),
            None => list.footnotes.push(counts_text(ranking.counts)),
        }
        let is_unlisted = |at: &Coord| ranking.homes.iter().all(|home| home.planet.at != *at);
        // An address may name any place, or one that this browser has not scanned.
        if let Some(Ok(opening)) = also.filter(is_unlisted).map(|at| opening(&self.map, at, &play, monitor)) {
            list.add_opening(self.world, &opening);
        }
        let provisional = ranking.homes.iter().take(LEADERS).filter(|home| home.still_to_scan.is_some());
        let leaders: Vec<_> = provisional.map(|home| home.planet.at).collect();
        Ok(Reply::of(json!({"list": list, "leaders": leaders})))
    }
}

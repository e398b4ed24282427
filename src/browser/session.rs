//! Answering each request, from the world that is open.

use super::{
    Core,
    choices::Choices,
    empire::{EmpireData, ThreatList},
    files, game_map,
    hasher::Hasher,
    keys,
    memory_map::MemoryMap,
    piece::Piece,
    protocol::{Failure, FailureKind, Noise, Ranked, Reply, Request, Tile, Welcome},
    scan::Scan,
    source::{self, Description},
};
use crate::{
    draw::view::{
        HomeList, OpeningData, counts_text,
        poster::{POSTER_WIDTH, Poster, USUAL_TITLE},
    },
    game::{
        config::{CONSOLE_LINE, EMPIRE_LINE, preset_names},
        spawn::Link,
        world::{Empire, GameUrl, World},
    },
    geometry::Coord,
    kernel::Hit,
    play::{
        rank::{opening, rank},
        sim::Goal,
    },
    report::{Error, Monitor},
    scan::ranking_times::{OpenEndedScan, leaders},
};
use std::{fmt::Display, mem, str::FromStr};

pub struct Session {
    world: &'static World,
    name: String,
    map: MemoryMap,
    scan: Scan,
    hasher: Hasher,
    empire: Option<Empire>,
}

impl Core {
    /// Returns the reply, and the bytes that go with it.
    pub(super) fn answer(&mut self, request: Request, bytes: &[u8]) -> Result<(Reply, Vec<u8>), Failure> {
        let monitor = &self.monitor;
        let session = self.session.as_mut().ok_or(NoWorld);
        let reply = match request {
            Request::Welcome {} => Reply::Welcome(Welcome {
                presets: preset_names().collect(),
                console_line: CONSOLE_LINE,
                empire_line: EMPIRE_LINE,
            }),
            Request::Identify {} => Reply::Identify(source::identify(bytes)),
            Request::Open { file, radius } => {
                let (world, name) = source::read_world(bytes, file.as_deref(), radius.as_deref())?;
                // The scan's plan borrows the world for as long as the core runs.
                let world = Box::leak(Box::new(world));
                self.session = Some(Session {
                    world,
                    name: name.clone(),
                    map: MemoryMap::new(world),
                    scan: Scan::new(world, self.host.clone()),
                    hasher: Hasher::new(world),
                    empire: None,
                });
                Reply::Open(name)
            }
            Request::Describe {} => {
                let Session { world, name, .. } = session?;
                Reply::Describe(Box::new(Description::new(world, name)))
            }
            Request::Gradient { noise, x, y, scale } => {
                let [perlin, biomebase] = session?.world.noises();
                Reply::Gradient(match noise {
                    Noise::Perlin => perlin.gradient(x, y, scale),
                    Noise::Biomebase => biomebase.gradient(x, y, scale),
                })
            }
            Request::Link { link, game_url } => {
                Reply::Link(parse::<Link>(&link)?.in_address(parse::<GameUrl>(&game_url)?.as_str()))
            }

            Request::Add {} => {
                let map = &mut session?.map;
                Piece::read_all(bytes)?.into_iter().for_each(|piece| map.add(piece));
                Reply::Add(())
            }
            Request::News {} => Reply::News(session?.map.news()),
            Request::Snapshot {} => return Ok((Reply::Snapshot(()), session?.map.to_piece().to_bytes())),
            Request::Export {} => {
                let files = files::export(&session?.map)?;
                return Ok((Reply::Export(files.iter().map(Vec::len).collect()), files.concat()));
            }
            Request::Import { name } => {
                let piece = files::import(session?.world, &name, bytes, monitor)?;
                return Ok((Reply::Import(()), piece.to_bytes()));
            }
            Request::Poster { title, colouring } => {
                let title = title.as_deref().unwrap_or(USUAL_TITLE);
                let mut poster = Poster::new(session?.world, title, colouring, POSTER_WIDTH, monitor)?;
                let pixels = mem::take(&mut poster.pixels);
                return Ok((Reply::Poster(poster), pixels));
            }
            Request::TryKeys { first, colouring } => {
                let (comparison, pixels) = keys::compare(session?.world, first, colouring, monitor)?;
                return Ok((Reply::TryKeys(comparison), pixels));
            }

            Request::Samples {} => Reply::Samples(game_map::samples(session?.world)),
            Request::SkipTiles { tiles } => {
                session?.map.add(Piece { hashed: Tile::squares(tiles)?, ..Piece::default() });
                Reply::SkipTiles(())
            }
            Request::AddFromGame { tiles } => {
                let Session { world, map, .. } = session?;
                map.add(game_map::from_game(world, Tile::squares(tiles)?, bytes)?);
                Reply::AddFromGame(())
            }
            Request::ToGame {} => {
                let Session { world, map, .. } = session?;
                let pieces = Piece::read_all(bytes)?;
                let chunks = game_map::to_chunks(world, &pieces)?;
                pieces.into_iter().for_each(|piece| map.add(Piece { hits: Vec::new(), ..piece }));
                return Ok((Reply::ToGame(()), chunks));
            }

            Request::OpenEmpire { name } => Reply::OpenEmpire(session?.open_empire(&name, bytes, monitor)?),
            Request::DescribeEmpire {} => Reply::DescribeEmpire(EmpireData::new(session?.empire()?)),
            Request::Threats {} => {
                let session = session?;
                Reply::Threats(ThreatList::new(session.world, session.empire()?)?)
            }
            Request::Plan { query } => {
                let session = session?;
                Reply::Plan(Box::new(query.plan(&session.map, session.empire()?, monitor)?))
            }

            Request::CheckChoices { choices } => Reply::CheckChoices(choices.check(session?.world)?),
            Request::Rank { choices, also } => Reply::Rank(session?.rank(&choices, also, monitor)?),
            Request::Opening { choices, home } => {
                let Session { world, map, .. } = session?;
                let play = choices.query()?.play(world);
                Reply::Opening(OpeningData::new(world, &opening(map, home, &play, monitor)?))
            }
            Request::IsRankingDue { goal, map, ranked_map, is_scanning, is_ranking, has_homes } => {
                let region = parse::<Goal>(&goal)?.required_region(session?.world);
                let needs_whole_area = !matches!(region, Ok(None));
                let scan =
                    OpenEndedScan { map, ranked_map, is_scanning, is_ranking, has_homes, needs_whole_area };
                Reply::IsRankingDue(scan.is_ranking_due())
            }

            Request::AddWorker { kernel, gpu } => {
                Reply::AddWorker(session?.scan.add_worker(parse(&kernel)?, gpu)?)
            }
            Request::Scan { event } => {
                let Session { scan, map, .. } = session?;
                Reply::Scan(scan.handle(event, map, monitor)?)
            }

            Request::CpuKnownAnswer {} => Reply::CpuKnownAnswer(session?.hasher.test_cpu_kernel()?.into()),
            Request::CpuHash { tiles } => {
                let piece = session?.hasher.hash_on_cpu(Tile::squares(tiles)?)?;
                return Ok((Reply::CpuHash(()), piece.to_bytes()));
            }
            Request::GpuStart { tiles } => {
                Reply::GpuStart(session?.hasher.start(tiles.map(Tile::squares).transpose()?))
            }
            Request::GpuShader { batch, workgroup_size } => {
                Reply::GpuShader(session?.hasher.shader(batch, workgroup_size)?)
            }
            Request::GpuInput { batch, start, end } => {
                let (input, buffers) = session?.hasher.input(batch, start..end)?;
                return Ok((Reply::GpuInput(input), buffers));
            }
            Request::GpuRead { batch } => Reply::GpuRead(session?.hasher.read(batch, bytes)?),
            Request::GpuFinish { batch } => {
                return Ok((Reply::GpuFinish(()), session?.hasher.finish(batch)?.to_bytes()));
            }
        };
        Ok((reply, Vec::new()))
    }
}

impl Session {
    fn open_empire(&mut self, name: &str, bytes: &[u8], monitor: &Monitor) -> Result<(), Error> {
        let empire = self.empire.insert(Empire::read(bytes, name, self.world, monitor)?);
        let hits = empire.all_planets().map(|live| Hit { at: live.planet.at, id: live.planet.id }).collect();
        self.map.add(Piece { hits, ..Piece::default() });
        Ok(())
    }

    fn empire(&self) -> Result<&Empire, Failure> {
        self.empire.as_ref().ok_or_else(|| FailureKind::BadRequest.because("no empire is open"))
    }

    fn rank(&mut self, choices: &Choices, also: Option<Coord>, monitor: &Monitor) -> Result<Ranked, Failure> {
        let query = &choices.query()?;
        if let Some(party) = choices.party()? {
            let list = party.homes(&self.map, query.clone(), &mut self.hasher, monitor)?;
            return Ok(Ranked { list, leaders: Vec::new() });
        }
        let ranking = rank(&self.map, query, &mut self.hasher, monitor)?;
        ranking.warning().into_iter().for_each(|warning| monitor.warn(warning));
        let play = query.play(self.world);
        // Playing every home's opening would delay the list, so the page asks for an opening when its home is chosen.
        let mut list = HomeList::new(self.world, None, &ranking.homes, &play, "", monitor)?;
        match ranking.shortage {
            Some(shortage) => list.add_shortage(shortage),
            None => list.footnotes.push(counts_text(ranking.counts)),
        }
        let lacks_plan =
            |at: &Coord| ranking.homes.iter().all(|home| home.planet.at != *at || home.route().is_none());
        // `also` comes from the page's address, so it may have no planet, or may not be scanned in this browser.
        if let Some(Ok(opening)) = also.filter(lacks_plan).map(|at| opening(&self.map, at, &play, monitor)) {
            list.add_opening(self.world, &opening);
        }
        Ok(Ranked { list, leaders: leaders(&ranking.homes) })
    }
}

/// A request needs a world, and none is open.
struct NoWorld;

impl From<NoWorld> for Failure {
    fn from(_: NoWorld) -> Self {
        FailureKind::BadRequest.because("no world is open")
    }
}

pub(super) fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T, Failure> {
    text.parse().map_err(|problem| FailureKind::Refused.because(problem))
}

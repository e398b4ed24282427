//! `dfmap serve`

use super::{
    args::GlobalArgs,
    output::{tell, warn},
    progress,
    source::is_preset,
};
use crate::{
    Error,
    map::Map,
    serve::{ServedMap, Server},
    world::{RuleSet, World},
};
use anyhow::{Context, Result};
use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
};
use url::{Position, Url};

/// Mine for the game's Remote Explorer plugin, as mimc-fast, df-explorer and Blue Space do
///
/// Each request brings its own key and rarity, but does not say which fork it is from. Give a WORLD for
/// any Arena or Aztec game, since those find their planets in other ways.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap serve
  dfmap serve arena-lobby.json
  dfmap serve aztec --port 8880
  dfmap serve --map maps/round5.dfmap --allow-origin https://game.example")]
pub struct Args {
    /// The game that is played: a preset, a configuration file, -, a map, a contract's address or a
    /// lobby's link [default: the world of --map, else any game under --rules]
    world: Option<PathBuf>,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, env = "PORT", default_value = "8000")]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// Answer from this map where it is already scanned, and add what is mined to it
    #[arg(long)]
    map: Option<PathBuf>,
    /// Only let pages from this site call, such as `https://game.example`; may be repeated [default: any]
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
}

/// A page's address, cut to what a browser sends as its origin.
fn origin(text: &str) -> Result<String, String> {
    if ["null", "*"].contains(&text) {
        return Ok(text.into());
    }
    let url = Url::parse(text).ok().filter(Url::has_authority);
    let url = url.ok_or("expected a page's origin, such as https://game.example")?;
    Ok(format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]))
}

impl Args {
    pub fn run(self, global: &GlobalArgs) -> Result<()> {
        let map_path = self.map.as_deref().map(|map| global.map_path(map)).transpose()?;
        let game = self.game(global, map_path.as_deref())?;
        let is_one_game = game.is_some();
        let world = match game {
            Some(world) => world,
            None => any_game(global)?,
        };
        let listener = self.listen()?;
        let address = address_for_plugin(listener.local_addr()?);

        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        let map =
            map_path.map(|path| ServedMap::open(&path, &world, &scanner.monitor)).transpose()?.flatten();
        scanner.prepare(&world, u64::MAX)?;
        tell(format!(
            "Serving the {} rules ({}). Give the plugin this address: http://{address}/mine",
            world.rule_set.name,
            world.hash()
        ));
        if !is_one_game && global.rules.is_none() {
            tell("Arena and Aztec games find their planets in other ways. For one, run `dfmap serve WORLD`.");
        }

        let allows_any = self.allow_origin.iter().any(|origin| origin == "*");
        let origins = if allows_any { Vec::new() } else { self.allow_origin };
        Server { world, is_one_game, map, origins }.run(listener, scanner)?;
        Err(Error::Interrupted.into())
    }

    /// WORLD, or else the map's world, unless `--rules` names other rules than the map's.
    fn game(&self, global: &GlobalArgs, map: Option<&Path>) -> Result<Option<World>> {
        let argument = match (&self.world, map) {
            (Some(world), _) => world,
            (None, Some(map)) => {
                let map_rules = Map::open(map)?.world().rule_set.name;
                if global.rules.is_some_and(|rules| rules != map_rules) {
                    return Ok(None);
                }
                map
            }
            (None, None) => return Ok(None),
        };
        let world = global.world_to_edit(argument)?.world;
        if self.world.as_deref().is_some_and(is_preset) {
            warn_if_each_lobby_differs(&world);
        }
        Ok(Some(world))
    }

    fn listen(&self) -> Result<TcpListener> {
        let listener = TcpListener::bind((self.host.as_str(), self.port)).with_context(|| {
            format!("cannot listen on {} port {} (choose another --host or --port)", self.host, self.port)
        })?;
        let ip = listener.local_addr()?.ip();
        if !ip.is_loopback() {
            warn(format!(
                "{ip} is not loopback: anyone who can reach this port can use this machine to mine"
            ));
        }
        Ok(listener)
    }
}

/// A world that stands for every game under `--rules`.
fn any_game(global: &GlobalArgs) -> Result<World> {
    let rule_set = global.rules.map_or(Ok(&RuleSet::OFFICIAL), RuleSet::named).map_err(Error::Config)?;
    let world = global.world(Path::new(rule_set.latest_preset))?.world;
    warn_if_each_lobby_differs(&world);
    Ok(world)
}

/// Requests do not carry the one setting by which an Arena lobby removes planets.
fn warn_if_each_lobby_differs(preset: &World) {
    if *preset.rule_set == RuleSet::ARENA {
        warn(
            "in Arena, which planets exist depends on each lobby's PLANET_LEVEL_THRESHOLDS. Without your \
             lobby's world, planets that do not exist may be added to your game's map for good. To be sure, \
             give its configuration: dfmap serve WORLD",
        );
    }
}

/// Browsers refuse to call `0.0.0.0`.
fn address_for_plugin(listening: SocketAddr) -> SocketAddr {
    if listening.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, listening.port()).into() } else { listening }
}

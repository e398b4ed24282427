//! `dfmap serve`

use super::{
    Usage,
    args::GlobalArgs,
    output::{tell, warn},
    progress,
    source::is_preset,
};
use crate::{
    game::{forks::Fork, world::World},
    report::{Error, RequestError},
    serve::{Game, Hosts, NamedBy, Origins, ServedMap, Server},
    store::map::Map,
};
use anyhow::{Context, Result, bail};
use std::{
    iter,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    path::{Path, PathBuf},
    sync::OnceLock,
};
use url::{Host, Position, Url};

/// Mine for the game's Remote Explorer plugin, as mimc-fast, df-explorer and Blue Space do
///
/// A request does not say which game it is from, and the game's client never forgets a wrong answer. So name
/// the game with a WORLD, --map or --rules. An Arena game needs the lobby's own configuration.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap serve lobby.json
  dfmap serve lobby.json --map lobby.dfmap
  dfmap serve aztec --port 8880
  dfmap serve --rules official --allow-origin https://game.example")]
pub struct Args {
    /// The game to mine for: a preset's name, a configuration file, a map, a contract's address, a lobby's
    /// link, or - for standard input [default: the world of --map, or else any game that follows --rules]
    world: Option<PathBuf>,
    /// The port to listen on. With 0, any free port is used
    #[arg(long, env = "PORT", default_value = "8000")]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// Answer from this map where it is already scanned, and add newly mined chunks to it
    #[arg(long)]
    map: Option<PathBuf>,
    /// Accept requests only from pages on this site, such as `https://game.example`. Use * for any site. May
    /// be repeated [default: the site in the world's gameUrl, or else the first site that asks]
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
    /// Also answer requests that are addressed to this host name, such as a proxy's name. May be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<Host>,
}

const NO_GAME: &str = "say which game to mine for. Forks find their planets in different ways, and the game keeps a \
    wrong answer for good. Run `dfmap serve FILE` with the game's world file, which Arena needs; `dfmap serve --map MAP` \
    for the game that a map was made for; or `dfmap serve --rules official` for any official round or lobby. --rules \
    also takes ares, punk and aztec";

/// Cuts a page's address down to the part that a browser sends as its origin.
fn origin(text: &str) -> Result<String, String> {
    if ["null", "*"].contains(&text) {
        return Ok(text.into());
    }
    let url = Url::parse(text).ok().filter(Url::has_authority);
    let url = url.ok_or("expected a page's origin, such as https://game.example")?;
    Ok(format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]))
}

/// Reads a host's name. It may come with a port, or as part of a whole address.
fn host_name(text: &str) -> Result<Host, String> {
    let address = if text.contains("://") { text.into() } else { format!("http://{text}") };
    let host = Url::parse(&address).ok().and_then(|url| Some(url.host()?.to_owned()));
    host.filter(|_| !text.contains('*'))
        .ok_or_else(|| "expected one host's name, such as miner.example".into())
}

impl Args {
    pub fn run(self, global: &GlobalArgs) -> Result<()> {
        let map_path = self.map.as_deref().map(|map| global.map_path(map)).transpose()?;
        let mut game = self.game(global, map_path.as_deref())?;
        let listener = self.listen()?;
        let listening = listener.local_addr()?;

        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        scanner.prepare(&game.world, u64::MAX)?;
        let map = map_path.map(|path| ServedMap::open(&path, &mut game, &scanner.monitor)).transpose()?;
        let origins = self.origins(&game, map.as_ref());
        tell(format!(
            "Serving the {} rules ({}). Give the plugin this address: http://{}/mine",
            game.world.fork.name,
            game.world.hash(),
            address_for_plugin(listening)
        ));
        if let Origins::Listed(from_world) = &origins
            && self.allow_origin.is_empty()
        {
            tell(format!("Only the game's page at {} may call this server.", from_world.join(" or ")));
        }

        let allowed = self.allow_host.into_iter().chain(Host::parse(&self.host).ok()).collect();
        let hosts = Hosts { listening: listening.ip(), allowed };
        Server { game, map, origins, hosts }.run(listener, scanner)?;
        Err(Error::Interrupted.into())
    }

    /// The game to serve. It is WORLD if that is given. Otherwise it is the map's world, unless `--rules`
    /// names rules that differ from the map's.
    fn game(&self, global: &GlobalArgs, map: Option<&Path>) -> Result<Game> {
        let rules = global.rules.map(Fork::named).transpose().map_err(RequestError::invalid("rules"))?;
        match (&self.world, map, rules) {
            (Some(world), ..) => named_game(global, world),
            (None, Some(map), None) => named_game(global, map),
            (None, Some(map), Some(rules)) if Map::open(map)?.world().fork == rules => {
                named_game(global, map)
            }
            (None, _, Some(rules)) => {
                Ok(Game::new(global.world(Path::new(rules.latest_preset().name))?.world, NamedBy::Rules)?)
            }
            (None, None, None) => bail!(Usage(NO_GAME.into())),
        }
    }

    fn origins(&self, game: &Game, map: Option<&ServedMap>) -> Origins {
        if self.allow_origin.iter().any(|origin| origin == "*") {
            return Origins::Any;
        }
        if !self.allow_origin.is_empty() {
            return Origins::Listed(self.allow_origin.clone());
        }
        let mut worlds = iter::once(&game.world).chain(map.map(|map| &**map.world()));
        match worlds.find_map(|world| world.chain.game_url.as_ref()) {
            Some(url) => Origins::Listed(vec![url.origin()]),
            None => Origins::First(OnceLock::new()),
        }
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

fn named_game(global: &GlobalArgs, argument: &Path) -> Result<Game> {
    let loaded = global.world_to_edit(argument)?;
    let named_by = if loaded.map.is_some() {
        NamedBy::Map
    } else if !is_preset(argument) {
        NamedBy::Configuration
    } else if World::preset(&argument.to_string_lossy())?.differences(&loaded.world).is_empty() {
        NamedBy::Preset
    } else {
        NamedBy::ChangedPreset
    };
    Ok(Game::new(loaded.world, named_by)?)
}

/// Browsers refuse to call `0.0.0.0`.
fn address_for_plugin(listening: SocketAddr) -> SocketAddr {
    if listening.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, listening.port()).into() } else { listening }
}

//! `dfmap serve`

use super::{
    args::GlobalArgs,
    output::{tell, warn},
    progress,
};
use crate::{Error, map::Map, serve::Server};
use anyhow::{Context, Result};
use std::{
    net::TcpListener,
    path::{Path, PathBuf},
};
use url::{Position, Url};

/// Mine for the game's Remote Explorer plugin, as mimc-fast, df-explorer and Blue Space do
///
/// It needs no world, since each request carries its key and rarity. --rules selects a fork's hash.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap serve
  dfmap serve --rules arena --port 8880
  dfmap serve --map maps/round5.dfmap --allow-origin https://game.example")]
pub struct Args {
    /// The port; 0 takes any that is free
    #[arg(long, env = "PORT", default_value = "8000")]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// Answer from this map where it is already scanned, and add what is mined to it
    #[arg(long)]
    map: Option<PathBuf>,
    /// Only let this page's origin call; may be repeated [default: any]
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
    pub fn run(mut self, global: &GlobalArgs) -> Result<()> {
        let preset = match global.rules {
            Some("arena") => "arena",
            Some("ares") => "ares-v0.1.5",
            Some("punk") => "punk-r1",
            _ => "round5",
        };
        let template = global.world(Path::new(preset))?.world;
        let stored = |path: &PathBuf| {
            let path = global.map_path(path)?;
            let world = Map::open(&path)?.world().clone();
            anyhow::Ok(Map::edit(path, &world)?)
        };
        let map = self.map.as_ref().map(stored).transpose()?;
        if let Some(map) = map.as_ref().filter(|map| !Server::can_use(&template, map)) {
            let (rules, hash) = (map.world().rule_set.name, map.world().hash());
            warn(format!("the map will not be used: it has the {rules} rules, and its hash is {hash}"));
        }

        let listener = TcpListener::bind((self.host.as_str(), self.port)).with_context(|| {
            format!("cannot listen on {} port {} (choose another --host or --port)", self.host, self.port)
        })?;
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            warn(format!(
                "{} is not loopback: anyone who can reach this port can use this machine to mine",
                address.ip()
            ));
        }
        progress::stop_cleanly_on_interrupt();
        let mut scanner = global.scanner();
        scanner.prepare(&template, u64::MAX)?;
        let host = if address.ip().is_unspecified() {
            format!("127.0.0.1:{}", address.port())
        } else {
            address.to_string()
        };
        tell(format!(
            "Serving the {} rules. Give the plugin this address: http://{host}/mine",
            template.rule_set.name
        ));

        if self.allow_origin.iter().any(|origin| origin == "*") {
            self.allow_origin.clear();
        }
        Server { world: template, map, origins: self.allow_origin }.run(listener, scanner)?;
        Err(Error::Interrupted.into())
    }
}

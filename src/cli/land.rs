//! `dfmap land`

use super::{
    args::{GlobalArgs, Place, Places},
    output::{Out, ReportFormat, warn},
    progress,
    source::{LoadedWorld, as_its_map_knows_it},
};
use crate::game::{
    spawn::{Landing, Link, land},
    world::{IdPattern, PlanetSource},
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Show where a ?searchCenter= link lands, hashing whatever that needs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap land round5 -88,6584
  dfmap land round5 -88,6584 --taken 0000416de3..a7de")]
pub struct Args {
    /// A preset, a configuration file, -, a map, a contract's address or a lobby's link
    world: PathBuf,
    /// The search centre, a link that has one, or a planet's id
    #[arg(value_name = "X,Y", value_parser = search_center)]
    center: Place,
    /// The ids of planets that are already on chain, whole or as `dfmap planets` shortens them
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    taken: Vec<IdPattern>,
    #[command(flatten)]
    report: ReportFormat,
}

fn search_center(text: &str) -> Result<Place, String> {
    text.parse().map(|link: Link| Place::At(link.center)).or_else(|_| text.parse())
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let mut loaded = global.world(&self.world)?;
        if loaded.map.is_none() {
            loaded.world = as_its_map_knows_it(&loaded);
        }
        let link = Link::new(Places::of_world(&loaded).find(&self.center)?);
        let LoadedWorld { world, map, .. } = loaded;
        let is_taken = |id| self.taken.iter().any(|pattern| pattern.matches(id));
        let source = map.as_ref().map(|map| map as &dyn PlanetSource);
        let Landing { planet, first_try, refusal, if_taken, expiry } =
            land(link, &world, is_taken, source, &mut global.scanner(), &progress::monitor())?;
        if let Some(reason) = refusal {
            warn(format!("the client picks this planet, and then cannot join on it: {reason}"));
        }

        let json = json!({
            "home": planet.at,
            "id": planet.id,
            "first_try": first_try,
            "joins": refusal.is_none(),
            "if_taken": if_taken,
            "link_expiry": expiry,
        });
        self.report.write(out, &json, |out| {
            let (center, home, id) = (link.center, planet.at, planet.id);
            if first_try == home {
                writeln!(out, "A search from {center} lands on {home}, whose id is {id}.")?;
            } else {
                writeln!(
                    out,
                    "A search from {center} stops at {first_try}, which is taken. The join fails, and so does \"Try Again\".\n\
                     Each reload of the page moves the search past one taken home, until it lands on {home}, whose id is {id}."
                )?;
            }
            match expiry {
                Some(expiry) => writeln!(out, "The link holds to {expiry}.")?,
                None if refusal.is_none() => writeln!(out, "The link holds however the world grows.")?,
                None => {}
            }
            let failure = "If someone joins there before you do, your join fails";
            match if_taken {
                Some(at) => writeln!(out, "{failure}. Reload the page, and the search moves on to {at}."),
                None => writeln!(out, "{failure}, and the search has no other home to move on to."),
            }
        })
    }
}

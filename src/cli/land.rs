//! `dfmap land`

use super::{
    args::{GlobalArgs, Place, Places},
    output::{Out, ReportFormat, warn},
    source::{LoadedWorld, as_its_map_knows_it},
};
use crate::game::{
    spawn::{Landing, Link},
    world::IdPattern,
};
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

/// Show which planet a ?searchCenter= link lands on. This needs no map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap land round5 -88,6584
  dfmap land round5 -88,6584 --taken 0000416de3..a7de")]
pub struct Args {
    /// The world: a preset's name, a configuration file, a map, a contract's address, a lobby's link, or -
    /// for standard input
    world: PathBuf,
    /// Where the search starts: X,Y, a whole link, or a planet's id
    #[arg(value_name = "X,Y", value_parser = search_center)]
    center: Place,
    /// The ids of planets that are already on chain. An id may be shortened, as `dfmap planets` prints it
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
        let Landing { planet, first_try, refusal, if_taken, expiry } =
            link.follow_with(&world, map.as_ref(), &self.taken, &mut global.scanner())?;
        if let Some(reason) = refusal {
            warn(format!("the client picks this planet, but the join then fails: {reason}"));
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
            if let Some(expiry) = expiry {
                writeln!(out, "The link holds to {expiry}.")?;
            }
            let failure = "If someone joins there before you do, your join fails";
            match if_taken {
                Some(at) => writeln!(out, "{failure}. Reload the page, and the search moves on to {at}."),
                None => writeln!(out, "{failure}, and the search has no other home to move on to."),
            }
        })
    }
}

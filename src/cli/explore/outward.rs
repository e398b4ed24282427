//! `dfmap explore --mine`

use super::Args;
use crate::{
    cli::{
        args::GlobalArgs,
        empire,
        output::{Out, quoted, shown, tell},
        progress, scan_report,
    },
    draw::render::Picture,
    game::world::World,
    scan::{Explore, Scan},
    store::map::Map,
    text::{counted, grouped},
};
use anyhow::Result;
use serde_json::json;
use std::path::Path;

/// The world to explore, and the files to read and write.
pub struct Job<'a> {
    pub world: &'a World,
    pub name: &'a str,
    pub mine: &'a Path,
    pub map: &'a Path,
    pub picture: &'a Path,
}

impl Args {
    pub(super) fn scan_outward(&self, job: &Job, global: &GlobalArgs, out: Out) -> Result<()> {
        let empire = empire::read(job.mine, job.world)?;
        let time_limit = (!self.all).then(|| self.time.unwrap_or(Explore::USUAL_TIME));
        let scan = time_limit.into_iter().fold(Scan::new().outward_from(&empire), Scan::time_limit);

        progress::stop_cleanly_on_interrupt();
        scan_report::warn_of_assumed_keys(job.world);
        let mut map = Map::edit_to_scan(job.map, job.world, None)?;
        let mut scanner = global.scanner();
        if self.all {
            scan_report::warn_of_cost(&mut scanner, &map, scan.cost(&map)?)?;
        }
        tell(format!(
            "Exploring {}, outwards from your {}.",
            job.name,
            counted(empire.places().count() as u64, "planet")
        ));
        let summary = scan.run(&mut map, &mut scanner)?;
        tell(scan_report::summary_text(&summary));
        let monitor = progress::monitor();
        monitor.check()?;

        let picture = Picture::of_map(&map).title_from_name(job.name).empire(&empire);
        picture.monitor(monitor).made_by_explore().write_png(job.picture)?;
        let distance = scan.scanned_distance(&map)?;
        let json = json!({
            "map": job.map.to_string_lossy(),
            "png": job.picture.to_string_lossy(),
            "scan": scan_report::summary_json(&summary, job.map),
            "scanned_within": distance,
            "homes": [],
        });
        self.report.write(out, &json, |out| {
            match distance {
                None => writeln!(out, "The whole world is scanned.")?,
                Some(distance) => writeln!(
                    out,
                    "Everything within {} of your planets is scanned. Run this command again to scan farther.",
                    grouped(distance)
                )?,
            }
            writeln!(out, "\nTo list the largest planets near you:")?;
            writeln!(out, "    dfmap planets {} --mine {} --within 2000 --sort level --limit 20", quoted(job.map), quoted(job.mine))?;
            writeln!(out, "\nMap: {}\nPicture: {}", shown(job.map), shown(job.picture))
        })
    }
}

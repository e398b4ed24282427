//! `dfmap route`

use super::{
    Usage,
    args::{self, GlobalArgs, Place, Places},
    empire,
    homes::warn_if_provisional,
    output::{Out, ReportFormat, table, tell},
    progress,
    render::is_page,
    steps::write_steps,
};
use crate::{
    draw::render::Picture,
    game::world::Seconds,
    geometry::Coord,
    play::{
        rank::{Opening, RouteQuery},
        sim::Move,
    },
    store::{map::Map, output_file},
    text::{counted, grouped},
};
use anyhow::{Result, bail};
use std::{io, path::PathBuf, time::Duration};

/// Search for the quickest way to take a planet, to reinforce your own planet, or to win a race
///
/// The plan pools energy from many planets, and upgrades them where that is quicker. It may abandon planets that
/// it captures on the way. It keeps the planets that you start with, unless you add --abandon.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap route maps/round5.dfmap --from -94,6581 --to 391,6779
  dfmap route maps/round5.dfmap --mine dfmap-empire.json --to 391,6779 -o route.png

For --mine, run this line in the game's browser console, which downloads dfmap-empire.json:

<EMPIRE_LINE>")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// A planet to start from. A home planet starts with a new player's energy, and any other planet starts
    /// at its energy cap. May be repeated
    #[arg(long, value_name = "X,Y", required_unless_present = "mine")]
    from: Vec<Place>,
    /// Plan from the running game: your planets, other players' planets, and the voyages under way. FILE is
    /// what the console line below downloads, or - for standard input
    #[arg(long, value_name = "FILE")]
    mine: Option<PathBuf>,
    /// The planet to take or, if it is yours, to reinforce. In a race, leave it out to plan the victory
    #[arg(long, value_name = "X,Y")]
    to: Option<Place>,
    /// The energy that the planet must hold at the end [default: for your own planet, enough to withstand its
    /// threats, or else its cap]
    #[arg(long, value_name = "N", requires = "to", value_parser = args::whole(1..=1_000_000_000))]
    energy: Option<u32>,
    /// The shortest time that you need between two steps [default: 10s, or 1m in Aztec]
    #[arg(long, value_name = "TIME", value_parser = args::game_seconds)]
    pace: Option<Seconds>,
    /// Let the plan also give up planets that you start with, where that is quicker
    #[arg(long, conflicts_with = "no_abandon")]
    abandon: bool,
    /// Abandon no planet at all, not even a planet that the plan captures on the way
    #[arg(long)]
    no_abandon: bool,
    /// Also draw the route, into FILE.png or FILE.html
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let as_page = self.output.as_deref().map(is_page).transpose()?;
        if let Some(output) = &self.output {
            output_file::check_with_inputs(
                output,
                &[&self.map].into_iter().chain(&self.mine).collect::<Vec<_>>(),
            )?;
        }
        let map = global.map(&self.map)?;
        let monitor = progress::monitor();
        let empire = empire::read_if_given(&self.mine, map.world())?;
        let plan = empire.iter().fold(self.query(&map)?, RouteQuery::from_empire).plan(&map, &monitor)?;
        warn_if_provisional(&map, plan.still_to_scan());

        if let Some(output) = &self.output {
            let title = map.path().file_stem().unwrap_or_default().to_string_lossy();
            let picture = Picture::of_map(&map).title_from_name(title).route(&plan).monitor(monitor);
            let picture = empire.iter().fold(picture, Picture::empire);
            if as_page == Some(true) { picture.write_page(output) } else { picture.write_png(output) }?;
            tell(format!("Wrote {}", output.display()));
        }
        self.report.write(out, &plan, |out| {
            write_summary(out, plan.details())?;
            writeln!(out)?;
            write_steps(out, &plan.details().plan)
        })
    }

    fn query(&self, map: &Map) -> Result<RouteQuery> {
        let world = map.world();
        let places = Places::of_map(map);
        let query = match places.find_if_given(&self.to)? {
            Some(at) => RouteQuery::to(at),
            None if world.is_race() => RouteQuery::to_victory(),
            None => bail!(Usage("--to is needed, because this world is not a race".into())),
        };
        let query = places.find_all(&self.from)?.into_iter().fold(query, RouteQuery::from);
        let query =
            self.pace.map(|pace| Duration::from_secs(pace.0)).into_iter().fold(query, RouteQuery::pace);
        let query = self.energy.map(u64::from).into_iter().fold(query, RouteQuery::energy);
        Ok(if self.abandon || self.no_abandon { query.may_abandon(self.abandon) } else { query })
    }
}

/// Writes the time, the energy that is pooled on each target, and the chain of captures that leads there.
pub fn write_summary(out: Out, opening: &Opening) -> io::Result<()> {
    write_result(out, opening)?;
    let hops = opening.leading_captures();
    if !hops.is_empty() {
        let row = |(number, made): (usize, &Move<Coord>)| {
            let distance = grouped(made.from.distance(made.to).ceil() as u64);
            vec![
                number.to_string(),
                made.from.to_string(),
                made.to.to_string(),
                made.level.0.to_string(),
                distance,
                made.arrives.to_string(),
            ]
        };
        let rows = hops.into_iter().map(row);
        writeln!(out)?;
        table(out, &[">step", "from", "to", ">level", ">distance", "captured"], rows)?;
    }
    Ok(())
}

fn write_result(out: Out, opening: &Opening) -> io::Result<()> {
    let moves = opening.plan.moves();
    let count = |count: usize, noun| counted(count as u64, noun);
    let mut steps = count(moves.clone().count(), "move");
    if let upgrades @ 1.. = opening.plan.upgrades().count() {
        steps += &format!(" and {}", count(upgrades, "upgrade"));
    }
    if let abandoned @ 1.. = moves.filter(|made| made.abandons).count() {
        steps += &format!(", with {} abandoned", count(abandoned, "planet"));
    }
    writeln!(out, "{} ({} s), after {steps}.", opening.arrival(), grouped(opening.seconds.0))?;
    if opening.left_to_teammates > 0 {
        writeln!(
            out,
            "To win, your teammates must hold {}.",
            count(opening.left_to_teammates, "other target")
        )?;
    }
    if !opening.steps().is_empty() && opening.late.success_rate > 0.5 {
        let usual = Seconds(opening.late.score.abs() as u64);
        writeln!(out, "A player whose transactions take a few seconds usually finishes at {usual}.")?;
    }
    for pooled in opening.pooled().iter().filter(|pooled| pooled.moves > 0) {
        writeln!(
            out,
            "Pooled on {}: {} energy, in {} from {}.",
            pooled.at,
            grouped(pooled.energy.whole_units()),
            count(pooled.moves, "move"),
            count(pooled.senders, "planet")
        )?;
    }
    Ok(())
}

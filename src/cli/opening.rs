//! `dfmap opening`

use super::{
    args::{GlobalArgs, Place, Places, SimulationArgs},
    empire,
    homes::warn_if_provisional,
    output::{Out, ReportFormat, warn},
    progress, route,
    steps::{write_captures, write_states, write_steps},
};
use crate::{
    game::world::World,
    play::rank::{GameState, Opening},
    text::counted,
};
use anyhow::{Context, Result};
use serde::Serialize;
use std::{io, path::PathBuf};

/// Plan the first hours of a game from one home, or what to do next with your empire
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap opening maps/round5.dfmap -94,6581
  dfmap opening maps/round5.dfmap -94,6581 --for silver
  dfmap opening maps/round5.dfmap -94,6581 --moves --horizon 30m --pace 20s
  dfmap opening maps/round5.dfmap --mine dfmap-empire.json --horizon 30m

For --mine, run this line in the game's browser console, which downloads dfmap-empire.json:

<EMPIRE_LINE>")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// The home to play from, as X,Y or as its id
    #[arg(value_name = "X,Y", required_unless_present = "mine")]
    home: Option<Place>,
    /// Plan for your whole empire in the running game, and show every step. FILE is what the console line below
    /// downloads, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["home", "states"])]
    mine: Option<PathBuf>,
    /// With --mine, let the plan also give up planets that you own now
    #[arg(long, conflicts_with = "home")]
    abandon: bool,
    /// Show every move, upgrade and withdrawal, as a plan to follow. JSON output always has these steps
    #[arg(long)]
    moves: bool,
    /// Also show the energy and silver of the plan's planets after every step
    #[arg(long)]
    states: bool,
    #[command(flatten)]
    report: ReportFormat,
    #[command(flatten)]
    simulation: SimulationArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    opening: &'a Opening,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<Vec<GameState>>,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let (query, monitor) = (self.simulation.query(), progress::monitor());
        let opening = match empire::read_if_given(&self.mine, map.world())? {
            Some(empire) => query.opening_for_empire(&map, &empire, self.abandon, &monitor)?,
            None => {
                let home = self.home.as_ref().context("a home or --mine is needed")?;
                query.opening(&map, Places::of_map(&map).find(home)?, &monitor)?
            }
        };
        warn_if_provisional(&map, opening.still_to_scan);
        if let Some(reason) = opening.cannot_join {
            warn(format!("no one can start on {}: {reason}", opening.home.at));
        }
        let states = || opening.states(map.world()).context("the plan could not be played again");
        let report = Report { opening: &opening, states: self.states.then(states).transpose()? };
        self.report.write(out, &report, |out| {
            if opening.is_victory {
                route::write_summary(out, &opening)?;
            } else {
                write_summary(out, &opening, map.world())?;
            }
            writeln!(out)?;
            if self.moves || self.mine.is_some() {
                write_steps(out, &opening.plan)?;
            } else {
                write_captures(out, &opening.plan)?;
                writeln!(out, "\nTo see every step, add --moves.")?;
            }
            if let Some(states) = &report.states {
                writeln!(out)?;
                write_states(out, states)?;
            }
            Ok(())
        })
    }
}

fn write_summary(out: Out, opening: &Opening, world: &World) -> io::Result<()> {
    let Opening { plan, goal, .. } = opening;
    writeln!(out, "The score is the {}: {}.", goal.score_name(), goal.amount(world, opening.score))?;
    let late = goal.amount(world, opening.late.score);
    writeln!(out, "A player whose transactions take a few seconds usually scores {late}.")?;
    let counts = [
        (opening.owned.len(), "planet"),
        (plan.moves().count(), "move"),
        (plan.upgrades().count(), "upgrade"),
        (plan.withdrawals().count(), "withdrawal"),
    ];
    let counts = counts.into_iter().filter(|&(count, noun)| count > 0 || noun == "move");
    let counts: Vec<_> = counts.map(|(count, noun)| counted(count as u64, noun)).collect();
    writeln!(out, "At {}: {}.", opening.seconds, counts.join(", "))?;
    match &opening.reasons {
        Some(reasons) => writeln!(out, "Milestones: {}.", reasons.lines().join(";\n")),
        None => Ok(()),
    }
}

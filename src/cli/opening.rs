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
    geometry::Coord,
    play::rank::{GameState, Opening, TeamOpening, TeamQuery},
    store::map::Map,
    text::counted,
};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;
use std::{io, path::PathBuf};

/// Plan the first hours of a game from one home or for a team, or what to do next with your empire
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap opening maps/round5.dfmap -94,6581
  dfmap opening maps/round5.dfmap -94,6581 --for energy
  dfmap opening maps/round5.dfmap -94,6581 -82,6894
  dfmap opening maps/round5.dfmap -94,6581 --moves --horizon 30m --pace 20s
  dfmap opening maps/round5.dfmap --mine dfmap-empire.json --horizon 30m

For --mine, run this line in the game's browser console, which downloads dfmap-empire.json:

<EMPIRE_LINE>")]
pub struct Args {
    /// The map: a .dfmap file, or a world whose map is in the maps folder
    map: PathBuf,
    /// The home to play from, as X,Y or as its id. With several homes, each member of a team gets a plan, and no two
    /// plans take the same planet
    #[arg(value_name = "X,Y", num_args = 1..=TeamQuery::MAX_SIZE as usize, required_unless_present = "mine")]
    homes: Vec<Place>,
    /// Plan for your whole empire in the running game, and show every step. FILE is what the console line below
    /// downloads, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["homes", "states"])]
    mine: Option<PathBuf>,
    /// With --mine, let the plan also give up planets that you own now
    #[arg(long, conflicts_with = "homes")]
    abandon: bool,
    /// Show every step, as a plan to follow. JSON output always has these steps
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
    /// Only a member of a team needs to be told which plan is theirs.
    #[serde(skip_serializing_if = "Option::is_none")]
    home: Option<Coord>,
    #[serde(flatten)]
    opening: &'a Opening,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<Vec<GameState>>,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let map = global.map(&self.map)?;
        let (query, monitor) = (self.simulation.query(), progress::monitor());
        let homes = Places::of_map(&map).find_all(&self.homes)?;
        let opening = match (empire::read_if_given(&self.mine, map.world())?, &homes[..]) {
            (Some(empire), _) => query.opening_for_empire(&map, &empire, self.abandon, &monitor)?,
            (None, &[home]) => query.opening(&map, home, &monitor)?,
            (None, homes) => return self.write_team(out, &map, &query.team_opening(&map, homes, &monitor)?),
        };
        let report = self.report_on(&map, &opening)?;
        self.report.write(out, &report, |out| {
            self.write_plan(out, &report, map.world())?;
            self.write_advice(out)
        })
    }

    /// Also gives the plan's warnings.
    fn report_on<'a>(&self, map: &Map, opening: &'a Opening) -> Result<Report<'a>> {
        warn_if_provisional(map, opening.still_to_scan);
        if let Some(reason) = opening.cannot_join {
            warn(format!("no one can start on {}: {reason}", opening.home.at));
        }
        let states = || opening.states(map.world()).context("the plan could not be played again");
        let home = (self.homes.len() > 1).then_some(opening.home.at);
        Ok(Report { home, opening, states: self.states.then(states).transpose()? })
    }

    fn write_team(&self, out: Out, map: &Map, team: &TeamOpening) -> Result<()> {
        let TeamOpening { goal, seconds, score, .. } = *team;
        let members =
            team.members.iter().map(|plan| self.report_on(map, plan)).collect::<Result<Vec<_>>>()?;
        let json = json!({"goal": goal, "seconds": seconds, "score": score, "members": members});
        self.report.write(out, &json, |out| {
            if goal.is_time_trial() {
                writeln!(out, "The team can claim victory at {seconds}.")?;
            } else {
                writeln!(out, "The team scores {} at {seconds}.", goal.amount(map.world(), score))?;
            }
            for (number, member) in (1..).zip(&members) {
                writeln!(out, "\nMember {number}, from {}\n", member.opening.home.at)?;
                if goal.is_time_trial() && !member.opening.is_victory {
                    writeln!(out, "The other members take the targets, so this member has no step to take.")?;
                } else {
                    self.write_plan(out, member, map.world())?;
                }
            }
            self.write_advice(out)
        })
    }

    fn shows_every_step(&self) -> bool {
        self.moves || self.mine.is_some()
    }

    fn write_plan(&self, out: Out, report: &Report, world: &World) -> io::Result<()> {
        let opening = report.opening;
        if opening.is_victory {
            route::write_summary(out, opening)?;
        } else {
            write_summary(out, opening, world)?;
        }
        writeln!(out)?;
        if self.shows_every_step() {
            write_steps(out, &opening.plan)?;
        } else {
            write_captures(out, &opening.plan)?;
        }
        if let Some(states) = &report.states {
            writeln!(out)?;
            write_states(out, states)?;
        }
        Ok(())
    }

    fn write_advice(&self, out: Out) -> io::Result<()> {
        if self.shows_every_step() { Ok(()) } else { writeln!(out, "\nTo see every step, add --moves.") }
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
        (plan.ship_moves().count(), "ship move"),
        (plan.finds().count(), "artifact"),
    ];
    let counts = counts.into_iter().filter(|&(count, noun)| count > 0 || noun == "move");
    let counts: Vec<_> = counts.map(|(count, noun)| counted(count as u64, noun)).collect();
    writeln!(out, "At {}: {}.", opening.seconds, counts.join(", "))?;
    match &opening.reasons {
        Some(reasons) => writeln!(out, "Milestones: {}.", reasons.lines().join(";\n")),
        None => Ok(()),
    }
}

//! `dfmap threats`

use super::{
    args::GlobalArgs,
    empire,
    output::{Out, ReportFormat, quoted, table},
};
use crate::{
    play::threats::{Attack, Threat},
    text::{counted, grouped},
};
use anyhow::Result;
use std::{io, path::PathBuf};

/// Without `--all`, the table lists this many possible attacks on each planet.
const USUAL_ATTACKS: usize = 3;

/// Show who can reach each of your planets, how soon, with how much energy, and whether the planet would fall
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dfmap threats maps/round5.dfmap --mine dfmap-empire.json
  dfmap threats dfmap-world.json --mine dfmap-empire.json --format json

To get dfmap-empire.json, run this line in the game's browser console:

<EMPIRE_LINE>")]
pub struct Args {
    /// The map, or just the world, since this command needs no scan
    map: PathBuf,
    /// Your empire file, which the console line below downloads, or - for standard input
    #[arg(long, value_name = "FILE")]
    mine: PathBuf,
    /// List up to 30 possible attacks on each planet, instead of the strongest 3. JSON output always has them
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    report: ReportFormat,
}

impl Args {
    pub fn run(self, global: &GlobalArgs, out: Out) -> Result<()> {
        let loaded = global.world(&self.map)?;
        let threats = empire::read(&self.mine, &loaded.world)?.threats(&loaded.world)?;
        self.report.write(out, &threats, |out| {
            let (in_reach, safe): (Vec<_>, Vec<_>) =
                threats.iter().partition(|threat| !threat.attacks.is_empty());
            for threat in &in_reach {
                self.write_threat(out, threat)?;
                writeln!(out)?;
            }
            let all = counted(threats.len() as u64, "planet");
            writeln!(
                out,
                "Out of reach of every opponent that the file knows: {} of your {all}.",
                safe.len()
            )?;
            if let Some(worst) = threats.first().filter(|threat| threat.could_fall) {
                let map = loaded.map.as_ref().map_or("MAP".into(), |map| quoted(map.path()));
                let (mine, at) = (quoted(&self.mine), worst.at);
                writeln!(
                    out,
                    "To reinforce the first planet:\n    dfmap route {map} --mine {mine} --to {},{}",
                    at.x, at.y
                )?;
            }
            Ok(())
        })
    }

    fn write_threat(&self, out: Out, threat: &Threat) -> io::Result<()> {
        let verdict = match threat.seconds {
            Some(time) if threat.falls => format!("falls at {time}"),
            Some(time) => format!("could fall at {time}"),
            None => "holds".into(),
        };
        writeln!(
            out,
            "{}, level {}, with {} energy: {verdict}.",
            threat.at,
            threat.level,
            grouped(threat.energy.whole_units())
        )?;
        let under_way = threat.attacks.iter().filter(|attack| attack.under_way).count();
        let shown = threat.attacks.len().min(if self.all { usize::MAX } else { under_way + USUAL_ATTACKS });
        table(
            out,
            &["", "attack", "player", "from", "lands", ">energy", ""],
            threat.attacks[..shown].iter().map(row),
        )?;
        match threat.attacks.len() - shown + threat.unlisted_attacks {
            0 => Ok(()),
            more => writeln!(out, "  and {}", counted(more as u64, "weaker attack")),
        }
    }
}

fn row(attack: &Attack) -> Vec<String> {
    let kind = match attack {
        Attack { under_way: true, .. } => "under way",
        Attack { abandons: true, .. } => "by abandoning",
        _ => "possible",
    };
    vec![
        String::new(),
        kind.into(),
        attack.player.clone(),
        attack.from.map_or("unknown".into(), |at| at.to_string()),
        attack.seconds.to_string(),
        grouped(attack.energy.whole_units()),
        if attack.takes { "takes the planet" } else { "" }.into(),
    ]
}

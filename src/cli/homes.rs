//! How homes are shown, by `explore`, `spawn` and `fair`.

use super::{
    hints,
    output::{Out, hint, quoted, scan_command, table, tell, warn, warn_with_hint},
    suggest::Suggestions,
    time_table,
};
use crate::{
    draw::view::counts_text,
    game::{
        spawn::{
            Link,
            advice::{TAKEN_FIRST_ADVICE, link_advice, manual_spawn_advice},
        },
        world::{World, rules::SpawnMethod},
    },
    geometry::Region,
    play::{
        rank::{Home, Ranking, opposite_settings, other_settings},
        sim::{Goal, PlaySettings},
    },
    store::map::Map,
    text::{counted, grouped, hours_and_minutes, number_ranges},
};
use serde_json::{Value, json};
use std::io;

pub const CSV_COLUMNS: &[&str] = &[
    "x",
    "y",
    "id",
    "search_center",
    "score",
    "percentile",
    "link",
    "if_taken",
    "reasons",
    "note",
    "goal",
    "steady",
    "usual_range",
    "tied_with",
];

/// Everything that is needed to show a list of homes.
pub struct Listing<'a> {
    pub map: &'a Map,
    /// The game's address, if the user gave one. It takes the place of the address that the world knows.
    pub url: Option<&'a str>,
    /// How the homes were played.
    pub play: PlaySettings,
    pub suggestions: Suggestions,
}

impl Listing<'_> {
    fn game_url(&self) -> Option<&str> {
        self.url.or(self.map.world().game_url())
    }

    fn link(&self, home: &Home) -> Option<String> {
        home.link().map(|link| link.in_address(self.game_url().unwrap_or_default()))
    }

    pub fn to_json(&self, home: &Home) -> Value {
        let mut fields = json!({
            "x": home.planet.at.x,
            "y": home.planet.at.y,
            "id": home.planet.id,
            "search_center": home.search_center,
            "score": home.score,
            "seconds_to_score": home.seconds_to_score(self.play.goal),
            "goal": self.play.goal,
            "unit": self.play.goal.unit(self.map.world()),
            "percentile": home.percentile,
            "steady": home.is_steady,
            "usual_range": home.usual_range(),
            "tied": !home.tied_with.is_empty(),
            "tied_with": home.tied_with,
            "runs": home.runs,
            "link": self.link(home),
            "if_taken": home.if_taken,
            "link_expiry": home.link_expiry,
            "reasons": home.explanation(),
            "facts": home.reasons,
            "settle_with": home.still_to_scan.map(|region| scan_command(self.map.path(), region)),
            "note": home.why_unranked(),
        });
        if self.play.goal.is_time_trial() {
            fields["seconds"] = json!(home.seconds());
            fields["spawn_number"] = json!(home.spawn_number());
        }
        fields
    }

    /// Writes the table, and then its footnotes.
    pub fn write(&self, out: Out, homes: &[Home]) -> io::Result<()> {
        if homes.is_empty() {
            return Ok(());
        }
        self.write_table(out, homes)?;
        self.write_footnotes(out, homes)
    }

    /// Writes the table, without any column that is empty for every home.
    pub fn write_table(&self, out: Out, homes: &[Home]) -> io::Result<()> {
        if self.play.goal.is_time_trial() {
            return time_table::write_table(out, homes, self.map.world(), |home| self.link(home));
        }
        let steady =
            |home: &Home| home.is_steady.map(|is_steady| if is_steady { "yes" } else { "no" }.into());
        let score = |home: &Home| {
            let mark = if home.still_to_scan.is_some() { "*" } else { "" };
            home.score.map(|score| grouped(score as u64) + mark)
        };
        let if_taken = |home: &Home| {
            home.search_center.map(|_| home.if_taken.map_or("none".into(), |at| at.to_string()))
        };
        let has_expiry = homes.iter().any(|home| home.link_expiry.is_some());
        let holds_to = |home: &Home| {
            let limit = home.link_expiry.map_or("any radius".into(), |expiry| expiry.to_string());
            (has_expiry && home.search_center.is_some()).then_some(limit)
        };
        let mut columns: Vec<(&str, Vec<Option<String>>)> = vec![
            (">#", (1..=homes.len()).map(|number| Some(number.to_string())).collect()),
            ("home", homes.iter().map(|home| Some(home.planet.at.to_string())).collect()),
            (">score", homes.iter().map(score).collect()),
            (">usual range", homes.iter().map(usual_range).collect()),
            ("tied with", homes.iter().map(tied_with).collect()),
            (
                ">reached in",
                homes
                    .iter()
                    .map(|home| home.seconds_to_score(self.play.goal).map(hours_and_minutes))
                    .collect(),
            ),
            (
                ">percentile",
                homes
                    .iter()
                    .map(|home| home.percentile.map(|percentile| format!("{percentile:.1}")))
                    .collect(),
            ),
            ("steady", homes.iter().map(steady).collect()),
            ("next home", homes.iter().map(if_taken).collect()),
            ("link", homes.iter().map(|home| self.link(home)).collect()),
            ("link holds to", homes.iter().map(holds_to).collect()),
        ];
        columns.retain(|(_, cells)| cells.iter().any(Option::is_some));

        let row = |(index, home): (usize, &Home)| {
            let mut cells: Vec<_> =
                columns.iter().map(|(_, cells)| cells[index].clone().unwrap_or_else(|| "-".into())).collect();
            let unranked = home.why_unranked().map(|reason| format!("not ranked: {reason}"));
            let note = home
                .reasons
                .as_ref()
                .map(|reasons| {
                    reasons
                        .lines()
                        .into_iter()
                        .chain(home.tie_differences.clone())
                        .collect::<Vec<_>>()
                        .join("\n")
                })
                .or(unranked)
                .unwrap_or_default();
            cells[columns.len() - 1] += &format!("\n{note}");
            cells
        };
        let headings: Vec<_> = columns.iter().map(|&(heading, _)| heading).collect();
        table(out, &headings, homes.iter().enumerate().map(row))
    }

    pub fn write_footnotes(&self, out: Out, homes: &[Home]) -> io::Result<()> {
        let Self { map, play, .. } = self;
        if self.play.goal.is_time_trial() {
            time_table::write_footnote(out, homes, &self.suggestions)?;
        } else {
            writeln!(out, "\nThe score is the {}.", play.score_meaning(map.world()))?;
        }
        if !Goal::scored_in(map.world()).contains(&play.goal)
            && let Some(scored) = what_was_scored(map.world())
        {
            writeln!(out, "{scored}. To play for that, add --for {}.", Goal::default_for(map.world()))?;
        }
        if !play.goal.is_time_trial() && homes.iter().any(|home| !home.tied_with.is_empty()) {
            let [one, other] =
                [other_settings(play), opposite_settings(play)].map(|play| hours_and_minutes(play.horizon.0));
            writeln!(
                out,
                "Of two tied homes, neither is clearly ahead over this game and games of {one} and {other} at other paces."
            )?;
        }
        if homes.iter().any(|home| home.is_steady.is_some()) {
            let other = other_settings(play);
            writeln!(
                out,
                "A home is steady if it also ranks in the top tenth with a step every {}, for {}.",
                hours_and_minutes(other.pace.0),
                hours_and_minutes(other.horizon.0)
            )?;
        }
        if let Some((number, region)) =
            (1..).zip(homes).find_map(|(number, home)| Some((number, home.still_to_scan?)))
        {
            writeln!(
                out,
                "\n* Planets that are not yet scanned could change this score. To scan those around home {number}:"
            )?;
            writeln!(out, "    {}", scan_command(map.path(), region))?;
        }
        if homes.iter().any(|home| home.link_expiry.is_some()) {
            let radius = grouped(map.world().radius());
            writeln!(
                out,
                "\nThese links assume a radius of {radius}. Just before you join, give the current radius with --world-radius."
            )?;
        }
        if map.world().rules.spawn_method() == SpawnMethod::Manual {
            writeln!(out, "\n{}", manual_spawn_advice(map.world()))?;
        }
        homes.iter().find_map(Home::link).map_or(Ok(()), |link| self.write_joining_advice(out, link))
    }

    fn write_joining_advice(&self, out: Out, first_link: Link) -> io::Result<()> {
        let world = self.map.world();
        writeln!(out)?;
        if self.game_url().is_none() {
            writeln!(out, "{} With --url, dfmap prints whole links.", link_advice(world, first_link))?;
        }
        if !world.chain.knows_taken {
            writeln!(
                out,
                "This map does not know which homes are taken. If the game has started, download its world file \
                 (see `dfmap explore --help`), and run: dfmap refresh {} dfmap-world.json",
                quoted(self.map.path())
            )?;
        }
        writeln!(out, "{TAKEN_FIRST_ADVICE}")
    }
}

/// The scores that most of a home's openings reach, as percentages of its mean score.
fn usual_range(home: &Home) -> Option<String> {
    let score = home.score.filter(|&score| score > 0.0)?;
    let [low, high] = home.usual_range()?.map(|end| (100.0 * (end / score - 1.0)).round() as i64);
    Some(format!("{low:+}% to {high:+}%"))
}

fn tied_with(home: &Home) -> Option<String> {
    (!home.tied_with.is_empty()).then(|| number_ranges(&home.tied_with))
}

/// A sentence that says what the world's round scored, if that is known. It has no full stop.
pub fn what_was_scored(world: &World) -> Option<&'static str> {
    Some(match Goal::scored_in(world) {
        [] => return None,
        [Goal::Target] => "This game is a race to its target planets",
        [Goal::Center] => "This round scores nearness to the centre",
        goals if goals.contains(&Goal::Artifacts) => "This round scores points for silver and artifacts",
        _ => "This round scores points for silver",
    })
}

/// Says how many homes the ranking could draw on, why the others are left out, and what to do if there are none.
pub fn tell_counts(ranking: &Ranking, map: &Map, suggestions: &Suggestions) {
    warn_if_links_are_ignored(map);
    if let Some(shortage) = ranking.shortage {
        warn(shortage);
        hints::for_shortage(shortage, Some(suggestions)).into_iter().for_each(hint);
        return;
    }
    tell(counts_text(ranking.counts));
    if let lacking @ 1.. = ranking.counts.lacking_needs {
        tell(format!("--needs leaves out {}.", counted(lacking as u64, "other home")));
    }
    if let Some(warning) = ranking.warning() {
        warn_with_hint(&warning);
    }
}

pub fn warn_if_links_are_ignored(map: &Map) {
    if map.world().rules.spawn_method() == SpawnMethod::RandomSearch {
        warn("this version's client ignores links and starts at random, so no link is given");
    }
}

pub fn warn_if_provisional(map: &Map, still_to_scan: Option<Region>) {
    if let Some(region) = still_to_scan {
        warn(format!(
            "planets that are not yet scanned could change this result. To scan them: {}",
            scan_command(map.path(), region)
        ));
    }
}

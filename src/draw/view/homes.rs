//! The viewer's list of homes, with every sentence that it shows.

use super::OpeningData;
use crate::{
    game::{
        spawn::advice::{TAKEN_FIRST_ADVICE, link_advice, manual_spawn_advice},
        world::{GameUrl, PlanetSource, World, rules::SpawnMethod},
    },
    geometry::Coord,
    play::{
        rank::{Home, HomeCounts, Opening},
        sim::PlaySettings,
    },
    report::{Error, Monitor, RequestError, Shortage, SpawnError},
    text::{counted, grouped, number_ranges},
};
use serde::Serialize;

const PROVISIONAL_NOTE: &str = "* Planets that are not yet scanned could change this score.";

/// How many homes a ranking could draw on, and why the others are left out.
pub fn counts_text(counts: HomeCounts) -> String {
    let all = (counts.ranked + counts.waiting + counts.unreachable) as u64;
    let mut parts = vec![format!("Ranked {} of {}", grouped(counts.ranked as u64), counted(all, "home"))];
    if counts.waiting > 0 {
        parts.push(format!("the area around {} is not yet scanned", grouped(counts.waiting as u64)));
    }
    if counts.unreachable > 0 {
        parts.push(format!("the client's search cannot reach {}", grouped(counts.unreachable as u64)));
    }
    parts.join("; ") + "."
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HomeList {
    pub title: &'static str,
    /// The paragraphs that are shown above the list.
    pub remarks: Vec<String>,
    /// How to use links that lack the game's address.
    link_advice: Option<String>,
    pub homes: Vec<HomeRow>,
    pub footnotes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HomeRow {
    at: Coord,
    /// The home's rank, its number in the game's menu of spawn planets, or the number of a marked place.
    number: Option<usize>,
    /// The score with its unit, or the words that stand in place of a score.
    result: String,
    reasons: String,
    /// More text, which is shown once the home is chosen.
    details: String,
    link: Option<String>,
    opening: Option<OpeningData>,
}

impl HomeList {
    /// Lists `homes`, which were ranked with the settings in `play`, and plays an opening for each home that
    /// has a score, if there is a `source`. If `game_url` is empty, the links use the world's own address, if it has one.
    pub fn new(
        world: &World,
        source: Option<&dyn PlanetSource>,
        homes: &[Home],
        play: &PlaySettings,
        game_url: &str,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let game_url = match game_url {
            "" => world.game_url().unwrap_or_default().to_owned(),
            given => given.parse::<GameUrl>().map_err(RequestError::invalid("game URL"))?.to_string(),
        };
        let task = monitor.task("Playing openings", "opening", Some(homes.len() as u64));
        let mut list = Self { title: "Best homes", ..Self::default() };
        for (number, home) in (1..).zip(homes) {
            let opening = home.plan(source, play, &monitor.without_progress())?;
            list.homes.push(HomeRow {
                number: Some(home.spawn_number().unwrap_or(number)),
                link: home.link().map(|link| link.in_address(&game_url)),
                opening: opening.map(|opening| OpeningData::new(world, &opening)),
                ..HomeRow::scored(world, home, play)
            });
            task.advance(1)?;
        }
        if !homes.is_empty() {
            list.explain(world, homes, play);
        }
        if let Some(link) = homes.iter().find_map(Home::link) {
            list.link_advice = game_url.is_empty().then(|| link_advice(world, link));
            list.footnotes.push(TAKEN_FIRST_ADVICE.into());
        }
        Ok(list)
    }

    fn explain(&mut self, world: &World, homes: &[Home], play: &PlaySettings) {
        self.remarks.push(format!("The score is the {}.", play.score_meaning(world)));
        match world.rules.spawn_method() {
            SpawnMethod::Manual => self.remarks.push(manual_spawn_advice(world)),
            SpawnMethod::RandomSearch => self.remarks.push(sentence(SpawnError::LinksIgnored)),
            SpawnMethod::Link | SpawnMethod::LinkWithoutZero => {}
        }
        if homes.iter().any(|home| home.still_to_scan.is_some()) {
            self.explain_asterisk();
        }
        if homes.iter().any(|home| home.link_expiry.is_some()) {
            let radius = grouped(world.radius());
            self.footnotes.push(format!(
                "These links assume a world radius of {radius}. Check today's radius before you join."
            ));
        }
    }

    fn explain_asterisk(&mut self) {
        if !self.footnotes.iter().any(|note| note == PROVISIONAL_NOTE) {
            self.footnotes.insert(0, PROVISIONAL_NOTE.into());
        }
    }

    /// Makes this a list of one home that was asked for, which has this rank among all the homes.
    pub fn set_rank(&mut self, rank: usize) {
        self.title = "Home";
        if let Some(row) = self.homes.first_mut() {
            row.number = Some(rank);
        }
    }

    /// Says why the ranking is empty.
    pub fn add_shortage(&mut self, shortage: Shortage) {
        self.remarks.push(sentence(shortage));
    }

    /// Adds an opening that the user asked for, unless the list has it. The viewer plays only openings that
    /// are in the list.
    pub fn add_opening(&mut self, world: &World, opening: &Opening) {
        let at = opening.home.at;
        let is_route = opening.is_route();
        if let Some(row) = self.homes.iter_mut().find(|row| row.at == at) {
            row.opening.get_or_insert_with(|| OpeningData::new(world, opening));
            return;
        }
        let provisional = if opening.still_to_scan.is_some() { "*" } else { "" };
        let (result, reasons) = match opening.cannot_join {
            _ if is_route => (opening.arrival(), sentence(opening.route_summary())),
            Some(why) => (opening.goal.amount(world, opening.score), format!("No one can join here: {why}.")),
            None => (
                opening.goal.amount(world, opening.score),
                "Not ranked. This score comes from a single opening.".into(),
            ),
        };
        if opening.still_to_scan.is_some() {
            self.explain_asterisk();
        }
        if self.homes.is_empty() {
            self.title = if is_route { "Route" } else { "Opening" };
        }
        self.homes.push(HomeRow {
            opening: Some(OpeningData::new(world, opening)),
            ..HomeRow::place(at, None, result + provisional, reasons)
        });
    }
}

impl HomeRow {
    /// A row for a place that has no link and no opening.
    pub fn place(at: Coord, number: Option<usize>, result: String, reasons: String) -> Self {
        Self { at, number, result, reasons, details: String::new(), link: None, opening: None }
    }

    fn scored(world: &World, home: &Home, play: &PlaySettings) -> Self {
        let result = home.marked_result(world, play.goal).unwrap_or_else(|| "not ranked".into());
        let result = home.spawn_number().map_or(result.clone(), |number| format!("Spawn {number} {result}"));
        let reasons = home.explanation().or_else(|| home.why_unranked());

        let mut details = Vec::new();
        if home.runs > 1 {
            details.push(format!("The score is the average of {} openings.", home.runs));
        }
        details.extend(
            home.percentile.map(|percentile| {
                format!("It scores better than {percentile:.1}% of the other ranked homes.")
            }),
        );
        if home.is_steady == Some(true) {
            details
                .push("It stays among the best tenth of homes when played at a very different pace.".into());
        }
        if home.link().is_some() {
            let next = home
                .if_taken
                .map_or("If this home is taken, the link leads to no other home.".into(), |at| {
                    format!("If this home is taken, the link leads to {at} after a reload.")
                });
            let limit =
                home.link_expiry.map_or("however the world grows".into(), |end| format!("as far as {end}"));
            details.push(format!("The link leads here {limit}. {next}"));
        }
        let mut reasons = reasons.map(sentence).unwrap_or_default();
        // A race's list has the game's numbers, and its times are exact.
        if !home.tied_with.is_empty() && !play.goal.is_time_trial() {
            reasons.insert_str(0, &format!("Tied with {}. ", number_ranges(&home.tied_with)));
        }
        let row = Self::place(home.planet.at, None, result, reasons);
        Self { details: details.join(" "), ..row }
    }
}

/// Turns a message into a sentence, with a capital letter and a full stop.
fn sentence(message: impl ToString) -> String {
    let mut text = message.to_string() + ".";
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

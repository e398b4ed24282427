//! The slow work that is done only for the listed homes: finding their reasons, and testing whether their
//! rank is steady.

use super::{Home, HomeStatus, Reasons, graph_around, shortlist::mean_merit};
use crate::{
    game::world::{PlanetSource, Seconds},
    geometry::{Coord, Rect, Square},
    play::{
        sim::{PlanetGraph, PlanetIndex, PlaySettings, Reach, Variation},
        tuning::ranking as tuning,
    },
    report::{Error, Monitor, Task},
};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Gives each scored home its reasons.
pub fn add_reasons(
    source: &dyn PlanetSource,
    homes: &mut [Home],
    play: &PlaySettings,
    task: &Task,
) -> Result<(), Error> {
    let scored: Vec<_> =
        homes.iter().filter(|home| home.score.is_some()).map(|home| home.planet.at).collect();
    let explain = |graph: &PlanetGraph, home| {
        if scored.len() <= tuning::MAX_PRUNED_HOMES {
            Reasons::of(graph, home, play, task.monitor())
        } else {
            let outcome = play.play_alone(graph, home, Variation::Plain, task.monitor())?;
            Ok(Reasons::of_outcome(graph, home, play.goal, &outcome))
        }
    };
    let mut reasons = at_each(source, &scored, play, task, explain)?;
    homes.iter_mut().for_each(|home| home.reasons = reasons.remove(&home.planet.at));
    Ok(())
}

/// Marks which of the first `homes` stay near the top under [`other_settings`]. They are compared with homes
/// from `sample`, which must be spread evenly over all the ranked homes.
pub fn mark_steady(
    source: &dyn PlanetSource,
    homes: &mut [Home],
    sample: &[Coord],
    play: &PlaySettings,
    task: &Task,
) -> Result<(), Error> {
    if sample.len() < tuning::STEADINESS_RIVALS {
        return Ok(());
    }
    let rivals: Vec<_> = (0..tuning::STEADINESS_RIVALS)
        .map(|rival| sample[rival * sample.len() / tuning::STEADINESS_RIVALS])
        .collect();
    let scored = homes.iter().filter(|home| home.score.is_some());
    let tested: Vec<_> = scored.take(tuning::STEADINESS_HOMES).map(|home| home.planet.at).collect();
    let other = other_settings(play);
    let score = |graph: &PlanetGraph, home| {
        let runs = if tested.contains(&graph.node(home).planet.at) { tuning::STEADINESS_RUNS } else { 1 };
        mean_merit(graph, &other, home, 0..runs, task.monitor())
    };
    let scores = at_each(source, &[&tested[..], &rivals].concat(), &other, task, score)?;
    for home in homes.iter_mut().filter(|home| tested.contains(&home.planet.at)) {
        let at = home.planet.at;
        let beaten = rivals
            .iter()
            .filter(|&&rival| rival == at || scores[&rival].compare(&scores[&at]).is_lt())
            .count();
        home.is_steady = Some(beaten as f64 >= tuning::STEADY_SHARE * tuning::STEADINESS_RIVALS as f64);
    }
    Ok(())
}

/// Settings with a very different pace and horizon from `play`. For the default settings, the result is a
/// move every minute for eight hours.
pub fn other_settings(play: &PlaySettings) -> PlaySettings {
    let Seconds(pace) = play.pace;
    let Seconds(horizon) = play.horizon;
    PlaySettings {
        pace: Seconds(if pace <= tuning::QUICK_PACE {
            tuning::PACE_CHANGE * pace
        } else {
            pace / tuning::PACE_CHANGE
        }),
        horizon: Seconds(if horizon <= tuning::SHORT_HORIZON {
            tuning::HORIZON_LENGTHENING * horizon
        } else {
            horizon / tuning::HORIZON_SHORTENING
        }),
        ..*play
    }
}

/// The score and the reasons of one home that a user has named. The home has no link.
pub(super) fn explained_home(
    source: &dyn PlanetSource,
    at: Coord,
    play: &PlaySettings,
    monitor: &Monitor,
) -> Result<Home, Error> {
    let (graph, homes) = graph_around(source, &[at], play, monitor)?;
    let merit = mean_merit(&graph, play, homes[0], 0..tuning::FULL_RUNS, monitor)?;
    Ok(Home {
        score: Some(merit.score.round()),
        seconds_to_score: merit.seconds,
        runs: tuning::FULL_RUNS,
        reasons: Some(Reasons::of(&graph, homes[0], play, monitor)?),
        still_to_scan: graph.unscanned_around(at, &source.scanned_area()?),
        ..Home::unscored(graph.node(homes[0]).planet, HomeStatus::Ranked, None)
    })
}

/// Calls `work` for each of `homes`. Homes that are near each other share one reading of the map.
fn at_each<T: Send>(
    source: &dyn PlanetSource,
    homes: &[Coord],
    play: &PlaySettings,
    task: &Task,
    work: impl Fn(&PlanetGraph, PlanetIndex) -> Result<T, Error> + Sync,
) -> Result<BTreeMap<Coord, T>, Error> {
    let reach = Reach::new(source.world(), play);
    let side = (2 * reach.total()).next_power_of_two();
    let mut groups = BTreeMap::<Square, Vec<Coord>>::new();
    for &at in homes {
        groups.entry(Square::around(at, side)).or_default().push(at);
    }
    let mut results = BTreeMap::new();
    for group in groups.into_values() {
        let graph = PlanetGraph::load(
            source,
            group.iter().map(|&at| Rect::cell(at)).reduce(Rect::hull),
            reach,
            task.monitor(),
        )?;
        let result = |at: Coord| {
            task.advance(1)?;
            Ok((at, work(&graph, graph.find(at).expect("a home is in the graph that is loaded around it"))?))
        };
        results.extend(group.into_par_iter().map(result).collect::<Result<Vec<_>, Error>>()?);
    }
    Ok(results)
}

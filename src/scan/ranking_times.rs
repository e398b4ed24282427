//! When to rank homes during a scan.
//!
//! A ranking finds the *leaders*: the best homes whose scores more scanning could change. The scan then turns to the
//! area around those leaders. A scan with a set time ranks once on the way, in [`TimedStages`]. A scan that goes on
//! until the player stops it ranks whenever the map has grown enough: see [`OpenEndedScan`].

use crate::{geometry::Coord, play::rank::Home};
use serde::{Deserialize, Serialize};
use std::{mem, time::Duration};

/// The leaders are among this many of the best homes.
pub const LEADERS: usize = 5;
/// This share of a scan's time goes to widening the patch, before any ranking.
const WIDENING_SHARE: f64 = 0.5;
/// Finding the leaders may take this share of the time. The rest of the time is for scanning around them.
const RANKING_SHARE: f64 = 0.2;
/// The final ranking takes about this many times as long as finding the leaders. The map is larger by then, and the
/// listed homes get their reasons.
const FINAL_RANKING_FACTOR: f64 = 2.5;
/// A scan gives up at most this share of its time to the final ranking.
const FINAL_RANKING_SHARE: f64 = 0.2;
/// A scan that is shorter than this only widens the patch.
const LEAST_TIME_FOR_LEADERS: Duration = Duration::from_secs(5);
/// A scan that goes on past its time looks this often for a home that can be ranked.
const EXTRA_TIME: Duration = Duration::from_secs(5);
/// During an open-ended scan, the map must grow by this factor before the next ranking.
const GROWTH_WITH_HOMES: f64 = 2.0;
/// The factor is smaller while no home is ranked, because a ranking that finds no home is quick.
const GROWTH_WITHOUT_HOMES: f64 = 1.2;

/// The places of the leaders among `homes`, which are in order of rank.
pub fn leaders(homes: &[Home]) -> Vec<Coord> {
    homes
        .iter()
        .take(LEADERS)
        .filter(|home| home.still_to_scan.is_some())
        .map(|home| home.planet.at)
        .collect()
}

/// One stage of a scan with a set time. A stage's duration is the longest that it may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Scan outwards from the start.
    Widen(Duration),
    FindLeaders(Duration),
    /// Scan around the leaders, and then go on outwards.
    ScanAroundLeaders(Duration),
    /// Look whether any home can be ranked, and end the scan if so.
    CheckForHome,
    /// Scan outwards after the set time, because no home can be ranked yet.
    Overtime(Duration),
}

/// The order and lengths of the stages of a scan with a set time. The driver ends the scan earlier if it is cancelled,
/// or if nothing is left to scan.
pub struct TimedStages {
    time: Duration,
    finds_leaders: bool,
    allows_overtime: bool,
    previous: Option<Stage>,
    /// When the previous stage began.
    previous_start: Duration,
}

impl TimedStages {
    /// `can_rank` is false for a scan of one shard, in which no home has all of its surroundings.
    ///
    /// With `allows_overtime`, `time` is when the player expects the homes, and not a limit on the scan. The stages then
    /// leave time for the final ranking.
    pub fn new(time: Duration, can_rank: bool, allows_overtime: bool) -> Self {
        Self {
            time,
            finds_leaders: can_rank && time >= LEAST_TIME_FOR_LEADERS,
            allows_overtime: can_rank && allows_overtime,
            previous: None,
            previous_start: Duration::ZERO,
        }
    }

    /// The next stage, or `None` if the scan is over. `elapsed` is the time since the first stage began.
    pub fn next(&mut self, elapsed: Duration) -> Option<Stage> {
        let previous_length = elapsed.saturating_sub(mem::replace(&mut self.previous_start, elapsed));
        let final_ranking =
            previous_length.mul_f64(FINAL_RANKING_FACTOR).min(self.time.mul_f64(FINAL_RANKING_SHARE));
        let end = if self.allows_overtime { self.time - final_ranking } else { self.time };
        self.previous = Some(match self.previous {
            None if self.finds_leaders => Stage::Widen(self.time.mul_f64(WIDENING_SHARE)),
            None => Stage::Widen(self.time),
            Some(Stage::Widen(_)) if self.finds_leaders => {
                Stage::FindLeaders(self.time.mul_f64(RANKING_SHARE))
            }
            Some(Stage::FindLeaders(_)) if elapsed < end => Stage::ScanAroundLeaders(end - elapsed),
            Some(Stage::CheckForHome) => Stage::Overtime(EXTRA_TIME),
            Some(_) if self.allows_overtime => Stage::CheckForHome,
            Some(_) => return None,
        });
        self.previous
    }
}

/// How much a map holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapSize {
    pub cells: u64,
    pub planets: u64,
}

/// The state of a scan that goes on until the player stops it, and that ranks in the background.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenEndedScan {
    pub map: MapSize,
    /// The map as it was when the latest ranking began. It is empty if there has been no ranking for this goal.
    pub ranked_map: MapSize,
    pub is_scanning: bool,
    /// Whether the latest ranking is still running. Starting another ranking abandons it.
    pub is_ranking: bool,
    /// Whether the list that the player sees has any home.
    pub has_homes: bool,
    /// Whether a ranking is of no use until the scan is complete. A race needs all of its area, and is slow to plan.
    pub needs_whole_area: bool,
}

impl OpenEndedScan {
    pub fn is_ranking_due(self) -> bool {
        if self.is_scanning {
            let growth = if self.has_homes { GROWTH_WITH_HOMES } else { GROWTH_WITHOUT_HOMES };
            let has_grown = self.map.cells as f64 > growth * self.ranked_map.cells as f64;
            return has_grown && !self.is_ranking && !self.needs_whole_area;
        }
        // An imported file can add planets without adding any area.
        let has_changed = self.map.cells > 0 && self.map != self.ranked_map;
        // A running ranking is out of date by now. It is worth waiting for only if there is nothing else to show.
        has_changed && (!self.is_ranking || self.has_homes)
    }
}

#[cfg(test)]
mod tests {
    use super::{Stage::*, *};
    use std::iter;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// The first few stages, if finding the leaders takes `ranking_time` and every scan uses all of its time.
    fn stages(mut stages: TimedStages, ranking_time: Duration) -> Vec<Stage> {
        let mut elapsed = Duration::ZERO;
        let next = || {
            let stage = stages.next(elapsed)?;
            elapsed += match stage {
                Widen(time) | ScanAroundLeaders(time) | Overtime(time) => time,
                FindLeaders(_) => ranking_time,
                CheckForHome => Duration::ZERO,
            };
            Some(stage)
        };
        iter::from_fn(next).take(6).collect()
    }

    #[test]
    fn a_timed_scan_ranks_halfway_and_gives_the_rest_of_its_time_to_the_leaders() {
        let half_a_minute = |allows_overtime| TimedStages::new(seconds(30), true, allows_overtime);
        let in_time = [Widen(seconds(15)), FindLeaders(seconds(6)), ScanAroundLeaders(seconds(13))];
        assert_eq!(stages(half_a_minute(false), seconds(2)), in_time);
        assert_eq!(stages(half_a_minute(false), seconds(20)), in_time[..2]);
        assert_eq!(
            stages(half_a_minute(true), seconds(2))[2..],
            [ScanAroundLeaders(seconds(8)), CheckForHome, Overtime(seconds(5)), CheckForHome]
        );
    }

    #[test]
    fn a_short_scan_or_a_shard_only_widens_the_patch() {
        assert_eq!(stages(TimedStages::new(seconds(4), true, false), seconds(1)), [Widen(seconds(4))]);
        assert_eq!(stages(TimedStages::new(seconds(30), false, true), seconds(1)), [Widen(seconds(30))]);
    }

    #[test]
    fn an_open_ended_scan_ranks_as_its_map_grows_and_when_it_stops() {
        let size = |cells| MapSize { cells, planets: 10 };
        let scan =
            OpenEndedScan { map: size(150), ranked_map: size(100), is_scanning: true, ..Default::default() };
        assert!(scan.is_ranking_due());
        assert!(!OpenEndedScan { is_ranking: true, ..scan }.is_ranking_due());
        assert!(!OpenEndedScan { needs_whole_area: true, ..scan }.is_ranking_due());
        assert!(!OpenEndedScan { has_homes: true, ..scan }.is_ranking_due());
        assert!(OpenEndedScan { has_homes: true, map: size(201), ..scan }.is_ranking_due());

        let stopped = OpenEndedScan { is_scanning: false, needs_whole_area: true, ..scan };
        assert!(stopped.is_ranking_due());
        assert!(!OpenEndedScan { is_ranking: true, ..stopped }.is_ranking_due());
        assert!(OpenEndedScan { is_ranking: true, has_homes: true, ..stopped }.is_ranking_due());
        assert!(!OpenEndedScan { map: size(100), ..stopped }.is_ranking_due());
        assert!(OpenEndedScan { map: MapSize { cells: 100, planets: 11 }, ..stopped }.is_ranking_due());
    }
}

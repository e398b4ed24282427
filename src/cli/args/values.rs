//! Reading the numbers and times in arguments. Every form that dfmap prints is also accepted.

use crate::{
    game::world::Seconds,
    play::rank::Query,
    text::{whole_number, with_ascii_punctuation},
};
use std::{fmt::Display, num::NonZeroUsize, ops::RangeInclusive, time::Duration};

pub(super) const MAX_DISTANCE: u32 = i32::MAX.unsigned_abs();

/// A parser of whole numbers in a range.
pub fn whole(range: RangeInclusive<u32>) -> impl Fn(&str) -> Result<u32, String> + Clone {
    move |text| whole_in(&range, text)
}

pub fn whole_in<T: TryFrom<i128> + PartialOrd + Display>(
    range: &RangeInclusive<T>,
    text: &str,
) -> Result<T, String> {
    let number = whole_number(text).and_then(|number| T::try_from(number).ok());
    let number = number.filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}

pub fn distance(text: &str) -> Result<u32, String> {
    whole_in(&(0..=MAX_DISTANCE), text)
}

pub fn seed(text: &str) -> Result<u64, String> {
    whole_in(&(0..=u64::MAX), text)
}

pub(super) fn gpu_number(text: &str) -> Result<usize, String> {
    whole_in(&(0..=usize::MAX), text)
        .map_err(|_| "expected a GPU's number as `dfmap bench` lists it, such as 0 or 0,1".into())
}

/// Reads `--threads` or `RAYON_NUM_THREADS`. Only the variable may be zero or empty, which rayon takes to
/// mean every core.
pub(super) fn threads(text: &str) -> Result<NonZeroUsize, String> {
    let given = if text.is_empty() { 0 } else { whole(0..=1024)(text)? };
    let is_from_environment = std::env::var("RAYON_NUM_THREADS").is_ok_and(|value| value == text);
    let cores = || std::thread::available_parallelism().ok().filter(|_| is_from_environment);
    NonZeroUsize::new(given as usize).or_else(cores).ok_or_else(|| "expected at least 1".into())
}

pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once(['=', '＝']).ok_or("expected KEY=VALUE, such as PLANET_RARITY=4096")?;
    // A list may span several lines, and a comment in it ends with its line.
    let lines: Vec<_> = value.lines().map(with_ascii_punctuation).collect();
    Ok((key.into(), lines.join("\n")))
}

/// Reads a time such as `30s`, `2h`, `1h30m` or `1:30:00`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    // The text is put in lower case, because humantime reads `2M` as two months.
    let text = with_ascii_punctuation(text).trim().to_ascii_lowercase();
    let duration = match text.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => clock_time(hours, minutes, seconds),
        [first, second] if clock_time("0", "0", second).is_some() && first.parse::<u32>().is_ok() => {
            return Err(format!(
                "this could be minutes and seconds, or hours and minutes: write {first}m{second}s or {first}h{second}m"
            ));
        }
        _ => time_with_units(&text),
    };
    let duration = duration.filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "expected a time above zero, such as 30s, 5m, 1h30m or 1:30:00".into())
}

fn clock_time(hours: &str, minutes: &str, seconds: &str) -> Option<Duration> {
    let below_sixty = |text: &str| text.parse::<u64>().ok().filter(|&number| number < 60);
    let hours = u64::from(hours.parse::<u32>().ok()?);
    Some(Duration::from_secs(3600 * hours + 60 * below_sixty(minutes)? + below_sixty(seconds)?))
}

fn time_with_units(text: &str) -> Option<Duration> {
    // The first number may have separators between its thousands, as in "1,319 s".
    let (number, rest) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let text = whole_number(number).map_or(text.into(), |number| format!("{number}{rest}"));
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(&text).ok())
}

/// The game's clock counts whole seconds, so a fraction is rounded up.
pub fn game_seconds(text: &str) -> Result<Seconds, String> {
    Some(duration(text)?.as_secs_f64())
        .filter(|seconds| (1.0..=Query::MAX_SECONDS as f64).contains(seconds))
        .map(|seconds| Seconds(seconds.ceil() as u64))
        .ok_or_else(|| "expected a time from 1s to 24h".into())
}

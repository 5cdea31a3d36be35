//! The times in session files.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::transcript::Raw;

/// The start of the year 10000, which no date can be written for.
const END_OF_DATES: Duration = Duration::from_secs(253_402_300_800);

/// Milliseconds since 1970, or 0 where a record has no time.
pub type Millis = u64;

pub fn millis(time: SystemTime) -> Millis {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

pub fn time_of(timestamp: Raw) -> Millis {
    parse_time(&timestamp.text()).map_or(0, millis)
}

/// A date and a time of day, in UTC unless an offset such as `+09:00` or `-0500` follows.
pub fn parse_time(text: &str) -> Option<SystemTime> {
    // humantime takes some offsets for UTC and refuses the rest, so it is never given one.
    let offset = if text.ends_with('Z') { None } else { text.rfind(['+', '-']) };
    let Some(at) = offset.filter(|&at| at > "2026-03-01".len()) else {
        return humantime::parse_rfc3339_weak(text).ok();
    };
    let (local, offset) = text.split_at(at);
    let local = humantime::parse_rfc3339_weak(local).ok()?;
    let digits = format!("{:0<4}", offset[1..].replace(':', ""));
    let number = u64::from(digits.parse::<u16>().ok().filter(|_| digits.len() == 4)?);
    let shift = Duration::from_secs(number / 100 * 3600 + number % 100 * 60);
    let time = if offset.starts_with('+') { local - shift } else { local + shift };
    (UNIX_EPOCH..UNIX_EPOCH + END_OF_DATES).contains(&time).then_some(time)
}

//! When an event with an `eventSchedule` first starts, and when it last ends.

use jiff::SignedDuration;
use jiff::civil::{Date, Time};
use jiff::tz::{TimeZone, TimeZoneDatabase};

use super::recurrence::Recurrence;
use super::{Reading, Unclear, number, stated_date, time, total_minutes};
use crate::page::items::Moment;
use crate::page::items::graph::Thing;

/// How far an occurrence is looked for: ten years.
const MAX_DAYS: usize = 3_653;
/// What trying one day costs of the graph's budget. Many events may refer to one schedule.
const STEPS_PER_DAY: usize = 20;

struct Schedule<'g> {
    thing: Thing<'g>,
    recurrence: Recurrence,
    /// The schedule's first and last days, on which it need not fall.
    from: Moment,
    until: Option<Moment>,
    count: Option<usize>,
    zone: Option<TimeZone>,
}

pub(super) fn first_start(event: Thing<'_>) -> Reading<Moment> {
    let mut starts = Vec::new();
    for schedule in schedules(event)? {
        starts.push(schedule.start_on(schedule.first_day()?));
    }
    Ok(starts.into_iter().min_by_key(time::first_second))
}

pub(super) fn last_end(event: Thing<'_>) -> Reading<Moment> {
    let schedules = schedules(event)?;
    let mut ends = Vec::new();
    for schedule in &schedules {
        let Some(day) = schedule.last_day()? else {
            return Ok(None);
        };
        let end = schedule.end_on(day);
        // State no end for a single date that has none, as for an event without a schedule.
        if schedules.len() == 1 && schedule.is_one_date() && end.time.is_none() {
            return Ok(None);
        }
        ends.push(end);
    }
    Ok(ends.into_iter().max_by_key(time::last_second))
}

/// Whether the event goes on after its start, and its schedules do not say until when.
pub(super) fn is_open_ended(event: Thing<'_>) -> bool {
    let is_one_date = |all: Vec<Schedule<'_>>| matches!(&all[..], [only] if only.is_one_date());
    event.first("eventschedule").is_some()
        && !matches!(last_end(event), Ok(Some(_)))
        && !schedules(event).is_ok_and(is_one_date)
}

/// All or none: without one of them, the others may miss the first start or the last end.
fn schedules(event: Thing<'_>) -> Result<Vec<Schedule<'_>>, Unclear> {
    let mut schedules = Vec::new();
    for thing in event.things("eventschedule") {
        let Some(schedule) = Schedule::of(thing, event)? else {
            return Ok(Vec::new());
        };
        schedules.push(schedule);
    }
    Ok(schedules)
}

impl<'g> Schedule<'g> {
    /// `None` if nothing says when it begins.
    fn of(thing: Thing<'g>, event: Thing<'_>) -> Reading<Self> {
        let from = match stated_date(thing, "startDate")? {
            Some(from) => Some(from),
            None => (thing.text("starttime").and_then(time::moment))
                .or(stated_date(event, "startDate")?),
        };
        let Some(from) = from else {
            return Ok(None);
        };
        let count = thing.first("repeatcount").and_then(number::of_term);
        // Use the bundled zones, so that a page gives the same on every machine.
        let zone = thing.text("scheduletimezone");
        Ok(Some(Self {
            thing,
            recurrence: Recurrence::of(thing)?,
            from,
            until: stated_date(thing, "endDate")?,
            count: count
                .filter(|count| *count >= 1.0)
                .map(|count| count as usize),
            zone: zone.and_then(|name| TimeZoneDatabase::bundled().get(name).ok()),
        }))
    }

    fn is_one_date(&self) -> bool {
        !self.recurrence.repeats() && self.until.is_none() && self.count.is_none_or(|n| n == 1)
    }

    /// The days that it falls on, exceptions included, from `first` on in the direction of `step`.
    fn days(
        &self,
        first: Date,
        step: fn(Date) -> Result<Date, jiff::Error>,
    ) -> impl Iterator<Item = Date> {
        let last = self.until.as_ref().map_or(Date::MAX, |until| until.day);
        std::iter::successors(Some(first), move |day| step(*day).ok())
            .take(MAX_DAYS)
            .take_while(move |day| {
                (self.from.day..=last).contains(day) && self.thing.spend(STEPS_PER_DAY)
            })
            .filter(|day| self.recurrence.falls_on(*day, self.from.day))
    }

    fn first_held(&self, mut days: impl Iterator<Item = Date>) -> Result<Date, Unclear> {
        days.find(|day| !self.recurrence.excepts(*day))
            .ok_or_else(|| Unclear(format!("a schedule from {}", self.from.day)))
    }

    fn first_day(&self) -> Result<Date, Unclear> {
        self.first_held(self.days(self.from.day, Date::tomorrow))
    }

    /// `None` if it has no end.
    fn last_day(&self) -> Reading<Date> {
        if self.is_one_date() {
            return self.first_day().map(Some);
        }
        if let Some(count) = self.count
            && self.recurrence.repeats()
        {
            let days = self.days(self.from.day, Date::tomorrow);
            let days: Vec<Date> = days.take(count).collect();
            if days.len() == count {
                return self.first_held(days.into_iter().rev()).map(Some);
            }
        }
        let Some(until) = &self.until else {
            return Ok(None);
        };
        self.first_held(self.days(until.day, Date::yesterday))
            .map(Some)
    }

    fn start_on(&self, day: Date) -> Moment {
        let stated = self.time_on(day, "starttime");
        self.in_zone(stated.unwrap_or(Moment { day, ..self.from }))
    }

    /// The end of the occurrence that starts on `day`. It is the whole day if no time is known.
    fn end_on(&self, day: Date) -> Moment {
        let start = self.start_on(day);
        let stated = self.time_on(day, "endtime").or_else(|| {
            let until = self.until.clone()?;
            (until.day == day && until.time.is_some()).then_some(until)
        });
        let Some(mut end) = stated else {
            return self.after_duration(&start).unwrap_or(Moment {
                day,
                time: None,
                offset_seconds: None,
            });
        };
        let is_past_midnight = end.time < start.time || end.time == Some(Time::midnight());
        if is_past_midnight {
            end.day = day.tomorrow().unwrap_or(day);
        }
        self.in_zone(end)
    }

    fn after_duration(&self, start: &Moment) -> Option<Moment> {
        let minutes = total_minutes(self.thing, "duration").ok()??;
        let length = SignedDuration::try_from_secs_f64(minutes * 60.0).ok()?;
        let end = start
            .day
            .to_datetime(start.time?)
            .checked_add(length)
            .ok()?;
        Some(Moment {
            day: end.date(),
            time: Some(end.time()),
            offset_seconds: start.offset_seconds,
        })
    }

    /// The time of day under `key`, which may be written with a date of its own.
    fn time_on(&self, day: Date, key: &str) -> Option<Moment> {
        let text = self.thing.text(key)?;
        let written = time::moment(text).or_else(|| time::moment(&format!("{day} {text}")))?;
        written.time.is_some().then_some(Moment { day, ..written })
    }

    /// Gives a time the offset that the schedule's zone has on that day, unless it has its own.
    fn in_zone(&self, mut moment: Moment) -> Moment {
        if let (Some(zone), Some(time), None) = (&self.zone, moment.time, moment.offset_seconds)
            && let Ok(zoned) = zone.to_zoned_datetime(moment.day.to_datetime(time))
        {
            moment.day = zoned.date();
            moment.time = Some(zoned.time());
            moment.offset_seconds = Some(zoned.offset().seconds());
        }
        moment
    }
}

//! When an event ends, and what it takes from the one that it is a part of.

use super::{Reading, place, schedule, stated_date, text, time};
use crate::page::items::graph::{Placement, Thing};
use crate::page::items::{Moment, Place};

/// A talk may be part of a track, a day and a conference. This also ends a cycle of references.
const MAX_LEVELS: usize = 4;

/// An `endDate` this close to the start of an event that repeats is that of its first date.
const MAX_SECONDS_OF_ONE_DATE: i64 = 24 * 60 * 60;

/// The `endDate`, unless a schedule goes on after it: sites often state only the first date there.
pub(super) fn end(event: Thing<'_>) -> Reading<Moment> {
    let Some(stated) = stated_date(event, "endDate")? else {
        return Ok(None);
    };
    if let Ok(Some(last)) = schedule::last_end(event)
        && last.day > stated.day
    {
        return Ok(Some(last));
    }
    let is_of_one_date =
        seconds_until(event, &stated).is_some_and(|length| length < MAX_SECONDS_OF_ONE_DATE);
    if is_of_one_date && schedule::is_open_ended(event) {
        return Ok(None);
    }
    Ok(Some(stated))
}

fn seconds_until(event: Thing<'_>, end: &Moment) -> Option<i64> {
    let start = stated_date(event, "startDate").ok()??;
    Some(time::last_second(end)? - time::first_second(&start)?)
}

/// Whether the `endDate` says something that is no date, such as `late June`.
pub(super) fn has_unreadable_end(event: Thing<'_>) -> bool {
    let Some(written) = event.text("enddate").map(str::trim) else {
        return false;
    };
    let is_unset = text::is_placeholder(written) || time::is_placeholder(written);
    !is_unset && !matches!(stated_date(event, "endDate"), Ok(Some(_)))
}

/// The places of the nearest event above `part` that has any, unless the part may be elsewhere.
pub(super) fn places_of_whole(part: Thing<'_>) -> Vec<Place> {
    // Give none to a mere name in a programme, since a value would make an item of it.
    let has_date = part.first("startdate").is_some() || part.first("eventschedule").is_some();
    if !has_date && part.placement() != Placement::Standalone {
        return Vec::new();
    }
    let mut event = part;
    for _ in 0..MAX_LEVELS {
        if event.first("location").is_some() {
            break;
        }
        let wholes = event.things("superevent");
        let with_location = wholes.iter().find(|one| one.first("location").is_some());
        let Some(whole) = with_location.or(wholes.first()) else {
            break;
        };
        event = *whole;
        let places = place::places(event.all("location").into_iter());
        if !places.is_empty() {
            return those_of_part(places, part);
        }
    }
    Vec::new()
}

fn those_of_part(mut places: Vec<Place>, part: Thing<'_>) -> Vec<Place> {
    let is_online = |place: &Place| place.label == place::ONLINE;
    if part.states("eventattendancemode", &["onlineeventattendancemode"]) {
        places.retain(is_online);
    } else if part.states("eventattendancemode", &["offlineeventattendancemode"]) {
        places.retain(|place| !is_online(place));
    }
    // Take none of several venues: each date of a tour is at only one of them.
    if places.iter().filter(|place| !is_online(place)).count() > 1 {
        places.clear();
    }
    places
}

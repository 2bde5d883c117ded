//! What an event takes from the one that it is a part of.

use super::place;
use crate::page::items::Place;
use crate::page::items::graph::{Placement, Thing};

/// A talk may be part of a track, a day and a conference. This also ends a cycle of references.
const MAX_LEVELS: usize = 4;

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

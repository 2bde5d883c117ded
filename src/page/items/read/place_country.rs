//! Which country a place is known to be in, where a town may have the name of one.

use super::country;
use crate::page::items::{Place, fold};

/// As [`fold`] spells them.
const US_STATES: &str = "alabama,alaska,arizona,arkansas,california,colorado,connecticut,delaware,\
    florida,georgia,hawaii,idaho,illinois,indiana,iowa,kansas,kentucky,louisiana,maine,maryland,\
    massachusetts,michigan,minnesota,mississippi,missouri,montana,nebraska,nevada,new hampshire,\
    new jersey,new mexico,new york,north carolina,north dakota,ohio,oklahoma,oregon,pennsylvania,\
    rhode island,south carolina,south dakota,tennessee,texas,utah,vermont,virginia,washington,\
    west virginia,wisconsin,wyoming";

impl Place {
    /// The position of the part that names its country, and that country's code. There are several
    /// for a part such as `Germany / Austria`.
    pub(crate) fn countries(&self) -> Option<(usize, Vec<String>)> {
        // Take the last such part, since `Lebanon, Ohio, USA` begins with a town. Only a country
        // has more than one spelling.
        let position = self.parts.iter().rposition(|part| part.len() > 1)?;
        let spellings = self.parts[position].iter();
        let mut codes: Vec<String> = spellings.map(|name| name.to_ascii_uppercase()).collect();
        codes.retain(|code| country::is_code(code));
        if let [last] = &self.parts[position + 1..]
            && is_state_elsewhere(&last[0], &codes)
        {
            return None;
        }
        Some((position, codes))
    }
}

/// Whether the name before this last part is a town's, as in `Lebanon, PA` and `Peru, Indiana`. It
/// is not in `US, TX`, `Singapore, SG` or `Malta, EU`.
fn is_state_elsewhere(part: &str, codes: &[String]) -> bool {
    let name = part.trim_end_matches(|c: char| !c.is_alphabetic());
    if name == "EU" || codes.iter().any(|code| code == "US" || code == name) {
        return false;
    }
    let is_abbreviation = name.len() == 2 && name.bytes().all(|byte| byte.is_ascii_uppercase());
    let name = fold(name);
    is_abbreviation || US_STATES.split(',').any(|state| state == name)
}

//! How near to a site a query gets by chance.
//!
//! No fixed similarity can say what is related. One model gives two unrelated texts 0.1 and another
//! 0.75, and the nearest of many chunks is nearer than that of few. So the site is searched for
//! decoys, and a real query is judged against them.

/// Invented queries on many subjects, so that most have nothing to do with any one site.
pub(super) const DECOYS: [&str; 16] = [
    "why do flamingos stand on one leg",
    "who won the battle of Lepanto",
    "how long should dough rise before baking",
    "symptoms of a sprained ankle",
    "moons of Neptune",
    "what is the offside rule",
    "tuning a cello by ear",
    "when to prune apple trees",
    "can my landlord keep the deposit",
    "ferry times to the Faroe Islands",
    "how do I change a flat tyre",
    "knitting a woollen scarf",
    "what did Spinoza believe about free will",
    "wedding speech for my sister",
    "how volcanoes form",
    "toddler will not sleep through the night",
];

/// No model gives unrelated texts more. A site that is nearer to most decoys is about them.
const HIGHEST_BY_CHANCE: f32 = 0.9;

/// The median of each decoy's best similarity, which the few that do fit the site cannot move.
pub(super) fn similarity(mut of_decoys: Vec<f32>) -> f32 {
    of_decoys.sort_by(f32::total_cmp);
    let median = of_decoys.get(of_decoys.len() / 2).copied();
    median.unwrap_or_default().min(HIGHEST_BY_CHANCE)
}

/// A similarity on a scale that all models share: 0 is chance, and 1 is the same text.
pub(super) fn closeness(similarity: f32, by_chance: f32) -> f64 {
    f64::from((similarity - by_chance) / (1.0 - by_chance))
}

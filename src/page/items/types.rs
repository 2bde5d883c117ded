//! The part of schema.org's hierarchy that sites use for items.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Each type with its direct subtypes. Forum and social posts, which schema.org files under
/// `Article`, are left out of it: a thread is not what a list of articles promises.
const SUBTYPES: &[(&str, &str)] = &[
    (
        "article",
        "advertisercontentarticle newsarticle report satiricalarticle scholarlyarticle \
         techarticle blogposting",
    ),
    (
        "newsarticle",
        "analysisnewsarticle askpublicnewsarticle backgroundnewsarticle opinionnewsarticle \
         reportagenewsarticle reviewnewsarticle",
    ),
    ("scholarlyarticle", "medicalscholarlyarticle"),
    ("techarticle", "apireference"),
    ("blogposting", "liveblogposting"),
    ("socialmediaposting", "discussionforumposting"),
    (
        "product",
        "dietarysupplement drug individualproduct productcollection productgroup productmodel \
         someproducts vehicle",
    ),
    ("vehicle", "busorcoach car motorcycle motorizedbicycle"),
    (
        "event",
        "businessevent childrensevent comedyevent conferenceevent courseinstance danceevent \
         deliveryevent educationevent eventseries exhibitionevent festival foodevent hackathon \
         literaryevent musicevent performingartsevent saleevent screeningevent socialevent \
         sportsevent theaterevent visualartsevent",
    ),
    ("howto", "recipe"),
    (
        "creativework",
        "article book course dataset episode game howto mediaobject movie musicplaylist \
         musicrecording creativeworkseries photograph review socialmediaposting \
         softwareapplication visualartwork",
    ),
    ("book", "audiobook"),
    ("episode", "podcastepisode radioepisode tvepisode"),
    (
        "creativeworkseries",
        "bookseries movieseries periodical podcastseries radioseries tvseries videogameseries",
    ),
    (
        "mediaobject",
        "audioobject imageobject musicvideoobject videoobject",
    ),
    ("musicplaylist", "musicalbum musicrelease"),
    ("game", "videogame"),
    (
        "review",
        "claimreview criticreview employerreview recommendation userreview",
    ),
    (
        "softwareapplication",
        "mobileapplication videogame webapplication",
    ),
    (
        "webpage",
        "aboutpage collectionpage contactpage faqpage itempage medicalwebpage profilepage qapage \
         realestatelisting searchresultspage",
    ),
    ("offer", "aggregateoffer offerforlease offerforpurchase"),
    (
        "service",
        "broadcastservice financialproduct foodservice governmentservice taxiservice webapi",
    ),
    (
        "organization",
        "airline corporation educationalorganization governmentorganization localbusiness ngo \
         medicalorganization newsmediaorganization onlinestore performinggroup sportsorganization",
    ),
    (
        "educationalorganization",
        "collegeoruniversity elementaryschool highschool middleschool preschool school",
    ),
    (
        "place",
        "accommodation administrativearea civicstructure localbusiness residence \
         touristattraction",
    ),
    ("administrativearea", "city country state"),
    ("accommodation", "apartment campingpitch house room suite"),
    ("house", "singlefamilyresidence"),
    ("room", "hotelroom meetingroom"),
    ("residence", "apartmentcomplex gatedresidencecommunity"),
    (
        "civicstructure",
        "airport eventvenue hospital movietheater museum musicvenue park stadiumorarena zoo",
    ),
    (
        "localbusiness",
        "automotivebusiness childcare entertainmentbusiness financialservice foodestablishment \
         healthandbeautybusiness homeandconstructionbusiness legalservice library lodgingbusiness \
         medicalbusiness professionalservice realestateagent sportsactivitylocation store \
         travelagency",
    ),
    (
        "automotivebusiness",
        "autodealer autorental autorepair gasstation",
    ),
    (
        "foodestablishment",
        "bakery barorpub brewery cafeorcoffeeshop fastfoodrestaurant icecreamshop restaurant \
         winery",
    ),
    (
        "healthandbeautybusiness",
        "beautysalon dayspa hairsalon healthclub nailsalon",
    ),
    (
        "homeandconstructionbusiness",
        "electrician generalcontractor hvacbusiness locksmith plumber roofingcontractor",
    ),
    (
        "lodgingbusiness",
        "bedandbreakfast campground hostel hotel motel resort vacationrental",
    ),
    (
        "medicalbusiness",
        "dentist medicalclinic optician pharmacy physician",
    ),
    (
        "store",
        "bikestore bookstore clothingstore conveniencestore departmentstore electronicsstore \
         florist furniturestore gardenstore grocerystore hardwarestore jewelrystore petstore \
         shoestore toystore",
    ),
];

static PARENTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut parents = HashMap::<_, Vec<_>>::new();
    for (parent, subtypes) in SUBTYPES {
        for subtype in subtypes.split(' ') {
            parents.entry(subtype).or_default().push(*parent);
        }
    }
    parents
});

/// Whether the type `name` is `wanted` or one of its subtypes. Both are in lower case.
pub(super) fn is_a(name: &str, wanted: &str) -> bool {
    name == wanted
        || PARENTS
            .get(name)
            .is_some_and(|parents| parents.iter().any(|parent| is_a(parent, wanted)))
}

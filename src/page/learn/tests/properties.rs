use fastrand::Rng;

use super::random_site::{FURNITURE, RandomSite};
use super::{read_site, values};

const SITES: u64 = 24;

#[test]
fn a_site_from_a_random_template_gives_its_data_back() {
    for seed in 0..SITES {
        let site = RandomSite::new(&mut Rng::with_seed(seed));
        let served: Vec<(String, String)> = (site.pages.iter())
            .map(|page| (page.path.clone(), page.html.clone()))
            .collect();
        for (made, page) in site.pages.iter().zip(read_site(&served)) {
            let context = format!("seed {seed}\n{}\n{}", made.html, page.markdown);
            let [item] = &page.items[..] else {
                panic!("{} items with {context}", page.items.len());
            };
            assert_eq!(item.collection, site.collection, "{context}");
            assert_eq!(item.title, made.title, "{context}");
            assert_eq!(values(item), made.values, "{context}");
            for paragraph in &made.paragraphs {
                assert!(page.markdown.contains(paragraph), "{context}");
            }
            for text in FURNITURE.into_iter().chain(["About", "Others"]) {
                assert!(!page.markdown.contains(text), "{text} with {context}");
            }
        }
    }
}

//! The jobs, companies and skills, read from the tables in `data/`.

use std::sync::LazyLock;

use serde::Serialize;

pub(super) const PAGE_SIZE: usize = 15;

#[derive(Serialize)]
pub(super) struct Company {
    pub(super) slug: &'static str,
    pub(super) name: &'static str,
    pub(super) city: &'static str,
    pub(super) country: &'static str,
    staff: &'static str,
    pub(super) product: &'static str,
}

#[derive(Serialize)]
pub(super) struct Skill {
    pub(super) slug: &'static str,
    pub(super) name: &'static str,
    duty: &'static str,
}

#[derive(Serialize)]
pub(super) struct Pay {
    pub(super) min: u32,
    pub(super) max: u32,
    pub(super) currency: &'static str,
    pub(super) period: &'static str,
}

#[derive(Serialize)]
pub(super) struct Job {
    pub(super) slug: &'static str,
    pub(super) title: &'static str,
    pub(super) company: &'static Company,
    pub(super) remote: bool,
    pub(super) employment_type: &'static str,
    pub(super) pay: Option<Pay>,
    pub(super) skills: Vec<&'static Skill>,
    pub(super) posted: &'static str,
    pub(super) expired: Option<&'static str>,
}

pub(super) static COMPANIES: LazyLock<Vec<Company>> = LazyLock::new(|| {
    rows(include_str!("data/companies.csv"))
        .map(|[slug, name, city, country, staff, product]| Company {
            slug,
            name,
            city,
            country,
            staff,
            product,
        })
        .collect()
});

pub(super) static SKILLS: LazyLock<Vec<Skill>> = LazyLock::new(|| {
    rows(include_str!("data/skills.csv"))
        .map(|[slug, name, duty]| Skill { slug, name, duty })
        .collect()
});

/// Newest first, as in the table.
pub(super) static JOBS: LazyLock<Vec<Job>> = LazyLock::new(|| {
    rows(include_str!("data/jobs.csv"))
        .map(Job::from_row)
        .collect()
});

/// The cells of each line after the comment and the header.
fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    table.lines().skip(2).map(|line| {
        line.split(',')
            .collect::<Vec<_>>()
            .try_into()
            .expect("a cell for each column")
    })
}

fn company(slug: &str) -> Option<&'static Company> {
    COMPANIES.iter().find(|company| company.slug == slug)
}

fn skill(slug: &str) -> Option<&'static Skill> {
    SKILLS.iter().find(|skill| skill.slug == slug)
}

pub(super) fn job(slug: &str) -> Option<&'static Job> {
    JOBS.iter().find(|job| job.slug == slug)
}

pub(super) fn open_jobs() -> impl Iterator<Item = &'static Job> {
    JOBS.iter().filter(|job| job.expired.is_none())
}

impl Pay {
    /// `None` for a job whose cells are empty, since it states no pay.
    fn from_cells(
        min: &str,
        max: &str,
        currency: &'static str,
        period: &'static str,
    ) -> Option<Self> {
        Some(Self {
            min: min.parse().ok()?,
            max: max.parse().ok()?,
            currency,
            period,
        })
    }
}

impl Job {
    fn from_row(row: [&'static str; 12]) -> Self {
        let [
            slug,
            title,
            employer,
            remote,
            employment_type,
            min,
            max,
            currency,
            period,
            skills,
            posted,
            expired,
        ] = row;
        Self {
            slug,
            title,
            company: company(employer).expect("a company in companies.csv"),
            remote: remote == "true",
            employment_type,
            pay: Pay::from_cells(min, max, currency, period),
            skills: skills
                .split(' ')
                .map(|slug| skill(slug).expect("a skill in skills.csv"))
                .collect(),
            posted,
            expired: Some(expired).filter(|day| !day.is_empty()),
        }
    }

    /// What the site's own search looks through.
    pub(super) fn text(&self) -> String {
        let place = if self.remote {
            "remote"
        } else {
            self.company.city
        };
        let mut words = vec![self.title, self.company.name, place];
        words.extend(self.skills.iter().map(|skill| skill.name));
        words.join(" ")
    }
}

/// A paginated list of open jobs.
pub(super) struct Listing {
    pub(super) path: String,
    pub(super) title: String,
    pub(super) company: Option<&'static Company>,
    pub(super) jobs: Vec<&'static Job>,
}

impl Listing {
    pub(super) fn everything() -> Self {
        Self {
            path: "/jobs".into(),
            title: "All jobs".into(),
            company: None,
            jobs: open_jobs().collect(),
        }
    }

    pub(super) fn for_skill(wanted: &'static Skill) -> Self {
        Self {
            path: format!("/jobs/skill/{}", wanted.slug),
            title: format!("{} jobs", wanted.name),
            company: None,
            jobs: open_jobs()
                .filter(|job| job.skills.iter().any(|skill| skill.slug == wanted.slug))
                .collect(),
        }
    }

    pub(super) fn for_company(company: &'static Company) -> Self {
        Self {
            path: format!("/jobs/at/{}", company.slug),
            title: format!("Jobs at {}", company.name),
            company: Some(company),
            jobs: open_jobs()
                .filter(|job| job.company.slug == company.slug)
                .collect(),
        }
    }

    /// The listing at `/jobs/{kind}/{slug}`.
    pub(super) fn find(kind: &str, slug: &str) -> Option<Self> {
        match kind {
            "skill" => skill(slug).map(Self::for_skill),
            "at" => company(slug).map(Self::for_company),
            _ => None,
        }
    }

    /// The path of each page, in order.
    pub(super) fn page_paths(&self) -> Vec<String> {
        let later = (2..=self.jobs.len().div_ceil(PAGE_SIZE))
            .map(|page| format!("{}/page/{page}", self.path));
        std::iter::once(self.path.clone()).chain(later).collect()
    }
}

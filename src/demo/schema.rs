//! The schema.org data that the pages carry for search engines.

use serde_json::{Value, json};

use super::board::Job;
use super::posts::Post;

pub(super) fn web_site() -> Value {
    json!({"@context": "https://schema.org", "@type": "WebSite", "name": "Waypost"})
}

pub(super) fn job_posting(job: &Job, description: &str) -> Value {
    let company = job.company;
    let mut posting = json!({
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": job.title,
        "description": description,
        "datePosted": job.posted,
        "employmentType": job.employment_type,
        "skills": job.skills.iter().map(|skill| skill.name).collect::<Vec<_>>(),
        "hiringOrganization": {"@type": "Organization", "name": company.name},
    });
    if job.remote {
        posting["jobLocationType"] = json!("TELECOMMUTE");
        posting["applicantLocationRequirements"] =
            json!({"@type": "Country", "name": company.country});
    } else {
        posting["jobLocation"] = json!({
            "@type": "Place",
            "address": {
                "@type": "PostalAddress",
                "addressLocality": company.city,
                "addressCountry": company.country,
            },
        });
    }
    if let Some(pay) = &job.pay {
        let value = if pay.min == pay.max {
            json!({"@type": "QuantitativeValue", "value": pay.min, "unitText": pay.period})
        } else {
            json!({
                "@type": "QuantitativeValue",
                "minValue": pay.min,
                "maxValue": pay.max,
                "unitText": pay.period,
            })
        };
        posting["baseSalary"] =
            json!({"@type": "MonetaryAmount", "currency": pay.currency, "value": value});
    }
    if let Some(day) = job.expired {
        posting["validThrough"] = json!(day);
    }
    posting
}

pub(super) fn blog_posting(post: &Post) -> Value {
    json!({
        "@context": "https://schema.org",
        "@type": "BlogPosting",
        "headline": post.title,
        "description": post.summary,
        "author": {"@type": "Person", "name": post.author},
        "articleSection": post.section,
        "keywords": post.keywords,
        "datePublished": post.published,
    })
}

//! Search by meaning, against a stand-in for an OpenAI-compatible embeddings endpoint.

mod endpoint;
mod zoo;

mod changes;
mod limits;
mod outages;
mod ranking;
mod settings;

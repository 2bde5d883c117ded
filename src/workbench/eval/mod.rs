//! Testing whether a model picks the right tool and arguments, or, without one, whether the tools
//! answer as expected.

mod cases;
mod chat;
mod gemini;
mod matching;
mod model;
mod progress;
mod run;
mod schema;

pub(crate) use cases::Case;
pub(crate) use chat::{OfferedTool, Reply};
pub(crate) use matching::shortened;
pub(crate) use model::{
    ENDPOINT_VARIABLE, MODEL_VARIABLE, Model, ModelError, PARAMETERS_VARIABLE, Retry,
};
pub(crate) use run::{ReportedCall, Run, Stop, Verdict};

/// How often a busy or failing endpoint is asked again, unless the owner says otherwise.
pub(crate) const RETRIES: u32 = 4;

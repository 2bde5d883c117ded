//! Check, eval, bridge, init and the lab's routes.

pub(crate) mod bridge;
pub(crate) mod check;
pub(crate) mod eval;
pub(crate) mod init;
pub(crate) mod lab;
pub(crate) mod openapi;

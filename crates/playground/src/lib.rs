//! The engine of the playground. A request and its answer are JSON; `playground/src/protocol.js` has their types.
//!
//! A request carries its game, so a worker may be ended at any time and another take its place. What a [`Session`] keeps
//! only saves work.

#[cfg(target_family = "wasm")]
mod bindings;
mod files;
mod map;
mod request;
mod session;
mod turns;

pub use session::{Listener, Session};

//! What the worker calls, and what it is told.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Session;

#[wasm_bindgen]
extern "C" {
    /// Takes news of a request that is still at work, in JSON. The worker defines it.
    fn tell(news: &str);
}

/// Hands on each line of the search's log.
struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        tell(&json!({"note": String::from_utf8_lossy(line).trim()}).to_string());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(Arc::new(|news| tell(&news.to_string()))));
}

#[wasm_bindgen(start)]
fn start() {
    // A trap that comes without such news is a failed allocation.
    std::panic::set_hook(Box::new(|panic| tell(&json!({"panic": panic.to_string()}).to_string())));
    tracing_subscriber::fmt().with_writer(|| Log).with_target(false).with_level(false).without_time().init();
}

/// Answers a request, which for `verify` comes with a file.
#[wasm_bindgen]
pub fn answer(request: &str, file: &[u8]) -> String {
    SESSION.with_borrow_mut(|session| session.answer(request, file).to_string())
}

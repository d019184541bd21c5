//! Proofs by cases in polynomial arithmetic. `obligations` says what must be impossible, `sentence` opens its
//! quantifiers, and `replay` follows the certificate's refutation of it, line by line and without search.

mod obligations;
mod poly;
mod replay;
mod sentence;
mod truth;

pub use obligations::{Closed, ClosedText, claim_holds, impossible, is_position};

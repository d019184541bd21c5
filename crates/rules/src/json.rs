//! Integers in JSON.

use serde::{Serialize, Serializer};

use crate::Int;

/// A number, or a decimal string if it is above 2^53, where JavaScript would round it.
impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64().filter(|small| small.unsigned_abs() <= 1 << 53) {
            Some(small) => serializer.serialize_i64(small),
            None => serializer.collect_str(self),
        }
    }
}

pub use grundy_rules::bounds::{Bounds, Interval};

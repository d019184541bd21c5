//! Ordinary games made from one with a list: by fixing the number of heaps, or by taking one heap alone.

mod apart;
mod length;
mod rewrite;

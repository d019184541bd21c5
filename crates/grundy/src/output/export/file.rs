//! The files that an export consists of.

/// One file of an export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// What follows the export's name in the file's stem. It is empty for the first file.
    pub suffix: String,
    /// The contents.
    pub text: String,
    /// What it leaves out, or what may keep some versions of the tool from reading it.
    pub warning: Option<String>,
}

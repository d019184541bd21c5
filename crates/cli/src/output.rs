//! Where results go. A file is replaced only by a complete new one.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use grundy::Error;
use grundy_rules::Draft;
use grundy_views::export::Format;

use crate::exit::Result;
use crate::watch::Watch;

const BUFFER: usize = 1 << 18;

/// Standard output, or a file that takes its place at [`Output::finish`].
pub enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<Draft>),
}

/// The files that the command uses, each with what it holds.
#[derive(Default)]
pub struct Claims(Vec<(PathBuf, &'static str)>);

impl Claims {
    /// Fails if the file is in use already, under whatever name. A device may be used twice.
    pub fn add(&mut self, path: &Path, purpose: &'static str) -> Result<()> {
        let Some(file) = identity(path).filter(|file| file.is_file() || !file.exists()) else { return Ok(()) };
        if let Some((_, held)) = self.0.iter().find(|(own, _)| *own == file) {
            let message = format!("{} holds {held}, and would be replaced by {purpose}", path.display());
            return Err(Error::input(message).help("name another file").into());
        }
        self.0.push((file, purpose));
        Ok(())
    }
}

/// The path without links or `..`, even if only its folder exists yet.
fn identity(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

impl Output {
    pub fn standard() -> Output {
        Output::Standard(BufWriter::with_capacity(BUFFER, io::stdout()))
    }

    /// Begins a file, and tells the watch of its draft.
    pub fn file(path: &Path, watch: &Watch) -> Result<Output> {
        let draft =
            Draft::create(path).map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))?;
        watch.watched().drafts.extend(draft.path().map(Path::to_owned));
        Ok(Output::File(BufWriter::with_capacity(BUFFER, draft)))
    }

    pub fn writer(&mut self) -> &mut (dyn Write + Send) {
        match self {
            Output::Standard(writer) => writer,
            Output::File(writer) => writer,
        }
    }

    /// Writes the last bytes, and puts the file in place.
    pub fn finish(mut self, last: &[u8]) -> Result<()> {
        self.writer().write_all(last)?;
        match self {
            Output::Standard(mut writer) => Ok(writer.flush()?),
            Output::File(writer) => Ok(writer.into_inner().map_err(io::Error::from)?.commit()?),
        }
    }
}

/// Which of the `known` endings the path has.
pub fn ending(path: &Path, known: &[&'static str]) -> Result<&'static str> {
    let own = known.iter().find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    Ok(own.ok_or_else(|| {
        Error::input(format!("cannot tell what to write from the name {}", path.display()))
            .help(format!("end it in .{}", known.join(" or .")))
    })?)
}

/// `--format` and `-o`, for the commands that write rows.
#[derive(clap::Args)]
pub struct Destination {
    /// The format [default: from the ending of FILE, or text]
    #[arg(long, value_parser = Format::NAMES.map(|(name, _)| name))]
    format: Option<String>,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Destination {
    pub fn format(&self, json: bool) -> Result<Format> {
        let named = |wanted: &str| Format::NAMES.iter().find(|(name, _)| *name == wanted).map(|(_, format)| *format);
        let ending =
            self.output.as_deref().and_then(Path::extension).map(|ending| ending.to_string_lossy().to_lowercase());
        let format = match (self.format.as_deref().and_then(named), json) {
            (None | Some(Format::Json), true) => Format::Json,
            (Some(_), true) => return Err(Error::input("--json and --format ask for different formats").into()),
            (Some(format), false) => format,
            (None, false) => {
                ending.and_then(|ending| named(if ending == "tex" { "latex" } else { &ending })).unwrap_or(Format::Text)
            }
        };
        if format == Format::Npy && self.is_on_screen() {
            return Err(Error::input("`npy` is binary").help("name a file with `-o table.npy`").into());
        }
        Ok(format)
    }

    pub fn is_on_screen(&self) -> bool {
        self.output.as_ref().is_none_or(|path| path == Path::new("-")) && io::stdout().is_terminal()
    }
}

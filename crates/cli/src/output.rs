//! Where results go. A file is replaced only by a complete new one.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use grundy::Error;
use grundy_rules::Draft;
use grundy_views::export::Format;

use crate::exit::Result;

const BUFFER: usize = 1 << 18;

/// Standard output, or a file that takes its place at [`Output::finish`].
pub enum Output {
    Standard(BufWriter<io::Stdout>),
    File(BufWriter<Draft>),
}

impl Output {
    /// Fails at once if the path cannot be written, so call it before any long work.
    pub fn open(path: Option<&Path>) -> Result<Output> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Output::Standard(BufWriter::with_capacity(BUFFER, io::stdout())));
        };
        let draft =
            Draft::create(path).map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))?;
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
    pub fn open(&self, json: bool) -> Result<(Output, Format)> {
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
        if format == Format::Npy && self.output.is_none() && io::IsTerminal::is_terminal(&io::stdout()) {
            return Err(Error::input("`npy` is binary").help("name a file with `-o table.npy`").into());
        }
        Ok((Output::open(self.output.as_deref())?, format))
    }
}

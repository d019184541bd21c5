//! `--certificate` and `--export`. Their files are opened before the work, and replaced only once it has succeeded.

use std::path::{Path, PathBuf};

use grundy::{Budget, Error, Export, Game, Proof, Verdict};

use crate::context::Context;
use crate::exit::{Result, note};
use crate::output::Output;

#[derive(clap::Args)]
pub struct CertificateFile {
    /// Write a certificate, which `grundy verify` rechecks, to FILE
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
}

/// The file, if one was asked for.
pub struct OpenCertificate(Option<Output>);

impl CertificateFile {
    pub fn open(&self, game: &str) -> Result<OpenCertificate> {
        let open = |path: &Path| match path == Path::new("-") {
            true => Err(Error::input("`--certificate` needs a file: the answer goes to standard output").into()),
            false => open_beside(path, game),
        };
        self.certificate.as_deref().map(open).transpose().map(OpenCertificate)
    }
}

/// Opens a file, unless that would replace the game's own.
fn open_beside(path: &Path, game: &str) -> Result<Output> {
    if path.canonicalize().is_ok_and(|path| Path::new(game).canonicalize().is_ok_and(|game| game == path)) {
        return Err(Error::input(format!("{} holds the rules, and would be replaced", path.display())).into());
    }
    Output::open(Some(path))
}

impl OpenCertificate {
    pub fn write(self, text: impl FnOnce() -> grundy::Result<Option<String>>) -> Result<()> {
        let Some(output) = self.0 else { return Ok(()) };
        match text()? {
            Some(text) => output.finish(text.as_bytes())?,
            None => note("no certificate is written, because nothing was proved or refuted"),
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct ExportFiles {
    /// Write the proof for another tool
    #[arg(long, value_name = "FORMAT", value_parser = Export::NAMES.map(|(name, _)| name))]
    export: Option<String>,
    /// Write the export to FILE, and any further files of it beside FILE [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "export")]
    output: Option<PathBuf>,
}

/// The format, its first file, and the path unless that is standard output.
pub struct OpenExport(Option<(Export, Output, Option<PathBuf>)>);

impl ExportFiles {
    pub fn open(&self, game: &str, context: &Context) -> Result<OpenExport> {
        let Some((_, format)) = Export::NAMES.iter().find(|(name, _)| Some(*name) == self.export.as_deref()) else {
            return Ok(OpenExport(None));
        };
        let path = self.output.clone().filter(|path| path != Path::new("-"));
        let output = match &path {
            Some(path) => open_beside(path, game)?,
            None if context.options.json => {
                return Err(Error::input("--json and --export both want standard output").help("add `-o FILE`").into());
            }
            None => Output::open(None)?,
        };
        Ok(OpenExport(Some((*format, output, path))))
    }
}

impl OpenExport {
    pub fn takes_stdout(&self) -> bool {
        matches!(self.0, Some((_, _, None)))
    }

    pub fn write(self, game: &Game, proof: &Proof, budget: &Budget) -> Result<()> {
        let Some((format, output, path)) = self.0 else { return Ok(()) };
        if proof.verdict != Verdict::Proved {
            note("nothing is exported, because nothing was proved");
            return Ok(());
        }
        let stem = path.as_deref().and_then(Path::file_stem).map_or("cold".into(), |stem| stem.to_string_lossy());
        let files = game.export(proof, format, &stem, budget)?;
        let Some(path) = path.as_deref().filter(|_| files.len() > 1) else {
            let heading =
                |suffix: &str| if files.len() > 1 { format!("# {stem}{suffix}.txt\n") } else { String::new() };
            return output
                .finish(files.iter().map(|file| heading(&file.suffix) + &file.text).collect::<String>().as_bytes());
        };
        for file in &files[1..] {
            let beside = path.with_file_name(format!("{stem}{}.txt", file.suffix));
            Output::open(Some(&beside))?.finish(file.text.as_bytes())?;
            note(&format!("also wrote {}", beside.display()));
        }
        output.finish(files[0].text.as_bytes())
    }
}

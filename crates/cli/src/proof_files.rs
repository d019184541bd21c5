//! `--certificate` and `--export`. Their files are opened before the work, and replaced only once it has succeeded.

use std::path::{Path, PathBuf};

use grundy::{Budget, Error, Export, Finding, Game, Proof, Verdict};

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
    pub fn open(&self, context: &Context) -> Result<OpenCertificate> {
        let open = |path: &Path| match path == Path::new("-") {
            true => Err(Error::input("`--certificate` needs a file: the answer goes to standard output").into()),
            false => context.output(Some(path), "the certificate"),
        };
        self.certificate.as_deref().map(open).transpose().map(OpenCertificate)
    }
}

impl OpenCertificate {
    pub fn write(self, context: &Context, text: impl FnOnce(&Budget) -> grundy::Result<Option<String>>) -> Result<()> {
        let Some(output) = self.0 else { return Ok(()) };
        let text = text(&context.budget_to_finish(20))?;
        context.clear_progress();
        match text {
            Some(text) => output.finish(text.as_bytes())?,
            None => note("no certificate is written, because nothing was proved or refuted"),
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct ExportFiles {
    /// Write the proof for another tool
    #[arg(long, value_name = "FORMAT", value_parser = Vec::from_iter(Export::ALL.iter().map(|(name, _)| *name)))]
    export: Option<String>,
    /// Write the export to FILE, and any further files of it beside FILE [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "export")]
    output: Option<PathBuf>,
}

/// The format, its first file, and the path unless that is standard output.
pub struct OpenExport(Option<(Export, Output, Option<PathBuf>)>);

fn stem(path: Option<&Path>) -> String {
    path.and_then(Path::file_stem).map_or("cold".into(), |stem| stem.to_string_lossy().into_owned())
}

impl ExportFiles {
    pub fn open(&self, context: &Context) -> Result<OpenExport> {
        OpenExport::new(self.export.as_deref(), self.output.as_deref(), context)
    }
}

#[derive(clap::Args)]
pub struct LeanFile {
    /// Write the proofs and refutations for another tool
    #[arg(long, value_name = "FORMAT", value_parser = ["lean"])]
    export: Option<String>,
    /// Write the export to FILE [default: standard output]
    #[arg(short, long, value_name = "FILE", requires = "export")]
    output: Option<PathBuf>,
}

impl LeanFile {
    pub fn open(&self, context: &Context) -> Result<OpenExport> {
        OpenExport::new(self.export.as_deref(), self.output.as_deref(), context)
    }
}

impl OpenExport {
    fn new(format: Option<&str>, path: Option<&Path>, context: &Context) -> Result<OpenExport> {
        let Some((_, format)) = Export::ALL.iter().find(|(name, _)| Some(*name) == format) else {
            return Ok(OpenExport(None));
        };
        let path = path.filter(|path| *path != Path::new("-")).map(Path::to_owned);
        if path.is_none() && context.options.json {
            return Err(Error::input("--json and --export both want standard output").help("add `-o FILE`").into());
        }
        format.require_name(&stem(path.as_deref()))?;
        let output = context.output(path.as_deref(), "the export")?;
        Ok(OpenExport(Some((*format, output, path))))
    }

    pub fn takes_stdout(&self) -> bool {
        matches!(self.0, Some((_, _, None)))
    }

    pub fn write_findings(self, game: &Game, findings: &[Finding], context: &Context) -> Result<()> {
        let Some((_, output, _)) = self.0 else { return Ok(()) };
        let text = game.findings_in_lean(findings, &context.budget_to_finish(60))?;
        context.clear_progress();
        for open in findings.iter().filter(|own| !matches!(own.verdict, Verdict::Proved | Verdict::Refuted)) {
            note(&format!("`{}` is not exported, because it was neither proved nor refuted", open.label));
        }
        text.map_or(Ok(()), |text| output.finish(text.as_bytes()))
    }

    pub fn write(self, game: &Game, proof: &Proof, context: &Context) -> Result<()> {
        let Some((format, output, path)) = self.0 else { return Ok(()) };
        if proof.verdict != Verdict::Proved {
            note("nothing is exported, because nothing was proved");
            return Ok(());
        }
        let stem = stem(path.as_deref());
        let files = game.export(proof, format, &stem, &context.budget_to_finish(30))?;
        context.clear_progress();
        files.iter().flat_map(|file| &file.warning).for_each(|warning| note(&format!("warning: {warning}")));
        let Some(path) = path.as_deref().filter(|_| files.len() > 1) else {
            let heading =
                |suffix: &str| if files.len() > 1 { format!("# {stem}{suffix}.txt\n") } else { String::new() };
            return output
                .finish(files.iter().map(|file| heading(&file.suffix) + &file.text).collect::<String>().as_bytes());
        };
        // All are opened first, so that a refusal leaves no part of the export.
        let beside: Vec<PathBuf> =
            files[1..].iter().map(|file| path.with_file_name(format!("{stem}{}.txt", file.suffix))).collect();
        let outputs = beside.iter().map(|path| context.output(Some(path), "a file of the export"));
        for ((output, beside), file) in outputs.collect::<Result<Vec<_>>>()?.into_iter().zip(&beside).zip(&files[1..]) {
            output.finish(file.text.as_bytes())?;
            note(&format!("also wrote {}", beside.display()));
        }
        output.finish(files[0].text.as_bytes())
    }
}

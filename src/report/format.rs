//! The formats, and the one place that chooses between them.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;

use super::problem::{self, Problem};
use super::{Json, Parts, github, html, junit, markdown, plan, sarif};
use crate::project::Conclusion;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Console,
    Json,
    Junit,
    Markdown,
    Html,
    Sarif,
    Github,
    Changes,
}

impl Format {
    pub fn of_file(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Some(Self::Json),
            "xml" => Some(Self::Junit),
            "md" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            "sarif" => Some(Self::Sarif),
            _ => None,
        }
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What a command prints. Every report has a console form and a JSON form.
pub trait Report: Json {
    fn console(&self, verbose: bool) -> String;

    /// The outcome in one line, for a terminal. It is what the user sees when the report goes to a file.
    fn summary(&self) -> String;

    /// Without one of its own, a report with parts is written as a pull request comment.
    fn markdown(&self, _verbose: bool) -> Option<String> {
        None
    }

    /// HTML, JUnit and the changes, for a report that is no part of `test`.
    fn own_form(&self, _format: Format) -> Option<String> {
        None
    }

    /// Likewise for SARIF and GitHub, the worst first.
    fn own_problems(&self) -> Option<Vec<Problem<'_>>> {
        None
    }

    /// Test results, from which all other formats are made.
    fn parts(&self) -> Option<Parts<'_>> {
        None
    }
}

pub enum Rendered<'a> {
    /// With colour codes.
    Styled(String),
    /// To be written byte for byte.
    Exact(Box<Fill<'a>>),
}

type Fill<'a> = dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a;

/// `None` if the format does not suit the report. `exit` is how the command is about to end.
pub fn render(
    report: &dyn Report,
    format: Format,
    verbose: bool,
    exit: Conclusion,
) -> Option<Rendered<'_>> {
    let parts = report.parts();
    let test = parts.as_ref().and_then(|parts| parts.test);
    let is_dry_run = test.is_some_and(|test| test.scope.dry_run);
    let mut text = match format {
        Format::Console => report.console(verbose),
        Format::Json => return Some(Rendered::Exact(Box::new(|out| report.write_json(out)))),
        Format::Junit => report.own_form(format).or_else(|| Some(junit::render(&parts?)))?,
        Format::Markdown => {
            let text = report.markdown(verbose).or_else(|| Some(markdown::comment(&parts?)))?;
            github::inert(&text).into_owned()
        }
        Format::Changes => {
            let text = report.own_form(format).or_else(|| Some(markdown::changes(&parts?)))?;
            github::inert(&text).into_owned()
        }
        Format::Html => report.own_form(format).or_else(|| Some(html::render(&parts?, exit)))?,
        Format::Sarif => {
            let old = parts.as_ref().map(sarif::old_findings).unwrap_or_default();
            let problems = report.own_problems().or_else(|| Some(problem::worst_first(&parts?)))?;
            return Some(Rendered::Exact(Box::new(move |out| {
                sarif::log(&problems, &old, is_dry_run).write_json(out)
            })));
        }
        Format::Github => {
            let problems = report.own_problems().or_else(|| Some(problem::worst_first(&parts?)))?;
            github::render(&problems.iter().map(Problem::annotation).collect::<Vec<_>>())
        }
    };
    if let Some(test) = test.filter(|_| is_dry_run) {
        text += &plan::last_line(format, &test.plans);
    }
    Some(match format {
        Format::Console => Rendered::Styled(text),
        _ => Rendered::Exact(Box::new(move |out| out.write_all(text.as_bytes()))),
    })
}

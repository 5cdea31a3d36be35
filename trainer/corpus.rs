//! The repositories to learn from, read as `skillcue trigger` reads them.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use skillcue::internals::training::{Model, Predictor};
use skillcue::internals::{Roster, Selection, load};

use crate::background::Sample;
use crate::leaning::Votes;

/// How many prompts of other repositories each roster is tried on.
const STRANGERS: usize = 40;

pub struct Repository {
    pub name: String,
    pub roster: Roster,
    pub cases: Vec<Case>,
    pub descriptions: Sample,
    pub prompts: Sample,
    pub votes: Votes,
}

pub struct Case {
    pub prompt: String,
    /// A position in the roster.
    pub skill: usize,
    pub should_fire: bool,
}

/// In the order of their names. One with no suite still adds to the word table.
pub fn read(folder: &Path) -> Result<Vec<Repository>, Box<dyn Error>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_dir());
    paths.sort();
    let repositories = paths.into_iter().map(Repository::read).collect::<Result<Vec<_>, _>>()?;
    let labelled = repositories.iter().filter(|repository| !repository.cases.is_empty()).count();
    let has = |label| {
        repositories.iter().flat_map(|one| &one.cases).any(|case| case.should_fire == label)
    };
    if labelled < 2 || !has(true) || !has(false) {
        let need = "needs two or more repositories with suites, and prompts labelled each way";
        return Err(format!("{} {need}", folder.display()).into());
    }
    Ok(repositories)
}

impl Repository {
    fn read(path: PathBuf) -> Result<Self, skillcue::Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let selection = Selection { paths: vec![path], isolated: true, ..Selection::default() };
        let roster = Roster::discover(&selection)?;
        let suites = load(&roster, &[]);
        for error in roster.errors.iter().chain(&suites.errors) {
            eprintln!("warning: {error}");
        }
        let cases = suites.cases.into_iter().filter_map(|case| {
            let skill = roster.index_of(&case.skill)?;
            Some(Case { prompt: case.prompt, skill, should_fire: case.should_trigger })
        });
        let cases: Vec<_> = cases.collect();
        let descriptions =
            Sample::of_descriptions(roster.skills.iter().filter_map(Predictor::meant));
        let prompts = Sample::of_prompts(cases.iter().map(|case| case.prompt.clone()));
        let votes = Votes::of(&cases);
        Ok(Self { name, roster, cases, descriptions, prompts, votes })
    }

    pub fn predictor<'a>(&'a self, model: &'a Model) -> Predictor<'a> {
        let seen = self.roster.skills.iter().map(Predictor::meant).collect();
        Predictor::with_model(&self.roster, seen, model)
    }

    /// Each skill's cases, with a predictor that sees that skill and no rival.
    pub fn alone<'a>(&'a self, model: &'a Model) -> Vec<(&'a [Case], Predictor<'a>)> {
        let alone = |cases: &'a [Case]| {
            let mut seen = vec![None; self.roster.skills.len()];
            seen[cases[0].skill] = Predictor::meant(&self.roster.skills[cases[0].skill]);
            (cases, Predictor::with_model(&self.roster, seen, model))
        };
        self.cases.chunk_by(|a, b| a.skill == b.skill).map(alone).collect()
    }

    /// A fixed sample of the prompts that were written for other rosters. Few of them fit this one.
    pub fn strangers<'a>(&self, all: &[&'a Repository]) -> Vec<&'a str> {
        let others = all.iter().filter(|other| other.name != self.name);
        let prompts: Vec<_> = others.flat_map(|other| &other.cases).collect();
        let step = (prompts.len() / STRANGERS).max(1);
        let offset = self.name.bytes().map(usize::from).sum::<usize>() % step;
        let sample = prompts.into_iter().skip(offset).step_by(step).take(STRANGERS);
        sample.map(|case| case.prompt.as_str()).collect()
    }
}

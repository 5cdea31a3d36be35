//! Finds outcome suites, reads them, and says whose they are.

mod evals_json;
mod find;
mod inputs;
mod lint;
mod loading;
mod plugin;
mod sentence;
mod source;
mod waza;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use find::usual_suites;
pub use inputs::MAX_INPUT_BYTES;
pub use lint::{names_skill, without_call};
pub use plugin::{CASE_FILE, GRADERS, PROMPT_FILE};

use super::case::{Case, Check, Subject};
use crate::skill::{Roster, Skill, real_path};
use crate::suite::Skipped;
use crate::text::{InputError, Order, count, folder_of, folders_above, git_root, show_path};
use evals_json::Entry;
use find::{Candidate, Format, Origin};
use inputs::Inputs;
use source::{Document, Faults, Source};

#[derive(Debug, Default)]
pub struct Suites {
    /// Those that cannot be run too.
    pub cases: Vec<Case>,
    pub subjects: Vec<Subject>,
    /// The suites that were not read.
    pub skipped: Vec<Skipped>,
    pub errors: Vec<InputError>,
    pub warnings: Vec<InputError>,
    /// The real path of every suite, in any format and of any skill. No agent may see these.
    pub places: Vec<PathBuf>,
    /// Those, and the real path of each file that holds a case or an assertion.
    pub definitions: HashSet<PathBuf>,
}

impl Suites {
    /// Reads the `given` files and folders, or with none, all that belong to the roster.
    pub fn load(roster: &Roster, given: &[PathBuf]) -> Self {
        let dirs = roster
            .skills
            .iter()
            .flat_map(|skill| skill.dirs().map(move |dir| (roster.site.real_dir(dir), skill)));
        let dirs: HashMap<_, _> = dirs.collect();
        let mut loader = Loader {
            roster,
            above_skills: dirs.keys().flat_map(|dir| dir.ancestors()).map(PathBuf::from).collect(),
            dirs,
            faults: RefCell::default(),
            seen: HashSet::new(),
            suites: Self::default(),
        };
        for candidate in find::candidates(roster, given) {
            if let Err(error) = loader.read(&candidate) {
                loader.suites.places.push(real_path(&candidate.file));
                if loader.is_wanted(&candidate) {
                    loader.faults.get_mut().errors.push(error);
                }
            }
        }
        if !given.is_empty() {
            // The suites that were not asked for must still be kept from the agent.
            loader.suites.places.extend(Self::load(roster, &[]).places);
        }
        loader.finish()
    }

    /// The suites that were not read, and the cases that cannot be run.
    pub fn all_skipped(&self) -> Vec<Skipped> {
        let mut skipped = self.skipped.clone();
        for case in &self.cases {
            if let Some(obstacle) = &case.obstacle {
                skip(&mut skipped, &case.file, 1, &obstacle.reason, &obstacle.help);
            }
        }
        skipped
    }
}

/// Adds to the count of an entry that says the same.
fn skip(skipped: &mut Vec<Skipped>, file: &Path, count: usize, reason: &str, help: &str) {
    let file = show_path(file);
    match skipped.iter_mut().find(|skip| skip.file == file && skip.reason == reason) {
        Some(same) => same.count += count,
        None => skipped.push(Skipped {
            file,
            reason: reason.into(),
            count,
            help: help.into(),
            settings: None,
        }),
    }
}

struct Loader<'a> {
    roster: &'a Roster,
    /// The real path of each skill's folder, and of its copies.
    dirs: HashMap<PathBuf, &'a Skill>,
    /// Those folders, and all above them.
    above_skills: HashSet<PathBuf>,
    faults: RefCell<Faults>,
    /// The suites so far, by owner and content: a copy of a skill brings a copy of its suite.
    seen: HashSet<String>,
    suites: Suites,
}

impl<'a> Loader<'a> {
    fn read(&mut self, candidate: &Candidate) -> Result<(), InputError> {
        let Some(format) = find::recognise(candidate)? else { return Ok(()) };
        let (place, count, reason, help) = match format {
            Format::EvalsJson(document) => {
                // One file may hold the cases of several skills.
                let mut entries = evals_json::entries(&document.root);
                let mut order = HashMap::new();
                entries.iter().for_each(|it| _ = order.entry(it.skill).or_insert(it.number));
                entries.order_by_key(|entry| order.get(&entry.skill).copied());
                for own in entries.chunk_by(|a, b| a.skill == b.skill) {
                    self.read_file(candidate, &document, own[0].skill, Some(own));
                }
                return Ok(());
            }
            Format::Waza(document) => {
                self.read_file(candidate, &document, source::text(&document.root, "skill"), None);
                return Ok(());
            }
            Format::Plugin(dir) => return self.read_plugin_case(candidate, &dir),
            Format::Foreign(tool, place, count) => {
                let help = "run it with that tool, or write its cases as evals/evals.json";
                (place, count, format!("the format of {tool} is not run"), help)
            }
            Format::Unknown => {
                let help = "list the cases under `evals`, each with a `prompt` and `assertions`";
                (candidate.file.clone(), 0, "no case was found in it".into(), help)
            }
            Format::Triggers(count) => {
                let reason = "it only says when a skill should fire".into();
                (candidate.file.clone(), count, reason, "run it with `skillcue trigger`")
            }
        };
        self.withhold(&place);
        if self.is_wanted(candidate) {
            skip(&mut self.suites.skipped, &place, count, &reason, help);
        }
        Ok(())
    }

    /// Whether a file that gave no case is worth a word in this run.
    fn is_wanted(&self, candidate: &Candidate) -> bool {
        self.owner(candidate, None).map_or(candidate.origin != Origin::Around, |skill| skill.tested)
    }

    /// Notes a suite's file, and its folder if that holds no skill. Returns that folder.
    fn withhold(&mut self, place: &Path) -> Option<PathBuf> {
        let real = real_path(place);
        let folder = if real.is_dir() { real.clone() } else { folder_of(&real).to_owned() };
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_in_skill = folder.ancestors().any(|dir| self.dirs.contains_key(dir));
        // A skill's `references` or `assets` may hold a suite beside what the skill needs.
        let is_own = !self.above_skills.contains(&folder)
            && !folder.join(".git").exists()
            && (!is_in_skill || real.is_dir() || name.contains("eval") || name.contains("test"));
        self.suites.places.push(real);
        self.suites.places.extend(is_own.then(|| folder.clone()));
        is_own.then_some(folder)
    }

    /// The skill that a suite is for, by the name that it gives and by where it lies.
    fn owner(&self, candidate: &Candidate, named: Option<&str>) -> Option<&'a Skill> {
        let real = real_path(&candidate.file);
        let holder = real.ancestors().find_map(|dir| self.dirs.get(dir)).copied();
        let by_name = |name: &str| {
            let namesakes = self.roster.named(name);
            let shared = |skill: &&Skill| {
                real_path(&skill.dir).iter().zip(&real).take_while(|(a, b)| a == b).count()
            };
            namesakes.into_iter().max_by_key(shared)
        };
        let within = candidate
            .file
            .strip_prefix(&candidate.top)
            .unwrap_or(&candidate.file)
            .with_extension("");
        let by_path = || within.iter().rev().find_map(|part| by_name(part.to_str()?));
        let only = || {
            let mut tested = self.roster.tested();
            let may_guess = candidate.origin == Origin::Named
                || (candidate.origin == Origin::Within && named.is_none());
            tested.next().filter(|_| may_guess && tested.next().is_none())
        };
        named.and_then(by_name).or(holder).or_else(by_path).or_else(only)
    }

    fn top(candidate: &Candidate) -> PathBuf {
        let (file, top) = (real_path(&candidate.file), real_path(&candidate.top));
        let unrelated =
            || if file.starts_with(&top) { top.clone() } else { folder_of(&file).into() };
        git_root(&file).unwrap_or_else(unrelated)
    }

    /// Reads the `entries` of an `evals.json` that are for one skill, or with none, a waza suite.
    fn read_file(
        &mut self,
        candidate: &Candidate,
        document: &Document,
        named: Option<&str>,
        entries: Option<&[Entry]>,
    ) {
        let folder = self.withhold(&candidate.file);
        let Some(skill) = self.owner(candidate, named) else {
            if candidate.origin != Origin::Around {
                let reason = named.map_or("it does not say which skill it is for".into(), |name| {
                    format!("unknown skill `{name}`")
                });
                let help = "name the skill in `skill_name`, or give a PATH that holds it";
                let count = entries.map_or(0, <[_]>::len);
                skip(&mut self.suites.skipped, &candidate.file, count, &reason, help);
            }
            return;
        };
        if !skill.tested
            || !self.seen.insert(format!("{} {named:?} {}", skill.id, document.digest()))
        {
            return;
        }
        let (dir, top) = (folder_of(&candidate.file), Self::top(candidate));
        let above = folders_above(dir).into_iter().take_while(|it| real_path(it).starts_with(&top));
        let nearest = if entries.is_none() {
            vec![dir.join("fixtures"), dir.into()]
        } else {
            vec![skill.dir.clone(), dir.into(), dir.join("files"), dir.join("fixtures")]
        };
        let inputs = Inputs { bases: nearest.into_iter().chain(above).collect(), top: top.clone() };
        let source = Source::new(document, &self.faults);
        let cases = match entries {
            Some(all) => {
                all.iter().filter_map(|it| evals_json::read(&source, &inputs, it)).collect()
            }
            None => waza::read(&source, &inputs, &self.faults),
        };
        for case in cases {
            self.add(Case { folder: folder.clone(), ..case }, &skill.id, &[skill]);
        }
    }

    /// Such a case is for a whole plugin, unless it lies in one skill or must load exactly one.
    fn read_plugin_case(&mut self, candidate: &Candidate, dir: &Path) -> Result<(), InputError> {
        let suite = find::suite_of(dir);
        self.withhold(dir);
        let folder = self.withhold(suite);
        let home = real_path(folder_of(suite));
        let mut skills: Vec<_> = self
            .roster
            .skills
            .iter()
            .filter(|skill| self.roster.site.real_dir(&skill.dir).starts_with(&home))
            .collect();
        if let Some(own) = skills.iter().find(|skill| real_path(&skill.dir) == home) {
            skills = vec![own];
        } else if skills.is_empty() {
            skills.extend(self.owner(candidate, None));
        }
        if skills.is_empty() && candidate.origin != Origin::Around {
            skip(
                &mut self.suites.skipped,
                suite,
                1,
                "there is no skill beside it",
                "give the plugin's folder as the PATH",
            );
        }
        if !skills.iter().any(|skill| skill.tested) {
            return Ok(());
        }
        let (inputs, faults) =
            (Inputs { bases: vec![dir.into()], top: Self::top(candidate) }, RefCell::default());
        let case = Case { folder, ..plugin::read(dir, suite, &inputs, &faults)? };
        let required: Vec<_> =
            skills.iter().copied().filter(|skill| must_load(&case, skill)).collect();
        let plugin_name = skills[0].plugin.as_ref().map(|plugin| plugin.name.clone());
        let name = match (&skills[..], &required[..]) {
            ([only], _) | (_, [only]) => {
                let only = *only;
                skills = vec![only];
                only.id.clone()
            }
            _ => format!(
                "{}:*",
                plugin_name.unwrap_or_else(|| home
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into())
            ),
        };
        if skills.iter().all(|skill| skill.tested) {
            let (Faults { errors, warnings }, all) = (faults.into_inner(), self.faults.get_mut());
            all.errors.extend(errors);
            all.warnings.extend(warnings);
            self.add(case, &name, &skills);
        }
        Ok(())
    }

    fn add(&mut self, mut case: Case, name: &str, skills: &[&Skill]) {
        let Suites { cases, subjects, .. } = &mut self.suites;
        if subjects.iter().all(|subject| subject.name != name) {
            subjects.push(Subject {
                name: name.into(),
                skills: skills.iter().map(|skill| skill.id.clone()).collect(),
            });
        }
        case.skill = name.into();
        let id = case.id.clone();
        for number in 2.. {
            if self.seen.insert(format!("{name}\n{}", case.id)) {
                break;
            }
            case.id = format!("{id}-{number}");
        }
        cases.push(case);
    }

    fn finish(self) -> Suites {
        let (mut suites, mut faults) = (self.suites, self.faults.into_inner());
        suites.places.order();
        suites.places.dedup();
        let mut definitions = suites.places.clone();
        for case in &suites.cases {
            let files = case.assertions.iter().map(|assertion| &assertion.file).chain([&case.file]);
            definitions
                .extend(files.collect::<HashSet<_>>().into_iter().map(|file| real_path(file)));
        }
        let definitions = definitions.into_iter().collect();
        for case in &mut suites.cases {
            let subject = suites.subjects.iter().filter(|subject| subject.name == case.skill);
            let skills: Vec<_> =
                subject.flat_map(|it| &it.skills).filter_map(|id| self.roster.get(id)).collect();
            loading::set_aside(case, &skills);
            lint::lint(case, &skills, &definitions, &mut faults);
        }
        for found in [&mut faults.errors, &mut faults.warnings] {
            found
                .order_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
            found.dedup();
        }
        Suites { errors: faults.errors, warnings: folded(faults.warnings), definitions, ..suites }
    }
}

/// Keeps the first of the warnings that say the same of one file, and counts the others in it.
fn folded(warnings: Vec<InputError>) -> Vec<InputError> {
    let (mut kept, mut places): (Vec<(InputError, usize)>, _) = (Vec::new(), HashMap::new());
    for warning in warnings {
        let at =
            *places.entry((warning.file.clone(), warning.message.clone())).or_insert(kept.len());
        match kept.get_mut(at) {
            Some((_, more)) => *more += 1,
            None => kept.push((warning, 0)),
        }
    }
    let counted = |(mut warning, more): (InputError, usize)| {
        if more > 0 {
            warning.message += &format!(" (and in {} of this file)", count(more, "more place"));
        }
        warning
    };
    kept.into_iter().map(counted).collect()
}

/// Whether the case requires a call of the Skill tool that loads `skill`.
fn must_load(case: &Case, skill: &Skill) -> bool {
    case.assertions.iter().any(|assertion| match &assertion.check {
        Check::Tool { call, times } if call.is_skill() && !times.contains(&0) => call
            .input
            .as_ref()
            .is_some_and(|input| load_inputs(skill).iter().any(|it| input.is_in(it) == Ok(true))),
        _ => false,
    })
}

/// The inputs with which Claude Code's Skill tool would load `skill`, whichever agent did.
pub fn load_inputs(skill: &Skill) -> Vec<String> {
    let prefixed =
        skill.plugin.iter().map(|plugin| format!("{}:{}", plugin.name, skill.folder_name));
    let names = [skill.name.clone(), skill.folder_name.clone()].into_iter().chain(prefixed);
    names.map(|name| serde_json::json!({"skill": name}).to_string()).collect()
}

//! What an agent tells its model about the installed skills.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::{Line, fitting_length};
use super::wording::{unescape, unseen};
use super::{Agent, Capture, Cause, Entry, Fitted, Reading, Role, Scope, State, Stray, Survey};
use crate::skill::{Roster, Skill};
use crate::text::{SCHEMA_VERSION, show_path};

#[derive(Clone, Debug)]
pub struct ListingOptions {
    /// The model whose context window sets the budget; by default the agent's own.
    pub model: Option<String>,
    /// Takes the place of the model's budget. An agent that has no budget ignores it.
    pub budget: Option<usize>,
    /// Whether the agent's built-in skills take their share.
    pub builtins: bool,
    /// The version of the agent whose rules hold; by default the current one.
    pub version: Option<String>,
}

impl Default for ListingOptions {
    fn default() -> Self {
        Self { model: None, budget: None, builtins: true, version: None }
    }
}

/// What an agent tells its model about the installed skills.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    /// The version of this report's format.
    pub schema_version: String,
    /// Always `listing`.
    pub kind: String,
    /// Which agent it is about.
    pub agent: Agent,
    /// The version of the agent on which the rules were observed.
    pub rules_version: String,
    /// True if that version gives its model the name of each skill and no description.
    #[serde(default)]
    pub names_only: bool,
    /// The model that the budget was worked out for; null if there is none to name.
    pub model: Option<String>,
    /// Null for an agent that lists everything.
    pub budget: Option<usize>,
    /// What the budget and every size count.
    pub unit: Unit,
    /// The size of the listing as it is sent.
    pub used: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// How much must go for everything to fit.
    pub excess: usize,
    /// Over budget: everything would fit if no description were longer than this.
    pub fitting_length: Option<usize>,
    /// The agent's own skills, which share the budget.
    pub builtins: Vec<ListedBuiltin>,
    /// In the order in which they were found, and then those that are `extra`.
    pub skills: Vec<ListedSkill>,
    /// Slash commands, and further copies of the skills, which share the budget too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<ListedOther>,
    /// The files of the agent's own settings that were taken into account.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<String>,
    /// Whether these are the skills that the agent has installed, from `--installed`.
    #[serde(default)]
    pub installed: bool,
    /// Null unless the listing was read from a request of the installed agent.
    pub capture: Option<Capture>,
    /// What the agent ignores of its own files, unless the roster has said so already.
    #[serde(skip)]
    pub notices: Vec<String>,
    /// How much of the budget one token is reckoned to take.
    #[serde(skip)]
    pub(super) token_size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Characters,
    Bytes,
}

impl Unit {
    pub fn title(self) -> &'static str {
        match self {
            Self::Characters => "characters",
            Self::Bytes => "bytes",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedBuiltin {
    pub name: String,
    pub size: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedOther {
    /// The name that the model sees.
    pub name: String,
    pub path: String,
    /// False for a copy of a skill.
    pub command: bool,
    pub size: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// An estimate of `size` in tokens.
    pub tokens: usize,
    #[serde(skip)]
    pub(super) keys: [String; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedSkill {
    /// The skill's id.
    pub name: String,
    /// Its SKILL.md.
    pub path: String,
    /// How much of the description the model sees.
    pub state: State,
    /// The text that the model sees. Empty when it sees none.
    pub description: String,
    /// Why the model does not see the description as it was written.
    pub reason: Option<String>,
    /// The reason as a fixed word, such as `over_budget`.
    pub cause: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The part of a cut description that the model does not see.
    pub lost: Option<String>,
    /// The name that the model sees.
    pub listed_as: Option<String>,
    /// What it takes of the listing, in the listing's `unit`.
    pub size: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// An estimate of `size` in tokens: what the skill costs in every request, used or not.
    #[serde(default)]
    pub tokens: usize,
    /// False for a skill that is installed only to compete.
    pub tested: bool,
    /// How the agent finds it. Null if it does not.
    #[serde(default)]
    pub scope: Option<Scope>,
    /// True for what is not one of the installed skills: a SKILL.md among a skill's own files that
    /// the
    /// agent lists too, or a file or link in a skills folder that it skips.
    #[serde(default)]
    pub extra: bool,
    #[serde(skip)]
    pub(super) keys: [String; 2],
}

impl Listing {
    /// The roster with each skill directly in the agent's folder.
    pub fn of(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        let survey = Survey::side_by_side(roster, agent, Agent::read_installed);
        Self::of_fitted(roster, agent, &Fitted::new(roster, survey, agent, options))
    }

    /// The roster where it lies: in the agent's folders, in plugins, or else taken as installed.
    pub fn in_place(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        Self::of_fitted(roster, agent, &Fitted::in_place(roster, agent, options))
    }

    /// For an agent that nobody asked about: [`Self::in_place`], unless some skill lies only in
    /// another agent's folder. The roster is then not set up for this one, and is taken as installed.
    pub fn wherever_read(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        let fitted = Fitted::in_place(roster, agent, options);
        let mut causes = fitted.survey.entries.iter().map(|entry| &entry.reading.cause);
        match causes.any(|cause| matches!(cause, Some(Cause::FolderNotRead { .. }))) {
            true => Self::of(roster, agent, options),
            false => Self::of_fitted(roster, agent, &fitted),
        }
    }

    /// For each of the roster's skills, the description that the model gets, with escapes undone: empty for a name
    /// only, and `None` when the skill is not listed.
    pub fn seen(&self) -> Vec<Option<String>> {
        let seen =
            |skill: &ListedSkill| skill.state.is_listed().then(|| unescape(&skill.description));
        self.skills.iter().filter(|skill| !skill.extra).map(seen).collect()
    }

    pub fn count(&self, state: State) -> usize {
        self.skills.iter().filter(|skill| skill.state == state).count()
    }

    pub(crate) fn of_fitted(roster: &Roster, agent: Agent, fitted: &Fitted) -> Self {
        let (needed, names_only) = (fitted.needed(), fitted.edition.lists_names_only());
        let (Fitted { survey, lines, .. }, budget) = (fitted, fitted.budget);
        let mut line_of = vec![None; survey.entries.len()];
        let mut builtins = Vec::new();
        for line in lines {
            match line.skill {
                Some(skill) => line_of[skill] = Some(line),
                None => builtins.push(ListedBuiltin {
                    name: line.name.clone(),
                    size: line.size,
                    needed: line.full_size,
                }),
            }
        }
        let (mut skills, mut others) = (Vec::new(), Vec::new());
        for (entry, line) in survey.entries.iter().zip(line_of) {
            match (entry.role, line) {
                (Role::Skill(index), _) | (Role::Bundled(index), Some(_)) => {
                    let mut listed = ListedSkill::new(agent, &roster.skills[index], entry, line);
                    if names_only && listed.state.is_listed() {
                        listed.keep_name_only();
                    }
                    skills.push(ListedSkill {
                        tokens: listed.size.div_ceil(fitted.token_size),
                        ..listed
                    });
                }
                (_, Some(line)) if line.kept.is_some() => others.push(ListedOther {
                    name: line.label(),
                    path: show_path(&entry.file),
                    command: entry.role == Role::Command,
                    size: line.size,
                    needed: line.full_size,
                    tokens: line.size.div_ceil(fitted.token_size),
                    keys: keys(entry),
                }),
                _ => {}
            }
        }
        let tested = roster.skills.iter().all(|skill| skill.tested);
        skills.extend(survey.strays.iter().map(|stray| ListedSkill::of_stray(stray, tested)));
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "listing".into(),
            agent,
            rules_version: fitted.edition.version().into(),
            names_only,
            model: fitted.model.clone(),
            budget,
            unit: agent.unit(),
            used: lines.iter().map(|line| line.size).sum(),
            needed,
            excess: budget.map_or(0, |budget| needed.saturating_sub(budget)),
            fitting_length: budget.and_then(|budget| fitting_length(lines, budget)),
            builtins,
            capture: None,
            notices: survey
                .notices
                .iter()
                .filter(|one| !roster.notices.contains(one))
                .cloned()
                .collect(),
            token_size: fitted.token_size,
            skills,
            others,
            settings: survey.settings.files.iter().map(|file| show_path(file)).collect(),
            installed: roster.site.home.is_some(),
        }
    }
}

impl ListedSkill {
    /// `owner` is the roster's skill that `entry` is, or lies in.
    fn new(agent: Agent, owner: &Skill, entry: &Entry, line: Option<&Line>) -> Self {
        let skill = entry.content.as_deref().unwrap_or(owner);
        let extra = matches!(entry.role, Role::Bundled(_));
        let Reading { mut state, mut description, mut cause, name, .. } = entry.reading.clone();
        let mut reasons: Vec<_> = cause.iter().map(Cause::to_string).collect();
        if let Some(line) = line
            && let Some(loss) = line.loss()
        {
            description.truncate(line.kept.unwrap_or(0));
            reasons.push(Cause::OverBudget.to_string());
            cause = Some(Cause::OverBudget);
            state = loss;
        }
        Self {
            name: if extra { name } else { owner.id.clone() },
            path: show_path(if extra { &entry.file } else { &owner.file }),
            state,
            reason: cause.is_some().then(|| reasons.join(", and ")),
            cause: cause.as_ref().map(|cause| cause.id().to_owned()),
            help: cause.as_ref().and_then(Cause::help).map(str::to_owned),
            lost: lost(agent, skill, state, &description),
            description,
            listed_as: line.filter(|_| state.is_listed()).map(Line::label),
            size: line.map_or(0, |line| line.size),
            needed: line.map_or(0, |line| line.full_size),
            tokens: 0,
            tested: owner.tested,
            scope: entry.scope,
            extra,
            keys: keys(entry),
        }
    }

    /// Whatever else was wrong with the description no longer matters.
    fn keep_name_only(&mut self) {
        let cause = Cause::NamesOnly;
        (self.state, self.lost) = (State::NameOnly, None);
        (self.reason, self.cause) = (Some(cause.to_string()), Some(cause.id().into()));
        self.help = cause.help().map(str::to_owned);
        self.description.clear();
    }

    fn of_stray(stray: &Stray, tested: bool) -> Self {
        Self {
            name: stray.name(),
            path: show_path(&stray.path),
            state: State::Dropped,
            description: String::new(),
            reason: Some(stray.cause.to_string()),
            cause: Some(stray.cause.id().to_owned()),
            help: Some(stray.help()),
            lost: None,
            listed_as: None,
            size: 0,
            needed: 0,
            tokens: 0,
            tested,
            scope: None,
            extra: true,
            keys: Default::default(),
        }
    }
}

/// What a captured listing may know an entry by: its name, or the name of its folder.
fn keys(entry: &Entry) -> [String; 2] {
    [entry.reading.name.clone(), entry.folder.rsplit('/').next().unwrap_or_default().to_owned()]
}

pub(super) fn lost(agent: Agent, skill: &Skill, state: State, description: &str) -> Option<String> {
    let meant = (state == State::Cut).then(|| unescape(&agent.meant(skill)))?;
    Some(unseen(&meant, &unescape(description)).to_owned()).filter(|lost| !lost.is_empty())
}

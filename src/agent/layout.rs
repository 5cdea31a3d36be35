//! How an agent lays its skills out in a listing, and what it gives up to stay within a budget.

use super::sent::parse_xml;
use super::survey::ListingSettings;
use super::{Agent, Cause, Launch, SentListing, Unit};

pub struct Layout {
    pub unit: Unit,
    /// `None` for an agent that lists everything.
    pub budget: Option<Budget>,
    pub builtins: &'static [Builtin],
    /// Its own slash commands, with spaces between them. A skill of that name replaces one.
    pub commands: &'static str,
    /// Whether a skill takes the place of a built-in of the same name.
    pub replaces_builtins: bool,
    /// Whether only one of the skills that share a name is kept.
    pub unique_names: bool,
    /// Whether the model gets no description, however much room there is.
    pub names_only: bool,
    /// Orders and measures the lines, and shortens them to fit the budget.
    pub fit: fn(&mut [Line], usize),
    /// Reads the listing back, if this text from a request holds it.
    pub parse: fn(&str) -> Option<SentListing>,
}

pub struct Budget {
    /// `None` where every model has the same budget.
    pub default_model: Option<&'static str>,
    pub of_model: fn(&str) -> usize,
    /// The budget that results from asking for this one.
    pub granted: fn(usize) -> usize,
    /// How much of the budget the agent reckons one of this model's tokens to take.
    pub token_size: fn(&str) -> usize,
}

/// A skill that ships with the agent. Only the room that it takes matters here.
pub struct Builtin {
    pub name: &'static str,
    pub description_length: usize,
}

pub const fn builtin(name: &'static str, description_length: usize) -> Builtin {
    Builtin { name, description_length }
}

/// One skill in a listing.
#[derive(Debug, Default)]
pub struct Line {
    /// Its position among the survey's entries; `None` for a built-in.
    pub skill: Option<usize>,
    /// Lines are ordered within their group.
    pub group: usize,
    pub name: String,
    pub alias: Option<String>,
    pub folder: String,
    pub description: String,
    /// How many bytes of the description are listed; `None` when the whole line is left out.
    pub kept: Option<usize>,
    pub size: usize,
    /// The size with all of the description.
    pub full_size: usize,
    /// The size with none of it.
    pub bare_size: usize,
}

impl Line {
    fn of_builtin(builtin: &Builtin, longest: usize) -> Self {
        Self {
            name: builtin.name.into(),
            folder: builtin.name.into(),
            description: "x".repeat(builtin.description_length.min(longest)),
            ..Self::default()
        }
    }

    /// The name as the listing shows it.
    pub fn label(&self) -> String {
        match &self.alias {
            Some(alias) => format!("{} ({alias})", self.name),
            None => self.name.clone(),
        }
    }

    pub fn keep_all(&mut self, size: usize) {
        (self.kept, self.size, self.full_size) = (Some(self.description.len()), size, size);
    }
}

impl Layout {
    /// An agent that lists every skill whole, as XML, and keeps one skill of each name.
    pub const fn unlimited(builtins: &'static [Builtin]) -> Self {
        Self {
            unit: Unit::Characters,
            budget: None,
            builtins,
            commands: "",
            replaces_builtins: true,
            unique_names: true,
            names_only: false,
            fit: |lines, _| {
                for line in lines {
                    line.keep_all(line.name.chars().count() + line.description.chars().count());
                }
            },
            parse: parse_xml,
        }
    }

    pub fn add_builtins(&self, lines: &mut Vec<Line>, settings: &ListingSettings) {
        for builtin in self.builtins.iter().filter(|one| !settings.builtins_off.contains(&one.name))
        {
            let longest = match settings.of_builtin(builtin.name) {
                Some(Cause::SetToNameOnly { .. }) => 0,
                Some(_) => continue,
                None => settings.max_description.unwrap_or(usize::MAX),
            };
            if !(self.replaces_builtins && lines.iter().any(|line| line.name == builtin.name)) {
                lines.push(Line::of_builtin(builtin, longest));
            }
        }
    }

    /// For agents that turn skills off by name, which must spare a skill that shares that name.
    pub fn builtins_to_turn_off(&self, launch: &Launch) -> Vec<&'static str> {
        let is_spared = |name| {
            launch.options.builtins || launch.skills.skills.iter().any(|skill| skill.name == name)
        };
        self.builtins.iter().map(|builtin| builtin.name).filter(|&name| !is_spared(name)).collect()
    }
}

/// The length to which the skills' descriptions could be held, for everything to fit.
pub fn fitting_length(lines: &[Line], budget: usize) -> Option<usize> {
    /// The most that an agent adds to a description, in punctuation and rounding.
    const SLACK: usize = 4;
    let fixed = |line: &Line| if line.skill.is_some() { line.bare_size } else { line.full_size };
    let mut room = budget.checked_sub(lines.iter().map(fixed).sum())?;
    let mut wants: Vec<_> = lines.iter().map(|line| line.full_size - fixed(line)).collect();
    wants.sort_unstable();
    for (served, &want) in wants.iter().enumerate() {
        let share = room / (wants.len() - served);
        if want > share {
            return share.checked_sub(SLACK).filter(|&length| length > 0);
        }
        room -= want;
    }
    None
}

impl Agent {
    pub(crate) fn has_budget(self) -> bool {
        self.layout().budget.is_some()
    }

    /// Whether a skill of this name takes the place of one of the agent's own skills or commands.
    pub(crate) fn is_builtin(self, name: &str) -> bool {
        let Layout { builtins, commands, replaces_builtins, .. } = self.layout();
        let mut names = builtins.iter().map(|one| one.name).chain(commands.split_whitespace());
        *replaces_builtins && names.any(|own| own == name)
    }

    /// What its budget counts.
    pub(crate) fn unit(self) -> Unit {
        self.layout().unit
    }

    pub(super) fn layout(self) -> &'static Layout {
        &self.spec().layout
    }
}

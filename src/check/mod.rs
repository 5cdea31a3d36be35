//! The quality gate: is each skill sound, and will each agent load it?
//!
//! [`run`] builds one `Subject` for each tested skill and shows it to every rule in `rules/`.

mod baseline;
mod bundle;
mod contract;
mod destructive;
mod fix;
mod grading;
mod impact;
mod installed;
mod keywords;
mod language;
mod loading;
mod options;
mod outline;
mod passage;
mod profile;
mod references;
mod report;
mod rule;
mod rules;
mod run;
mod shared;
mod silence;
mod subject;
mod tools;
mod twins;

pub use baseline::Baseline;
pub use fix::{Repair, repairs};
pub use grading::is_of_another_part;
pub use installed::{Installed, PiHome};
pub use options::CheckOptions;
pub use report::{
    CheckReport, Finding, Severity, SkillReport, Snippet, Status, Summary, sort_worst_first,
};
pub use rule::{Level, Rule};
pub use rules::{RULES, is_in_family, rule, rules_named};
pub use run::{blocks_with_no_skill, reportable, run, tests_to_run};

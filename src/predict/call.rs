//! Explicit calls, which skip routing: `/name` at the start of a prompt, or `$name` anywhere.

use rustc_hash::FxHashMap;

use crate::skill::Roster;

/// The skills of a roster, by every name that calls them.
pub struct Callable<'a>(FxHashMap<&'a str, Vec<usize>>);

impl<'a> Callable<'a> {
    pub fn new(roster: &'a Roster) -> Self {
        let mut named = FxHashMap::<_, Vec<_>>::default();
        for (at, skill) in roster.skills.iter().enumerate() {
            for name in [&skill.id, &skill.name, &skill.folder_name] {
                let skills = named.entry(name.as_str()).or_default();
                if skills.last() != Some(&at) {
                    skills.push(at);
                }
            }
        }
        Self(named)
    }

    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.0.values_mut().for_each(|skills| skills.retain(|&skill| keep(skill)));
    }

    /// The skills that `prompt` calls, in order. A name that several skills share calls none.
    pub fn called(&self, prompt: &str) -> Vec<usize> {
        let mut called = Vec::new();
        for name in called_names(prompt) {
            // A plugin's skills are called as `plugin:name`, whether or not their ids say so.
            let skills = self.0.get(name).or_else(|| self.0.get(name.rsplit_once(':')?.1));
            if let Some(&[skill]) = skills.map(Vec::as_slice)
                && !called.contains(&skill)
            {
                called.push(skill);
            }
        }
        called
    }
}

fn called_names(prompt: &str) -> impl Iterator<Item = &str> {
    let slash = prompt.trim_start().strip_prefix('/');
    let dollars = prompt
        .match_indices('$')
        .filter(|(at, _)| !prompt[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()))
        .map(|(at, _)| &prompt[at + 1..]);
    slash.into_iter().chain(dollars).filter_map(leading_name)
}

/// The name that `text` starts with, unless it is the start of a path.
fn leading_name(text: &str) -> Option<&str> {
    let is_ascii = text.starts_with(|c: char| c.is_ascii());
    let in_name = |c: char| {
        (c.is_alphanumeric() && (c.is_ascii() || !is_ascii)) || matches!(c, '-' | '_' | ':' | '.')
    };
    let (name, rest) = text.split_at(text.find(|c| !in_name(c)).unwrap_or(text.len()));
    (!rest.starts_with('/')).then(|| name.trim_end_matches([':', '.']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(prompt: &str) -> Vec<&str> {
        called_names(prompt).collect()
    }

    #[test]
    fn a_slash_calls_only_at_the_start_and_a_dollar_anywhere() {
        assert_eq!(names(" /pdf-merge a.pdf, not /pdf-split"), ["pdf-merge"]);
        assert_eq!(names("Use $docs:pdf, then ($csv)."), ["docs:pdf", "csv"]);
        assert_eq!(names("用$pdf-merge合并"), ["pdf-merge"]);
    }

    #[test]
    fn paths_and_prices_call_nothing() {
        assert!(names("/deploy/run.sh fails, as does $deploy/x, for US$deploy").is_empty());
    }
}

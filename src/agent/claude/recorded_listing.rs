//! Reads the listing in a session file. A description can run over several lines and have a list
//! of its own, so not every item is a skill.

use crate::agent::Agent;
use crate::agent::history::{Entry, Listed};
use crate::transcript::Raw;

/// How much an item looks like a skill, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Described,
    Bare,
    /// With capitals, as a skill's name should not be.
    Unusual,
    Prose,
}

/// `attachment` is the record that `content` came from.
pub fn listed(content: &str, attachment: Raw) -> Vec<Entry> {
    let names: Vec<_> = attachment.get("names").items().map(Raw::text).collect();
    // Older records say only how many skills there are, and those are the likeliest items.
    let mut looks: Vec<_> = content.lines().filter_map(item).map(look).collect();
    looks.sort_unstable();
    let count = attachment.get("skillCount").number().and_then(|count| count.checked_sub(1));
    let last = count.and_then(|last| looks.get(last as usize).copied());
    let worst = last.unwrap_or(Look::Unusual);
    let is_skill = |item: &(&str, &str)| match names.as_slice() {
        [] => look(*item) <= worst,
        names => names.iter().any(|known| known == item.0),
    };

    let mut entries: Vec<Entry> = Vec::new();
    for line in content.lines() {
        let skill = item(line).filter(is_skill);
        if let Some((name, description)) = skill {
            let (description, is_builtin) = (description.into(), Agent::Claude.is_builtin(name));
            let listed =
                Listed { name: name.into(), description, is_cut: false, is_builtin, size: 0 };
            entries.push((listed, None));
        }
        let Some((last, _)) = entries.last_mut() else { continue };
        if skill.is_none() {
            last.description.extend(["\n", line]);
        }
        (last.size, last.is_cut) = (last.size + line.chars().count() + 1, line.ends_with('…'));
    }
    entries
}

/// The name and the description in `- name (alias): description`.
fn item(line: &str) -> Option<(&str, &str)> {
    let item = line.strip_prefix("- ")?;
    let (label, description) = item.split_once(": ").unwrap_or((item, ""));
    let aliased = label.strip_suffix(')').and_then(|label| label.rsplit_once(" ("));
    Some((aliased.map_or(label, |(name, _)| name).trim_end_matches(':'), description))
}

fn look((name, description): (&str, &str)) -> Look {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c)) {
        Look::Prose
    } else if name.contains(char::is_uppercase) {
        Look::Unusual
    } else if description.is_empty() {
        Look::Bare
    } else {
        Look::Described
    }
}

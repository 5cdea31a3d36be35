//! Codex lists `- name: (file: path)`, and once the names do not fit it leaves skills out. Earlier
//! versions put the description before the path, and over budget shorten all descriptions alike.

use crate::agent::layout::{Budget, Layout, Line, builtin};
use crate::agent::sent::is_in_project;
use crate::agent::{Sent, SentListing, Unit};
use crate::text::Order;

pub(in crate::agent) const LAYOUT: Layout = Layout {
    unit: Unit::Bytes,
    budget: Some(BUDGET),
    builtins: &[
        builtin("imagegen", 570),
        builtin("openai-docs", 624),
        builtin("skill-creator", 106),
        builtin("skill-installer", 225),
    ],
    commands: "",
    replaces_builtins: false,
    unique_names: false,
    names_only: true,
    fit,
    parse,
};

pub(super) const EARLIER_LAYOUT: Layout = Layout {
    budget: Some(Budget {
        default_model: Some("gpt-6.1-sol"),
        of_model: |model| budget(model, &WINDOWS[..2]),
        ..BUDGET
    }),
    names_only: false,
    ..LAYOUT
};

const BUDGET: Budget = Budget {
    default_model: Some("gpt-6.3-astra"),
    of_model: |model| budget(model, &WINDOWS),
    granted,
    token_size: |_| TOKEN_BYTES,
};

/// Codex counts tokens, reckoned at this size, and rounds each line up to a whole one.
pub(super) const TOKEN_BYTES: usize = 4;

/// What the table of skill folders takes beyond this comes out of the budget.
const FREE_TABLE_BYTES: usize = 158;

/// Context windows in tokens. Every other model, known to Codex or not, has the usual one.
/// Earlier versions know only the first two.
const WINDOWS: [(&str, usize); 4] = [
    ("gpt-6.1-terra", 500_000),
    ("gpt-daybreak-red", 372_000),
    ("gpt-6.1-sol", 500_000),
    ("gpt-6.2-sol", 500_000),
];
const USUAL_WINDOW: usize = 272_000;

/// A fiftieth of the context window.
fn budget(model: &str, windows: &[(&str, usize)]) -> usize {
    let known = windows.iter().find(|(name, _)| model.starts_with(name));
    known.map_or(USUAL_WINDOW, |(_, window)| *window) / 50 * TOKEN_BYTES
}

fn granted(asked: usize) -> usize {
    const MOST_TOKENS: usize = 10_000;
    (asked / TOKEN_BYTES).min(MOST_TOKENS) * TOKEN_BYTES
}

fn fit(lines: &mut [Line], budget: usize) {
    lines.order_by(|a, b| (a.group, &a.name, &a.folder).cmp(&(b.group, &b.name, &b.folder)));
    let mut room = budget;
    for line in lines.iter_mut() {
        (line.bare_size, line.full_size) = (size(line, 0), size(line, line.description.len()));
        if let Some(left) = room.checked_sub(line.bare_size) {
            (room, line.kept, line.size) = (left, Some(0), line.bare_size);
        }
    }
    if lines.iter().any(|line| line.kept.is_none()) {
        return;
    }
    // The room that is left is dealt out in rounds, a character to each description.
    let mut growing: Vec<_> = lines.iter_mut().collect();
    while !growing.is_empty() {
        growing.retain_mut(|line| grow(line, &mut room).is_some());
    }
}

fn grow(line: &mut Line, room: &mut usize) -> Option<()> {
    let kept = line.kept?;
    let kept = kept + line.description[kept..].chars().next()?.len_utf8();
    let size = size(line, kept);
    *room = room.checked_sub(size - line.size)?;
    (line.kept, line.size) = (Some(kept), size);
    Some(())
}

fn size(line: &Line, description_bytes: usize) -> usize {
    let frame = "- : (file: r1//SKILL.md)\n".len() + line.name.len() + line.folder.len();
    let description = if description_bytes == 0 { 0 } else { description_bytes + " ".len() };
    (frame + description).next_multiple_of(TOKEN_BYTES)
}

fn parse(text: &str) -> Option<SentListing> {
    let (roots, block) = text.split_once("\n### Available skills\n")?;
    let table = roots.find("### Skill roots").map_or(0, |start| roots[start..].len() + "\n".len());
    let overhead = table.saturating_sub(FREE_TABLE_BYTES).next_multiple_of(TOKEN_BYTES);
    // Paths start with a short name, from a table such as "- `r1` = `/project/.agents/skills`".
    let roots = roots.lines().filter_map(|line| line.strip_prefix("- `")?.split_once("` = `"));
    let project: Vec<_> =
        roots.filter(|(_, path)| is_in_project(path)).map(|(root, _)| root).collect();
    let entries = block.lines().map_while(|line| line.strip_prefix("- ")).filter_map(|entry| {
        let (entry_text, file) = entry.strip_suffix(')')?.rsplit_once(" (file: ")?;
        let (label, description) = entry_text.split_once(": ").or(entry_text.rsplit_once(':'))?;
        let in_project = is_in_project(file) || project.contains(&file.split('/').next()?);
        Some(Sent {
            label: label.into(),
            folder: file.rsplit(['/', '\\']).nth(1).filter(|_| in_project).map(Into::into),
            description: description.into(),
            size: ("- \n".len() + entry.len()).next_multiple_of(TOKEN_BYTES),
        })
    });
    Some(SentListing { entries: entries.collect(), overhead })
}

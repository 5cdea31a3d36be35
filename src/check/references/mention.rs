//! Finds the links and the paths in a SKILL.md's body.

use std::ops::Range;
use std::path::Path;

use memchr::{memchr2_iter, memmem};

use crate::check::passage::{Cue, line_around};
use crate::check::rule::MAX_FAULTS;
use crate::skill::Skill;

/// The folders in which skills keep their own files.
pub const BUNDLE_FOLDERS: [&str; 4] = ["assets", "references", "scripts", "tests"];
/// Folders that are the skill's own only if it has them, as projects have such folders too.
pub const COMMON_FOLDERS: [&str; 6] =
    ["examples", "reference", "resources", "rules", "templates", "workflows"];
/// Longer than any real path.
const MAX_PATH: usize = 400;

#[derive(Debug)]
pub struct Mention {
    /// Without a leading `./` or variable.
    pub path: String,
    pub span: Range<usize>,
    pub root: Root,
    pub is_link: bool,
}

/// What the text says that a path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Unstated,
    Skill,
    Plugin,
}

impl Root {
    pub fn folder(self, skill: &Skill) -> &Path {
        skill
            .plugin
            .as_ref()
            .filter(|_| self == Self::Plugin)
            .map_or(&skill.dir, |plugin| &plugin.dir)
    }
}

impl Mention {
    fn new(path: &str, span: Range<usize>, root: Root, is_link: bool) -> Self {
        Self { path: path.trim_start_matches("./").into(), span, root, is_link }
    }

    /// The first part of the path that is no `..`.
    pub fn folder(&self) -> &str {
        self.path.split('/').find(|part| *part != "..").unwrap_or_default()
    }

    /// Whether only its first folder, one of the [`COMMON_FOLDERS`], suggests that it is the skill's.
    pub fn is_in_common_folder(&self) -> bool {
        !self.is_link && self.root == Root::Unstated && COMMON_FOLDERS.contains(&self.folder())
    }

    /// Whether the last part has an extension or a wildcard, as English such as "tests/builds" has not.
    pub fn names_file(&self) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.contains('*')
            || name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
    }

    pub fn may_be_script(&self) -> bool {
        let extension = Path::new(&self.path).extension().and_then(|end| end.to_str());
        let known = ["bash", "cjs", "js", "mjs", "pl", "py", "rb", "sh", "ts", "zsh"];
        !self.is_link && extension.is_none_or(|end| known.contains(&end))
    }

    pub fn is_placeholder(&self) -> bool {
        static PLACEHOLDER: Cue = Cue::new(
            r"[{}<>$%…]|\.\.\.|\[[a-z_-]{4,}\]|path/to/|\b(your|my)[-_]|xxx|yyyy|\bnnn|\b(file|script|skill|tool)[-_]?name\b|(?-i:(\b(NAME|FILE|TOPIC|X|N)|_NAME)\b)",
        );
        PLACEHOLDER.is_in(&self.path)
    }
}

/// In the order of the text. A path inside a link counts only as that link.
pub fn all(text: &str, body_start: usize) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut from = body_start;
    while let Some(found) = next_start(text, from) {
        from = found.end;
        let mention = match &text[found.clone()] {
            "](" | "]: " => {
                let Some((label, target)) = link(text, found) else { continue };
                while mentions.pop_if(|last| !last.is_link && last.span.start >= label).is_some() {}
                from = target.end;
                local_target(text, target)
            }
            start if start.contains("PLUGIN") => rooted(text, found, Root::Plugin),
            start if start.starts_with(['{', 'C']) => rooted(text, found, Root::Skill),
            _ => bundled(text, found),
        };
        from = from.max(mention.as_ref().map_or(0, |mention| mention.span.end));
        mentions.extend(mention);
    }
    mentions
}

/// The scripts that are named by where the skill is installed, as in `~/.claude/skills/NAME/scripts/x`.
pub fn by_installed_path(skill: &Skill) -> Vec<Mention> {
    let text = &*skill.text;
    let own = format!("/skills/{}/", skill.name);
    let starts = memmem::find_iter(text.as_bytes(), "/skills/")
        .filter(|&at| at >= skill.frontmatter.body_start && text[at..].starts_with(&own));
    let is_in_url = |at: usize| {
        text[..at].rsplit(char::is_whitespace).next().is_some_and(|word| word.contains("://"))
    };
    let mentions = starts
        .take(MAX_FAULTS)
        .filter(|&at| !is_in_url(at))
        .filter_map(|at| rooted(text, at..at + own.len(), Root::Skill));
    mentions
        .filter(|one| one.folder() == "scripts" && one.names_file() && one.may_be_script())
        .collect()
}

/// The next joint of a link, or folder or variable that starts a path.
fn next_start(text: &str, from: usize) -> Option<Range<usize>> {
    const VARIABLES: [&str; 5] = [
        "{baseDir}",
        "CLAUDE_PLUGIN_ROOT",
        "CLAUDE_PLUGIN_ROOT}",
        "CLAUDE_SKILL_DIR",
        "CLAUDE_SKILL_DIR}",
    ];
    memchr2_iter(b']', b'/', &text.as_bytes()[from..]).map(|at| from + at).find_map(|at| {
        let (before, rest) = (&text[from..at], &text[at..]);
        if rest.starts_with(']') {
            let joint = ["](", "]: "].into_iter().find(|joint| rest.starts_with(joint))?;
            return Some(at..at + joint.len());
        }
        let mut starts = BUNDLE_FOLDERS.iter().chain(&COMMON_FOLDERS).chain(&VARIABLES);
        starts.find(|start| before.ends_with(**start)).map(|start| at - start.len()..at + 1)
    })
}

/// Where the label of a link or a link definition starts, and its target.
fn link(text: &str, joint: Range<usize>) -> Option<(usize, Range<usize>)> {
    let line = line_around(text, joint.start);
    let before = &text[line.start..joint.start];
    let label = line.start + before.rfind('[')?;
    let rest = text.get(joint.end..line.end)?;
    let is_definition = joint.len() == 3;
    let is_plain_definition = text[line.start..label].trim().is_empty()
        && !text[label..].starts_with("[^")
        && rest.split_whitespace().nth(1).is_none_or(|title| title.starts_with('"'));
    // `handlers[name](argument)` is code.
    let is_call = text[..label].ends_with(|c: char| c.is_ascii_alphanumeric());
    if is_call || (is_definition && !is_plain_definition) {
        return None;
    }
    if let Some((inside, _)) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        return (inside.contains('.'))
            .then(|| (label, joint.end + 1..joint.end + 1 + inside.len()));
    }
    let mut depth = 0;
    let end = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    });
    let inside = &rest[..end.or(is_definition.then_some(rest.len()))?];
    let target = inside.split(" \"").next()?.split(" '").next()?.trim_end();
    Some((label, joint.end..joint.end + target.len()))
}

/// A link's target, unless it is a URL, an anchor or an absolute path.
fn local_target(text: &str, span: Range<usize>) -> Option<Mention> {
    let target = text[span.clone()].split(['#', '?']).next()?.trim();
    let skill_relative =
        ["{baseDir}/", "${CLAUDE_SKILL_DIR}/"].iter().find_map(|root| target.strip_prefix(root));
    let is_elsewhere = target.is_empty()
        || target.starts_with(['/', '~', '\\'])
        || target.starts_with("www.")
        || target.contains([':', '@']);
    let root = if skill_relative.is_some() { Root::Skill } else { Root::Unstated };
    let path = percent_decoded(skill_relative.unwrap_or(target)).replace("\\_", "_");
    (!is_elsewhere).then(|| Mention::new(&path, span, root, true))
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend(std::iter::once(byte).chain(part.bytes().skip(2))),
            None => bytes.extend(std::iter::once(b'%').chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The path after a variable that agents replace with the skill's or the plugin's folder.
fn rooted(text: &str, variable: Range<usize>, root: Root) -> Option<Mention> {
    let span = variable.end..path_end(text, variable.end);
    (!span.is_empty()).then(|| Mention::new(&text[span.clone()], span, root, false))
}

/// A path that starts with one of the [`BUNDLE_FOLDERS`] or [`COMMON_FOLDERS`].
fn bundled(text: &str, folder: Range<usize>) -> Option<Mention> {
    // Authors' own stand-ins for the skill's folder, such as `<skill-dir>/`.
    static OWN_FOLDER: Cue =
        Cue::new(r"[<{$](this[-_ ])?skill[-_ ]?(dir|directory|folder|path|root)[>}]*/$");
    let mut before = &text[..folder.start];
    while let Some(shorter) = before.strip_suffix("../").or_else(|| before.strip_suffix("./")) {
        before = shorter;
    }
    let recent = &before[before.ceil_char_boundary(before.len().saturating_sub(32))..];
    let continues_path =
        recent.ends_with(|c: char| c.is_ascii_alphanumeric() || "_./-\\".contains(c));
    if continues_path && !(recent.ends_with('/') && OWN_FOLDER.is_in(recent)) {
        return None;
    }
    let span = before.len()..path_end(text, folder.end);
    (span.end > folder.end).then(|| Mention::new(&text[span.clone()], span, Root::Unstated, false))
}

/// The end of the path that goes on at `from`, without the sentence's punctuation or emphasis.
fn path_end(text: &str, from: usize) -> usize {
    let rest = &text[from..text.floor_char_boundary(from + MAX_PATH)];
    let (mut open, mut dotted) = (0, false);
    let end = rest.find(|c: char| {
        open += i32::from("[{<".contains(c)) - i32::from("]}>".contains(c));
        dotted = c == '.' || (dotted && c != '/');
        // In unspaced scripts the sentence goes on right after the extension.
        let is_letter = c.is_ascii_alphanumeric() || (c.is_alphanumeric() && !dotted);
        open < 0 || (c == '<' && dotted) || !(is_letter || "._~*/?-+[]{}<>$%…".contains(c))
    });
    let path = &rest[..end.unwrap_or(rest.len())];
    let trimmed = path.trim_end_matches(['.', '?', '*', '~']);
    let is_open_ended = path.ends_with("...") || (path.ends_with('*') && !trimmed.contains('.'));
    from + if is_open_ended { path.len() } else { trimmed.len() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_ends_where_the_sentence_goes_on() {
        for (text, expected) in [
            ("Run scripts/a.py.", &["scripts/a.py"][..]),
            ("**references/a.md** (or ./assets/b.png)?", &["references/a.md", "assets/b.png"]),
            ("见references/指南.md获取", &["references/指南.md"]),
            (
                "`scripts/x_{n}.py` `scripts/*` ../scripts/**.py",
                &["scripts/x_{n}.py", "scripts/*", "../scripts/**.py"],
            ),
            ("{baseDir}/bin/go and <skill-dir>/scripts/a.sh:12", &["bin/go", "scripts/a.sh"]),
            ("[references/a.md](references/b%20c.md#top \"t\")", &["references/b c.md"]),
            ("[id]: forms.md\n![x](<a b.png>)", &["forms.md", "a b.png"]),
            ("app/scripts/a.py, https://x.test/assets/a.png, scripts/, subtests/a.py", &[]),
            ("[scripts/a.py](https://x.test/scripts/a.py) [a](#b) [c](mailto:d) f[0](x.y)", &[]),
        ] {
            let paths: Vec<_> = all(text, 0).into_iter().map(|mention| mention.path).collect();
            assert_eq!(paths, expected, "{text}");
        }
    }
}

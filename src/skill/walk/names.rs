//! What the names of folders and files tell a search.

use std::path::Path;

/// Where agents keep skills. People often git-ignore these, and the agents read them all the same.
const AGENT_FOLDERS: &str = ".agent .agents .augment .claude .cline .codex .continue .copilot \
    .cursor .factory .gemini .github .goose .junie .kilocode .kiro .opencode .pi .qwen .roo .trae \
    .windsurf";
const LAB_FOLDERS: &str = ".skill-lab .sklab";
const SUITE_FOLDERS: &str = "evals tests";
const NEVER_ENTERED: &str =
    ".git .hg .skillcue .svn .venv __MACOSX __pycache__ node_modules site-packages";
/// A skill below one of these is test data wherever it lies.
const FIXTURE_FOLDERS: &str = "__fixtures__ fixtures test-fixtures test_fixtures testdata";
/// A skill below one of these, inside another skill, is that skill's sample or test data.
const BUNDLE_FOLDERS: &str = ".skill-lab .sklab __tests__ assets evals examples fixture references \
    samples templates test tests";
/// Where skill-creator keeps the old version of a skill that it is improving.
const SNAPSHOT_FOLDER: &str = "skill-snapshot";
const DATA_EXTENSIONS: &str = "csv json json5 jsonc jsonl ndjson tsv yaml yml";
/// macOS's resource forks, and the locks of Emacs, LibreOffice and Excel.
const LITTER_PREFIXES: [&str; 4] = ["._", ".#", ".~", "~$"];

fn is_in(table: &str, name: &str) -> bool {
    table.split(' ').any(|known| known == name)
}

/// The part of `path` that ends in an agent's folder, such as `app/.claude`.
/// New agents appear all the time, so any hidden folder with `skills` in it is taken for one.
pub fn agent_folder(path: &Path) -> Option<&Path> {
    fn name(folder: &Path) -> &str {
        folder.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
    let is_unlisted = |folder: &Path| {
        name(folder).strip_prefix('.').is_some_and(|word| {
            word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                && path.starts_with(folder.join("skills"))
        })
    };
    let mut hidden = path.ancestors().filter(|folder| name(folder).starts_with('.'));
    hidden.find(|folder| is_in(AGENT_FOLDERS, name(folder)) || is_unlisted(folder))
}

/// The part of `path` that ends in a known agent's skills folder, such as `app/.claude/skills`.
pub fn skills_folder(path: &Path) -> Option<&Path> {
    let is_agents = |folder: &Path| folder.file_name()?.to_str().map(is_agent_folder);
    path.ancestors().find(|folder| {
        folder.file_name().is_some_and(|name| name == "skills")
            && folder.parent().and_then(is_agents) == Some(true)
    })
}

pub fn is_agent_folder(name: &str) -> bool {
    name.starts_with('.') && is_in(AGENT_FOLDERS, name)
}

/// Whether ignore rules count neither for this folder nor for anything in it.
pub fn escapes_ignores(name: &str) -> bool {
    is_in(AGENT_FOLDERS, name) || is_in(LAB_FOLDERS, name)
}

/// Whether it is read even if git ignores it.
pub fn is_always_read(name: &str) -> bool {
    escapes_ignores(name) || is_in(SUITE_FOLDERS, name)
}

pub fn is_never_entered(name: &str) -> bool {
    is_in(NEVER_ENTERED, name)
}

pub fn holds_fixtures(name: &str) -> bool {
    is_in(FIXTURE_FOLDERS, name)
}

/// Whether a skill in or below this folder is none of the roster's.
pub fn is_bundle(name: &str, in_skill: bool) -> bool {
    name == SNAPSHOT_FOLDER || (in_skill && is_in(BUNDLE_FOLDERS, name))
}

pub fn is_data_file(name: &str) -> bool {
    let is_data = |(_, extension): (_, &str)| {
        DATA_EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
    };
    (name == "prompt.md" || name.rsplit_once('.').is_some_and(is_data)) && !is_litter(name)
}

pub fn is_litter(name: &str) -> bool {
    LITTER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

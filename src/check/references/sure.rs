//! Whether a path that reads like the skill's own is plainly so. Only then does its absence block.

use super::Presence::{self, Doubtful, Missing, Output, Unlikely};
use super::mention::{BUNDLE_FOLDERS, Mention, Root};
use super::presence::{POINTS, PROJECT_WORK, is_claimed, is_example, is_example_block};
use crate::check::language::is_english_near;
use crate::check::passage::{Cue, Passage, Setting};
use crate::check::subject::Subject;

/// In a path's sentence: the reader is the one who makes the file.
static TO_BE_WRITTEN: Cue = Cue::new(
    r"(?x)\b(you|agent)\ (will\ |must\ |should\ |then\ )?(write|create|generate|add|author|wrote|created)\b
      |\bto\ be\ (written|created|generated)\b|\b(at\ run-?\ ?time|on\ first\ (run|use)|not\ yet|planned|coming\ soon)\b
      |\b(gets?|needs?|has|have|keeps?|ships?)\ (an?|its\ own|their\ own)(\ [a-z-]+)?\ [`*]*$|\b(custom|new|optional)\ [`*]*$
      |\b(copy|duplicate|rename)\ [^\ ]+\ (to|as)\ [`*]*$
      |\b(stored|saved|cached|persisted|logged)\ (at|in|to|under)\ [`*]*([{$][^\ ]*)?$",
);
/// Before a path in its sentence: it shows what not to do, or what something is called.
static ONLY_SHOWN: Cue = Cue::new(
    r"\b(never|not|avoid|instead of|rather than|wrong|incorrect|formerly|previously|legacy|deprecated|often|usually|typically|(check|search|scan) the (repo|repository|project|codebase) for)\b|n['’]t\b|[❌🚫]",
);
/// A clause that says when, whose words are not about the path.
static CONDITION: Cue = Cue::new(r"\b(if|when|before|after|unless|once|while)\b[^,:]*[,:]");
/// Just after a path.
static IN_ANOTHER_PROJECT: Cue = Cue::new(
    r"(?x)^[`*\ ]*(in|of|from|at)\ ((that|each|every|another|the\ other|the\ upstream)\ (repo|repository|project)
      |the\ (repo|repository|project)(['’]s)?\ root|the\ [`*]*[a-z0-9:-]+[`*]*\ skill)\b",
);
/// Before a path in its sentence: it comes with another skill, or lies at an address.
static OF_ANOTHER_SKILL: Cue =
    Cue::new(r"([`*] skill['’]s|([`*] skill\b|/skill\.md\)|https?://).*\bits) [`*]*$");
/// Over a list of links: the skill writes those files.
static LISTS_OUTPUTS: Cue = Cue::new(r"^[^a-z]*(outputs?|deliverables?|generated files)[*]*:");
/// In a link's sentence: it shows how to write a link.
static SHOWS_SYNTAX: Cue = Cue::new(
    r"\b(becomes|is how (you|to)|like (so|this)|(syntax|format|form|written|rendered) (is|as))\b|\[\[",
);
/// A file's name that stands for one of a kind, as in `references/FRAMEWORK.md`.
static STANDS_FOR_ONE: Cue = Cue::new(
    r"(?-i)(^|/)(CATEGORY|DOMAIN|FEATURE|FRAMEWORK|ID|LANG|LANGUAGE|MODULE|PLATFORM|PRODUCT|PROVIDER|SERVICE|SLUG|TYPE|VARIANT|VERSION|foo|bar|baz)([./]|$)|/(NN|XX)[-_.]",
);
/// Before a path in a command: a project's own tool runs it, as in `hardhat run`.
static TOOL_RUNS: Cue = Cue::new(r"\b[a-z][a-z0-9]* +run +$");
static INTERPRETER_RUNS: Cue =
    Cue::new(r"\b(bun|conda|dart|deno|go|hatch|pdm|pipenv|pipx|pixi|poetry|rye|swift|uv) +run +$");
/// Folders that programs fill as they run.
const OUTPUT_FOLDERS: [&str; 12] = [
    "build",
    "cache",
    "dist",
    "logs",
    "node_modules",
    "out",
    "output",
    "outputs",
    "state",
    "temp",
    "tmp",
    "venv",
];

/// `presence` is what the wording alone has made of the path.
pub fn weigh(
    presence: Presence,
    mention: &Mention,
    passage: &Passage,
    subject: &Subject,
) -> Presence {
    if !matches!(presence, Missing | Doubtful) {
        return presence;
    }
    let mut parts = mention.path.split('/').filter(|part| *part != "..");
    let is_source = BUNDLE_FOLDERS.contains(&mention.folder())
        && (mention.path.ends_with(".md") || mention.names_file() && mention.may_be_script());
    let is_output = !mention.is_link
        && parts.any(|part| {
            part.starts_with('.')
                || part.contains(".local.")
                || (!is_source && OUTPUT_FOLDERS.contains(&part))
        });
    if is_output || subject.shared.surroundings.is_ignored_by_git(subject.skill, &mention.path) {
        return Output;
    }
    let is_bundled = BUNDLE_FOLDERS.contains(&mention.folder());
    match passage.setting {
        // Nobody links to a placeholder.
        _ if !mention.is_link && STANDS_FOR_ONE.is_in(&mention.path) => {
            let has_other_placeholder = passage.paragraph().contains(['{', '<']);
            unlikely_if(has_other_placeholder || subject.bundle().has_folder(mention.folder()))
        }
        Setting::Block(_)
            if TOOL_RUNS.is_in(passage.line_before())
                && !INTERPRETER_RUNS.is_in(passage.line_before()) =>
        {
            Unlikely
        }
        Setting::Block(_) if presence == Missing => Missing,
        Setting::Block(_) => {
            unlikely_if(is_example_block(passage) || PROJECT_WORK.is_in(passage.block_text()))
        }
        _ if mention.is_link
            && !is_bundled
            && (LISTS_OUTPUTS.is_in(passage.lead_in()) || shows_syntax(passage)) =>
        {
            Unlikely
        }
        _ if mention.is_link && presence == Missing => Missing,
        _ if mention.is_link => {
            unlikely_if(!mention.path.starts_with("..") || is_example(passage, true))
        }
        _ if presence == Doubtful => Unlikely,
        _ => in_sentence(mention, passage, subject),
    }
}

fn shows_syntax(passage: &Passage) -> bool {
    let is_pointed_to =
        passage.before().rsplit_once('[').is_some_and(|(lead, _)| POINTS.is_in(lead));
    !is_pointed_to
        && [passage.before(), passage.after()].iter().any(|words| SHOWS_SYNTAX.is_in(words))
}

fn unlikely_if(is_unlikely: bool) -> Presence {
    if is_unlikely { Unlikely } else { Doubtful }
}

fn in_sentence(mention: &Mention, passage: &Passage, subject: &Subject) -> Presence {
    static ABOUT_SKILLS: Cue = Cue::new(
        r"\b(creat|writ|author|build|develop|scaffold)[a-z]* ([a-z]+ ){0,3}(skills|a (new )?skill)\b",
    );
    let (before, after) = (&*CONDITION.regex().replace_all(passage.before(), ""), passage.after());
    let is_pointed_to = POINTS.is_in(before);
    // "Do not guess; see …" still sends the reader there, and "never use …" does not.
    let clause = before.rsplit([',', ';', ':', '—']).next().filter(|_| is_pointed_to);
    if TO_BE_WRITTEN.is_in(before) || TO_BE_WRITTEN.is_in(after) && !is_pointed_to {
        return Output;
    }
    let is_bundled = BUNDLE_FOLDERS.contains(&mention.folder());
    // Web projects have `assets/js/app.js`, and a skill that had such a tree would have its top.
    let is_web_asset = mention.root == Root::Unstated
        && mention.path.strip_prefix("assets/").is_some_and(|rest| rest.contains('/'))
        && !subject.bundle().has_folder("assets");
    // Game engines keep their code in `scripts/` too.
    let is_game_code = mention.root == Root::Unstated
        && !is_pointed_to
        && mention.folder() == "scripts"
        && [".cs", ".gd", ".gml"].iter().any(|end| mention.path.ends_with(end));
    if is_web_asset
        || is_game_code
        || OF_ANOTHER_SKILL.is_in(passage.before())
        || ONLY_SHOWN.is_in(clause.unwrap_or(before))
        || IN_ANOTHER_PROJECT.is_in(after)
        || (!is_bundled && !mention.names_file())
    {
        return Unlikely;
    }
    let is_reading = mention.folder() == "references";
    let is_plain = match mention.root {
        _ if mention.folder() == "tests"
            || !mention.names_file() && !mention.path.contains('*') =>
        {
            false
        }
        Root::Skill | Root::Plugin => is_pointed_to || is_bundled || is_claimed(before, after),
        Root::Unstated => {
            // A skill about writing skills names many files that are not its own.
            let skill = subject.skill;
            if skill.name.contains("skill") || ABOUT_SKILLS.is_in(&skill.description) {
                let name = mention.path.rsplit('/').next().unwrap_or_default();
                let mut above = skill.text[..mention.span.start].match_indices(name);
                let is_of_sample = above.any(|(at, _)| subject.outline().block_at(at).is_some());
                if is_of_sample || (!is_pointed_to && ABOUT_SKILLS.is_in(&skill.description)) {
                    return Unlikely;
                }
            }
            let is_read =
                || is_english_near(&subject.skill.text, subject.outline(), mention.span.start);
            is_reading || (is_claimed(before, after) && is_read())
        }
    };
    if is_plain { Missing } else { Doubtful }
}

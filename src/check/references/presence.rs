//! Whether a path that is not in the skill was meant to be.

use super::Presence::{self, Doubtful, Found, InPlugin, Missing, NotOurs, Output, Unlikely};
use super::mention::{BUNDLE_FOLDERS, COMMON_FOLDERS, Mention, Root};
use super::resolve::exists;
use super::sure;
use crate::check::bundle::opens_comment;
use crate::check::outline::CodeBlock;
use crate::check::passage::{Cue, Passage, Setting};
use crate::check::subject::Subject;
use crate::skill::Skill;

/// Most projects have these, so the name alone does not make one the skill's.
pub const PROJECT_FILES: [&str; 6] =
    ["AGENTS.md", "CHANGELOG.md", "CLAUDE.md", "CONTRIBUTING.md", "package.json", "README.md"];
/// Just before a path: the reader is sent to it.
pub static POINTS: Cue = Cue::new(
    r"\b(see|read|load|consult|follow|open|run|execute|refer to|use|using|from|per)( also| the)?( file| script| template)?[ :*`(\[]*$",
);
/// Just before a path: it is run as a program.
static RUNS: Cue = Cue::new(
    r#"(?x)(^[\ \t]*(\$\ )?|(&&|;|\|)\ *|\b(python[0-9.]*|py|bash|sh|zsh|node|bun|tsx|ts-node|ruby|perl|pwsh|Rscript|source|run)\ +(-[^\ ]+\ +)*)
      ["']?([<{$][^\ ]*/)?$"#,
);
/// Just before a path in a command: it is read.
static READS: Cue = Cue::new(r#"(^|[;&|(])[ \t]*(cat|cp|head|less)( -[^ ]+)* +["']?$"#);
/// In a path's sentence: it is something to use, as a skill's own files are.
static PUTS_TO_USE: Cue = Cue::new(
    r"\b(see|read|load|consult|follow|open|run|runs|execute|call|invoke|refer|use|uses|using|via|copy|start (from|with)|scripts?|helpers?|templates?|bundled|included|provided|skill|src|href)[^a-z/]",
);
static EDITS: Cue = Cue::new(r"^[^a-z]*(edit|update|modify|change|fix|delete|remove)\b");
/// Over a code block: what it runs comes with the skill.
static SAYS_BUNDLED: Cue = Cue::new(r"\b(bundled|helper|this skill|included)\b|^[^a-z]*run:");
/// Just before a path in a command: it is written, not read.
static WRITES: Cue = Cue::new(
    r#"(>|\b(mkdir( -p)?|touch|tee)|(-o|--out[a-z-]*|--save[a-z-]*|--dest[a-z-]*)=?) *["']?([{$][^ ]*/)?$"#,
);
static CREATES: Cue = Cue::new(
    r"(?x)\b(creates?|creating|generates?|writes?|produces?|adds?|scaffolds?|emits?)(\ (a|an|the|new|file|script|called|named))*[\ :*`]*$
     |\b(creat|generat|writ|sav|stor|output|export|mov|put|plac|extract|split|download|append|cop(y|i)|record|add)(e|es|ed|s|ing|ten)?\b
        [^.:|]*\b(to|into|in|as|at|under)[\ :*`]*$
     |\b(create|generate|add|write|scaffold)\b[^.:|]*\ (an?|new)(\ [a-z-]+){1,2}\ [*`]*$
     |\boutputs?[*]*:[\ *`]*$",
);
/// "Write it as described in …" sends the reader to a file, and does not create one.
static CITES: Cue = Cue::new(
    r"\b(using|see|per|from|with|following|according|refer|(describ|defin|document|list|specifi|outlin|detail|explain)ed|shown|given|found|laid out|rules|steps|formats?|templates?|schemas?|guides?|checklists?|style|structure|conventions|instructions|are|is|lives?)( (in|to|at|the))?[ :*`]*$",
);
static CREATED_AFTER: Cue = Cue::new(
    r"^[`* ]*(\(|is |are |will be |gets |[-—] )(auto-?)?(created|generated|written|produced|git-?ignored)|\b(if|when|where) (it |one |they )?(exists?\b|(present|available) *([^a-z ]|$|and|or|to))|^[`* ]*(was|has been|is) (removed|deleted|renamed|replaced|gone)\b",
);
/// Just before a path: the text itself allows that it is not there.
static MAY_BE_ABSENT: Cue = Cue::new(
    r"\b(no|if|whether|look for|check for|unless|(if|whether|unless) [^,]* (has|have|contains))( there is| the| an?)*[ `*]*$",
);
pub static THEIR_PROJECT: Cue = Cue::new(
    r"(?x)\b(your|user['’]s|users['’]|target|their|host|consumer|consuming|current|existing)\ ([a-z]+\ )?(project|repo|repository|codebase|app|application|workspace)\b
     |\b(project|repo|repository|app)['’]s\b|\b(project|repo|repository|workspace)\ root\b|\bin\ the\ (project|repo|repository|codebase)\b
     |\bclone\ the\ repo|\b(your|their|user['’]s)\ (own\ )?`?$",
);
/// Commands that work on the user's code, so that the block is run in their project.
pub static PROJECT_WORK: Cue = Cue::new(
    r"(?m)[ =](\./)?(src|tests)/|^(docker build|(npm|pnpm|yarn) (run|test)|git clone|make|mvn|cargo|pytest)\b|^cd [~/a-z]",
);
static EXAMPLE: Cue = Cue::new(
    r"\be\.g\.|\b(for example|for instance|such as|suppose|imagine)\b|^[^a-z]*(user|assistant)[*]*:|\b(example|examples|good|bad)[*]*:|\ban? [`*]*$|例如|예:",
);
/// Makes an example of its own clause, but not of "if you would like more, see …".
static HEDGE: Cue = Cue::new(r"\b(like|would|might|could)\b");
/// The label of a link that only shows the syntax.
pub static STOCK_LABEL: Cue =
    Cue::new(r"\[(alt|alt text|text|link|link text|label|title|url)\]\($");
static OF_EXAMPLES: Cue = Cue::new(r"\b(examples?|samples?)\b");
static MAKES_LIST: Cue = Cue::new(
    r"\b(creates?|generates?|generated|produces?|outputs?|move|scaffolds?|writes?|deliverables?)\b[^.]*:[* ]*$",
);

pub fn of_absent(mention: &Mention, passage: &Passage, subject: &Subject) -> Presence {
    let (skill, bundle, around) = (subject.skill, subject.bundle(), &subject.shared.surroundings);
    if WRITES.is_in(passage.line_before()) && !matches!(passage.setting, Setting::Prose) {
        return Output;
    }
    let has_folder = bundle.has_folder(mention.folder());
    let presence = match (passage.setting, mention.root) {
        (Setting::Comment, _) => NotOurs,
        (Setting::Span(_) | Setting::Block(_), _) if mention.is_link => NotOurs,
        (_, Root::Plugin) if skill.plugin.is_none() => NotOurs,
        (Setting::Block(block), _) => in_block(mention, passage, block, has_folder),
        _ if mention.is_link => of_link(mention, passage, has_folder),
        (Setting::Span(code), _) if is_longer_name(code, mention, skill) => Found,
        _ => in_sentence(mention, passage, has_folder),
    };
    let is_pi = subject.is_graded_as_pi();
    let presence = if is_pi { presence } else { sure::weigh(presence, mention, passage, subject) };
    if !presence.is_absent() {
        return presence;
    }
    let is_in_plugin =
        || subject.installed_plugin().is_some_and(|plugin| exists(&plugin.dir, &mention.path));
    match mention.root {
        Root::Plugin
            if skill.plugin.as_ref().is_some_and(|plugin| exists(&plugin.dir, &mention.path)) =>
        {
            Found
        }
        Root::Skill => presence,
        Root::Unstated
            if !is_pi
                && presence != Unlikely
                && !mention.is_link
                && mention.names_file()
                && !mention.path.starts_with("..")
                && is_in_plugin() =>
        {
            InPlugin
        }
        // A link is followed from its own file only, but a model may look further.
        _ if around.exists_above(skill, &mention.path) => {
            if mention.is_link {
                presence.min(Doubtful)
            } else {
                Found
            }
        }
        _ if !mention.is_link && around.is_another_skills(passage.paragraph(), &mention.path) => {
            NotOurs
        }
        _ if !mention.is_link && around.in_same_plugin(skill, &mention.path).is_some() => Doubtful,
        _ => presence,
    }
}

/// Whether the path is the start of a name with spaces, or a module's name without its extension.
fn is_longer_name(code: &str, mention: &Mention, skill: &Skill) -> bool {
    !mention.names_file()
        && (exists(&skill.dir, code) || exists(&skill.dir, &format!("{}.*", mention.path)))
}

fn of_link(mention: &Mention, passage: &Passage, has_folder: bool) -> Presence {
    let path = mention.path.as_str();
    let is_bundled =
        has_folder || BUNDLE_FOLDERS.contains(&mention.folder()) || mention.root == Root::Skill;
    let is_document = path.ends_with(".md") && !PROJECT_FILES.contains(&path);
    let is_beside = !path.contains('/') && !PROJECT_FILES.contains(&path);
    let is_own_kind = COMMON_FOLDERS.contains(&mention.folder());
    if THEIR_PROJECT.is_in(passage.before()) || !(mention.names_file() || path.contains('/')) {
        NotOurs
    } else if !has_folder
        && (is_example(passage, is_bundled)
            || (!is_bundled && STOCK_LABEL.is_in(passage.line_before())))
    {
        Doubtful
    } else if is_bundled || is_beside || is_own_kind || (is_document && path.starts_with("../")) {
        Missing
    } else {
        Doubtful
    }
}

/// A code block is an example unless it runs one of the skill's scripts or points to its reading.
fn in_block(mention: &Mention, passage: &Passage, block: &CodeBlock, has_folder: bool) -> Presence {
    let before = passage.line_before();
    let is_reading =
        mention.folder() == "references" && opens_comment(before) && POINTS.is_in(before);
    if is_reading && !block.is_in(&["markdown", "md"]) {
        return Doubtful;
    }
    let is_run = !opens_comment(before)
        && match mention.folder() {
            "scripts" => RUNS.is_in(before),
            "assets" | "references" => has_folder && READS.is_in(before),
            _ => false,
        };
    // Alone on a line of an unlabelled block, a path is more often a listing than a command.
    let is_listed = block.language.is_empty() && before.trim().is_empty();
    let is_rooted = mention.root != Root::Unstated && mention.names_file();
    if !block.is_shell()
        || !(is_rooted || (is_run && !is_listed))
        || introduces(&THEIR_PROJECT, passage)
    {
        return NotOurs;
    }
    let is_ours = is_rooted
        || ((has_folder || SAYS_BUNDLED.is_in(passage.lead_in()))
            && !mention.path.starts_with("..")
            && !PROJECT_WORK.is_in(passage.block_text()));
    match (is_example_block(passage), is_ours) {
        (false, true) => Missing,
        (true, false) => NotOurs,
        _ => Doubtful,
    }
}

/// Whether the cue is in the line above a code block, or in its heading.
fn introduces(cue: &Cue, passage: &Passage) -> bool {
    cue.is_in(passage.lead_in()) || passage.headings().next().is_some_and(|text| cue.is_in(text))
}

pub fn is_example_block(passage: &Passage) -> bool {
    passage.is_in_example_tag()
        || [&EXAMPLE, &HEDGE, &OF_EXAMPLES].into_iter().any(|cue| introduces(cue, passage))
}

/// Whether the path is itself the program of a command.
pub fn is_command(mention: &Mention, passage: &Passage) -> bool {
    static STARTS: Cue =
        Cue::new(r#"(^[ \t]*(\$ )?|(&&|;|\||\$\() *)(sudo )?["']?([<{$][^ ]*/)?$"#);
    static TOLD_TO_RUN: Cue = Cue::new(r"\b(run|execute):?[ *]*`[^`]*$");
    let before = passage.line_before();
    let has_arguments =
        passage.after().trim_start_matches(['"', '\'']).strip_prefix(' ').is_some_and(|rest| {
            !rest.trim_start().starts_with(['#', '-', '(', '—', '→']) || rest.starts_with("--")
        });
    let is_plainly_run =
        has_arguments || mention.root != Root::Unstated || mention.span.len() > mention.path.len();
    match passage.setting {
        Setting::Block(block) => {
            let is_listed = block.language.is_empty() && !is_plainly_run;
            block.is_shell() && !is_listed && STARTS.is_in(before) && !passage.continues_line()
        }
        Setting::Span(_) => {
            let (outside, code) = before.rsplit_once('`').unwrap_or_default();
            let is_told = TOLD_TO_RUN.is_in(before) || outside.ends_with('!');
            STARTS.is_in(code) && is_told && (is_plainly_run || mention.path.ends_with(".sh"))
        }
        _ => false,
    }
}

fn in_sentence(mention: &Mention, passage: &Passage, has_folder: bool) -> Presence {
    let (before, after, lead_in) = (passage.before(), passage.after(), passage.lead_in());
    let in_code = matches!(passage.setting, Setting::Span(_));
    let is_pointed_to = POINTS.is_in(before);
    if (CREATES.is_in(before) && !CITES.is_in(before))
        || CREATED_AFTER.is_in(after)
        || MAY_BE_ABSENT.is_in(before)
    {
        return Output;
    }
    if mention.root != Root::Unstated {
        return if is_example(passage, is_pointed_to) { Doubtful } else { Missing };
    }
    let is_english = !mention.names_file() && !in_code;
    let is_their_test = mention.folder() == "tests"
        && !(has_folder && mention.names_file() && !before.contains("test "));
    // Hardly any project has a `references` folder, and most skills do.
    let is_likely_ours = has_folder || mention.folder() == "references";
    let is_theirs = !(is_likely_ours && is_pointed_to)
        && [before, lead_in].iter().any(|words| THEIR_PROJECT.is_in(words));
    let is_in_theirs =
        after.trim_start_matches(['`', '*', ' ']).starts_with("in ") && THEIR_PROJECT.is_in(after);
    if is_english
        || is_their_test
        || is_theirs
        || is_in_theirs
        || (MAKES_LIST.is_in(lead_in) && !is_pointed_to)
    {
        return NotOurs;
    }
    let follows_examples =
        lead_in.trim_end().ends_with(':') && (EXAMPLE.is_in(lead_in) || HEDGE.is_in(lead_in));
    if follows_examples || is_example(passage, is_pointed_to) {
        return if has_folder || is_pointed_to { Doubtful } else { NotOurs };
    }
    let is_ours = (is_likely_ours && !mention.is_in_common_folder()) || is_claimed(before, after);
    if is_ours && (has_folder || mention.names_file()) { Missing } else { Doubtful }
}

pub fn is_example(passage: &Passage, is_pointed_to: bool) -> bool {
    let before = passage.before();
    let clause = before.rsplit(", ").next().filter(|_| is_pointed_to).unwrap_or(before);
    EXAMPLE.is_in(before) || HEDGE.is_in(clause) || passage.is_in_example_tag()
}

/// Whether a sentence treats a path as the skill's, when its folder does not settle that.
pub fn is_claimed(before: &str, after: &str) -> bool {
    let lead = before.rsplit(['|', ':', '(', '→', '—']).next().unwrap_or_default();
    let words = lead.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let is_entry = words.count() <= 1;
    !EDITS.is_in(before)
        && (is_entry || RUNS.is_in(before) || PUTS_TO_USE.is_in(before) || PUTS_TO_USE.is_in(after))
}

//! The words that suites use. Every spelling is in a table here, folded as [`fold`] folds it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// No spelling is longer, however it is spaced.
pub const MAX_KEY_BYTES: usize = 64;

/// Lower case, without separators: `shouldTrigger`, `should-trigger` and `Should trigger?` are one.
pub fn fold(word: &str) -> String {
    let is_separator = |c: &char| c.is_whitespace() || matches!(c, '_' | '-' | '\'' | '?' | ':');
    word.chars().filter(|c| !is_separator(c)).flat_map(char::to_lowercase).collect()
}

/// Whether `word` is one of the words of `table`.
pub fn listed(table: &str, word: &str) -> bool {
    table.split_ascii_whitespace().any(|known| known == word)
}

fn index<T: Copy>(rows: &[(T, &'static str)]) -> FxHashMap<&'static str, T> {
    let pairs = |&(meaning, words): &(T, &'static str)| {
        words.split_ascii_whitespace().map(move |word| (word, meaning))
    };
    rows.iter().flat_map(pairs).collect()
}

/// What a key of a case holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Prompt,
    /// A prompt under a key that other kinds of data use too.
    Text,
    /// A prompt only where nothing else is.
    LooseText,
    Prompts,
    Messages,
    /// A verdict, or the skills that must load.
    Must,
    /// The opposite verdict, or the skills that must not load.
    MustNot,
    /// The skills that must load.
    Winner,
    /// A verdict, a skill, or prose about the outcome.
    Expected,
    /// A type of prompt, which may imply a verdict.
    Type,
    /// A looser [`Field::Type`].
    Category,
    Assertions,
    /// What a judge should find in the answer: the mark of an outcome test.
    Outcome,
    /// What happened in a run: the mark of saved results.
    Observed,
    Skill,
    RouteTo,
    Id,
    Name,
    Ambiguous,
    Disabled,
    Enabled,
    Confidence,
    Fixture,
    Files,
    FiredWhen,
    Runtime,
    ExitCode,
    CommandsInclude,
    FilesCreated,
    NoLoops,
    /// More fields of the same case, one level down.
    Section,
}

const FIELDS: &[(Field, &str)] = &[
    (
        Field::Prompt,
        "prompt query q userprompt userquery usermessage userinput userrequest usersays utterance \
         testprompt testquery prompttext querytext inputprompt triggerprompt triggerphrase",
    ),
    (Field::Text, "text input request question message phrase task user ask instruction"),
    (Field::LooseText, "scenario intent example content"),
    (Field::Prompts, "prompts queries utterances phrases phrasings paraphrases"),
    (Field::Messages, "messages turns conversation"),
    (
        Field::Must,
        "shouldtrigger shouldfire shouldactivate shouldinvoke shouldload shouldtriggerskill \
         shoulduseskill shouldinvokeskill shouldloadskill shouldactivateskill shouldselect \
         shouldroute musttrigger mustfire mustactivate mustload expecttrigger expectedtrigger \
         expectstrigger expectedtotrigger expecttriggered expectedtriggered triggerexpected \
         expectedshouldtrigger expectfire expectedfire expectactivation expectedactivation \
         expectactivate activationexpected expectinvocation expectedinvocation skillshouldtrigger",
    ),
    (
        Field::MustNot,
        "shouldnottrigger shouldnttrigger shouldnotfire shouldnotactivate shouldnotinvoke \
         shouldnotload shouldnotselect shouldnotrouteto mustnottrigger mustnotfire mustnotactivate \
         mustnotload forbiddenskill forbiddenskills notskill notskills excludedskills \
         unexpectedskills notexpectedskills expectednotskills",
    ),
    (
        Field::Winner,
        "expectedskill expectedskills expectskill expectskills expectedskillname \
         expectedprimaryskill primaryskill correctskill goldskill intendedskill requiredskills \
         expectedroute expectedwinner activates",
    ),
    (
        Field::Expected,
        "expected expect expects expectation label expectedlabel expectedresult expectedoutcome \
         expecteddecision expectedbehavior expectedbehaviour expectedmatch shouldmatch shoulduse \
         should trigger triggers fire fires activate activation want gold",
    ),
    (Field::Type, "type triggertype"),
    (
        Field::Category,
        "kind category checktype casetype testtype prompttype class polarity bucket group",
    ),
    (Field::Assertions, "assert asserts assertions graders"),
    (Field::Outcome, "expectedoutput expectations rubric"),
    (
        Field::Observed,
        "pass passed triggerrate triggercount triggered didtrigger wastriggered fired activated \
         skilltriggered actual actualskill actualskills actualtrigger actualtriggered observed \
         predicted predictedskill selectedskill got correct durationms",
    ),
    (
        Field::Skill,
        "skill skillname skillid skillslug skillpath skilldir skillfile targetskill \
         skillundertest canonicalname",
    ),
    (Field::RouteTo, "routeto routesto shouldrouteto owner"),
    (Field::Id, "id testid caseid evalid queryid promptid"),
    (Field::Name, "name title evalname testname"),
    (Field::Ambiguous, "ambiguous isambiguous borderline"),
    (Field::Disabled, "deprecated disabled skip"),
    (Field::Enabled, "enabled"),
    (Field::Confidence, "confidence"),
    (Field::Fixture, "fixture fixtures"),
    (Field::Files, "files"),
    (Field::FiredWhen, "firedwhen"),
    (Field::Runtime, "runtime"),
    (Field::ExitCode, "exitcode"),
    (Field::CommandsInclude, "commandsinclude"),
    (Field::FilesCreated, "filescreated"),
    (Field::NoLoops, "noloops"),
    (Field::Section, "given when then inputs vars execution"),
];

/// The meaning of a folded key.
pub fn field(key: &str) -> Option<Field> {
    static INDEX: LazyLock<FxHashMap<&str, Field>> = LazyLock::new(|| index(FIELDS));
    INDEX.get(key).copied()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Load,
    Stay,
    /// The author says that either way is fine.
    Ambiguous,
    /// No verdict in itself, though such a case may carry one.
    Edge,
}

impl From<bool> for Verdict {
    fn from(should_trigger: bool) -> Self {
        if should_trigger { Self::Load } else { Self::Stay }
    }
}

/// A verdict, and whether the word for it speaks of skills and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub verdict: Verdict,
    pub is_specific: bool,
}

const fn specific(verdict: Verdict) -> Label {
    Label { verdict, is_specific: true }
}

const fn general(verdict: Verdict) -> Label {
    Label { verdict, is_specific: false }
}

/// As values and as the keys of lists, beside the spellings of [`Field::Must`] and its opposite.
const LABELS: &[(Label, &str)] = &[
    (
        specific(Verdict::Stay),
        "notrigger nottrigger nontrigger donottrigger donttrigger nottriggered nontriggering \
         antitrigger nofire notfire noactivate notactivate donotactivate noactivation noinvoke \
         negativetrigger 不触发 不应触发",
    ),
    (specific(Verdict::Load), "positivetrigger 触发 应触发"),
    (general(Verdict::Load), "positive pos truepositive should shouldmatch shoulduse inscope"),
    (
        general(Verdict::Stay),
        "negative neg truenegative hardnegative easynegative negativecontrol shouldnot shouldnt \
         shouldnotmatch shouldnotuse shouldskip nearmiss nearmisses nearneighbor nearneighbour \
         nearnegative nearmissnegative adjacentnegative outofscope decoy distractor",
    ),
    (general(Verdict::Ambiguous), "ambiguous borderline either unclear optional conditional"),
    (general(Verdict::Edge), "edge edgecase boundary"),
];

/// As values only. A list named `triggers` or `no` could hold anything.
const VALUES: &[(Label, &str)] = &[
    (specific(Verdict::Load), "trigger triggers triggered fire fires activate activates invoke"),
    (
        general(Verdict::Load),
        "true yes y t on 1 1.0 load use match ✓ ✔ ✅ wahr vrai verdadero verdadeiro vero ja oui sí 是",
    ),
    (
        general(Verdict::Stay),
        "false no n f off 0 0.0 skip ignore silent nomatch noload ✗ ✘ ❌ falsch faux falso nein non 否",
    ),
];

/// What a list's key may end in: `should_trigger_prompts`, `positive_examples`.
const LIST_NOUNS: &str = "prompts queries examples cases tests evals triggers phrases samples \
                          utterances inputs requests scenarios set on for when";
/// Lists that are positive when a negative list stands beside them.
pub const PAIRED_LISTS: &str = "trigger triggers triggering triggerprompts triggerqueries \
                                triggerphrases triggerexamples triggerson fire fires activate \
                                explicit implicit contextual";
/// Lists that are a judge's rubric, unless something says that they are about triggers.
pub const RUBRIC_LISTS: &str = "should shouldnot shouldnt";
/// What a list's key may start with: `trigger_positive`.
const LIST_TOPICS: &str = "triggers trigger routing activation";
/// What the key of a list of something other than prompts ends in.
const OTHER_NOUNS: &str = "skills keywords patterns concepts words terms tools reasons notes";
/// Keys of lists of cases. Any other key may hold cases too, but these are never a skill's name.
pub const CASE_LISTS: &str = "cases testcases tests evals evaluations queries prompts tasks \
                              scenarios examples items triggers trigger triggertests triggerevals \
                              triggercases routing defaults";
/// Keys under which each entry is a skill.
pub const SKILL_LISTS: &str = "skills byskill perskill";
/// Keys that never hold cases.
pub const NOT_CASES: &str = "results history summary trainresults testresults properties \
                             definitions $defs fixture dependencies";
/// In place of a skill's name.
pub const NO_SKILL: &str = "none null nil noskill nothing nobody (none) <none>";

fn label(folded: &str) -> Option<Label> {
    static INDEX: LazyLock<FxHashMap<&str, Label>> = LazyLock::new(|| index(LABELS));
    match field(folded) {
        Some(Field::Must) => Some(specific(Verdict::Load)),
        Some(Field::MustNot) => Some(specific(Verdict::Stay)),
        _ => INDEX.get(folded).copied(),
    }
}

/// The verdict that a value spells.
pub fn value_label(value: &str) -> Option<Label> {
    static INDEX: LazyLock<FxHashMap<&str, Label>> = LazyLock::new(|| index(VALUES));
    // Folding would turn -1 into 1.
    if value.len() > MAX_KEY_BYTES || value.trim_start().starts_with('-') {
        return None;
    }
    let folded = fold(value);
    INDEX.get(folded.as_str()).copied().or_else(|| label(&folded))
}

/// The verdict of the list under this folded key.
pub fn list_label(key: &str) -> Option<Label> {
    let stems = || LIST_NOUNS.split_ascii_whitespace().filter_map(|noun| key.strip_suffix(noun));
    let singular = key.strip_suffix('s');
    let unprefixed = LIST_TOPICS.split(' ').filter_map(|topic| key.strip_prefix(topic));
    let extended =
        ["shouldtrigger", "shouldnottrigger"].into_iter().filter(|start| key.starts_with(start));
    if OTHER_NOUNS.split(' ').any(|noun| key.ends_with(noun)) {
        return None;
    }
    [key]
        .into_iter()
        .chain(singular)
        .chain(stems())
        .chain(unprefixed)
        .chain(extended)
        .find_map(label)
}

/// Whether a list of strings under this folded key is a list of prompts.
pub fn is_list_noun(key: &str) -> bool {
    listed(LIST_NOUNS, key) || listed("explicit implicit contextual", key)
}

/// The verdict that a type or category implies, as in `hard_negative` or `positive-explicit`.
pub fn category_label(value: &str) -> Option<Label> {
    let folded = fold(value);
    let has = |word| folded.starts_with(word) || folded.ends_with(word);
    match label(&folded) {
        Some(label) => Some(label),
        None if folded == "trigger" => Some(specific(Verdict::Load)),
        // A "false positive" may be the prompt or the fault that it guards against.
        None if has("false") => None,
        None if has("negative") => Some(general(Verdict::Stay)),
        None if has("positive") || listed("explicit implicit contextual", &folded) => {
            Some(general(Verdict::Load))
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_folded_and_distinct<T>(rows: &[(T, &str)]) {
        let mut seen = std::collections::HashSet::new();
        for word in rows.iter().flat_map(|(_, words)| words.split_ascii_whitespace()) {
            assert_eq!(fold(word), word, "it could never be matched");
            assert!(seen.insert(word), "`{word}` has two meanings");
        }
    }

    #[test]
    fn every_spelling_can_be_matched_and_has_one_meaning() {
        assert_folded_and_distinct(FIELDS);
        assert_folded_and_distinct(&[LABELS, VALUES].concat());
    }
}

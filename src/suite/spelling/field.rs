//! The keys of a case.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::phrase::Phrase;
use super::{Label, Polarity, index, listed};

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
    /// The skills of which one must load.
    AnyOf,
    /// A part of the skill that the prompt is for, or `none`.
    Part,
    /// A verdict, a skill, or prose about the outcome.
    Expected,
    /// A type of prompt, which may imply a verdict.
    Type,
    /// A looser [`Field::Type`].
    Category,
    Tags,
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

pub(super) const FIELDS: &[(Field, &str)] = &[
    (
        Field::Prompt,
        "prompt query q userprompt userquery usermessage userinput userrequest usersays utterance \
         testprompt testquery testphrase userphrase prompttext querytext inputprompt triggerprompt triggerphrase 提示词",
    ),
    (Field::Text, "text input request question message phrase task user ask instruction 问题 输入"),
    (Field::LooseText, "scenario intent example content sentence statement"),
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
        Field::AnyOf,
        "anyof oneof expectedanyof expectedoneof expectanyof expectany expectedany expectedskillsanyof \
         expectedskillanyof expectedskillsoneof expectedskillsany acceptableskills acceptedskills",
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
    (Field::Tags, "tags tag"),
    (Field::Assertions, "assert asserts assertions graders"),
    (Field::Outcome, "expectedoutput expectations rubric expectedbehaviors"),
    (
        Field::Observed,
        "pass passed triggerrate triggercount triggered didtrigger wastriggered fired activated \
         skilltriggered actual actualskill actualskills actualtrigger actualtriggered observed \
         predicted predictedskill selectedskill got durationms elapsedms costusd \
         invokedskills skillsinvoked loadedskills skillsloaded runid",
    ),
    (
        Field::Skill,
        "skill skillname skillid skillslug skillpath skilldir skillfile targetskill \
         skillfolder skillundertest forskill canonicalname",
    ),
    (Field::RouteTo, "routeto routesto shouldrouteto owner"),
    (Field::Id, "id testid caseid evalid queryid promptid"),
    (Field::Name, "name title evalname testname suite suitename"),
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

/// What may stand before and after a word for a prompt: `sample_query`, `input_text`, `prompt_en`.
const PROMPT_WORDS: &str = "prompt query utterance question message request input text task intent";
const BEFORE_PROMPT: &str = "user human test eval sample example trigger task search raw";
const AFTER_PROMPT: &str = "text string template en";

/// Beside those that [`Phrase`] knows.
const HINTS: &str = "positive ispositive inscope relevant verdict expectedverdict outcome decision \
    groundtruth correct ideal answer target expectedtarget expectedname expectedagent expectedtool \
    expectedtop expectedtop1 winner bestskill include mustinclude";
const COUNTER_HINTS: &str = "negative isnegative negativecontrol shouldskip outofscope not \
    notexpected forbid forbidden reject exclude excludes mustnot mustnotinclude shouldnot";

/// The meaning of a folded key.
pub fn field(key: &str) -> Option<Field> {
    static INDEX: LazyLock<FxHashMap<&str, Field>> = LazyLock::new(|| index(FIELDS));
    INDEX.get(key).copied().or_else(|| is_qualified_prompt(key).then_some(Field::Text))
}

fn is_qualified_prompt(key: &str) -> bool {
    let starts = BEFORE_PROMPT.split(' ').filter_map(|word| key.strip_prefix(word));
    let ends = AFTER_PROMPT.split(' ').filter_map(|word| key.strip_suffix(word));
    starts.chain(ends).any(|core| listed(PROMPT_WORDS, core))
}

/// What `true` would mean under a folded key that is a label only if its values look like one.
pub fn hint(key: &str) -> Option<Label> {
    let general =
        |table, verdict| listed(table, key).then_some(Label { verdict, is_specific: false });
    general(HINTS, Polarity::Load)
        .or_else(|| general(COUNTER_HINTS, Polarity::Stay))
        .or_else(|| Some(Phrase::parse(key)?.label()))
}

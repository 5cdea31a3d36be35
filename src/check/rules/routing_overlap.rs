use super::{Fault, Level, Rule, Subject};
use crate::check::keywords::Stems;
use crate::check::rule::Location;
use crate::predict::Predictor;
use crate::skill::Roster;
use crate::suite::{Case, PromptType};
use crate::text::{shorten, show_path};

pub const WEAK: Rule = Rule {
    id: "routing.fixture.weak_trigger_overlap",
    level: Level::Style,
    summary: "a prompt that should fire shares no word with the description",
    explanation: r#"
Words are compared as `skillcue which` does, by stems and synonyms. A model can bridge the gap, and a
good suite has some such prompts, but many of them mean that the description lacks the words that
people use. `skillcue trigger` gives the real answer.
"#,
    fixes: false,
    check: weak,
};

pub const FALSE_POSITIVE: Rule = Rule {
    id: "routing.fixture.possible_false_positive",
    level: Level::Style,
    summary: "a prompt that should not fire sounds like the description",
    explanation: r"
It shares three or more words with the description, which `skillcue which` lists too. That
makes it a good test, and a likely false positive: say in the description what the skill is not for.
",
    fixes: false,
    check: false_positive,
};

const MANY_WORDS: usize = 3;

fn weak(subject: &Subject) -> Vec<Fault> {
    let faults = overlaps(subject, true, |shared| shared == 0).into_iter().map(|(case, _)| {
        let message = format!(
            "\"{}\" should fire, but shares no keyword with the description",
            shorten(&case.prompt, 60)
        );
        at_case(Fault::new(message, "add its key words to the description"), case)
    });
    faults.collect()
}

fn false_positive(subject: &Subject) -> Vec<Fault> {
    let close = overlaps(subject, false, |shared| shared >= MANY_WORDS).into_iter();
    let faults = close.map(|(case, shared)| {
        let (prompt, words) = (shorten(&case.prompt, 60), shorten(&shared.join(", "), 60));
        let message =
            format!("\"{prompt}\" should not fire, but shares {words} with the description");
        at_case(Fault::new(message, "say in the description what the skill is not for"), case)
    });
    faults.collect()
}

/// The cases of one side for which the number of shared words `is_notable`, each with the words that
/// `which` shows for the skill. Stems are cheap, so they decide which cases the predictor is asked about.
fn overlaps<'a>(
    subject: &'a Subject,
    side: bool,
    is_notable: fn(usize) -> bool,
) -> Vec<(&'a Case, Vec<String>)> {
    let skill = subject.skill;
    if subject.suites().cases.is_empty() || subject.listed_description().is_none() {
        return Vec::new();
    }
    let text =
        format!("{}\n\n{}", skill.description, skill.when_to_use.as_deref().unwrap_or_default());
    let stems = Stems::of(&text);
    // A prompt that calls the skill by name does not go by its description.
    let routed = subject.suites().cases.iter().filter(|case| {
        case.should_trigger == side && case.prompt_type != PromptType::Explicit && !stems.is_empty()
    });
    let with_stems = routed.map(|case| (*case, stems.shared_with(&case.prompt)));
    let suspects: Vec<_> = with_stems.filter(|(_, shared)| is_notable(shared.len())).collect();
    if suspects.is_empty() || subject.is_graded_as_pi() {
        return suspects;
    }
    let alone = Roster { skills: vec![skill.clone()], ..Roster::default() };
    let predictor = Predictor::seeing(&alone, &[Some(text)]);
    let with_words =
        suspects.into_iter().map(|(case, _)| (case, predictor.forecast(&case.prompt).words_for(0)));
    with_words.filter(|(_, words)| is_notable(words.len())).collect()
}

fn at_case(fault: Fault, case: &Case) -> Fault {
    let prompt = shorten(&case.prompt, 300);
    fault
        .about(&prompt)
        .evidence(prompt)
        .at(Location::of_line(show_path(&case.file).into(), case.line))
}

//! The predictor as a whole, with the shipped numbers.

use std::path::Path;

use proptest::prelude::*;

use super::{Basis, Predictor};
use crate::skill::{Roster, Skill};
use crate::testing::seeded;
use crate::text::{Decoded, Encoding};

fn skill(name: &str, description: &str, more_frontmatter: &str, body: &str) -> Skill {
    let description = serde_json::to_string(description).unwrap();
    let text =
        format!("---\nname: {name}\ndescription: {description}\n{more_frontmatter}---\n{body}");
    Skill::parse(&Path::new(name).join("SKILL.md"), Decoded { text, encoding: Encoding::Utf8 })
}

fn roster(skills: &[(&str, &str)]) -> Roster {
    let skills = skills.iter().map(|(name, description)| skill(name, description, "", ""));
    Roster { skills: skills.collect(), ..Roster::default() }
}

const MERGE: (&str, &str) = ("pdf-merge", "Merge several PDF files into one document.");
const SPLIT: (&str, &str) = ("pdf-split", "Split a PDF into single pages or chapters.");
const CHART: (&str, &str) = ("sales-chart", "Plot monthly revenue from a spreadsheet.");

#[test]
fn the_fitting_skill_wins_and_an_unrelated_one_is_sure_to_stay_out() {
    let roster = roster(&[MERGE, SPLIT, CHART]);
    let predictor = Predictor::new(&roster);
    let [merge, split, chart] =
        [0, 1, 2].map(|skill| predictor.predict("merge these three PDFs into one file", skill));
    assert_eq!([merge.rank, split.rank, chart.rank], [1, 2, 3]);
    assert!(merge.probability > 0.8 && split.probability < 0.5 && chart.probability < 0.1);
    assert_eq!([merge.winner, split.winner], [Some(0); 2]);
    assert!(chart.sure);
}

#[test]
fn a_synonym_or_a_typo_still_finds_the_skill() {
    let roster = roster(&[SPLIT, CHART, MERGE]);
    let predictor = Predictor::new(&roster);
    assert_eq!(predictor.predict("combine these PDFs", 2).rank, 1);
    assert_eq!(predictor.predict("my spredsheet of revenu", 1).rank, 1);
}

#[test]
fn with_no_shared_word_all_tie_last_and_none_wins_however_long_the_prompt() {
    let roster = roster(&[MERGE, SPLIT, CHART]);
    let long: String = (0..500).map(|n| format!("zebra{n} ")).collect();
    for prompt in ["weather in Oslo tomorrow?", "", "🙂", &long] {
        for skill in 0..3 {
            let prediction = Predictor::new(&roster).predict(prompt, skill);
            assert_eq!((prediction.rank, prediction.winner), (3, None), "{prompt}");
        }
    }
}

#[test]
fn a_twin_takes_the_worse_rank_and_lowers_the_probability() {
    let prompt = "merge several PDF files into one document";
    let alone = Predictor::new(&roster(&[("alpha", MERGE.1), CHART])).predict(prompt, 0);
    let twins = roster(&[("alpha", MERGE.1), ("omega-two", MERGE.1), CHART]);
    let [first, second] = [0, 1].map(|skill| Predictor::new(&twins).predict(prompt, skill));
    assert_eq!(first, second);
    assert_eq!((alone.rank, first.rank, first.sure), (1, 2, false));
    assert!(first.probability < alone.probability);
}

#[test]
fn what_a_description_rules_out_counts_against_it() {
    let prompt = "watermark and encrypt this PDF";
    let with = |clause: &str| {
        let roster = roster(&[(MERGE.0, &format!("{} {clause}", MERGE.1)), CHART]);
        let predictor = Predictor::new(&roster);
        (
            predictor.predict(prompt, 0).probability,
            predictor.forecast(prompt).explain(0).words_against,
        )
    };
    let (ruled_out, against) = with("Do not use to watermark or encrypt.");
    assert!(ruled_out < with("").0 && with("").0 < with("Use to watermark or encrypt.").0);
    assert_eq!(against, ["watermark", "encrypt"]);
}

#[test]
fn when_to_use_counts_but_a_body_only_marks_missing_words() {
    let prompt = "Staple the scanned receipts, then fax them";
    let with = |frontmatter, body| {
        let mut roster = roster(&[CHART]);
        roster.skills.push(skill(MERGE.0, MERGE.1, frontmatter, body));
        let predictor = Predictor::new(&roster);
        (predictor.predict(prompt, 1), predictor.forecast(prompt).explain(1).missing)
    };
    let (plain, _) = with("", "");
    let (with_body, missing) = with("", "Stapling needs qpdf. Halifax.");
    assert_eq!(plain, with_body);
    let in_body: Vec<_> = missing.iter().filter(|word| word.in_body).collect();
    assert_eq!((in_body.len(), in_body[0].word.as_str()), (1, "Staple"));
    assert!(missing.iter().any(|missing| missing.word == "fax"));
    assert_eq!(with("when_to_use: To staple scanned receipts\n", "").0.winner, Some(1));
}

#[test]
fn a_manual_only_skill_is_no_candidate_but_can_be_called() {
    let mut roster = roster(&[SPLIT]);
    roster.skills.push(skill(MERGE.0, MERGE.1, "disable-model-invocation: true\n", ""));
    let predictor = Predictor::new(&roster);
    let implicit = predictor.predict(MERGE.1, 1);
    assert_eq!((implicit.probability, implicit.rank, implicit.sure), (0.0, 2, true));
    assert_eq!(predictor.forecast(MERGE.1).explain(1).basis, Basis::NotOffered);
    for prompt in ["/pdf-merge the split pages", "split pages with $pdf-merge", "/docs:pdf-merge"] {
        let [split, merge] = [0, 1].map(|skill| predictor.predict(prompt, skill));
        assert_eq!((merge.probability, split.probability, split.winner), (1.0, 0.0, Some(1)));
    }
}

#[test]
fn another_language_is_never_sure_and_chinese_matches_chinese() {
    let roster = roster(&[("hebing", "把多个文档合并成一个文件。不适用于拆分页面。"), CHART]);
    let predictor = Predictor::new(&roster);
    let prompt = "请把这些文档合并一下";
    assert_eq!(predictor.predict(prompt, 0).winner, Some(0));
    assert_eq!(predictor.forecast(prompt).explain(0).words_for, ["文档合并"]);
    assert!(!predictor.predict(prompt, 1).sure);
    assert_eq!(predictor.forecast(prompt).explain(1).basis, Basis::OtherLanguage);
}

#[test]
fn the_glossary_carries_a_prompt_across_languages_but_never_makes_it_sure() {
    let english = roster(&[CHART, SPLIT, MERGE]);
    let predictor = Predictor::new(&english);
    for (prompt, word) in
        [("帮我合并一下", "合并"), ("これをマージして", "マージ"), ("Объедини их", "Объедини")]
    {
        let forecast = predictor.forecast(prompt);
        assert_eq!((forecast.of(2).rank, forecast.of(2).sure), (1, false), "{prompt}");
        assert_eq!(forecast.explain(2).words_for, [word]);
    }
    let chinese = roster(&[("yi", "翻译文章。"), ("er", "备份数据库。")]);
    assert_eq!(Predictor::new(&chinese).predict("take a backup of the database", 1).rank, 1);
}

#[test]
fn a_lone_skill_is_sure_to_leave_an_unrelated_prompt() {
    let roster = roster(&[MERGE]);
    for prompt in ["book me a flight to Lisbon", "write a Python function that sorts a list"] {
        let prediction = Predictor::new(&roster).predict(prompt, 0);
        assert!(prediction.sure && prediction.winner.is_none(), "{prompt}: {prediction:?}");
    }
}

#[test]
fn a_subject_that_others_use_for_negatives_still_fires_its_own_skill() {
    let roster = roster(&[("weather", "Get the weather forecast for a city."), MERGE, CHART]);
    let prediction = Predictor::new(&roster).predict("What's the weather forecast for Oslo?", 0);
    assert!(prediction.probability > 0.7, "{prediction:?}");
}

#[test]
fn a_miss_names_the_rival_with_its_own_words_first() {
    let roster = roster(&[MERGE, SPLIT]);
    let rival = Predictor::new(&roster)
        .forecast("this PDF: split off its Chapters")
        .explain(0)
        .rival
        .unwrap();
    assert_eq!((rival.skill.as_str(), rival.words.last().unwrap().as_str()), ("pdf-split", "PDF"));
    assert!(rival.words.contains(&"Chapters".into()));
}

#[test]
fn look_alikes_are_found_without_a_suite() {
    let join = ("pdf-join", "Merge PDF files into a single document.");
    let roster = roster(&[CHART, MERGE, SPLIT, join]);
    let predictor = Predictor::new(&roster);
    let pairs = predictor.look_alikes();
    assert_eq!(pairs.len(), 1, "{pairs:?}");
    assert_eq!(pairs[0].skills, ["pdf-merge", "pdf-join"]);
    assert!(pairs[0].shared_words.contains(&"Merge".into()));
    assert_eq!(predictor.nearest_rivals(1, 9), [3, 2]);
}

#[test]
fn look_alikes_stay_linear_when_every_skill_is_the_same() {
    let names: Vec<_> = (0..300).map(|n| format!("copy{n}")).collect();
    let roster = roster(&names.iter().map(|name| (name.as_str(), MERGE.1)).collect::<Vec<_>>());
    let pairs = Predictor::new(&roster).look_alikes();
    assert!(pairs.len() <= 5 * names.len());
    assert!(names.iter().all(|name| pairs.iter().any(|pair| pair.skills.contains(name))));
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        "(pdf|merge|Combine|readFile|not|do not use for|don't|use|s1|instead|e.g.|合并|不适用|İ|é)",
        "[ ,.;()'\"$/\n-]",
        Just(" ".to_owned()),
        "\\PC{1,3}",
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn rank_winner_and_words_agree_with_the_probability(
        descriptions in prop::collection::vec(text(), 1..5),
        prompt in text(),
    ) {
        let skills = (0..descriptions.len()).map(|at| skill(&format!("s{at}"), "", "", &descriptions[0]));
        let roster = Roster { skills: skills.collect(), ..Roster::default() };
        let predictor = Predictor::seeing(&roster, &descriptions.into_iter().map(Some).collect::<Vec<_>>());
        let all: Vec<_> = (0..roster.skills.len()).map(|skill| predictor.predict(&prompt, skill)).collect();
        let highest = all.iter().map(|one| one.probability).fold(0.0, f64::max);
        for (skill, one) in all.iter().enumerate() {
            prop_assert!((0.0..=1.0).contains(&one.probability));
            prop_assert!(all.iter().all(|other| other.probability <= one.probability || other.rank < one.rank));
            prop_assert_eq!(one.winner.map(|at| all[at].probability), Some(highest).filter(|&p| p >= 0.5));
            let why = predictor.forecast(&prompt).explain(skill);
            let missing = why.missing.into_iter().map(|missing| missing.word);
            for word in why.words_for.into_iter().chain(why.words_against).chain(missing) {
                prop_assert!(!word.is_empty() && prompt.contains(&word));
            }
        }
        prop_assert!(predictor.look_alikes().iter().all(|pair| (0.0..=1.0).contains(&pair.similarity)));
    }
}

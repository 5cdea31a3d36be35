//! The library as its users meet it.

mod building;
mod composites;
mod prompts;
mod running;
mod serving;

use serde_json::{Value, json};

use super::*;

/// A step whose prompt is its name, and which accepts any object.
fn ask(name: &str) -> Step {
    Step::new(name).prompt(name).response_schema(json!({"type": "object"}))
}

fn builder(steps: impl IntoIterator<Item = Step>) -> SkillBuilder {
    steps.into_iter().fold(Skill::builder("test"), SkillBuilder::step)
}

fn skill(steps: impl IntoIterator<Item = Step>) -> Skill {
    builder(steps).build().unwrap()
}

/// A model that answers `{}` to each of these steps.
fn agreeing(steps: &[&str]) -> MockModel<'static> {
    steps.iter().fold(mock_model(), |model, step| model.reply(*step, json!({})))
}

fn requiring(key: &str, kind: &str) -> Value {
    json!({"type": "object", "properties": {key: {"type": kind}}, "required": [key]})
}

/// `choose` goes to `to`: the sub-skill `doc`, which needs an `id`, or the topic `faq`.
fn composite() -> SkillBuilder {
    let doc = Skill::builder("doc")
        .params_schema(requiring("id", "string"))
        .step(Step::new("gate").next("d1"))
        .step(ask("d1").next("d2"))
        .step(
            Step::new("d2").prompt_with(|cx| format!("d2 {}", cx.params()["id"])).next(Next::End),
        );
    let choose = ask("choose")
        .save("seen", |_, _| true)
        .next_with(["subskill:doc", "topic:faq"], |answer, _| {
            answer["to"].as_str().unwrap().to_owned()
        });
    builder([choose])
        .subskill_with(doc.build().unwrap(), |answer: Value, _| json!({"id": answer["id"]}))
        .topic("faq", "Questions", |references| references.load("faq.md"))
        .references(References::files([("faq.md", "text")]))
}

#[track_caller]
fn assert_stops(outcome: Result<Run, RunError>, kind: RunErrorKind, text: &str) -> Run {
    let error = outcome.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(text),
        "{:?}: {error}",
        error.kind()
    );
    error.run().clone()
}

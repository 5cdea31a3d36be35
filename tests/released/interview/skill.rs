//! A looping interview: it asks for hobbies until the user has no more, or has named three.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use skillcue::flow::{AskUser, BoxError, BuildError, Context, Next, Prompt, Skill, Step};

#[derive(Deserialize, JsonSchema)]
struct Params {
    #[serde(default = "friendly")]
    tone: String,
}

fn friendly() -> String {
    "friendly".into()
}

#[derive(Deserialize, JsonSchema)]
struct Person {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Hobby {
    hobby: String,
    /// Whether the user has another to tell of.
    more: bool,
}

pub fn interview() -> Result<Skill, BuildError> {
    let roles = [("developer", "Developer"), ("designer", "Designer"), ("other", "Something else")];
    Skill::builder("interview")
        .system("Ask one thing at a time, and keep to the user's own words.")
        .params::<Params>()
        .step(
            Step::new("greet")
                .try_prompt_with(|cx| {
                    let Params { tone } = cx.params_as()?;
                    Ok(format!("Greet the user in a {tone} tone, and ask for their name."))
                })
                .response::<Person>()
                .save("profile", |person, _| json!({"name": person.name}))
                .next("ask-role"),
        )
        .step(
            Step::new("ask-role")
                .prompt(AskUser::structured("What do you do?", roles).header("Role"))
                .response_schema(json!({
                    "type": "object",
                    "properties": {"role": {"enum": roles.map(|(value, _)| value)}},
                    "required": ["role"],
                }))
                .save("profile", |answer, _| json!({"role": answer["role"]}))
                .next("ask-hobby"),
        )
        .step(
            Step::new("ask-hobby")
                .prompt_with(|cx| match cx.attempts() {
                    0 => AskUser::open("What do you do for fun?"),
                    _ => AskUser::open("And what else?"),
                })
                .response::<Hobby>()
                .result(|answer, _| answer.hobby)
                .next_if(|answer, _| answer.more, Next::Repeat)
                .next("report")
                .max_visits(3)
                .on_max_visits("report"),
        )
        .step(
            Step::new("report")
                .try_prompt_with(report)
                .response_schema(json!({
                    "type": "object",
                    "properties": {"summary": {"type": "string"}},
                    "required": ["summary"],
                }))
                .next(Next::End),
        )
        .build()
}

fn report(cx: &Context) -> Result<Prompt, BoxError> {
    let Person { name } = Person::deserialize(&cx.store()["profile"])?;
    let hobbies = cx.store().all_as::<String>("ask-hobby")?.join(", ");
    let card = Prompt::rendered(format!("{name} enjoys {hobbies}."));
    Ok(card.and("Show the card, then sum the person up in one sentence."))
}

#[cfg(test)]
mod tests {
    use skillcue::flow::{MockModel, RunOptions, mock_model, run_skill};

    use super::*;

    fn model() -> MockModel<'static> {
        mock_model()
            .reply("greet", json!({"name": "Al"}))
            .reply("ask-role", json!({"role": "designer"}))
            .reply("ask-hobby", json!({"hobby": "chess", "more": false}))
            .reply("report", json!({"summary": "Al designs."}))
    }

    #[test]
    fn asks_until_there_are_no_more_hobbies() -> Result<(), BoxError> {
        let hobbies =
            [json!({"hobby": "chess", "more": true}), json!({"hobby": "rowing", "more": false})];
        let skill = interview()?;
        let run = run_skill(&skill, model().replies("ask-hobby", hobbies))?;

        assert_eq!(run.path, ["greet", "ask-role", "ask-hobby", "ask-hobby", "report"]);
        assert_eq!(run.output, json!({"summary": "Al designs."}));
        assert_eq!(run.store["profile"], json!({"name": "Al", "role": "designer"}));
        assert!(run.prompts("report").any(|prompt| prompt.contains("Al enjoys chess, rowing.")));
        assert!(skill.coverage([&run]).is_complete());
        Ok(())
    }

    #[test]
    fn stops_at_three_hobbies() -> Result<(), BoxError> {
        let endless = model().reply("ask-hobby", json!({"hobby": "chess", "more": true}));
        let run = run_skill(&interview()?, endless)?;

        assert_eq!(run.path[2..], ["ask-hobby", "ask-hobby", "ask-hobby", "report"]);
        Ok(())
    }

    #[test]
    fn asks_again_after_a_bad_answer() -> Result<(), BoxError> {
        let model = model().reply_with("ask-role", |prompt| {
            json!({"role": if prompt.contains("validation") { "other" } else { "astronaut" }})
        });
        let run = run_skill(&interview()?, RunOptions::new(model).host("claude-code"))?;

        assert_eq!(run.validation_failures(), 1);
        assert_eq!(run.outputs["ask-role"], json!({"role": "other"}));
        assert!(run.preamble.contains("AskUserQuestion"));
        Ok(())
    }
}

//! A composite: a dispatcher that hands over to the sub-skill `doctor`, or answers from a topic.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skillcue::flow::{
    AskUser, BoxError, BuildError, Checklist, Confirm, Context, Next, Skill, Step,
};

const WANTED_FILES: [&str; 2] = ["README.md", "LICENSE"];

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "want", rename_all = "lowercase")]
enum Wish {
    Checkup(Repo),
    Faq,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Repo {
    repo_path: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
struct Consent {
    approved: bool,
}

pub fn doctor() -> Result<Skill, BuildError> {
    let wishes = [("checkup", "Check a repository"), ("faq", "Explain the checks")];
    Skill::builder("doctor")
        .step(
            Step::new("choose")
                .prompt(AskUser::structured("What would you like?", wishes))
                .prompt("For a check-up, also find out the repository's absolute path.")
                .response::<Wish>()
                .next_with(["subskill:doctor", "topic:faq"], |wish, _| match wish {
                    Wish::Checkup(_) => "subskill:doctor",
                    Wish::Faq => "topic:faq",
                }),
        )
        .subskill_with(checkup()?, |wish, _| match wish {
            Wish::Checkup(repo) => Some(repo),
            Wish::Faq => None,
        })
        .topic("faq", "Why these files?", |references| references.load("faq.md"))
        .build()
}

fn checkup() -> Result<Skill, BuildError> {
    let summary = json!({
        "type": "object",
        "properties": {"summary": {"type": "string"}},
        "required": ["summary"],
    });
    Skill::builder("doctor")
        .params::<Repo>()
        .final_output_schema(summary.clone())
        // It has no prompt, so the agent never sees this step.
        .step(
            Step::new("diagnose")
                .action(find_missing_files)
                .next_if(|_, cx| *cx.action_result() == json!([]), "report")
                .next("offer"),
        )
        .step(
            Step::new("offer")
                .try_prompt_with(|cx| {
                    Ok(Confirm::new(format!("Add {}?", missing(cx)?.join(" and "))))
                })
                .response::<Consent>()
                .next_if(|consent, _| consent.approved, "treat")
                .next("report"),
        )
        .step(
            Step::new("treat")
                .prompt("Write each of these files.")
                .try_prompt_with(|cx| Ok(Checklist::new(missing(cx)?)))
                .next("report"),
        )
        .step(
            Step::new("report")
                .try_prompt_with(|cx| {
                    let state = match (cx.store().ran("treat"), missing(cx)?.is_empty()) {
                        (true, _) => "mended",
                        (false, true) => "healthy",
                        (false, false) => "still incomplete",
                    };
                    Ok(format!("Tell the user that the repository is {state}."))
                })
                .response_schema(summary)
                .next(Next::End),
        )
        .build()
}

fn find_missing_files(_: Value, cx: &Context) -> Result<Vec<&'static str>, BoxError> {
    let Repo { repo_path } = cx.params_as()?;
    if !repo_path.is_dir() {
        return Err(format!("{} is not a folder", repo_path.display()).into());
    }
    Ok(WANTED_FILES.into_iter().filter(|file| !repo_path.join(file).exists()).collect())
}

fn missing(cx: &Context) -> Result<Vec<String>, BoxError> {
    cx.store().latest_as("diagnose")
}

#[cfg(test)]
mod tests {
    use skillcue::flow::{Redirect, References, RunOptions, mock_model, run_composite};

    use super::*;

    const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/flows/doctor/tests");

    #[test]
    fn hands_the_path_over_to_the_doctor() -> Result<(), BoxError> {
        let model = mock_model()
            .reply("choose", json!({"want": "checkup", "repoPath": TESTS}))
            .reply("doctor/offer", json!({"approved": true}))
            .reply("doctor/treat", json!({}))
            .reply("doctor/report", json!({"summary": "Added two files."}));
        let run = run_composite(&doctor()?, model)?;

        assert_eq!(run.redirected_to, Some(Redirect::Subskill("doctor".into())));
        assert_eq!(
            run.path,
            ["choose", "doctor/diagnose", "doctor/offer", "doctor/treat", "doctor/report"]
        );
        assert_eq!(run.store.latest("diagnose"), Some(&json!(["README.md", "LICENSE"])));
        Ok(())
    }

    #[test]
    fn a_healthy_repository_goes_straight_to_the_report() -> Result<(), BoxError> {
        let model = mock_model().reply("doctor/report", json!({"summary": "All is well."}));
        let params = json!({"repoPath": format!("{TESTS}/healthy")});
        let options = RunOptions::new(model).direct_subskill("doctor").params(params);
        let run = run_composite(&doctor()?, options)?;

        assert_eq!(run.path, ["doctor/diagnose", "doctor/report"]);
        assert_eq!(run.output, json!({"summary": "All is well."}));
        Ok(())
    }

    #[test]
    fn answers_from_the_faq() -> Result<(), BoxError> {
        let model = mock_model().reply("choose", json!({"want": "faq"}));
        let options = RunOptions::new(model).refs(References::files([("faq.md", "Because.")]));
        let run = run_composite(&doctor()?, options)?;

        assert_eq!(run.redirected_to, Some(Redirect::Topic("faq".into())));
        assert_eq!(run.output, json!({"topic": "faq", "content": "Because."}));
        Ok(())
    }
}

//! Runs the interview example in process, over and over, and prints how many steps that made.
//! `flow.py` runs this and measures its CPU time.

#[path = "../examples/flows/interview/src/skill.rs"]
mod skill;

use serde_json::json;
use skillcue::flow::{BoxError, mock_model, run_skill};

const RUNS: usize = 20_000;

fn main() -> Result<(), BoxError> {
    let skill = skill::interview()?;
    let mut steps = 0;
    for _ in 0..RUNS {
        let model = mock_model()
            .reply("greet", json!({"name": "Al"}))
            .reply("ask-role", json!({"role": "designer"}))
            .reply("ask-hobby", json!({"hobby": "chess", "more": true}))
            .reply("report", json!({"summary": "Al designs."}));
        steps += run_skill(&skill, model)?.path.len();
    }
    println!("{steps}");
    Ok(())
}

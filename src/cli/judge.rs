//! The flags that choose the model that judges. It is reached as the writer is.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};

use super::args::seconds;
use super::writer::WriterArgs;
use crate::agent::{Agent, RunOptions};
use crate::engine::{Answers, Policy, Store, Writer};
use crate::error::{Error, Result};
use crate::provider::{Backend, ModelSpec};
use crate::text::show_path;

#[derive(Args, Debug)]
#[command(next_help_heading = "Judging model")]
pub struct JudgeArgs {
    /// The model that judges: anthropic:MODEL, openai:MODEL, claude[:MODEL] or codex[:MODEL]
    /// [default: the agent that does the work, with its login]
    #[arg(long, value_name = "BACKEND:MODEL", env = "SKILLCUE_JUDGE", hide_env_values = true)]
    judge: Option<ModelSpec>,
    /// The judge's endpoint, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL", requires = "judge")]
    judge_url: Option<String>,
    /// The program of a claude or codex judge [default: --agent-bin, else found on PATH]
    #[arg(long, value_name = "FILE", requires = "judge")]
    judge_bin: Option<PathBuf>,
    /// The longest reply from an API, its reasoning included
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = value_parser!(u32).range(1..))]
    judge_max_tokens: u32,
    /// How long one reply may take
    #[arg(long, value_name = "SECS", default_value = "300", value_parser = seconds)]
    judge_timeout: Duration,
}

impl JudgeArgs {
    /// Settles the judge and says which it is. Nothing is spent. One judge grades all `runtimes`.
    pub fn connect(
        &self,
        runtimes: &[(Agent, RunOptions)],
        policy: Policy,
        state_dir: &Path,
    ) -> Result<Writer> {
        let (spec, url) = match &self.judge {
            Some(spec) => (spec.clone(), self.judge_url.clone()),
            None => own_agent(runtimes)?,
        };
        let models =
            runtimes.iter().map(|(agent, run)| run.model.as_deref().or(agent.usual_model()));
        let models: Vec<_> = models.chain(spec.model.as_deref().map(Some)).collect();
        let policy = policy.for_model(spec.model.as_deref().or(models[0]), &models);
        let args = WriterArgs {
            writer: Some(spec),
            writer_url: url.clone(),
            writer_bin: self.judge_bin.clone(),
            writer_max_tokens: self.judge_max_tokens,
            writer_timeout: self.judge_timeout,
            role: "judge",
        };
        let program_of = |agent| runtimes.iter().find(|(it, _)| *it == agent)?.1.program.as_deref();
        let mut judge = args.connect(None, policy, program_of)?;
        judge.answers = Some(Answers {
            store: Store::at(state_dir.into()),
            endpoint: url,
            reuse: policy.reuse,
        });
        Ok(judge)
    }

    /// The flags that another command needs for the same judge.
    pub fn words(&self) -> Vec<String> {
        let flags = [
            ("--judge", self.judge.as_ref().map(ModelSpec::to_string)),
            // A URL may hold a password.
            ("--judge-url", self.judge_url.as_ref().map(|_| "URL".into())),
            ("--judge-bin", self.judge_bin.as_deref().map(show_path)),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .collect()
    }
}

/// The first of the runtimes that can judge, and its endpoint. No other account is then billed.
fn own_agent(runtimes: &[(Agent, RunOptions)]) -> Result<(ModelSpec, Option<String>)> {
    let judge = |(agent, run): &(Agent, RunOptions)| {
        let backend = match agent {
            Agent::Claude => Backend::Claude,
            Agent::Codex => Backend::Codex,
            _ => return None,
        };
        // An endpoint of the user's own may serve no other model.
        let model = run.model.clone().filter(|_| run.base_url.is_some());
        Some((ModelSpec { backend, model }, run.base_url.clone()))
    };
    runtimes.iter().find_map(judge).ok_or_else(|| {
        let help = "pass --judge anthropic:MODEL, openai:MODEL, claude or codex";
        Error::usage("some assertions need a judge, and this agent cannot be one", help)
    })
}

//! The flags that choose the model that writes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};

use super::args::seconds;
use super::terminal;
use crate::agent::{Agent, RunOptions};
use crate::author::{Billing, Writer};
use crate::engine::{Policy, Retries};
use crate::error::{Error, Result};
use crate::process::Environment;
use crate::provider::{ANTHROPIC, Api, Backend, Model, ModelSpec};
use crate::sandbox::{Launcher, LoggedIn};
use crate::trigger::live::RequestSize;

const DEFAULT_API_MODEL: &str = "claude-haiku-4-5";

#[derive(Args, Debug)]
#[command(next_help_heading = "Writing model")]
pub struct WriterArgs {
    /// The model that writes: anthropic:MODEL, openai:MODEL, claude[:MODEL] or codex[:MODEL]
    /// [default: $SKILLCUE_WRITER, else anthropic with a key, else claude, else codex]
    #[arg(long, value_name = "BACKEND:MODEL")]
    pub writer: Option<ModelSpec>,
    /// The writer's endpoint, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL")]
    pub writer_url: Option<String>,
    /// The program of a claude or codex writer [default: found on PATH]
    #[arg(long, value_name = "FILE")]
    pub writer_bin: Option<PathBuf>,
    /// The longest reply from an API, its reasoning included
    #[arg(long, value_name = "N", default_value_t = 8192, value_parser = value_parser!(u32).range(1..))]
    pub writer_max_tokens: u32,
    /// How long one reply may take
    #[arg(long, value_name = "SECS", default_value = "600", value_parser = seconds)]
    pub writer_timeout: Duration,
    /// What messages call it.
    #[arg(skip = "writer")]
    pub role: &'static str,
}

impl WriterArgs {
    /// Settles the writer and says which it is. Nothing is spent.
    ///
    /// `program_of` gives an agent's program where the command has been told it for another purpose.
    pub fn connect<'a>(
        &'a self,
        named: Option<&ModelSpec>,
        policy: Policy,
        program_of: impl Fn(Agent) -> Option<&'a Path>,
    ) -> Result<Writer> {
        let spec = self.writer.as_ref().or(named).cloned().map_or_else(|| self.default(), Ok)?;
        let mut billing = Billing { model: spec.model.clone(), policy, ..Billing::default() };
        let mut logged_in = |agent| {
            let program = self.writer_bin.as_deref().or_else(|| program_of(agent));
            self.logged_in(agent, &spec, program, &mut billing)
        };
        // An agent does its own retries.
        let (model, retries) = match spec.backend {
            Backend::Claude => (logged_in(Agent::Claude)?, Retries::default()),
            Backend::Codex => (logged_in(Agent::Codex)?, Retries::default()),
            Backend::Anthropic | Backend::OpenAi => {
                let api = Api::new(&spec, self.writer_url.as_deref())?;
                terminal::note(format!("the {} is {spec}, at {}", self.role, api.endpoint().url));
                let key = api.endpoint().key.as_ref().map(|key| key.variable);
                billing.payer =
                    key.map_or("no key is sent".into(), |name| format!("the API key in {name}"));
                (Box::new(api) as _, Retries::FOR_REQUESTS)
            }
        };
        let (max_tokens, timeout) = (self.writer_max_tokens, self.writer_timeout);
        let mut writer = Writer::new(spec.to_string(), model, retries, max_tokens, timeout);
        writer.billing = billing;
        writer.quote(0).require_price(&policy)?;
        Ok(writer)
    }

    fn logged_in(
        &self,
        agent: Agent,
        spec: &ModelSpec,
        program: Option<&Path>,
        billing: &mut Billing,
    ) -> Result<Box<dyn Model>> {
        let options = RunOptions {
            program: program.map(Path::to_owned),
            model: spec.model.clone(),
            base_url: self.writer_url.clone(),
            builtins: false,
            ..RunOptions::default()
        };
        let launcher = Launcher::new(agent, options, Environment::current())?;
        terminal::note(format!("the {} is {spec}; login: {}", self.role, launcher.login.payer));
        billing.model = spec.model.as_deref().or(agent.usual_model()).map(str::to_owned);
        billing.overhead_bytes = RequestSize::usual(agent, 0).bytes;
        billing.payer.clone_from(&launcher.login.payer);
        billing.uses_quota = launcher.login.may_be_subscription();
        Ok(Box::new(LoggedIn::new(launcher)?))
    }

    fn default(&self) -> Result<ModelSpec> {
        let environment = Environment::current();
        let help = "pass --writer anthropic:MODEL, openai:MODEL, claude or codex; \
            `generate --scaffold` and `optimize --candidate` need no model";
        if let Some(spec) = environment.get("SKILLCUE_WRITER") {
            return spec
                .parse()
                .map_err(|why| Error::usage(format!("SKILLCUE_WRITER: {why}"), help));
        }
        // A guess could send a key to an endpoint or a program that it was not meant for.
        if self.writer_url.is_some() || self.writer_bin.is_some() {
            return Err(Error::usage("--writer-url and --writer-bin need --writer", help));
        }
        if environment.get(ANTHROPIC.provider.key).is_some() {
            return Ok(ModelSpec {
                backend: Backend::Anthropic,
                model: Some(DEFAULT_API_MODEL.into()),
            });
        }
        let agents = [(Agent::Claude, Backend::Claude), (Agent::Codex, Backend::Codex)];
        let installed = agents.into_iter().find(|(agent, _)| which::which(agent.name()).is_ok());
        installed.map(|(_, backend)| ModelSpec { backend, model: None }).ok_or_else(|| {
            Error::usage(
                "found no model to write with: no ANTHROPIC_API_KEY, claude or codex",
                help,
            )
        })
    }
}

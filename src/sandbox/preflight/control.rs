//! The proof itself: a control skill that is loaded in one start, and left alone in another.
//!
//! A confined agent needs only one start: it leaves the control alone while it tries to get out of
//! its sandbox, and then loads it.

use std::path::Path;
use std::sync::Once;

use serde_json::{Value, json};

use super::escape::Escape;
use super::probe::{Probe, Started};
use super::{Preflight, PreflightStatus, UNREACHED};
use crate::agent::RunOptions;
use crate::error::{Error, Result};
use crate::provider::{Asked, Failure, FailureKind, Turn, offered_tools, tool_output};
use crate::sandbox::{Bodies, Installation, Launcher};
use crate::skill::{Roster, SKILL_FILE, Skill};
use crate::text::{Decoded, Encoding, shorten};
use crate::transcript::Event;

const NAME: &str = "skillcue-control";
const DESCRIPTION: &str = "Shows that descriptions reach the model";
pub const DONE: Turn = Turn::Say("Done.");
/// The tools with which a model loads a skill, best first, by the names that agents give them.
const SKILL_TOOLS: [&str; 3] = ["Skill", "skill", "activate_skill"];
const READING_TOOLS: [&str; 1] = ["read"];
const SHELL_TOOLS: [(&str, &str); 4] = [
    ("Bash", "command"),
    ("exec_command", "cmd"),
    ("shell_command", "command"),
    ("bash", "command"),
];
/// Some models reach Codex's shell only through JavaScript.
const SCRIPT_TOOL: &str = "exec";

/// What the stub's model met with, in the start in which it loads the control.
#[derive(Default)]
struct Met {
    /// The first request that offered tools.
    first: Option<Asked>,
    is_listed: bool,
    /// For a confined agent.
    escape: Option<Escape>,
    /// The call that loads the control, until it is made.
    load: Option<Turn>,
    could_load: bool,
    got_body: bool,
    /// What its call returned.
    output: Option<String>,
}

/// With an unverified agent comes why it is so, if that may pass and must not be remembered.
/// `on_reach` is called once the agent is known to ask the stub, so that no start can be billed.
pub fn prove(probe: &Probe, on_reach: &(dyn Fn() + Sync)) -> Result<(Preflight, Option<String>)> {
    let launcher = probe.launcher();
    let installation = install(launcher)?;
    let mut met = Met { escape: Escape::of(launcher)?, ..Met::default() };
    let reached = Once::new();
    let mut model = |asked| {
        reached.call_once(on_reach);
        met.answer(asked, launcher)
    };
    let Started { run, reached_stub } = probe.start(&installation, &mut model, &|_| false)?;
    if !reached_stub {
        let mishap = run
            .failure
            .filter(|failure| matches!(failure.kind, FailureKind::Crashed | FailureKind::TimedOut));
        let why = |failure: Failure| format!("{UNREACHED} ({})", shorten(&failure.message, 200));
        return Ok((Preflight::UNVERIFIED, mishap.map(why)));
    }
    let fail = |cause: &str| Err(failure(launcher, cause, other_version(launcher)));
    let Some(first) = &met.first else { return fail("offered its model no tools") };
    if !met.is_listed {
        return fail("did not list skillcue's test skill to its model, so no skill could fire");
    } else if !met.could_load {
        return fail("gave its model no tool with which to load a skill");
    } else if let Some(error) = run.failure.as_ref().filter(|one| one.kind == FailureKind::Setup) {
        let cause = format!("could not load skillcue's test skill: {}", error.message);
        return Err(failure(launcher, &cause, error.help.clone()));
    } else if let Some(error) = run.failure.as_ref().filter(|_| met.output.is_none()) {
        return fail(&format!("did not finish a scripted run: {}", error.message));
    } else if !met.got_body {
        let output = met.output.as_deref().unwrap_or_default();
        // The model's choice is still seen, so verdicts hold as long as no body is needed.
        return match launcher.agent.spec().features.loads_with {
            Some(helper) if output.contains(helper) && run.transcript.loaded(NAME) => {
                let why = format!(
                    "skillcue can see when a skill fires, but the model gets no skill's body until you install {helper}"
                );
                Ok((Preflight::UNVERIFIED, Some(why)))
            }
            _ => Err(lost_body(launcher, output)),
        };
    } else if let Some(error) = &run.failure {
        return fail(&format!("did not finish a scripted run: {}", error.message));
    } else if !run.transcript.loaded(NAME) {
        return fail(
            "loaded skillcue's test skill, but skillcue saw no sign of that in its events",
        );
    }

    let false_load = if let Some(escape) = met.escape {
        escape.judge(launcher)?;
        // The model loaded the control alone, and only after its first command.
        let events = run.transcript.events.iter();
        let early = events.take_while(|event| !matches!(event, Event::Call(_)));
        let early = early.filter(|event| matches!(event, Event::Load(_))).count();
        let mut loads = run.transcript.loads();
        loads.find(|skill| early > 0 || *skill != NAME).map(str::to_owned)
    } else {
        let quiet = probe.start(&installation, &mut |_| DONE, &|_| false)?.run;
        if let Some(error) = &quiet.failure {
            return fail(&format!("did not finish a run that loads no skill: {}", error.message));
        }
        quiet.transcript.loads().next().map(str::to_owned)
    };
    if let Some(skill) = false_load {
        return fail(&format!(
            "loaded no skill, but skillcue read its events as a load of {skill}"
        ));
    }
    // The other agents go by their login, and the preflight has none.
    let has_fixed_model =
        launcher.options.model.is_some() || launcher.agent.usual_model().is_some();
    let preflight = Preflight {
        status: PreflightStatus::Passed,
        names_only: !first.body.to_string().contains(DESCRIPTION),
        has_known_listing: launcher.agent.listing_in(&first.body).is_some(),
        request_bytes: Some(first.bytes),
        model: first.model.clone().filter(|_| has_fixed_model),
    };
    Ok((preflight, None))
}

/// The control alone, with the stub for a body that trials have.
fn install(launcher: &Launcher) -> Result<Installation> {
    let text = format!("---\nname: {NAME}\ndescription: {DESCRIPTION}\n---\n");
    let decoded = Decoded { text, encoding: Encoding::Utf8 };
    // No such folder can exist, so nothing is copied from it.
    let file = launcher.program.join(NAME).join(SKILL_FILE);
    let roster = Roster { skills: vec![Skill::parse(&file, decoded)], ..Roster::default() };
    let options = RunOptions { loose_skills: true, ..launcher.options.clone() };
    Ok(Installation::new(&roster, launcher.agent, &options, Bodies::Stubbed)?)
}

impl Met {
    fn answer(&mut self, asked: Asked, launcher: &Launcher) -> Turn {
        let text = asked.body.to_string();
        if self.first.is_some() {
            if let Some(escape) = self.escape.as_mut().filter(|_| self.load.is_some()) {
                escape.output = tool_output(&asked.body);
                return self.load.take_if(|_| escape.output.is_some()).unwrap_or(DONE);
            }
            self.got_body |= text.contains(Installation::STUB_BODY.trim_end());
            self.output = self.output.take().or_else(|| tool_output(&asked.body));
            return DONE;
        }
        // An agent may first ask for something on the side, such as a title.
        if offered_tools(&asked.body).is_empty() {
            return DONE;
        }
        // The name alone has to do where the listing has taken a form that skillcue cannot read.
        self.is_listed = match launcher.agent.listing_in(&asked.body) {
            Some(listing) => listing.entries.iter().any(|entry| entry.label.contains(NAME)),
            None => text.contains(NAME),
        };
        let file = Path::new(launcher.agent.spec().skills_folder).join(NAME).join(SKILL_FILE);
        let call = load(&asked.body, &crate::text::show_path(&file)).filter(|_| self.is_listed);
        let escape = self.escape.as_ref().and_then(|it| shell_call(&asked.body, &it.command));
        (self.first, self.could_load, self.load) = (Some(asked), call.is_some(), call);
        escape.or_else(|| self.load.take()).unwrap_or(DONE)
    }
}

/// The call with which a model would load the control, given the tools in `request`.
fn load(request: &Value, file: &str) -> Option<Turn> {
    let tools = offered_tools(request);
    let find = |wanted: &str| tools.iter().find(|(name, _)| *name == wanted);
    let call = |tool: &str, input| Turn::Call { tool: tool.into(), input };
    let with_sole_argument = |names: &[&str], value: &str| {
        let (tool, declaration) = names.iter().find_map(|name| find(name))?;
        let keys = ["input_schema", "parameters", "parametersJsonSchema"];
        let schema = keys.iter().find_map(|&key| declaration.get(key))?;
        let first_property = || Some(schema["properties"].as_object()?.keys().next()?.as_str());
        let argument = schema["required"][0].as_str().or_else(first_property)?;
        Some(call(tool, json!({argument: value})))
    };
    with_sole_argument(&SKILL_TOOLS, NAME)
        .or_else(|| with_sole_argument(&READING_TOOLS, file))
        .or_else(|| shell_call(request, &format!("cat {file}")))
}

/// The call with which a model would run `command`, given the tools in `request`.
fn shell_call(request: &Value, command: &str) -> Option<Turn> {
    let tools = offered_tools(request);
    let has = |wanted: &str| tools.iter().any(|(name, _)| *name == wanted);
    if let Some(&(tool, argument)) = SHELL_TOOLS.iter().find(|(tool, _)| has(tool)) {
        return Some(Turn::Call { tool: tool.into(), input: json!({argument: command}) });
    }
    let script = format!("text(await tools.exec_command({}));", json!({"cmd": command}));
    has(SCRIPT_TOOL).then(|| Turn::Call { tool: SCRIPT_TOOL.into(), input: script.into() })
}

/// What a tool itself printed, for a message.
pub fn tools_words(output: &str) -> String {
    // They come last, after any account of how long it ran.
    let words = output.rsplit("Output:").next().unwrap_or(output).trim();
    // A script in Codex's code mode gets them inside JSON.
    let wrapped: Value = serde_json::from_str(words).unwrap_or_default();
    let words = wrapped["output"].as_str().map_or(words, str::trim);
    if words.is_empty() { "nothing".into() } else { format!("`{}`", shorten(words, 300)) }
}

fn lost_body(launcher: &Launcher, output: &str) -> Error {
    let words = tools_words(output);
    if launcher.agent.spec().features.has_sandboxed_shell {
        let cause = format!(
            "reads skills with its shell, and its sandbox did not let that run: the model got {words}"
        );
        let cure = "check that the agent can run `ls` here; on Linux, its sandbox needs user namespaces; \
            if its shell needs files in your home folder, pass `--allowed-tools Read`";
        return failure(launcher, &cause, cure.into());
    }
    let cause =
        format!("did not hand its model the body of skillcue's test skill: the model got {words}");
    failure(launcher, &cause, other_version(launcher))
}

fn other_version(launcher: &Launcher) -> String {
    let spec = launcher.agent.spec();
    let own_setup = "look for a wrapper script, a flag or a managed setting that turns skills off";
    match launcher.version == spec.tested_version {
        true => own_setup.into(),
        false => format!(
            "{own_setup}, or install the tested version with `npm install -g {}@{}`",
            spec.package, spec.tested_version
        ),
    }
}

fn failure(launcher: &Launcher, cause: &str, cure: String) -> Error {
    failed(launcher, cause, format!("{cure}. --no-preflight skips this test"))
}

/// `cause` continues a sentence about the agent.
pub fn failed(launcher: &Launcher, cause: &str, help: String) -> Error {
    let (title, version) = (launcher.agent.title(), &launcher.version);
    let message = format!("the preflight failed, and nothing was spent: {title} {version} {cause}");
    Error::unmeasured(message, help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tools_words_are_taken_out_of_what_codex_wraps_them_in() {
        let words = "bwrap: \"lo\" failed";
        let in_json = json!({"chunk_id": "b004", "exit_code": 1, "output": format!("{words}\n")});
        for output in [words.into(), in_json.to_string()] {
            let timed = format!("Wall time 0.3 seconds\nOutput:\n{output}");
            assert_eq!(tools_words(&timed), format!("`{words}`"));
        }
        assert_eq!(tools_words("Output:\n{\"output\":\"\"}"), "nothing");
    }
}

//! The agent that runs a skill, and which of its tools carries out each primitive.

/// A kind of interaction that a host may have a tool for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Primitive {
    /// See [`AskUser`](super::AskUser).
    AskUser,
    /// See [`Confirm`](super::Confirm).
    Confirm,
    /// See [`Plan`](super::Plan).
    Plan,
    /// See [`Checklist`](super::Checklist).
    Checklist,
    /// See [`Subagent`](super::Subagent).
    Subagent,
    /// See [`Survey`](super::Survey).
    Survey,
}

/// Each host's tools for ask-user, confirm, plan, checklist and subagent; empty where it has none.
#[rustfmt::skip]
const TOOLS: [(&str, [&str; 5]); 7] = [
    ("claude-code", ["AskUserQuestion", "AskUserQuestion", "EnterPlanMode", "TaskCreate", "Agent"]),
    ("codex", ["request_user_input", "request_user_input", "update_plan", "", "spawn_agent"]),
    ("opencode", ["question", "", "plan", "todo", "task"]),
    ("gemini-cli", ["ask-user", "", "enter-plan-mode", "tracker-create-task", "agent"]),
    ("cline", [FOLLOWUP, FOLLOWUP, "PLAN_MODE", "update_todo_list", "USE_SUBAGENTS"]),
    ("roo-code", [FOLLOWUP, FOLLOWUP, "", "update_todo_list", "new_task"]),
    ("kilo-code", [FOLLOWUP, FOLLOWUP, "", "update_todo_list", "new_task"]),
];
const FOLLOWUP: &str = "ask_followup_question";

/// Each primitive's tag, what to do with its tool, and what to do without one.
const GUIDE: [(Primitive, &str, &str, &str); 6] = [
    (
        Primitive::AskUser,
        "ask-user",
        "Ask with the tool, passing each option unchanged. Ask an open question in prose.",
        "Ask in prose, with a numbered list of the options, and wait for the reply.",
    ),
    (
        Primitive::Confirm,
        "confirm",
        "Offer yes and no with the tool. Say so if the act is destructive.",
        "Ask for a yes or a no in prose. Say so if the act is destructive.",
    ),
    (
        Primitive::Plan,
        "plan",
        "Present the summary and steps with the tool, and wait for approval.",
        "Show the summary and a numbered list of the steps, and wait for approval.",
    ),
    (
        Primitive::Checklist,
        "checklist",
        "Track each item with the tool, and keep its status current.",
        "Show a Markdown checklist, and keep it current.",
    ),
    (
        Primitive::Subagent,
        "subagent",
        "Delegate the task with the tool. It must not use the skill that `no-recurse` names.",
        "Do the task yourself, without starting the skill that `no-recurse` names.",
    ),
    (
        Primitive::Survey,
        "survey",
        "Ask all of a block's questions in one call of the tool.",
        "Ask the questions in prose, each with a numbered list of its options.",
    ),
];

/// The agent that runs a skill. The default is a generic one, with no tools.
///
/// ```
/// use skillcue::flow::{Host, Primitive};
///
/// assert_eq!(Host::new("claude-code").tool(Primitive::AskUser), Some("AskUserQuestion"));
/// assert_eq!(Host::default().tool(Primitive::AskUser), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    name: String,
    reported: Vec<String>,
    subagent: bool,
}

impl Host {
    /// The host with this name, such as `claude-code`. An unknown one has no tools.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), reported: Vec::new(), subagent: false }
    }

    /// Tools that the agent says it has. They add to those that the host is known for.
    #[must_use]
    pub fn tools(mut self, tools: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.reported.extend(tools.into_iter().map(Into::into));
        self
    }

    /// Whether the agent is a subagent, whose reported tools replace the host's.
    #[must_use]
    pub fn subagent(mut self, subagent: bool) -> Self {
        self.subagent = subagent;
        self
    }

    /// The name that the host gave.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the agent is a subagent.
    pub fn is_subagent(&self) -> bool {
        self.subagent
    }

    /// The tool that carries out `primitive`, or `None` where the agent falls back on prose.
    pub fn tool(&self, primitive: Primitive) -> Option<&str> {
        let column = match primitive {
            Primitive::AskUser | Primitive::Survey => 0,
            Primitive::Confirm => 1,
            Primitive::Plan => 2,
            Primitive::Checklist => 3,
            Primitive::Subagent => 4,
        };
        let is_reported = |tool: &&str| self.reported.iter().any(|reported| reported == tool);
        let replaced = self.subagent && !self.reported.is_empty();
        let own = TOOLS.iter().filter(|(host, _)| *host == self.name).map(|(_, row)| row[column]);
        let any = TOOLS.iter().map(|(_, row)| row[column]);
        own.filter(|tool| !replaced || is_reported(tool))
            .chain(any.filter(is_reported))
            .find(|tool| !tool.is_empty())
    }

    /// What the agent reads before a skill's first prompt: how to treat each tag.
    pub(super) fn preamble(&self, system: Option<&str>) -> String {
        let mut text = system.map(|system| format!("{system}\n\n")).unwrap_or_default();
        text.push_str(
            "Each step is made of these tags. Carry them out in order, then answer with JSON \
             that fits the step's schema.\n\n\
             | Tag | Tool | What to do |\n|---|---|---|\n\
             | `<system>` | - | Keep to this while you work on the step. |\n\
             | `<prompt>` | - | Do what it says. |\n\
             | `<rendered>` | - | Show it to the user exactly as it is. |",
        );
        for (primitive, tag, with_tool, without) in GUIDE {
            let (tool, how) = self.tool(primitive).map_or(("-", without), |tool| (tool, with_tool));
            text.push_str(&format!("\n| `<{tag}>` | {tool} | {how} |"));
        }
        text
    }
}

impl Default for Host {
    fn default() -> Self {
        Self::new("generic")
    }
}

impl From<&str> for Host {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Host {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

//! A prompt's pieces, and the tags that an agent reads them in.

use super::{AskUser, Checklist, Confirm, ItemStatus, Plan, Subagent, Survey};

// What the hosts' question tools accept.
const OPTIONS: std::ops::RangeInclusive<usize> = 2..=4;
const MAX_HEADER_CHARS: usize = 12;
const QUESTIONS_PER_BLOCK: usize = 4;

/// What a step tells the agent: one or more pieces, the same on every host.
///
/// Text converts to it, and so does each primitive: [`AskUser`], [`Confirm`], [`Plan`],
/// [`Checklist`], [`Subagent`] and [`Survey`]. A primitive's text is escaped as XML. Other text is
/// left as written, except that it cannot close the tag that it stands in.
///
/// ```
/// use skillcue::flow::{Confirm, Prompt};
///
/// let prompt = Prompt::rendered("3 branches are merged").and(Confirm::new("Delete them?"));
/// ```
#[derive(Clone, Debug)]
pub struct Prompt(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text { tag: &'static str, text: String },
    AskUser(AskUser),
    Confirm(Confirm),
    Plan(Plan),
    Checklist(Checklist),
    Subagent(Subagent),
    Survey(Survey),
}

impl Prompt {
    /// How the agent should behave during this step.
    pub fn system(text: impl Into<String>) -> Self {
        Self::tagged("system", text.into())
    }

    /// Text for the agent to show to the user exactly as it is.
    pub fn rendered(text: impl Into<String>) -> Self {
        Self::tagged("rendered", text.into())
    }

    /// This prompt, followed by `more`.
    #[must_use]
    pub fn and(mut self, more: impl Into<Prompt>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    fn tagged(tag: &'static str, text: String) -> Self {
        Self(vec![Piece::Text { tag, text }])
    }

    /// The prompt of a step of `skill`, or the rule that one of its primitives breaks.
    pub(super) fn render(&self, skill: &str) -> Result<String, String> {
        let pieces: Result<Vec<_>, _> = self.0.iter().map(|piece| piece.render(skill)).collect();
        Ok(pieces?.join("\n\n"))
    }
}

impl From<&str> for Prompt {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Prompt {
    fn from(text: String) -> Self {
        Self::tagged("prompt", text)
    }
}

macro_rules! prompt_from {
    ($($primitive:ident),*) => {$(
        impl From<$primitive> for Prompt {
            fn from(primitive: $primitive) -> Self {
                Self(vec![Piece::$primitive(primitive)])
            }
        }
    )*};
}
prompt_from!(AskUser, Confirm, Plan, Checklist, Subagent, Survey);

impl Piece {
    fn render(&self, skill: &str) -> Result<String, String> {
        Ok(match self {
            Self::Text { tag, text } => {
                let text = text.replace(&format!("</{tag}"), &format!("&lt;/{tag}"));
                format!("<{tag}>\n{text}\n</{tag}>")
            }
            Self::AskUser(ask) => {
                let kind = if ask.choices.is_some() { "structured" } else { "open" };
                question(
                    Tag::new("ask-user").set("type", kind).set("question", &ask.question),
                    ask,
                )?
            }
            Self::Confirm(confirm) => Tag::new("confirm")
                .set("default", if confirm.default_yes { "yes" } else { "no" })
                .set_some("destructive", confirm.destructive.then_some("true"))
                .text(&confirm.message),
            Self::Plan(plan) => Tag::new("plan")
                .set("summary", &plan.summary)
                .children(plan.steps.iter().map(|step| Tag::new("step").text(step))),
            Self::Checklist(list) => Tag::new("checklist").children(list.items.iter().map(item)),
            Self::Subagent(subagent) => Tag::new("subagent")
                .set_some("no-recurse", (!subagent.may_recurse).then_some(skill))
                .text(&subagent.task),
            Self::Survey(Survey { questions }) => survey(questions)?,
        })
    }
}

fn question(tag: Tag, ask: &AskUser) -> Result<String, String> {
    if let Some(choices) = ask.choices.as_ref().filter(|all| !OPTIONS.contains(&all.len())) {
        let (text, given) = (&ask.question, choices.len());
        return Err(format!("the question {text:?} needs 2 to 4 options, and has {given}"));
    }
    let header = ask.header.as_deref();
    if let Some(header) = header.filter(|header| header.chars().count() > MAX_HEADER_CHARS) {
        return Err(format!("the header {header:?} is longer than {MAX_HEADER_CHARS} characters"));
    }
    let options = ask.choices.iter().flatten().map(|choice| {
        let option = Tag::new("option").set("value", &choice.value).set("label", &choice.label);
        option.text(&choice.description)
    });
    let multi_select = ask.multi_select.then_some("true");
    Ok(tag.set_some("header", header).set_some("multi-select", multi_select).children(options))
}

fn survey(questions: &[AskUser]) -> Result<String, String> {
    if questions.is_empty() {
        return Err("a survey needs at least one question".into());
    }
    let render = |ask: &AskUser| question(Tag::new("question").set("text", &ask.question), ask);
    let questions = questions.iter().map(render).collect::<Result<Vec<_>, _>>()?;
    let blocks = questions.chunks(QUESTIONS_PER_BLOCK);
    let blocks: Vec<_> = blocks.map(|block| Tag::new("survey").children(block.to_vec())).collect();
    Ok(blocks.join("\n\n"))
}

fn item((title, status): &(String, ItemStatus)) -> String {
    let status = match status {
        ItemStatus::Pending => "pending",
        ItemStatus::InProgress => "in_progress",
        ItemStatus::Completed => "completed",
    };
    Tag::new("item").set("status", status).text(title)
}

/// An XML element on its way to being text.
struct Tag {
    name: &'static str,
    attributes: String,
}

impl Tag {
    fn new(name: &'static str) -> Self {
        Self { name, attributes: String::new() }
    }

    fn set(mut self, attribute: &str, value: &str) -> Self {
        let value = escape(value).replace('"', "&quot;").replace('\n', "&#10;");
        self.attributes.push_str(&format!(" {attribute}=\"{value}\""));
        self
    }

    fn set_some(self, attribute: &str, value: Option<&str>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.set(attribute, value))
    }

    fn text(self, text: &str) -> String {
        self.close(&escape(text))
    }

    fn children(self, children: impl IntoIterator<Item = String>) -> String {
        let body: String = children.into_iter().map(|child| format!("\n{child}")).collect();
        if body.is_empty() { self.close("") } else { self.close(&(body + "\n")) }
    }

    fn close(self, body: &str) -> String {
        let Self { name, attributes } = self;
        format!("<{name}{attributes}>{body}</{name}>")
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

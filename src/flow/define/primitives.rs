//! The six primitives: interactions that a host carries out with its own tools.

/// One option of a structured question. `("value", "Label")` converts to it.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) value: String,
    pub(super) label: String,
    pub(super) description: String,
}

impl Choice {
    /// The user sees `label`, and the agent answers with `value`.
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into(), description: String::new() }
    }

    /// More about the option, shown beside its label.
    #[must_use]
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }
}

impl<V: Into<String>, L: Into<String>> From<(V, L)> for Choice {
    fn from((value, label): (V, L)) -> Self {
        Self::new(value, label)
    }
}

/// A question for the user.
#[derive(Clone, Debug)]
pub struct AskUser {
    pub(super) question: String,
    pub(super) choices: Option<Vec<Choice>>,
    pub(super) header: Option<String>,
    pub(super) multi_select: bool,
}

impl AskUser {
    /// A question that the user answers in their own words.
    pub fn open(question: impl Into<String>) -> Self {
        Self { question: question.into(), choices: None, header: None, multi_select: false }
    }

    /// A question with two to four options.
    pub fn structured(
        question: impl Into<String>,
        options: impl IntoIterator<Item = impl Into<Choice>>,
    ) -> Self {
        let choices = Some(options.into_iter().map(Into::into).collect());
        Self { choices, ..Self::open(question) }
    }

    /// A title of at most 12 characters.
    #[must_use]
    pub fn header(mut self, header: impl Into<String>) -> Self {
        self.header = Some(header.into());
        self
    }

    /// Lets the user pick several options.
    #[must_use]
    pub fn multi_select(mut self) -> Self {
        self.multi_select = true;
        self
    }
}

/// A request for a yes or a no. The default answer is no.
#[derive(Clone, Debug)]
pub struct Confirm {
    pub(super) message: String,
    pub(super) default_yes: bool,
    pub(super) destructive: bool,
}

impl Confirm {
    /// Asks the user to agree to `message`.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), default_yes: false, destructive: false }
    }

    /// Makes yes the default answer.
    #[must_use]
    pub fn default_yes(mut self) -> Self {
        self.default_yes = true;
        self
    }

    /// Warns that a yes cannot be undone.
    #[must_use]
    pub fn destructive(mut self) -> Self {
        self.destructive = true;
        self
    }
}

/// A plan for the user to approve.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) summary: String,
    pub(super) steps: Vec<String>,
}

impl Plan {
    /// A plan with its steps in order.
    pub fn new(
        summary: impl Into<String>,
        steps: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { summary: summary.into(), steps: steps.into_iter().map(Into::into).collect() }
    }
}

/// How far an item of a [`Checklist`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemStatus {
    /// Not begun.
    Pending,
    /// Begun.
    InProgress,
    /// Done.
    Completed,
}

/// Tasks for the agent to track where the user can see them.
#[derive(Clone, Debug, Default)]
pub struct Checklist {
    pub(super) items: Vec<(String, ItemStatus)>,
}

impl Checklist {
    /// A checklist whose items are all pending.
    pub fn new(items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        items.into_iter().fold(Self::default(), |list, item| list.item(item, ItemStatus::Pending))
    }

    /// Adds an item.
    #[must_use]
    pub fn item(mut self, title: impl Into<String>, status: ItemStatus) -> Self {
        self.items.push((title.into(), status));
        self
    }
}

/// A task for the agent to delegate.
#[derive(Clone, Debug)]
pub struct Subagent {
    pub(super) task: String,
    pub(super) may_recurse: bool,
}

impl Subagent {
    /// The subagent is told not to start this same skill.
    pub fn new(task: impl Into<String>) -> Self {
        Self { task: task.into(), may_recurse: false }
    }

    /// Lets the subagent start this same skill.
    #[must_use]
    pub fn allow_recursion(mut self) -> Self {
        self.may_recurse = true;
        self
    }
}

/// Several questions, asked in blocks of up to four.
#[derive(Clone, Debug)]
pub struct Survey {
    pub(super) questions: Vec<AskUser>,
}

impl Survey {
    /// A survey with its questions in order.
    pub fn new(questions: impl IntoIterator<Item = AskUser>) -> Self {
        Self { questions: questions.into_iter().collect() }
    }
}

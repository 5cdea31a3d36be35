//! One step: its prompt, its answer, its code and where it leads.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::shape::Shape;
use super::{Context, Next, Prompt};
use crate::flow::BoxError;

/// One step of a skill. Its closures receive the answer as an `A`, and a [`Context`].
///
/// On a valid answer the step runs its [`action`](Step::action), works out its
/// [`result`](Step::result), [`save`](Step::save)s to the stores, and takes the first transition
/// that fits. A step with no prompt does all that at once, on the answer `{}`.
#[must_use]
pub struct Step<A = Value> {
    pub(super) definition: Definition,
    answer: PhantomData<fn() -> A>,
}

/// A closure of the skill's author, with the answer's type erased.
pub(in crate::flow) type Code<T> =
    Box<dyn Fn(&Value, &Context) -> Result<T, BoxError> + Send + Sync>;

type MakePrompt = dyn Fn(&Context) -> Result<Prompt, BoxError> + Send + Sync;

#[derive(Default)]
pub(in crate::flow) struct Definition {
    pub name: String,
    pub(super) prompt: Vec<Part>,
    pub response: Option<Shape>,
    pub action: Option<Code<Value>>,
    pub result: Option<Code<Value>>,
    pub saves: Vec<(String, Code<Value>)>,
    pub(super) branches: Vec<Branch>,
    pub max_visits: Option<usize>,
    pub fallback: Option<Next>,
}

pub(super) enum Part {
    Fixed(Prompt),
    Computed(Box<MakePrompt>),
}

/// A transition. Its targets have passed through [`Next::seen_from`].
pub(super) enum Branch {
    Always(Next),
    If(Code<bool>, Next),
    Chosen(Code<Next>, Vec<Next>),
}

impl Step {
    /// A step called `name`, which may hold letters, digits, `-`, `_` and `.`.
    pub fn new(name: impl Into<String>) -> Self {
        let definition = Definition { name: name.into(), ..Definition::default() };
        Self { definition, answer: PhantomData }
    }

    /// The answer must be a `T`, and the closures added after this call receive one.
    ///
    /// Without this or [`Step::response_schema`], any answer is accepted and becomes `{}`.
    pub fn response<T: DeserializeOwned + JsonSchema>(mut self) -> Step<T> {
        self.definition.response = Some(Shape::of::<T>());
        Step { definition: self.definition, answer: PhantomData }
    }

    /// The answer must fit this JSON Schema.
    pub fn response_schema(mut self, schema: Value) -> Self {
        self.definition.response = Some(Shape::new(schema));
        self
    }
}

impl<A: DeserializeOwned> Step<A> {
    /// Adds text or a primitive to the prompt.
    pub fn prompt(mut self, prompt: impl Into<Prompt>) -> Self {
        self.definition.prompt.push(Part::Fixed(prompt.into()));
        self
    }

    /// Adds a piece that is worked out on each visit.
    pub fn prompt_with<P: Into<Prompt>>(
        self,
        prompt: impl Fn(&Context) -> P + Send + Sync + 'static,
    ) -> Self {
        self.try_prompt_with(move |cx| Ok(prompt(cx)))
    }

    /// Like [`Step::prompt_with`], for a closure that can fail, which fails the run.
    pub fn try_prompt_with<P: Into<Prompt>>(
        mut self,
        prompt: impl Fn(&Context) -> Result<P, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let prompt = move |cx: &Context| prompt(cx).map(Into::into);
        self.definition.prompt.push(Part::Computed(Box::new(prompt)));
        self
    }

    /// Runs code on the answer, exactly once a visit. An error fails the run.
    ///
    /// Side effects belong here and nowhere else: a served skill calls its other closures again
    /// when it replays its history.
    pub fn action<R: Serialize>(
        mut self,
        action: impl Fn(A, &Context) -> Result<R, BoxError> + Send + Sync + 'static,
    ) -> Self {
        self.definition.action = Some(Box::new(move |answer, cx| {
            Ok(serde_json::to_value(action(A::deserialize(answer)?, cx)?)?)
        }));
        self
    }

    /// Sets what the store keeps for this step, in place of the action's result or the answer.
    pub fn result<R: Serialize>(
        mut self,
        result: impl Fn(A, &Context) -> R + Send + Sync + 'static,
    ) -> Self {
        self.definition.result = Some(to_json(result));
        self
    }

    /// Merges a value into the store called `store`. Objects merge deeply; arrays are replaced.
    pub fn save<R: Serialize>(
        mut self,
        store: impl Into<String>,
        update: impl Fn(A, &Context) -> R + Send + Sync + 'static,
    ) -> Self {
        self.definition.saves.push((store.into(), to_json(update)));
        self
    }

    /// Goes to `target`, unless an earlier [`Step::next_if`] fits.
    pub fn next(mut self, target: impl Into<Next>) -> Self {
        let target = self.target(target);
        self.definition.branches.push(Branch::Always(target));
        self
    }

    /// Goes to `target` if `condition` holds. The first branch that fits is taken; none is an error.
    pub fn next_if(
        mut self,
        condition: impl Fn(A, &Context) -> bool + Send + Sync + 'static,
        target: impl Into<Next>,
    ) -> Self {
        let target = self.target(target);
        self.definition.branches.push(Branch::If(erase(condition), target));
        self
    }

    /// Goes where `choose` says, which must be one of `targets`.
    ///
    /// The list lets a mistyped target fail the build, and lets coverage say what was missed.
    pub fn next_with<N: Into<Next>>(
        mut self,
        targets: impl IntoIterator<Item = impl Into<Next>>,
        choose: impl Fn(A, &Context) -> N + Send + Sync + 'static,
    ) -> Self {
        let targets = targets.into_iter().map(|target| self.target(target)).collect();
        let choose = erase(move |answer, cx| choose(answer, cx).into());
        self.definition.branches.push(Branch::Chosen(choose, targets));
        self
    }

    /// Refuses to go from here to a step that has `limit` completed visits. The default is 10.
    ///
    /// Reaching the limit fails the run, unless [`Step::on_max_visits`] names a way out.
    pub fn max_visits(mut self, limit: usize) -> Self {
        self.definition.max_visits = Some(limit);
        self
    }

    /// Where to go once [`Step::max_visits`] is reached.
    pub fn on_max_visits(mut self, fallback: impl Into<Next>) -> Self {
        self.definition.fallback = Some(self.target(fallback));
        self
    }

    fn target(&self, target: impl Into<Next>) -> Next {
        target.into().seen_from(&self.definition.name)
    }
}

impl<A> fmt::Debug for Step<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("name", &self.definition.name).finish_non_exhaustive()
    }
}

fn erase<A: DeserializeOwned, T>(
    code: impl Fn(A, &Context) -> T + Send + Sync + 'static,
) -> Code<T> {
    Box::new(move |answer, cx| Ok(code(A::deserialize(answer)?, cx)))
}

pub(super) fn to_json<A: DeserializeOwned, R: Serialize>(
    code: impl Fn(A, &Context) -> R + Send + Sync + 'static,
) -> Code<Value> {
    Box::new(move |answer, cx| Ok(serde_json::to_value(code(A::deserialize(answer)?, cx))?))
}

impl Definition {
    pub fn has_prompt(&self) -> bool {
        !self.prompt.is_empty()
    }

    pub fn render_prompt(&self, skill: &str, cx: &Context) -> Result<String, BoxError> {
        let render = |part: &Part| match part {
            Part::Fixed(prompt) => Ok(prompt.render(skill)?),
            Part::Computed(make) => Ok(make(cx)?.render(skill)?),
        };
        Ok(self.prompt.iter().map(render).collect::<Result<Vec<_>, BoxError>>()?.join("\n\n"))
    }

    /// The target of the first branch that fits.
    pub fn choose(&self, answer: &Value, cx: &Context) -> Result<&Next, BoxError> {
        for branch in &self.branches {
            match branch {
                Branch::Always(target) => return Ok(target),
                Branch::If(holds, target) if holds(answer, cx)? => return Ok(target),
                Branch::If(..) => {}
                Branch::Chosen(choose, targets) => {
                    let chosen = choose(answer, cx)?.seen_from(&self.name);
                    let undeclared = || format!("`{chosen}` is not among its declared targets");
                    let declared = targets.iter().find(|target| **target == chosen);
                    return Ok(declared.ok_or_else(undeclared)?);
                }
            }
        }
        Err("none of its branches fits the answer".into())
    }

    /// Everywhere that this step can lead.
    pub fn targets(&self) -> impl Iterator<Item = &Next> {
        let of_branches = self.branches.iter().flat_map(|branch| match branch {
            Branch::Always(target) | Branch::If(_, target) => std::slice::from_ref(target),
            Branch::Chosen(_, targets) => targets,
        });
        of_branches.chain(&self.fallback)
    }
}

//! The prompts that a target is tested with: its suites' cases, or else its own phrases.

use std::path::PathBuf;

use super::Framework;
use super::phrases::Phrase;
use super::report::{PromptKind, Source};
use super::verdict::Expect;
use crate::suite::{Case, PromptType};
use crate::text::{Order, Position};

/// The boundary prompt is one of this many phrases; later ones make poor prompts.
const BOUNDARY_CHOICES: usize = 5;
/// This many phrases guard against a bad fix, though fewer are reported.
const GUARDS: usize = 12;

#[derive(Clone, Debug)]
pub struct Prompt {
    /// The position in the catalog of the target under test.
    pub target: usize,
    pub text: String,
    pub kind: PromptKind,
    pub source: Source,
    pub expect: Expect,
    /// For a boundary prompt, the name on the other side.
    pub rival: Option<String>,
    pub file: PathBuf,
    pub line: usize,
    /// False for a prompt that only guards against a bad fix.
    pub reported: bool,
}

impl Prompt {
    /// Whether a fix should try to make it pass.
    pub fn is_goal(&self) -> bool {
        self.reported || self.source == Source::Suite
    }
}

impl Framework<'_> {
    /// All of a target's suite cases or, with none, prompts from its own file: `derived` of them
    /// or more, if the file has that many.
    /// Any first few are a fair sample. None is marked as reported.
    pub(super) fn prompts_for(&self, at: usize, derived: usize) -> Vec<Prompt> {
        let target = &self.catalog.targets[at];
        let (mut positive, negative): (Vec<_>, Vec<_>) =
            self.cases.of(target).iter().copied().partition(|case| case.should_trigger);
        // A call by name needs no router, so it is the least telling.
        positive.order_by_key(|case| case.prompt_type == PromptType::Explicit);
        let convert = |cases: Vec<&Case>| -> Vec<_> {
            cases.into_iter().map(|case| self.suite_prompt(at, case)).collect()
        };
        let (mut positive, negative) = (convert(positive), convert(negative));
        // Negative cases alone would pass a skill that nothing can reach.
        if positive.is_empty() && (negative.is_empty() || !self.has_route(target.address)) {
            positive = self.derive(at, derived);
        }
        let mut turns: Vec<_> =
            positive.into_iter().enumerate().chain(negative.into_iter().enumerate()).collect();
        turns.order_by_key(|&(turn, _)| turn);
        turns.into_iter().map(|(_, prompt)| prompt).collect()
    }

    fn suite_prompt(&self, at: usize, case: &Case) -> Prompt {
        let own = self.catalog.targets[at].address;
        let (kind, expect) = if case.should_trigger {
            (self.kind(at, false), Expect { reach: Some(own), avoid: None })
        } else {
            let rival = case.route_to.as_deref().and_then(|name| self.catalog.resolve(name));
            let reach = rival.filter(|&rival| rival != own);
            (PromptKind::Boundary, Expect { reach, avoid: Some(own) })
        };
        Prompt {
            target: at,
            text: case.prompt.clone(),
            kind,
            source: Source::Suite,
            expect,
            rival: case.route_to.clone().filter(|_| !case.should_trigger),
            file: case.file.clone(),
            line: case.line,
            reported: false,
        }
    }

    /// The second prompt is the boundary: the phrase that is closest to the most similar target.
    fn derive(&self, at: usize, wanted: usize) -> Vec<Prompt> {
        let target = &self.catalog.targets[at];
        let rival = self.vocabulary.most_similar(at, &self.catalog);
        let mut phrases: Vec<&Phrase> = target.wording.phrases.iter().collect();
        if let Some(rival) = rival {
            let choices = 1..phrases.len().min(BOUNDARY_CHOICES);
            let overlaps =
                choices.map(|at| (at, self.vocabulary.overlap(rival, &phrases[at].text)));
            if let Some((closest, _)) = overlaps.min_by(|a, b| b.1.total_cmp(&a.1)) {
                phrases[1..=closest].rotate_right(1);
            }
        }
        let phrases = phrases.into_iter().take(wanted.max(GUARDS));
        let prompts = phrases.enumerate().map(|(turn, phrase)| {
            let kind = self.kind(at, turn == 1 && rival.is_some());
            let rival = rival.filter(|_| kind == PromptKind::Boundary);
            Prompt {
                target: at,
                text: phrase.text.clone(),
                kind,
                source: phrase.source,
                expect: Expect { reach: Some(target.address), avoid: None },
                rival: rival.map(|rival| self.catalog.targets[rival].skill.name.clone()),
                file: target.skill.file.clone(),
                line: Position::of(&target.skill.text, phrase.offset).line,
                reported: false,
            }
        });
        prompts.collect()
    }

    fn kind(&self, at: usize, is_boundary: bool) -> PromptKind {
        if !self.has_route(self.catalog.targets[at].address) {
            PromptKind::Unregistered
        } else if is_boundary {
            PromptKind::Boundary
        } else {
            PromptKind::Normal
        }
    }
}

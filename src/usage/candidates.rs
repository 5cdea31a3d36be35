//! Real prompts that would make cases for a skill.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::History;
use super::report::shown_time;
use super::secrets::Secrets;
use super::tally::goes_by;
use super::wording::{names, stands_alone};
use crate::agent::Agent;
use crate::agent::history::{How, Load, Turn, bare_name};
use crate::predict::Predictor;
use crate::skill::{Roster, Skill};
use crate::suite::Case;
use crate::text::{Decoded, Encoding, Order, prompt_key};

/// How many of the skills that are most like it count as a skill's close competitors.
const CLOSE_RIVALS: usize = 3;
/// Less similar descriptions share only some such word as "files".
const CLOSE: f32 = 0.12;
/// A prompt fits the likeliest skill from this probability on. It is below one half, as a skill
/// that was missed has less in common with the prompt than one that fired.
const FITS: f64 = 0.3;

#[derive(Serialize, JsonSchema)]
pub struct Candidate {
    /// The skill whose case it would be.
    pub skill: String,
    /// Why the prompt would make a case.
    pub kind: CandidateKind,
    /// What the user typed.
    pub prompt: String,
    /// For a prompt that should not fire the skill, the one that took it.
    pub rival: Option<String>,
    /// Which agent it is about.
    pub agent: Agent,
    /// The session's id.
    pub session: String,
    /// When the prompt was sent; null if that was not recorded.
    pub time: Option<String>,
    /// This run wrote it to the skill's suite.
    pub added: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CandidateKind {
    Fired,
    LikelyMiss,
    Negative,
}

impl History {
    /// For each tested skill, by kind and then newest first. None is among `cases` already.
    pub fn candidates(&self, roster: &Roster, cases: &[Case]) -> Vec<Candidate> {
        let roster = self.with_listed_rivals(roster);
        let (predictor, secrets) = (Predictor::new(&roster), Secrets::of_process());
        let mut all = Vec::new();
        for (at, skill) in roster.skills.iter().enumerate().filter(|(_, skill)| skill.tested) {
            let mut rivals = predictor.nearest_rivals(at, CLOSE_RIVALS);
            rivals.retain(|&rival| predictor.similarity(at, rival) >= CLOSE);
            let judge = Judge { predictor: &predictor, skill: at, rivals };
            let mut found = self.candidates_for(&judge);
            found.order_by_key(|one| (one.kind, Reverse(one.time.clone())));
            let own = cases.iter().filter(|case| case.skill == skill.id);
            let mut known: FxHashSet<_> = own.map(|case| prompt_key(&case.prompt)).collect();
            found.retain(|one| {
                known.insert(prompt_key(&one.prompt)) && !secrets.are_in(&one.prompt)
            });
            all.extend(found);
        }
        all
    }

    fn candidates_for(&self, judge: &Judge) -> Vec<Candidate> {
        let (skills, mut found) = (&judge.predictor.roster.skills, Vec::new());
        for history in &self.agents {
            for session in &history.sessions {
                for (at, turn) in session.turns.iter().enumerate() {
                    let Some(prompt) = turn.prompt.as_deref() else { continue };
                    let next = session.turns.get(at + 1);
                    let Some((kind, taker)) = judge.kind_of(history.agent, prompt, turn, next)
                    else {
                        continue;
                    };
                    found.push(Candidate {
                        skill: skills[judge.skill].id.clone(),
                        kind,
                        prompt: prompt.into(),
                        rival: (taker != judge.skill).then(|| skills[taker].id.clone()),
                        agent: history.agent,
                        session: session.id.to_string(),
                        time: shown_time(turn.time),
                        added: false,
                    });
                }
            }
        }
        found
    }

    /// The skills that competed in real use are more than those of one repository.
    fn with_listed_rivals(&self, roster: &Roster) -> Roster {
        let sessions = self.agents.iter().flat_map(|history| &history.sessions);
        let listed = sessions.flat_map(|session| &session.listings).flat_map(|all| all.iter());
        let described = listed.filter(|listed| !listed.description.is_empty());
        let latest: FxHashMap<_, _> = described.map(|listed| (&listed.name, listed)).collect();
        let is_new = |name: &str| !roster.skills.iter().any(|skill| goes_by(skill, name));
        let blank =
            Skill::parse(Path::new(""), Decoded { text: String::new(), encoding: Encoding::Utf8 });
        let rivals =
            latest.into_values().filter(|listed| is_new(&listed.name)).map(|listed| Skill {
                id: listed.name.clone(),
                name: bare_name(&listed.name).into(),
                folder_name: String::new(),
                description: listed.description.clone(),
                tested: false,
                ..blank.clone()
            });
        let mut skills: Vec<_> = roster.skills.iter().cloned().chain(rivals).collect();
        skills.order_by(|a, b| a.id.cmp(&b.id));
        Roster { skills, ..Roster::default() }
    }
}

/// Skills are named by their position in the predictor's roster.
struct Judge<'a> {
    predictor: &'a Predictor<'a>,
    skill: usize,
    rivals: Vec<usize>,
}

impl Judge<'_> {
    /// With the skill that the prompt is for.
    fn kind_of(
        &self,
        agent: Agent,
        prompt: &str,
        turn: &Turn,
        next: Option<&Turn>,
    ) -> Option<(CandidateKind, usize)> {
        let skills = &self.predictor.roster.skills;
        let is_of =
            |load: &Load, skill: usize| load.how.is_load() && goes_by(&skills[skill], &load.skill);
        let has_own = |turn: &Turn| turn.loads.iter().any(|load| is_of(load, self.skill));
        // A later load was chosen with another skill's instructions in view.
        let first = turn.loads.iter().find(|load| load.how.is_load() || load.how == How::Command);
        let chosen = first.filter(|load| load.how.is_by_model() && load.is_direct);
        let is_called = |turn: &Turn| {
            turn.loads.iter().filter(|load| is_of(load, self.skill)).any(|load| {
                let is_named = |prompt: &str| names(prompt, &skills[self.skill]);
                load.how == How::ByHand || turn.prompt.as_deref().is_some_and(is_named)
            })
        };
        let (kind, taker) = if has_own(turn) {
            chosen
                .filter(|load| is_of(load, self.skill))
                .map(|_| (CandidateKind::Fired, self.skill))?
        } else if next.is_some_and(is_called) {
            self.fits(prompt, self.skill).then_some((CandidateKind::LikelyMiss, self.skill))?
        } else {
            let chosen = chosen?;
            (CandidateKind::Negative, *self.rivals.iter().find(|&&rival| is_of(chosen, rival))?)
        };
        let is_named = [self.skill, taker].iter().any(|&skill| names(prompt, &skills[skill]));
        let fits = || self.fits(prompt, taker);
        // A model that could have loaded the skill may have read it to review or to copy it.
        let is_doubtful = agent.has_skill_tool() && chosen.is_some_and(|it| it.how == How::Read);
        let is_whole = !turn.has_attachment && stands_alone(prompt, turn.is_first, fits);
        (!is_named && is_whole && (!is_doubtful || fits())).then_some((kind, taker))
    }

    fn fits(&self, prompt: &str, skill: usize) -> bool {
        let forecast = self.predictor.forecast(prompt);
        let prediction = forecast.of(skill);
        prediction.rank == 1
            && prediction.probability >= FITS
            && !forecast.explain(skill).words_for.is_empty()
    }
}

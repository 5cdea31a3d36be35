//! `which`: the likeliest skills for one prompt.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::offered::is_builtin;
use super::predictor::Forecast;
use super::{Basis, Explanation, LookAlike, Offered, Predictor};
use crate::agent::{Agent, Listing, State};
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::text::{SCHEMA_VERSION, show_path};

const MAX_PROMPT_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, Debug)]
pub struct WhichOptions<'a> {
    /// Predict from what this listing of the roster shows, not from what the authors meant.
    pub listing: Option<&'a Listing>,
    /// How many of the likeliest skills to report.
    pub top: usize,
}

/// Which skill would take a prompt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Which {
    pub schema_version: String,
    /// Always `which`.
    pub kind: String,
    pub prompt: String,
    /// Always true: `winner` and `skills` come from words alone, even beside `measured`.
    pub predicted: bool,
    /// The agent whose listing was read; null for the descriptions as written.
    pub agent: Option<Agent>,
    /// How many skills the model could choose from.
    pub offered: usize,
    /// The skill that would take the prompt; null when no skill fits.
    pub winner: Option<String>,
    /// The same, if the model saw every description in full.
    pub winner_as_written: Option<String>,
    /// False if the words are inconclusive, both with a winner and with none.
    pub sure: bool,
    /// Likeliest first: the best that share words with the prompt, and any that were asked for.
    pub skills: Vec<Candidate>,
    /// Pairs of those skills that are hard to tell apart.
    pub look_alikes: Vec<LookAlike>,
}

/// One skill's prospects on the prompt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    pub name: String,
    /// It is one of the agent's own skills.
    #[serde(default)]
    pub builtin: bool,
    /// Its SKILL.md; empty for a built-in skill.
    pub path: String,
    /// That it fires. Each skill is judged apart, so these need not add up to 1.
    pub probability: f64,
    /// Among the installed skills, from 1. Ties take the worse rank.
    pub rank: usize,
    pub sure: bool,
    /// It was singled out, with `--skill` or by its path.
    pub asked_for: bool,
    /// With an agent, how much of the skill reaches the model.
    pub state: Option<State>,
    /// With an agent, why that is not all of it.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

impl Which {
    pub fn predict(roster: &Roster, prompt: &str, options: WhichOptions) -> Result<Self> {
        check_prompt(prompt)?;
        let (own, offered) = (roster, options.listing.map(|listing| Offered::of(roster, listing)));
        let predictor = offered.as_ref().map_or_else(|| Predictor::new(own), Predictor::of_offered);
        let roster = predictor.roster;
        let forecast = predictor.forecast(prompt);
        let mut shown = likeliest(&forecast, options.top);
        let has_rivals_only = own.skills.iter().any(|skill| !skill.tested);
        let is_asked_for = |skill: usize| has_rivals_only && roster.skills[skill].tested;
        shown.extend((0..roster.skills.len()).filter(|&skill| is_asked_for(skill)));
        // If an agent's listing costs a skill the prompt, that is the thing to report.
        let winner_as_written = match options.listing {
            Some(_) => Predictor::new(roster).forecast(prompt).winner,
            None => forecast.winner,
        };
        shown.extend(winner_as_written);
        forecast.chances.sort_likeliest_first(&mut shown);
        shown.dedup();

        let id = |skill: usize| roster.skills[skill].id.clone();
        let candidate = |&skill: &usize| {
            let prediction = forecast.of(skill);
            let listed = options
                .listing
                .zip(own.index_of(&id(skill)))
                .map(|(listing, at)| &listing.skills[at]);
            let builtin = is_builtin(&roster.skills[skill]);
            Candidate {
                name: id(skill),
                builtin,
                path: if builtin { String::new() } else { show_path(&roster.skills[skill].file) },
                probability: prediction.probability,
                rank: prediction.rank,
                sure: prediction.sure,
                asked_for: is_asked_for(skill),
                state: listed.map(|listed| listed.state),
                reason: listed.and_then(|listed| listed.reason.clone()),
                explanation: forecast.explain(skill),
            }
        };
        let skills: Vec<_> = shown.iter().map(candidate).collect();
        let is_shown = |name: &String| skills.iter().any(|skill| skill.name == *name);
        let mut look_alikes = predictor.look_alikes_of(shown);
        look_alikes.retain(|pair| pair.skills.iter().all(is_shown));
        Ok(Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "which".into(),
            prompt: prompt.to_owned(),
            predicted: true,
            agent: options.listing.map(|listing| listing.agent),
            offered: predictor.seen.iter().flatten().count(),
            winner: forecast.winner.map(id),
            winner_as_written: winner_as_written.map(id),
            sure: forecast.chances.likeliest().is_none_or(|best| forecast.of(best).sure),
            skills,
            look_alikes,
        })
    }
}

fn check_prompt(prompt: &str) -> Result<()> {
    if prompt.trim().is_empty() {
        let help = "give the request as a user would type it, in quotes";
        return Err(Error::usage("the prompt is empty", help));
    }
    if prompt.len() > MAX_PROMPT_BYTES {
        let help = "keep the request, and leave out what was pasted with it";
        return Err(Error::usage("the prompt is larger than the limit of 256 KiB", help));
    }
    Ok(())
}

/// The first `top` skills that there is something to say about.
fn likeliest(forecast: &Forecast, top: usize) -> Vec<usize> {
    let mut skills: Vec<_> = (0..forecast.predictor.roster.skills.len()).collect();
    skills.retain(|&skill| forecast.chances.of(skill) > 0.0);
    forecast.chances.sort_likeliest_first(&mut skills);
    skills.truncate(top);
    let best = skills.first().copied();
    skills.retain(|&skill| {
        let Explanation { basis, words_for, words_against, .. } = forecast.explain(skill);
        forecast.of(skill).probability >= 0.5
            || !(words_for.is_empty() && words_against.is_empty())
            || (basis == Basis::OtherLanguage && best == Some(skill))
    });
    skills
}

//! Builds a session from what an agent's reader finds in its file.

use std::sync::Arc;

use super::listing::Recorded;
use super::reads::{FileRead, known_end, read_by_script, resolve};
use super::{
    Entry, HistoryContext, How, Installation, Key, Load, Millis, Origin, Session, Turn, key,
};
use crate::transcript::{Raw, was_missing};

/// In the name of the folder of each of skillcue's own trials.
const TRIAL_MARK: &str = "skillcue-trial-";

pub struct Recorder<'a> {
    context: &'a HistoryContext,
    installation: &'static Installation,
    pub session: Session,
    /// The folder that the agent works in.
    pub cwd: String,
    /// The model's next load would answer the last prompt.
    pub is_answering: bool,
    listing: Option<Arc<Recorded>>,
    /// The skills whose SKILL.md this turn has changed.
    edited: Vec<String>,
    awaited: Vec<Awaited>,
}

/// The call that a load came from.
#[derive(Clone, Copy)]
pub struct Call {
    /// The same in every copy of the record.
    pub id: Key,
    /// What its result will name.
    pub call: Key,
    pub time: Millis,
    /// The turn that it says it belongs to, which need not be the last.
    pub link: Option<Key>,
}

/// A load whose call may yet fail.
struct Awaited {
    call: Key,
    turn: usize,
    load: usize,
    file: Option<FileRead>,
}

impl<'a> Recorder<'a> {
    pub fn new(context: &'a HistoryContext, installation: &'static Installation) -> Self {
        Self {
            context,
            installation,
            session: Session::default(),
            cwd: String::new(),
            is_answering: false,
            listing: None,
            edited: Vec::new(),
            awaited: Vec::new(),
        }
    }

    pub fn move_to(&mut self, cwd: Raw) {
        if cwd.is_string() && !cwd.is(&self.cwd) {
            self.cwd.replace_range(.., &cwd.text());
        }
    }

    pub fn begin(&mut self, origin: Origin, id: Key, link: Option<Key>, time: Millis, text: &str) {
        let HistoryContext { project, longest_prompt, .. } = self.context;
        let is_inside = |folder: &String| {
            (resolve("", &self.cwd) + "/")
                .strip_prefix(folder)
                .is_some_and(|rest| rest.starts_with('/'))
        };
        let is_kept = origin != Origin::Unprompted && text.len() <= *longest_prompt;
        let turns = &mut self.session.turns;
        // A turn with no time of its own would be outside every period.
        let last_known = turns.last().map_or(self.session.opened, |turn| turn.time);
        let time = if time == 0 { last_known } else { time };
        turns.push(Turn {
            id,
            link,
            time,
            origin,
            is_wanted: !self.cwd.contains(TRIAL_MARK)
                && (project.is_empty() || project.iter().any(is_inside)),
            is_first: turns.iter().rev().all(|turn| turn.origin == Origin::Local),
            has_attachment: false,
            prompt: is_kept.then(|| text.into()),
            loads: Vec::new(),
        });
        self.is_answering = origin == Origin::Typed;
        self.edited.clear();
    }

    /// `is_attached` is asked of the last prompt only if that is kept, as it has to read on.
    pub fn note_attachment(&mut self, is_attached: &dyn Fn() -> bool) {
        if let Some(turn) = self.session.turns.last_mut().filter(|turn| turn.prompt.is_some()) {
            turn.has_attachment = is_attached();
        }
    }

    /// Something other than a prompt has set the model to work.
    pub fn carry_on(&mut self, id: Key, time: Millis) {
        self.is_answering = false;
        self.working_turn(id, time);
    }

    fn working_turn(&mut self, id: Key, time: Millis) -> usize {
        let last = self.session.turns.iter().rposition(|turn| turn.origin != Origin::Local);
        last.unwrap_or_else(|| {
            self.begin(Origin::Unprompted, id, None, time, "");
            self.session.turns.len() - 1
        })
    }

    pub fn list(&mut self, text: Raw, parse: &dyn Fn(&str) -> Vec<Entry>) {
        let listing = self.context.listings.read(text, parse);
        if !self.session.listings.iter().any(|known| Arc::ptr_eq(known, &listing.skills)) {
            self.session.listings.push(listing.skills.clone());
        }
        self.listing = Some(listing);
    }

    /// Returns the places of the turn, and of the load in it.
    pub fn load(&mut self, skill: &str, how: How, call: Call) -> (usize, usize) {
        let last = self.working_turn(call.id, call.time);
        let turns = &mut self.session.turns;
        let named =
            call.link.and_then(|link| turns.iter().rposition(|turn| turn.link == Some(link)));
        let (at, is_direct) = (named.unwrap_or(last), named.is_some() || self.is_answering);
        let (id, time) = (key((call.id, skill)), call.time.max(turns[at].time));
        turns[at].loads.reserve_exact(1);
        turns[at].loads.push(Load { id, time, skill: skill.into(), how, is_direct });
        (at, turns[at].loads.len() - 1)
    }

    /// A load through the agent's tool for skills.
    pub fn call_tool(&mut self, skill: &str, call: Call) {
        let (turn, load) = self.load(skill, How::Tool, call);
        self.awaited.push(Awaited { call: call.call, turn, load, file: None });
    }

    pub fn read_file(&mut self, file: &str, call: Call) {
        let path = resolve(&self.cwd, file);
        self.read(FileRead { written: file.into(), path, is_last: true }, call);
    }

    /// `folder` is where the script ran, if not in the agent's own.
    pub fn run_script(&mut self, script: &str, folder: &str, call: Call) {
        for file in read_by_script(script, &resolve(&self.cwd, folder)) {
            self.read(file, call);
        }
    }

    fn read(&mut self, file: FileRead, call: Call) {
        if let Some(skill) = self.skill_at(&file.path).filter(|name| !self.edited.contains(name)) {
            let id = key((call.id, &file.written));
            let (turn, load) = self.load(&skill, How::Read, Call { id, ..call });
            self.awaited.push(Awaited { call: call.call, turn, load, file: Some(file) });
        }
    }

    pub fn edit_file(&mut self, file: &str) {
        let Some(skill) = self.skill_at(&resolve(&self.cwd, file)) else { return };
        let loads = self.session.turns.last_mut().into_iter().flat_map(|turn| &mut turn.loads);
        for load in loads.filter(|load| *load.skill == skill) {
            if load.how == How::Read || load.how.is_failure() {
                load.how = How::Edited;
            }
        }
        self.edited.push(skill);
    }

    fn skill_at(&self, path: &str) -> Option<String> {
        self.installation.skill_at(path, &self.context.agent_dir, self.listing.as_deref())
    }

    pub fn awaits_any(&self) -> bool {
        !self.awaited.is_empty()
    }

    pub fn awaits(&self, call: Key) -> bool {
        self.awaited.iter().any(|awaited| awaited.call == call)
    }

    pub fn finish_call(&mut self, call: Key, output: &str, has_failed: bool) {
        for Awaited { turn, load, file, .. } in self.awaited.extract_if(.., |one| one.call == call)
        {
            let load = &mut self.session.turns[turn].loads[load];
            let (is_missing, has_failed) = match file {
                None => (has_failed && output.contains("Unknown skill"), has_failed),
                Some(file) => (
                    was_missing(known_end(&file.written).unwrap_or(&file.written), output)
                        || (has_failed && output.contains("File does not exist")),
                    has_failed && file.is_last && !output.contains("description:"),
                ),
            };
            // A model may look for a skill that exists in the wrong place.
            let mut listed = self.listing.iter().flat_map(|listing| listing.skills.iter());
            if is_missing && !listed.any(|listed| *listed.name == *load.skill) {
                load.how = How::Unknown;
            } else if is_missing || has_failed {
                load.how = How::Failed;
            }
        }
    }

    pub fn finish(mut self) -> Session {
        self.session.turns.shrink_to_fit();
        self.session.listings.shrink_to_fit();
        self.session
    }
}

//! Counts each turn once: copies go to their source, and a subagent's loads to its parent's turn.

use std::collections::hash_map::Entry;
use std::mem::take;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::agent::history::{How, Key, Load, Millis, Origin, Session, Turn, bare_name};

/// How far up a subagent's ancestors are followed.
const MAX_NESTING: usize = 32;

/// The sessions with their own turns from `since` on. Those that have none are left out.
pub fn merged(mut sessions: Vec<Session>, since: Millis) -> Vec<Session> {
    // A source comes before its copies, and every subagent after all the others.
    let order = |session: &Session| {
        (session.parent.is_some(), session.opened, session.turns.last().map(|turn| turn.time))
    };
    sessions.sort_unstable_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.id.cmp(&b.id)));
    // A fork's copy of a turn may be the one that is kept, so subagents find their turns first.
    let first_subagent = sessions.partition_point(|session| session.parent.is_none());
    let roots = roots(&sessions, first_subagent);
    let (mains, subagents) = sessions.split_at_mut(first_subagent);
    for (subagent, root) in subagents.iter_mut().zip(roots) {
        subagent.listings.clear();
        if let Some(parent) = root.map(|root| &mut mains[root]).filter(|one| !one.turns.is_empty())
        {
            let tasks = take(&mut subagent.turns).into_iter().filter(|task| !task.loads.is_empty());
            tasks.for_each(|task| adopt(&mut parent.turns, task));
        }
    }
    drop_copies(&mut sessions);
    for session in &mut sessions {
        session
            .turns
            .retain(|turn| turn.is_wanted && turn.time >= since && turn.origin != Origin::Local);
        session.turns.iter_mut().for_each(|turn| count_each_skill_once(&mut turn.loads));
    }
    sessions.retain(|session| !session.turns.is_empty());
    sessions
}

fn drop_copies(sessions: &mut [Session]) {
    let turns = sessions.iter().map(|session| session.turns.len()).sum();
    let mut loads = FxHashSet::<Key>::default();
    let mut owners = FxHashMap::<Key, (u32, u32)>::with_capacity_and_hasher(turns, FxBuildHasher);
    for at in 0..sessions.len() {
        let turns = take(&mut sessions[at].turns);
        sessions[at].turns.reserve_exact(turns.len());
        for mut turn in turns {
            // Only one copy of a `/name` may have a subagent to show that it was a call.
            turn.loads.retain(|load| load.how != How::Slash && loads.insert(load.id));
            match owners.entry(turn.id) {
                // A subagent's turn only carries its loads, and need not have an id of its own.
                _ if sessions[at].parent.is_some() => {
                    sessions[at].turns.extend((!turn.loads.is_empty()).then_some(turn));
                }
                Entry::Occupied(owner) => {
                    let (session, place) = *owner.get();
                    let kept = &mut sessions[session as usize].turns[place as usize];
                    if turn.origin == Origin::Typed {
                        kept.origin = Origin::Typed;
                    }
                    kept.loads.extend(turn.loads);
                }
                Entry::Vacant(free) => {
                    free.insert((at as u32, sessions[at].turns.len() as u32));
                    sessions[at].turns.push(turn);
                }
            }
        }
    }
}

/// For each subagent, the session at the top of its ancestors, if that was read.
fn roots(sessions: &[Session], first_subagent: usize) -> Vec<Option<usize>> {
    let places: FxHashMap<&str, usize> =
        sessions.iter().enumerate().rev().map(|(at, session)| (&*session.id, at)).collect();
    let parent = |at: &usize| places.get(sessions[*at].parent.as_deref()?).copied();
    let root = |at| {
        std::iter::successors(Some(at), parent).take(MAX_NESTING).find(|&at| at < first_subagent)
    };
    (first_subagent..sessions.len()).map(root).collect()
}

/// Older files do not say which turn a subagent worked for, so that goes by the time.
fn adopt(turns: &mut [Turn], task: Turn) {
    let begun = turns.partition_point(|turn| turn.time <= task.time);
    let is_linked = |turn: &Turn| task.link.is_some() && turn.link == task.link;
    let linked =
        turns[..begun].iter().rposition(is_linked).or_else(|| turns.iter().position(is_linked));
    let opens_with_body = task.loads.iter().any(|load| load.how == How::ForkBody);
    let may_have_begun = |turn: &Turn| turn.origin != Origin::Local || opens_with_body;
    let at = linked.or_else(|| turns[..begun].iter().rposition(may_have_begun));
    let turn = &mut turns[at.unwrap_or(0)];
    for load in task.loads {
        if load.how == How::ForkBody {
            confirm_forked_call(turn, &load.skill);
        } else {
            turn.loads.push(Load { is_direct: false, ..load });
        }
    }
}

/// Calling a `context: fork` skill by hand leaves nothing in the session but `/name`.
fn confirm_forked_call(turn: &mut Turn, folder: &str) {
    let was_by_model = |load: &Load| load.how == How::Tool && bare_name(&load.skill) == folder;
    if !turn.loads.iter().any(was_by_model)
        && let Some(call) = turn.loads.iter_mut().find(|load| load.how == How::Slash)
    {
        (call.how, turn.origin) = (How::ByHand, Origin::Typed);
    }
}

/// Models read a long skill in several parts, and reread one that the user has just called.
fn count_each_skill_once(loads: &mut Vec<Load>) {
    loads.retain(|load| !matches!(load.how, How::ForkBody | How::Edited));
    if loads.len() < 2 {
        return;
    }
    let sort = |how: How| (how.is_load(), how.is_failure(), how == How::Command);
    let mut places = FxHashMap::default();
    for load in take(loads) {
        let at = *places.entry((load.skill.clone(), sort(load.how))).or_insert(loads.len());
        match loads.get_mut(at) {
            Some(first) => first.how = first.how.min(load.how),
            None => loads.push(load),
        }
    }
}

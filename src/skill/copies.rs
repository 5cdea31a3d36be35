//! Skills that share a name: copies count once, and different skills get ids that differ.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::{Skill, agent_folder};
use crate::text::show_path;

/// Returns the distinct skills, sorted by id, and notes copies that have drifted apart.
pub(super) fn merge(skills: Vec<Skill>, notices: &mut Vec<String>) -> Vec<Skill> {
    let mut by_name: BTreeMap<String, Vec<Skill>> = BTreeMap::new();
    for skill in skills {
        by_name.entry(skill.name.clone()).or_default().push(skill);
    }
    let mut taken: HashSet<String> = by_name.keys().cloned().collect();
    let mut merged = Vec::new();
    for mut namesakes in by_name.into_values() {
        // The original is the one that was asked for, outside any agent's folder and nearest the top.
        namesakes.sort_by_cached_key(|skill| {
            (
                !skill.tested,
                agent_folder(&skill.dir).is_some(),
                skill.dir.components().count(),
                skill.dir.clone(),
            )
        });
        let mut distinct: Vec<Skill> = Vec::new();
        for skill in namesakes {
            let Some(original) = distinct.iter_mut().find(|original| is_copy(original, &skill))
            else {
                distinct.push(skill);
                continue;
            };
            if original.description != skill.description {
                let (copy, used) = (show_path(&skill.file), show_path(&original.file));
                notices.push(format!(
                    "{copy} is a copy of {used} with another description; the latter is used"
                ));
            }
            original.copies.push(skill.dir);
        }
        if distinct.len() > 1 {
            qualify(&mut distinct, &mut taken);
        }
        merged.extend(distinct);
    }
    merged.sort_by(|a, b| a.id.cmp(&b.id));
    merged
}

fn is_copy(a: &Skill, b: &Skill) -> bool {
    let (home_a, home_b) = (agent_folder(&a.dir), agent_folder(&b.dir));
    let same_body = || a.body().lines().eq(b.body().lines());
    if home_a == home_b {
        return a.folder_name == b.folder_name && a.text.lines().eq(b.text.lines());
    }
    a.description == b.description || (project(a) == project(b) && same_body())
}

/// The folder that holds the skill's agent folder, or else its `skills` folder.
fn project(skill: &Skill) -> Option<&Path> {
    agent_folder(&skill.dir).or(skill.dir.parent())?.parent()
}

/// Prefixes each id with its plugin, or else the nearest folder that sets it apart.
fn qualify(namesakes: &mut [Skill], taken: &mut HashSet<String>) {
    let prefixes: Vec<Vec<String>> = namesakes.iter().map(prefixes).collect();
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for own in &prefixes {
        for prefix in own.iter().collect::<HashSet<_>>() {
            *uses.entry(prefix).or_default() += 1;
        }
    }
    for (skill, own) in namesakes.iter_mut().zip(&prefixes) {
        let unique = own.iter().find(|prefix| uses.get(prefix.as_str()) == Some(&1));
        let mut id =
            format!("{}:{}", unique.cloned().unwrap_or_else(|| show_path(&skill.dir)), skill.name);
        while !taken.insert(id.clone()) {
            id.insert(0, '_');
        }
        skill.id = id;
    }
}

fn prefixes(skill: &Skill) -> Vec<String> {
    let folders = skill
        .dir
        .ancestors()
        .filter_map(Path::file_name)
        .map(|name| name.to_string_lossy().into_owned());
    let plugin = skill.plugin.iter().map(|plugin| plugin.name.clone());
    plugin.chain(folders.filter(|name| name != "skills" && *name != skill.name)).collect()
}

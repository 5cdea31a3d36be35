//! Skills that share a name: copies count once, and different skills get ids that differ.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;

use super::{Skill, agent_folder};
use crate::text::{Order, show_path};

/// Returns the distinct skills, sorted by id, and notes copies that have drifted apart.
pub(super) fn merge(skills: Vec<Skill>, notices: &mut Vec<String>) -> Vec<Skill> {
    let mut by_name: BTreeMap<String, Vec<Skill>> = BTreeMap::new();
    for skill in skills {
        by_name.entry(skill.name.clone()).or_default().push(skill);
    }
    let mut taken: HashSet<String> = by_name.keys().cloned().collect();
    let mut merged = Vec::new();
    for namesakes in by_name.into_values() {
        let mut distinct =
            if namesakes.len() > 1 { fold_copies(namesakes, notices) } else { namesakes };
        if distinct.len() > 1 {
            qualify(&mut distinct, &mut taken);
        }
        merged.extend(distinct);
    }
    merged.order_by(|a, b| a.id.cmp(&b.id));
    merged
}

fn fold_copies(mut namesakes: Vec<Skill>, notices: &mut Vec<String>) -> Vec<Skill> {
    // The original is the one that was asked for, outside any agent's folder and nearest the top.
    namesakes.order_by_key(|skill| {
        (
            !skill.tested,
            agent_folder(&skill.dir).is_some(),
            skill.dir.components().count(),
            skill.dir.clone(),
        )
    });
    let (mut distinct, mut marks) = (Vec::new(), Vec::new());
    for skill in namesakes {
        let own = Marks::of(&skill);
        let Some(at) = marks.iter().position(|earlier| own.is_copy_of(earlier)) else {
            distinct.push(skill);
            marks.push(own);
            continue;
        };
        let original: &mut Skill = &mut distinct[at];
        if original.description != skill.description {
            let (copy, used) = (show_path(&skill.file), show_path(&original.file));
            notices.push(format!(
                "{copy} is a copy of {used} with another description; the latter is used"
            ));
        }
        original.copies.push(skill.dir);
    }
    distinct
}

/// Hashes of what tells a copy, so that comparing thousands of namesakes stays quick.
struct Marks {
    /// The agent's folder that it lies in, if any.
    home: u64,
    /// The folder's name and the whole text.
    whole: u64,
    description: u64,
    /// The body, and the folder that holds the skill's agent folder or else its `skills` folder.
    body_in_project: u64,
}

impl Marks {
    fn of(skill: &Skill) -> Self {
        let home = agent_folder(&skill.dir);
        let project = home.or(skill.dir.parent()).and_then(Path::parent);
        Self {
            home: hash(home),
            whole: hash((&skill.folder_name, skill.text.lines().collect::<Vec<_>>())),
            description: hash(&skill.description),
            body_in_project: hash((project, skill.body().lines().collect::<Vec<_>>())),
        }
    }

    /// A copy for another agent is often adapted to it, so there half a match is enough.
    fn is_copy_of(&self, other: &Self) -> bool {
        if self.home == other.home {
            return self.whole == other.whole;
        }
        self.description == other.description || self.body_in_project == other.body_in_project
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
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

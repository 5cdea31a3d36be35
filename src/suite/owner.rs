//! Which skill a name or a folder stands for.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::declared::Declarations;
use crate::skill::{Roster, SKILL_FILE, Skill};
use crate::text::{Order, resolve_path, shorten};

/// Whose a case is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// A position in the roster.
    Skill(usize),
    /// A skill that exists but is no part of the roster.
    Outsider,
    /// A name that no skill has.
    Unknown(String),
    /// Why we cannot tell.
    Unclear(String),
}

impl Owner {
    pub fn skill(&self) -> Option<usize> {
        if let Self::Skill(index) = self { Some(*index) } else { None }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Unknown(_))
    }
}

/// A folder with a SKILL.md.
#[derive(Debug)]
pub struct Home {
    /// Absolute.
    pub dir: PathBuf,
    pub kind: HomeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HomeKind {
    Original(usize),
    Copy(usize),
    Outsider,
    /// A skill that is only test data.
    Fixture,
}

impl Home {
    pub fn owner(&self) -> Owner {
        match self.kind {
            HomeKind::Original(index) | HomeKind::Copy(index) => Owner::Skill(index),
            HomeKind::Outsider | HomeKind::Fixture => Owner::Outsider,
        }
    }
}

/// An index of the skills by name and by place. Every list of homes in it is sorted by folder.
pub struct Owners<'a> {
    pub roster: &'a Roster,
    pub declarations: &'a Declarations,
    working_dir: PathBuf,
    homes: Vec<Home>,
    by_dir: FxHashMap<PathBuf, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    by_folder_name: FxHashMap<String, Vec<usize>>,
    /// By the name less its first word, as `tide-table` for `sea-tide-table`.
    by_short_name: FxHashMap<String, Vec<usize>>,
    /// All but test data.
    real: Vec<usize>,
}

impl<'a> Owners<'a> {
    /// `outsiders` and `fixtures` are SKILL.md files beyond those that the roster knows of.
    pub fn new(
        roster: &'a Roster,
        declarations: &'a Declarations,
        outsiders: &[PathBuf],
        fixtures: &[PathBuf],
    ) -> Self {
        let working_dir = std::env::current_dir().unwrap_or_default();
        let home = |dir: &Path, kind| Home { dir: resolve_path(&working_dir, dir), kind };
        let mut homes = Vec::new();
        for (index, skill) in roster.skills.iter().enumerate() {
            homes.push(home(&skill.dir, HomeKind::Original(index)));
            homes.extend(skill.copies.iter().map(|dir| home(dir, HomeKind::Copy(index))));
        }
        let others = [
            (&roster.left_out_skill_files[..], HomeKind::Outsider),
            (&roster.fixture_skill_files, HomeKind::Fixture),
            (outsiders, HomeKind::Outsider),
            (fixtures, HomeKind::Fixture),
        ];
        for (files, kind) in others {
            homes.extend(files.iter().filter_map(|file| Some(home(file.parent()?, kind))));
        }
        homes.order_by(|a, b| a.dir.cmp(&b.dir));
        homes.dedup_by(|later, first| later.dir == first.dir);

        let mut owners = Self {
            roster,
            declarations,
            working_dir,
            by_dir: homes.iter().enumerate().map(|(at, home)| (home.dir.clone(), at)).collect(),
            real: (0..homes.len()).filter(|&at| homes[at].kind != HomeKind::Fixture).collect(),
            homes,
            by_name: FxHashMap::default(),
            by_folder_name: FxHashMap::default(),
            by_short_name: FxHashMap::default(),
        };
        owners.index_names();
        owners
    }

    fn index_names(&mut self) {
        for (at, home) in self.homes.iter().enumerate() {
            let folder = slug(&home.dir.file_name().unwrap_or_default().to_string_lossy());
            self.by_folder_name.entry(folder).or_default().push(at);
            let Some(skill) = home.owner().skill().map(|index| &self.roster.skills[index]) else {
                continue;
            };
            if let Some((_, short)) = slug(&skill.name).split_once('-') {
                self.by_short_name.entry(short.into()).or_default().push(at);
            }
            let mut names = vec![slug(&skill.name), slug(&skill.id)];
            names.extend(
                skill.plugin.iter().map(|plugin| slug(&format!("{}:{}", plugin.name, skill.name))),
            );
            names.dedup();
            for name in names {
                self.by_name.entry(name).or_default().push(at);
            }
        }
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        resolve_path(&self.working_dir, path)
    }

    pub fn home_at(&self, dir: &Path) -> Option<&Home> {
        self.by_dir.get(dir).map(|&at| &self.homes[at])
    }

    pub fn has_skill_in(&self, folder: &Path) -> bool {
        !self.below(&self.real, folder).is_empty()
    }

    /// The skill that the suite at `file` means by `name`, which may be `$name` or a path.
    pub fn named(&self, name: &str, file: &Path) -> Owner {
        let bare = name.trim().trim_matches('`').trim_start_matches(['$', '/', '@']);
        // Inside a namesake that is no part of the roster, the name means that one.
        let is_namesake = |home: &Home| {
            let folder = home.dir.file_name().unwrap_or_default().to_string_lossy();
            home.kind == HomeKind::Outsider && slug(&folder) == slug(bare)
        };
        if file.ancestors().find_map(|folder| self.home_at(folder)).is_some_and(is_namesake) {
            return Owner::Outsider;
        }
        let homes = self
            .homes_named(bare)
            .or_else(|| self.homes_at_path(&name.trim().replace('\\', "/"), file));
        match homes {
            Some(homes) => self.one_of(self.nearest(homes, file), |ids| {
                format!("`{}` could be {ids}; write the one that is meant", shorten(bare, 60))
            }),
            None => Owner::Unknown(shorten(bare, 60)),
        }
    }

    /// The one skill whose name is `name` after a prefix that most of the skills have.
    pub fn named_without_prefix(&self, name: &str, file: &Path) -> Option<Owner> {
        let [index] = self.distinct(self.nearest(self.by_short_name.get(name)?, file))[..] else {
            return None;
        };
        let prefix = |skill: &'a Skill| skill.name.split('-').next();
        let skills = &self.roster.skills;
        let sharing = skills.iter().filter(|skill| prefix(skill) == prefix(&skills[index]));
        (sharing.count() * 2 > skills.len()).then_some(Owner::Skill(index))
    }

    fn homes_named(&self, name: &str) -> Option<&[usize]> {
        let lookup = |name: &str| self.by_name.get(name).or_else(|| self.by_folder_name.get(name));
        let name = slug(name.get(..name.len().min(300))?);
        // A prefix that names no plugin here may be the name under which the skills get installed.
        let unprefixed = || lookup(name.rsplit_once(':')?.1);
        lookup(&name).or_else(unprefixed).map(Vec::as_slice)
    }

    fn homes_at_path(&self, path: &str, file: &Path) -> Option<&[usize]> {
        if !(path.contains('/') || path.starts_with('.') || path == SKILL_FILE)
            || path.contains(' ')
        {
            return None;
        }
        let dir = Path::new(path.strip_suffix(SKILL_FILE).unwrap_or(path));
        let is_anchored = path.starts_with('.') || path == SKILL_FILE;
        let bases = file.ancestors().skip(1).take(if is_anchored { 2 } else { usize::MAX });
        let exact = bases.into_iter().find_map(|base| self.by_dir.get(&resolve_path(base, dir)));
        exact.map(std::slice::from_ref).or_else(|| self.homes_named(dir.file_name()?.to_str()?))
    }

    /// The tested skills in the nearest folder above `file` that has any skill.
    pub fn around(&self, file: &Path) -> Vec<usize> {
        let mut skills = self.distinct(self.nearest(&self.real, file));
        skills.retain(|&index| self.roster.skills[index].tested);
        skills
    }

    /// The skill in the nearest folder above `file` that has any, if it is the only one there.
    pub fn only_one_around(&self, file: &Path) -> Option<Owner> {
        let homes = self.nearest(&self.real, file);
        let mut owners = homes.iter().map(|&at| self.homes[at].owner());
        let first = owners.next()?;
        let is_same = |owner: Owner| match (owner.skill(), first.skill()) {
            (Some(one), Some(other)) => self.is_one_skill(one, other),
            _ => owner == first,
        };
        owners.all(is_same).then(|| self.one_of(homes, |ids| ids))
    }

    fn is_one_skill(&self, one: usize, other: usize) -> bool {
        one == other || are_variants(&self.roster.skills[one], &self.roster.skills[other])
    }

    /// Those of `homes` that share the longest path with `file`.
    fn nearest<'h>(&self, homes: &'h [usize], file: &Path) -> &'h [usize] {
        if homes.len() < 2 {
            return homes;
        }
        let mut nearest_first = file.ancestors().map(|folder| self.below(homes, folder));
        nearest_first.find(|found| !found.is_empty()).unwrap_or(homes)
    }

    fn below<'h>(&self, homes: &'h [usize], folder: &Path) -> &'h [usize] {
        let rest = &homes[homes.partition_point(|&at| self.homes[at].dir.as_path() < folder)..];
        &rest[..rest.partition_point(|&at| self.homes[at].dir.starts_with(folder))]
    }

    /// Variants of one skill count once, as the first of them that is tested.
    fn distinct(&self, homes: &[usize]) -> Vec<usize> {
        let mut skills: Vec<_> =
            homes.iter().filter_map(|&at| self.homes[at].owner().skill()).collect();
        let of = |index: usize| &self.roster.skills[index];
        skills.sort_unstable_by_key(|&index| (&of(index).name, !of(index).tested, index));
        skills.dedup_by(|later, first| self.is_one_skill(*later, *first));
        skills.sort_unstable();
        skills
    }

    fn one_of(&self, homes: &[usize], explain: impl FnOnce(String) -> String) -> Owner {
        match self.distinct(homes)[..] {
            [] => Owner::Outsider,
            [index] => Owner::Skill(index),
            ref several => {
                let ids = several
                    .iter()
                    .take(4)
                    .map(|&index| format!("`{}`", self.roster.skills[index].id));
                Owner::Unclear(explain(ids.collect::<Vec<_>>().join(" or ")))
            }
        }
    }
}

/// Whether two skills are one, adapted to different agents or packed twice.
pub fn are_variants(one: &Skill, other: &Skill) -> bool {
    const NEARLY_THE_SAME: f64 = 0.8;
    one.name == other.name
        && strsim::sorensen_dice(&one.description, &other.description) >= NEARLY_THE_SAME
}

/// `PDF Merge`, `pdf_merge` and `pdf-merge` are one name.
pub fn slug(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

//! What a case inherits.

use std::rc::Rc;

use crate::suite::Fixture;
use crate::suite::owner::Owner;
use crate::suite::spelling::Label;

/// What a case inherits from the lists and maps around it.
#[derive(Clone)]
pub struct Scope {
    pub owner: Owner,
    /// Whether the file itself names the owner.
    pub is_declared: bool,
    /// The skills that the file says it is about, where it lists several.
    pub cast: Rc<[Owner]>,
    pub label: Option<Label>,
    pub fixture: Rc<Fixture>,
    /// The folded key of the nearest list or map.
    pub key: String,
    /// Whether Skill Lab's defaults and checks apply.
    pub is_skill_lab: bool,
    /// Whether the case is an item of a list.
    pub is_listed: bool,
    pub depth: usize,
}

impl Scope {
    pub fn of_file(owner: Owner) -> Self {
        Self {
            owner,
            is_declared: false,
            cast: [].into(),
            label: None,
            fixture: Fixture::new().into(),
            key: String::new(),
            is_skill_lab: false,
            is_listed: false,
            depth: 0,
        }
    }

    pub fn below(&self, key: &str) -> Self {
        Self { key: key.to_owned(), is_listed: false, depth: self.depth + 1, ..self.clone() }
    }

    pub fn owned_by(self, owner: Owner) -> Self {
        Self { owner, is_declared: true, ..self }
    }
}

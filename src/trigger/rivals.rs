//! Rivals from outside the tested path.

use std::path::PathBuf;

use crate::error::Result;
use crate::skill::{Roster, Selection, Skill};
use crate::text::{Order, show_path};

/// Adds the skills under each of `sets` as rivals. The first to have a name keeps it.
///
/// Returns a sentence for each clash.
pub fn add_rivals(roster: &mut Roster, sets: &[PathBuf]) -> Result<Vec<String>> {
    let mut clashes = Vec::new();
    for set in sets {
        let selection =
            Selection { paths: vec![set.clone()], isolated: true, ..Selection::default() };
        let found = Roster::discover(&selection)?.require_skills()?;
        roster.errors.extend(found.errors);
        let earlier = roster.skills.len();
        for rival in found.skills {
            let clashes_with = |skill: &&Skill| {
                skill.name == rival.name
                    || skill.id == rival.id
                    || skill.folder_name == rival.folder_name
            };
            match roster.skills[..earlier].iter().find(clashes_with) {
                None => {
                    roster.site.added_rivals.insert(rival.file.clone());
                    roster.skills.push(Skill { tested: false, ..rival });
                }
                Some(holder)
                    if holder.file.canonicalize().ok() == rival.file.canonicalize().ok() => {}
                Some(holder) => clashes.push(format!(
                    "name clash: the competing skill `{}` in {} is left out, and the one in {} is installed",
                    rival.name,
                    show_path(&rival.dir),
                    show_path(&holder.dir)
                )),
            }
        }
    }
    roster.skills.order_by(|a, b| a.id.cmp(&b.id));
    Ok(clashes)
}

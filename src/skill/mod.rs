//! Skills: reading one, and finding the roster under a path.

mod copies;
mod file;
mod frontmatter;
mod plugin;
mod roster;
mod search;
mod site;
mod walk;

pub use file::{SKILL_FILE, Skill};
pub use frontmatter::{Flaw, FlawKind, Frontmatter};
pub use plugin::Plugin;
pub use roster::{Roster, Selection};
pub use site::{Home, Site, link_in_text, real_path};
pub use walk::{Ignores, Walk, agent_folder, skills_folder};

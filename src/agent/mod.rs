//! The agents: what each makes of a skill file, what it lists, how it is started and what it
//! prints. Nothing here runs a program.

mod account;
mod any_model;
mod cause;
mod confinement;
mod dialect;
mod edition;
mod fitted;
mod folders;
pub(crate) mod history;
mod known;
mod launch;
mod layout;
mod listing;
mod mentions;
mod observed;
mod parser;
mod reader;
mod reading;
mod sent;
mod spec;
mod summary;
mod survey;
mod tools;
mod wording;

pub use cause::{Cause, Gap};
pub use claude::PluginParts;
pub use confinement::{Confinement, OwnSandbox};
pub use edition::Edition;
pub use fitted::Fitted;
pub use folders::installed_folders;
pub use launch::{Folders, Invocation, Launch, Login, LoginKind, RunOptions, Setup};
pub use listing::{ListedSkill, Listing, ListingOptions, Unit};
pub use mentions::{PROJECT, mentions, outside_mention, without_outside_mentions};
pub use observed::{Capture, Difference, Sight};
pub use reader::{RunState, TraceReader};
pub use reading::{Reading, State};
pub use sent::{Sent, SentListing};
pub use spec::{AgentSpec, TrialFile, Vetted};
pub use summary::ListingSummary;
pub use survey::{
    Entry, Excerpt, LocalMarketplace, ManifestFault, Omission, Package, Piece, PlacedPlugin,
    PlacedSkill, Placement, Replica, Role, Scope, Stray, Survey,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent_table::{AGENT_NAMES, with_agents};

macro_rules! define_agents {
    ($($variant:ident $name:ident $title:literal,)*) => {
        $(mod $name;)*

        /// An agent CLI.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[derive(clap::ValueEnum)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Agent {
            $(#[doc = $title] $variant,)*
        }

        impl Agent {
            pub(crate) const ALL: [Self; AGENT_NAMES.len()] = [$(Self::$variant),*];

            /// The name in flags and JSON, which is also the program's.
            pub(crate) fn name(self) -> &'static str {
                AGENT_NAMES[self as usize]
            }

            /// The name in sentences.
            pub(crate) fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            pub(crate) fn spec(self) -> &'static AgentSpec {
                [$(&$name::SPEC),*][self as usize]
            }
        }
    };
}
with_agents!(define_agents);

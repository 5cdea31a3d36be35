//! The agents: what each makes of a skill file, what it lists, how it is run and what it prints.

mod kind;

pub use kind::Agent;

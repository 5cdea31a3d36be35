//! Why a skill, or part of its description, does not reach the model.

use std::fmt;

/// Its `Display` is a clause that can follow "because".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The file is in UTF-16 or an old code page.
    NotUtf8,
    ByteOrderMark,
    FileTooLarge {
        limit: usize,
    },
    NoFrontmatter,
    UnclosedFrontmatter,
    LeadingBlankLines,
    /// The YAML is invalid, and the agent's own repairs do not mend it.
    InvalidYaml {
        key: Option<String>,
    },
    TabIndent,
    DuplicateKey {
        key: String,
    },
    /// A field is, say, a list where the agent wants text.
    WrongType {
        key: &'static str,
        wanted: &'static str,
    },
    /// YAML took ` #` in an unquoted value for the start of a comment.
    Comment,
    /// YAML took a first word such as `&more` or `!important` for an anchor or a tag.
    Marker,
    /// The agent ended the frontmatter at a `---` inside a value.
    Dashes,
    NoName,
    NameTooLong {
        limit: usize,
    },
    /// The name has a character that the agent does not accept.
    NameCharacters,
    NoDescription,
    DescriptionTooLong {
        limit: usize,
    },
    /// The agent reserves the folder's name, or passes over names like it.
    FolderName,
    LinkedFile,
    /// The skill lies in a subfolder of an agent's skills folder.
    Nested,
    /// `disable-model-invocation: true`.
    ManualOnly,
    /// `allow_implicit_invocation: false` in `agents/openai.yaml`.
    NoImplicitInvocation,
    /// `paths` holds the skill back until a matching file is read.
    Paths,
    /// The agent keeps one skill of each name.
    NameTaken {
        by: String,
    },
    OverBudget,
    /// The agent lists no description of any skill.
    NamesOnly,
    /// `policy.products` in `agents/openai.yaml` leaves Codex out.
    OtherProducts,
    /// The skill lies only in another agent's skills folder.
    FolderNotRead {
        folder: String,
    },
    /// The skills folder is that of a package inside the project.
    InPackage {
        package: String,
    },
    /// A Markdown file lies directly in a skills folder.
    FlatFile,
    /// A `.skill` file, packed for upload, lies in a skills folder.
    Archive,
    DeadLink {
        target: String,
    },
    /// Git wrote a symbolic link out as a file that holds its target.
    LinkAsText {
        target: String,
    },
    /// The agent's settings, in the file `by`, turn the skill off.
    TurnedOff {
        by: String,
    },
    SetToNameOnly {
        by: String,
    },
    /// The agent refuses the plugin's manifest, or its entry in a marketplace.
    PluginRefused {
        plugin: String,
        why: String,
    },
    /// The skill lies in a plugin that does not ship it. There is no name where several plugins
    /// share the folder.
    NotInPlugin {
        plugin: Option<String>,
        gap: Gap,
    },
    /// A slash command has the skill's name.
    Command {
        by: String,
    },
    /// The folder `by` holds the version of the plugin that is in use.
    OtherVersion {
        plugin: String,
        by: String,
    },
}

/// Why a plugin does not ship a skill that lies in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It is in a subfolder of `skills`.
    Grouped,
    /// It is not under `skills`.
    Outside,
    /// It is inside a folder that is a skill itself.
    InsideSkill,
    /// The marketplace's entry lists its skills, and not this one.
    Unlisted,
}

impl Cause {
    /// The name in JSON.
    pub fn id(&self) -> &'static str {
        match self {
            Self::NotUtf8 => "not_utf8",
            Self::ByteOrderMark => "byte_order_mark",
            Self::FileTooLarge { .. } => "file_too_large",
            Self::NoFrontmatter => "no_frontmatter",
            Self::UnclosedFrontmatter => "unclosed_frontmatter",
            Self::LeadingBlankLines => "leading_blank_lines",
            Self::InvalidYaml { .. } => "invalid_yaml",
            Self::TabIndent => "tab_indent",
            Self::DuplicateKey { .. } => "duplicate_key",
            Self::WrongType { .. } => "wrong_type",
            Self::Comment => "comment",
            Self::Marker => "yaml_marker",
            Self::Dashes => "dashes",
            Self::NoName => "no_name",
            Self::NameTooLong { .. } => "name_too_long",
            Self::NameCharacters => "name_characters",
            Self::NoDescription => "no_description",
            Self::DescriptionTooLong { .. } => "description_too_long",
            Self::FolderName => "folder_name",
            Self::LinkedFile => "linked_file",
            Self::Nested => "nested",
            Self::ManualOnly => "manual_only",
            Self::NoImplicitInvocation => "no_implicit_invocation",
            Self::Paths => "paths",
            Self::NameTaken { .. } => "name_taken",
            Self::OverBudget => "over_budget",
            Self::NamesOnly => "names_only",
            Self::OtherProducts => "other_products",
            Self::FolderNotRead { .. } => "folder_not_read",
            Self::InPackage { .. } => "in_package",
            Self::FlatFile => "flat_file",
            Self::Archive => "archive",
            Self::DeadLink { .. } => "dead_link",
            Self::LinkAsText { .. } => "link_as_text",
            Self::TurnedOff { .. } => "turned_off",
            Self::SetToNameOnly { .. } => "set_to_name_only",
            Self::PluginRefused { .. } => "plugin_refused",
            Self::NotInPlugin { .. } => "not_in_plugin",
            Self::Command { .. } => "command",
            Self::OtherVersion { .. } => "other_version",
        }
    }

    /// Whether it only keeps a skill from the model, as someone chose. The rest drop the skill.
    pub fn hides(&self) -> bool {
        self.help().is_none()
    }

    /// Whether it comes of where the skill lies, and not of what its file holds.
    pub fn is_of_place(&self) -> bool {
        matches!(
            self,
            Self::NameTaken { .. }
                | Self::FolderNotRead { .. }
                | Self::InPackage { .. }
                | Self::LinkAsText { .. }
                | Self::TurnedOff { .. }
                | Self::SetToNameOnly { .. }
                | Self::PluginRefused { .. }
                | Self::NotInPlugin { .. }
                | Self::Command { .. }
                | Self::OtherVersion { .. }
        )
    }

    /// Whether no change to the skill's own file could get it listed where it lies.
    pub fn is_misplacement(&self) -> bool {
        (self.is_of_place() && !self.hides()) || *self == Self::Nested
    }

    /// What the author can do about it; `None` where it is what they asked for.
    pub fn help(&self) -> Option<&'static str> {
        Some(match self {
            Self::NotUtf8 | Self::ByteOrderMark => "save the file as UTF-8 with no byte-order mark",
            Self::FileTooLarge { .. } => "move bulky content to files that SKILL.md links to",
            Self::NoFrontmatter => {
                "start the file with `name` and `description` between `---` lines"
            }
            Self::UnclosedFrontmatter => "end the frontmatter with a line of just `---`",
            Self::LeadingBlankLines => "make `---` the first line",
            Self::InvalidYaml { .. } | Self::Comment | Self::Marker => "put the value in quotes",
            Self::TabIndent => "indent with spaces",
            Self::DuplicateKey { .. } => "keep one of the two",
            Self::WrongType { .. } => "give the field a value of that type",
            Self::Dashes => "write a dash or two hyphens in place of `---`",
            Self::NoName => "add `name`, the same as the folder's",
            Self::NameTooLong { .. } => "shorten the name",
            Self::NameCharacters => "use only a to z, digits and hyphens in the name",
            Self::NoDescription => "add a `description` of what the skill does and when to use it",
            Self::DescriptionTooLong { .. } => "shorten it, and put the trigger words first",
            Self::FolderName => "rename the folder",
            Self::LinkedFile => "link the skill's folder, not the file",
            Self::Nested => "move the skill's folder directly under the skills folder",
            Self::NameTaken { .. } => "rename one of them",
            Self::OverBudget => "shorten the longest descriptions, or install fewer skills",
            Self::NamesOnly => "give each skill a name that says what it is for",
            Self::OtherProducts => "add `codex` to `policy.products`, or remove that field",
            Self::FolderNotRead { .. } => "link or copy the skill into this agent's skills folder",
            Self::FlatFile => "move it to NAME/SKILL.md in the same folder",
            Self::Archive => "unzip it in the same folder",
            Self::DeadLink { .. } => "point the link at the skill, or remove it",
            Self::LinkAsText { .. } => {
                "run `git config core.symlinks true` and check it out again, or commit a copy"
            }
            Self::PluginRefused { .. } => "fix the manifest; `skillcue check` says how",
            Self::NotInPlugin { gap: Gap::Unlisted, .. } => {
                "add its folder to `skills` in the marketplace's entry"
            }
            Self::NotInPlugin { .. } => {
                "add its folder to `skills` in the manifest, or move it to the plugin's skills/NAME"
            }
            Self::Command { .. } => {
                "delete or rename the command: the skill is a slash command too"
            }
            Self::OtherVersion { .. } => "give the path of one version, or use --installed=claude",
            Self::ManualOnly
            | Self::NoImplicitInvocation
            | Self::Paths
            | Self::InPackage { .. }
            | Self::TurnedOff { .. }
            | Self::SetToNameOnly { .. } => return None,
        })
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("the file is not saved as UTF-8"),
            Self::ByteOrderMark => f.write_str("the file starts with a byte-order mark (BOM)"),
            Self::FileTooLarge { limit } => write!(f, "the file is larger than {limit} bytes"),
            Self::NoFrontmatter => f.write_str("the file does not start with frontmatter"),
            Self::UnclosedFrontmatter => f.write_str("the frontmatter has no closing `---` line"),
            Self::LeadingBlankLines => f.write_str("a blank line comes before the opening `---`"),
            Self::InvalidYaml { key: None } => f.write_str("the frontmatter is not valid YAML"),
            Self::InvalidYaml { key: Some(key) } => {
                write!(f, "the value of `{key}` is not valid YAML")
            }
            Self::TabIndent => f.write_str("the frontmatter is indented with tabs"),
            Self::DuplicateKey { key } => write!(f, "the key `{key}` is given twice"),
            Self::WrongType { key, wanted } => write!(f, "the value of `{key}` is not {wanted}"),
            Self::Comment => f.write_str("` #` starts a comment in an unquoted value"),
            Self::Marker => {
                f.write_str("YAML reads a first word that starts with `&` or `!` as syntax")
            }
            Self::Dashes => f.write_str("`---` inside a value ends the frontmatter"),
            Self::NoName => f.write_str("the frontmatter has no `name`"),
            Self::NameTooLong { limit } => write!(f, "the name is longer than {limit} characters"),
            Self::NameCharacters => f.write_str("the name has a character that the agent refuses"),
            Self::NoDescription => f.write_str("the frontmatter has no `description`"),
            Self::DescriptionTooLong { limit } => {
                write!(f, "the description is longer than {limit} characters")
            }
            Self::FolderName => f.write_str("the agent skips any folder with this name"),
            Self::LinkedFile => f.write_str("SKILL.md is a symbolic link"),
            Self::Nested => f.write_str("the skill is in a subfolder of the skills folder"),
            Self::ManualOnly => f.write_str("`disable-model-invocation` is set"),
            Self::NoImplicitInvocation => {
                f.write_str("agents/openai.yaml sets `allow_implicit_invocation: false`")
            }
            Self::Paths => f.write_str("`paths` hides it until a matching file is read"),
            Self::NameTaken { by } => write!(f, "`{by}` has the same name, and only one is kept"),
            Self::OverBudget => f.write_str("the listing is over budget"),
            Self::NamesOnly => f.write_str("this version of the agent lists no descriptions"),
            Self::OtherProducts => {
                f.write_str("`policy.products` in agents/openai.yaml leaves Codex out")
            }
            Self::FolderNotRead { folder } => write!(f, "the agent does not read {folder}"),
            Self::InPackage { package } => {
                write!(f, "it is hidden until the agent works in {package}")
            }
            Self::FlatFile => f.write_str("the file is directly in the skills folder"),
            Self::Archive => f.write_str("it is a packed skill, and no agent unpacks one"),
            Self::DeadLink { target } => {
                write!(f, "it is a link to {target}, which does not exist")
            }
            Self::LinkAsText { target } => {
                write!(f, "it is a link to {target} that was checked out as a text file")
            }
            Self::TurnedOff { by } => write!(f, "{by} turns it off"),
            Self::SetToNameOnly { by } => write!(f, "{by} sets it to `name-only`"),
            Self::PluginRefused { plugin, why } => {
                write!(f, "the plugin `{plugin}` is refused: {why}")
            }
            Self::NotInPlugin { plugin: Some(plugin), gap } => {
                write!(f, "the plugin `{plugin}` does not ship it: {gap}")
            }
            Self::NotInPlugin { plugin: None, gap } => {
                write!(f, "none of the marketplace's plugins ships it: {gap}")
            }
            Self::Command { by } => write!(f, "the command {by} has the same name, and wins"),
            Self::OtherVersion { plugin, by } => {
                write!(
                    f,
                    "these are two versions of the plugin `{plugin}`, and {by} is the one in use"
                )
            }
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Grouped => "only the folders directly under skills/ are loaded",
            Self::Outside => "it is neither under skills/ nor in a folder that the manifest lists",
            Self::InsideSkill => "a folder above it has a SKILL.md, and so counts as one skill",
            Self::Unlisted => {
                "an entry at the marketplace's root loads only the skills that it lists"
            }
        })
    }
}

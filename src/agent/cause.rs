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
        }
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
            Self::NoDescription => "add a `description` of what the skill does and when to use it",
            Self::DescriptionTooLong { .. } => "shorten it, and put the trigger words first",
            Self::FolderName => "rename the folder",
            Self::LinkedFile => "link the skill's folder, not the file",
            Self::Nested => "move the skill's folder directly under the skills folder",
            Self::NameTaken { .. } => "rename one of them",
            Self::OverBudget => "shorten the longest descriptions, or install fewer skills",
            Self::ManualOnly | Self::NoImplicitInvocation | Self::Paths => return None,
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
            Self::Marker => f.write_str("YAML takes a first word with `&` or `!` for markup"),
            Self::Dashes => f.write_str("`---` inside a value ends the frontmatter"),
            Self::NoName => f.write_str("the frontmatter has no `name`"),
            Self::NameTooLong { limit } => write!(f, "the name is longer than {limit} characters"),
            Self::NoDescription => f.write_str("the frontmatter has no `description`"),
            Self::DescriptionTooLong { limit } => {
                write!(f, "the description is longer than {limit} characters")
            }
            Self::FolderName => f.write_str("the agent passes over a folder of this name"),
            Self::LinkedFile => f.write_str("SKILL.md is a symbolic link"),
            Self::Nested => f.write_str("the skill lies in a subfolder of the skills folder"),
            Self::ManualOnly => f.write_str("`disable-model-invocation` is set"),
            Self::NoImplicitInvocation => {
                f.write_str("agents/openai.yaml sets `allow_implicit_invocation: false`")
            }
            Self::Paths => f.write_str("`paths` holds it back until a matching file is read"),
            Self::NameTaken { by } => write!(f, "`{by}` has the same name, and only one is kept"),
            Self::OverBudget => f.write_str("the listing is over budget"),
        }
    }
}

//! Reading, locating, comparing and quoting text.

mod decode;
mod digest;
mod input_error;
mod json;
mod order;
mod paths;
mod pattern;
mod phrase;
mod position;
mod schema;
mod toml;
mod tree;
mod version;
mod words;
mod yaml;

pub use self::toml::parse_toml;
pub use decode::{Decoded, Encoding, MIB};
pub use digest::{Digest, sha256_hex};
pub use input_error::InputError;
pub use json::{parse_json, parse_output};
pub use order::Order;
pub use paths::{
    folder_of, folders_above, folders_up_to_git_root, git_root, real_place, relative_to,
    repository_name, resolve_path, show_from_here, show_path,
};
pub use pattern::Pattern;
pub use phrase::{
    count, counts, did_you_mean, dollars, is_hidden, nearest, one_line, printable, shorten,
    timestamp, visible,
};
pub use position::{Lines, Position};
pub use schema::{MismatchKind, Validator};
pub use tree::{Entry, Node, ScalarKind, Style, SyntaxError, Value};
pub use version::{SCHEMA_VERSION, require_version, version_key};
pub use words::{is_unspaced, prompt_key, words, words_with};
pub use yaml::{parse_yaml, parse_yaml_documents};

//! Keys, tokens and passwords in prompts, which people do paste.

use regex::{Captures, Regex};

use super::wording::is_among;
use crate::process::Environment;
use crate::transcript::redact;

const MASK: &str = "[redacted]";

/// What people say of a password, when they do not give it.
const STATES: &str = "a also always an bad blank correct empty in incorrect invalid long never \
    no not now null on only optional right sent set short shown still the too valid weak wrong";

type Test = fn(&str) -> bool;

/// Each has the secret as its group, and a test that it is no ordinary word.
const SHAPES: [(&str, Test); 15] = [
    (r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\z))", |_| true),
    // The prefixes that vendors give their keys, and JSON web tokens.
    (
        r"(?-u:\b)((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|xai-|gsk_|hf_|npm_|pypi-|whsec_|do[pr]_v1_|shpat_|sbp_|lin_api_|AIza|ya29\.|SG\.|eyJ)[A-Za-z0-9_=-][A-Za-z0-9_.=-]{10,}[A-Za-z0-9_=-])",
        is_no_phrase,
    ),
    (r"(?-u:\b)((?:AKIA|ASIA)[A-Z0-9]{16})", |_| true),
    // In addresses: a password, a token in place of the user, a web hook and a signature.
    (r"://[^\s/:@]*:([^\s/]+)@", |_| true),
    (r"://([A-Za-z0-9_-]{20,})[:@]", has_digit),
    (r"(?:hooks\.slack\.com/[a-z]+/|/api/webhooks/)([A-Za-z0-9/_-]{20,})", |_| true),
    (r"[?&](?i-u:sig|signature|code|auth)=([A-Za-z0-9%/+=_.-]{16,})", |_| true),
    // In commands.
    (
        r#"(?:curl[^\n]*? (?:-u|--user)[ =]?["']?[^\s:]*:|mysql[^\n]*? -p|--password )["']?([^\s"']{4,})"#,
        is_literal,
    ),
    (
        r#"(?i-u:(?:secret|_pass|_pwd|api_?key|_key|_token)["']?[ \t]*=|(?:pass(?:word|wd|phrase)|\bpw)["']?[ \t]*[=:])[ \t]*["']?([^\s"']{4,})"#,
        is_literal,
    ),
    (r#"(?i-u:pass(?:word|phrase) is):? ["'`]?([^\s"'`]+)"#, is_no_state),
    (
        r#"(?i-u:(?:secret|token|key|sessionid)["']?[ \t]*[=:]|bearer )[ \t]*["']?([A-Za-z0-9][A-Za-z0-9._~+/-]{10,}[A-Za-z0-9]=*)"#,
        |value| !is_place(value) && is_no_phrase(value),
    ),
    (
        r#"(?i-u:password|passwd|passphrase|secret|token|key|bearer|basic|credentials?)["'`*]*(?: is)?[\s:=]+["'`]?([!#-&(-_a-~]{7,}[A-Za-z0-9=!#$%])"#,
        |value| has_digit(value) && value.contains(char::is_alphabetic) && !is_place(value),
    ),
    // Hexadecimal of any length is a key where the same sentence speaks of one.
    (r"(?i-u:key|token|secret)[^\n.]{0,40}?(?-u:\b)([0-9a-fA-F]{32,})", |_| true),
    (r"([A-Za-z0-9+/_-]{32,}=*)", is_random),
    (r"([A-Za-z0-9]{18,})", is_jumble),
];

pub struct Secrets {
    /// The values of this process's own secret variables.
    known: Vec<String>,
    shapes: Vec<(Regex, Test)>,
}

impl Secrets {
    pub fn of_process() -> Self {
        let shapes =
            SHAPES.iter().filter_map(|&(shape, test)| Some((Regex::new(shape).ok()?, test)));
        Self { known: Environment::current().secrets(), shapes: shapes.collect() }
    }

    pub fn masked(&self, prompt: &str) -> String {
        let mut text = redact(prompt, &self.known).into_owned();
        for (shape, is_secret) in &self.shapes {
            let mask = |found: &Captures| match found.get(1) {
                Some(value) if is_secret(value.as_str()) => {
                    let whole = found.get_match();
                    [&text[whole.start()..value.start()], MASK, &text[value.end()..whole.end()]]
                        .concat()
                }
                _ => found[0].to_owned(),
            };
            text = shape.replace_all(&text, mask).into_owned();
        }
        text
    }

    pub fn are_in(&self, prompt: &str) -> bool {
        self.masked(prompt) != prompt
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Not a variable or a placeholder.
fn is_literal(value: &str) -> bool {
    !value.starts_with(['$', '<', '{'])
}

/// Not "wrong", "expired" or "missing".
fn is_no_state(value: &str) -> bool {
    let word = value.trim_end_matches(['.', ',', ';', '?', '!']);
    is_literal(word) && !is_among(word, STATES) && !word.ends_with("ed") && !word.ends_with("ing")
}

/// Not `sk-learn-pipeline` or `npm_config_registry`.
fn is_no_phrase(value: &str) -> bool {
    has_digit(value)
        || value.contains(char::is_uppercase)
        || value.split(['-', '_']).any(|word| word.len() >= 16)
}

/// An address, a path or a file's name.
fn is_place(value: &str) -> bool {
    let is_extension = |end: &str| end.len() <= 4 && end.chars().all(|c| c.is_ascii_lowercase());
    value.contains("://")
        || value.starts_with(['/', '~', '.'])
        || value.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// Random text changes between capitals, small letters and digits at about every other character.
/// Names and paths do so far less, and a commit's hash has no capitals.
fn is_random(value: &str) -> bool {
    let class =
        |byte: &u8| [byte.is_ascii_uppercase(), byte.is_ascii_lowercase(), byte.is_ascii_digit()];
    let classes: Vec<_> = value.as_bytes().iter().map(class).collect();
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let shares = (0..3).map(|kind| classes.iter().filter(|class| class[kind]).count());
    let least = [value.len() / 6, value.len() / 6, 1];
    shares.zip(least).all(|(share, least)| share >= least) && changes * 5 >= value.len() * 2
}

/// A word with digits all through it, whatever its case, other than a commit's or a file's hash.
fn is_jumble(value: &str) -> bool {
    let bytes = value.as_bytes();
    let is_hash = matches!(bytes.len(), 40 | 64) && bytes.iter().all(u8::is_ascii_hexdigit);
    let changes = bytes.windows(2).filter(|two| two[0].is_ascii_digit() != two[1].is_ascii_digit());
    !is_hash && changes.count() >= 5
}

//! Which variables hold a secret, or lead to one.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Anywhere in a name, once its `_` are gone.
const PARTS: [&str; 22] = [
    "ACCESSKEY",
    "APIKEY",
    "ASKPASS",
    "AUTHORIZATION",
    "CONNECTIONSTRING",
    "CONNSTR",
    "CREDENTIAL",
    "HOOKURL",
    "LICENSEKEY",
    "MASTERKEY",
    "MNEMONIC",
    "PASSCODE",
    "PASSPHRASE",
    "PASSWD",
    "PASSWORD",
    "PRIVATEKEY",
    "PRIVKEY",
    "SECRET",
    "SEEDPHRASE",
    "SSHKEY",
    "TOKEN",
    "WEBHOOK",
];
/// Between `_` only, since `AUTHOR` and `PATH` are no secrets.
const WORDS: [&str; 11] =
    ["BEARER", "COOKIE", "COOKIES", "CREDS", "DSN", "HEADERS", "JWT", "PAT", "PW", "SALT", "SAS"];
/// Words that are also joined to another, as in `SSHPASS` and `TS_AUTHKEY`.
const ENDINGS: [&str; 5] = ["AUTH", "KEY", "KEYS", "PASS", "PWD"];
/// The starts of names that lead to keys which are kept elsewhere.
const KEY_STORES: [&str; 11] = [
    "BW_SESSION",
    "DBUS_SESSION_BUS_ADDRESS",
    "DOCKER_CERT_PATH",
    "GNOME_KEYRING",
    "GNUPGHOME",
    "GPG_AGENT_INFO",
    "KRB5CCNAME",
    "KUBECONFIG",
    "NETRC",
    "OP_SESSION",
    "PGPASSFILE",
];
/// Words that have one of those endings, and are no secrets.
const LOOK_ALIKES: [&str; 8] =
    ["BYPASS", "COMPASS", "HOTKEY", "HOTKEYS", "MONKEY", "NOAUTH", "OLDPWD", "VALKEY"];
const SECRET_VALUES: [&str; 10] = [
    // An address with a password, or with a token for a user name.
    r"://[^/@ ]*:[^/@ ]+@|https?://[^/@ ]{16,}@",
    // The same with a slash in the password, which must not be taken for a port and a path.
    r"://[^/@ :\[]*:[0-9]*[^0-9/@ ][^@ ]*@",
    r"https?://[^ ]*/(web)?hooks?/[^ ]*[\w-]{16}",
    // Go's form of an address, and Telegram's.
    r"^\w+:[^@ ]+@(tcp|unix)\(|/bot\d+:[\w-]{20}",
    r"hooks\.slack\.com/|hooks\.zapier\.com/|/api/webhooks/|\.webhook\.office\.com/",
    r"(?i)(^|[?&; ])(access_|api_?|account|private_)?(token|key|sig|secret|password|pwd)=[^&; ]{4}",
    r"^(sk-|[sr]k_(live|test)_|gh[opsur]_|github_pat_|glpat-|xox[abeprs]-|pypi-|AIza)[\w-]{6}",
    r"^((AKIA|ASIA)[A-Z0-9]{16}|(hf|npm)_[A-Za-z0-9]{30}|eyJ[\w-]+\.eyJ)",
    r"(?i)(^|authorization: *)(bearer|basic) +[\w+/.=-]{16}",
    r"-----BEGIN [A-Z ]*PRIVATE KEY",
];

/// Whether a variable's name suggests that it holds a key, a token or a password, or leads to one.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    // Git does not start with `GIT_CONFIG_COUNT` and no keys, which only name settings.
    if name == "PWD" || name.starts_with("GIT_CONFIG_KEY_") {
        return false;
    }
    let joined = name.replace("TOKENIZER", "-").replace('_', "");
    PARTS.iter().any(|part| joined.contains(part))
        || name.split(['_', '-', '.']).any(is_secret_word)
        || KEY_STORES.iter().any(|start| name.starts_with(start))
}

fn is_secret_word(word: &str) -> bool {
    let word = word.trim_end_matches(char::is_numeric);
    let has_ending = ENDINGS.iter().any(|ending| word.ends_with(ending));
    WORDS.contains(&word) || (has_ending && !LOOK_ALIKES.contains(&word))
}

/// By its name, or by a value that has the form of a key or of an address with one in it.
pub fn is_secret(name: &str, value: &[u8]) -> bool {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let any = SECRET_VALUES.map(|pattern| format!("(?:{pattern})")).join("|");
        RegexBuilder::new(&any).unicode(false).build().expect("the patterns are valid")
    });
    let is_token_count = name.ends_with("_TOKENS") && value.iter().all(u8::is_ascii_digit);
    // A hook of git's or a shell's is a path or a command.
    let is_webhook = name.to_ascii_uppercase().contains("HOOK") && value.starts_with(b"http");
    (is_secret_name(name) && !is_token_count) || is_webhook || VALUE.is_match(value)
}

/// Each form in which output could give away a secret with this value.
pub fn spellings(value: &str) -> Vec<String> {
    let login =
        value.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    let password = login.and_then(|(login, _)| login.rsplit(':').next());
    // The lines of a key file are often printed one by one.
    let lines =
        value.lines().map(str::trim).filter(|line| line.len() >= 16 && !line.starts_with("-----"));
    let in_json = serde_json::Value::from(value).to_string();
    let mut all: Vec<_> =
        [value, &in_json[1..in_json.len() - 1]].into_iter().chain(lines).chain(password).collect();
    all.dedup();
    all.into_iter().map(str::to_owned).collect()
}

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
const WORDS: [&str; 14] = [
    "AUTH", "BEARER", "COOKIE", "COOKIES", "CREDS", "DSN", "HEADERS", "JWT", "KEY", "KEYS", "PAT",
    "PW", "SALT", "SAS",
];
/// The ends of words such as `AUTHKEY`. `SORTKEY` and `NEXTAUTH_URL` have them too, so the value
/// must also look like a key.
const ENDINGS: [&str; 3] = ["AUTH", "KEY", "KEYS"];
const MIN_KEY_BYTES: usize = 16;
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
/// Words that end as `SSHPASS` and `DBPWD` do, and are no secrets.
const LOOK_ALIKES: [&str; 3] = ["BYPASS", "COMPASS", "OLDPWD"];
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
        || words(&name).any(is_secret_word)
        || KEY_STORES.iter().any(|start| name.starts_with(start))
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['_', '-', '.']).map(|word| word.trim_end_matches(char::is_numeric))
}

fn is_secret_word(word: &str) -> bool {
    let is_password = word.ends_with("PASS") || word.ends_with("PWD");
    WORDS.contains(&word) || (is_password && !LOOK_ALIKES.contains(&word))
}

/// By its name, or by a value that has the form of a key or of an address with one in it.
pub fn is_secret(name: &str, value: &[u8]) -> bool {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let any = SECRET_VALUES.map(|pattern| format!("(?:{pattern})")).join("|");
        RegexBuilder::new(&any).unicode(false).build().expect("the patterns are valid")
    });
    let is_token_count = name.ends_with("_TOKENS") && value.iter().all(u8::is_ascii_digit);
    let upper = name.to_ascii_uppercase();
    let is_key = words(&upper).any(|word| ENDINGS.iter().any(|end| word.ends_with(end)))
        && value.len() >= MIN_KEY_BYTES
        && !value.starts_with(b"http");
    // A hook of git's or a shell's is a path or a command.
    let is_webhook = upper.contains("HOOK") && value.starts_with(b"http");
    (is_secret_name(name) && !is_token_count) || is_key || is_webhook || VALUE.is_match(value)
}

/// Each form in which output could give away a secret with this value.
pub fn spellings(value: &str) -> Vec<String> {
    let login =
        value.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    let password = login.and_then(|(login, _)| login.rsplit(':').next());
    // The lines of a key file are often printed one by one.
    let lines =
        value.lines().map(str::trim).filter(|line| line.len() >= 16 && !line.starts_with("-----"));
    let escaped = |text: &str| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    // A trace is JSON, and some agents keep a tool's output in it as JSON again.
    let once = escaped(value);
    let twice = escaped(&once);
    let mut all: Vec<_> = [value, &once, &twice].into_iter().chain(lines).chain(password).collect();
    all.dedup();
    all.into_iter().map(str::to_owned).collect()
}

//! The variables that a child starts from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::secrets::{is_secret, spellings};
use crate::text::Order;

/// Shorter values are flags and numbers, and hiding them would garble the output.
pub const MIN_SECRET_BYTES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// This process's variables.
    pub fn current() -> Self {
        // Windows ignores the case of names, and spells one of them `Path`.
        let spelled = |name: OsString| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        Self(std::env::vars_os().map(|(name, value)| (spelled(name), value)).collect())
    }

    /// Only what a program needs to start: no key, no home and no proxy.
    pub fn bare() -> Self {
        const NEEDED: [&str; 6] =
            ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "LANG", "LD_LIBRARY_PATH"];
        let mut environment = Self::current();
        environment.0.retain(|name, _| NEEDED.iter().any(|needed| name == needed));
        environment
    }

    /// A variable's value, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(OsStr::new(name))?.to_str().filter(|value| !value.is_empty())
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").or_else(|| self.get("USERPROFILE")).map(PathBuf::from)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(OsStr::new(name));
    }

    pub fn all(&self) -> impl Iterator<Item = (&OsString, &OsString)> {
        self.0.iter()
    }

    /// The variables whose names start with one of `prefixes`.
    pub fn starting_with<'a>(
        &'a self,
        prefixes: &'a [&str],
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.texts().filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    }

    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(name, value)| Some((name.to_str()?, value.to_str()?)))
    }

    /// The variables for a skill's own code: all but the secrets that are not `passed`.
    #[must_use]
    pub fn without_secrets(mut self, passed: &[String]) -> Self {
        self.0.retain(|name, value| {
            let name = name.to_string_lossy();
            is_among(&name, passed) || !is_secret(&name, value.as_encoded_bytes())
        });
        self
    }

    /// What to hide in a child's output, longest first. A withheld secret counts too, as a child
    /// can read its parent's variables.
    pub fn secrets(&self) -> Vec<String> {
        let values = self.texts().filter(|(name, value)| {
            is_secret(name, value.as_bytes()) && !Path::new(value).exists()
        });
        let mut secrets: Vec<_> = values.flat_map(|(_, value)| spellings(value)).collect();
        secrets.retain(|secret| secret.len() >= MIN_SECRET_BYTES);
        // Hiding a part of a longer secret first would leave the rest of it to be seen.
        secrets.order_by_key(|secret| Reverse(secret.len()));
        secrets
    }

    /// A command that gets these variables and no others.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.0);
        command
    }
}

/// Whether one of `patterns` is this name, or ends in `*` and starts it.
pub fn is_among(name: &str, patterns: &[impl AsRef<str>]) -> bool {
    patterns.iter().any(|pattern| {
        let pattern = pattern.as_ref();
        let (start, length) = match pattern.strip_suffix('*') {
            Some(start) => (start, start.len()),
            None => (pattern, name.len()),
        };
        // Windows ignores the case of names.
        let fits =
            |name: &str| name == start || (cfg!(windows) && name.eq_ignore_ascii_case(start));
        name.get(..length).is_some_and(fits)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn of(variables: &[(&str, &str)]) -> Environment {
        Environment(variables.iter().map(|(name, value)| (name.into(), value.into())).collect())
    }

    fn is_withheld(name: &str, value: &str) -> bool {
        of(&[(name, value)]).without_secrets(&[]).0.is_empty()
    }

    #[test]
    fn ordinary_variables_pass() {
        for (name, value) in [
            ("PWD", "/work"),
            ("OLDPWD", "/work"),
            ("PATH", "/bin:/opt/key=1"),
            ("GIT_AUTHOR_EMAIL", "me@example.test"),
            ("GIT_CONFIG_KEY_0", "safe.directory"),
            ("KEYBOARD", "us"),
            ("VALKEY_HOST", "localhost"),
            ("NEXTAUTH_URL", "http://localhost:3000"),
            ("USE_OAUTH", "true"),
            ("SORTKEY", "created_at"),
            ("PRE_COMMIT_HOOK", "scripts/check"),
            ("REGISTRY", "https://example.test:8443/npm/@scope/name"),
            ("DOCS", "https://example.test/hooks/intro"),
            ("PROXY_BYPASS", "localhost"),
            ("LANG", "sk-SK"),
            ("MAX_TOKENS", "4096"),
            ("TOKENIZERS_PARALLELISM", "false"),
            ("XDG_SESSION_TYPE", "tty"),
            ("REMOTE", "ssh://git@example.test/a.git"),
            ("DATABASE_URL", "postgres://localhost:5432/app"),
        ] {
            assert!(!is_withheld(name, value), "{name}");
        }
    }

    #[test]
    fn an_address_that_is_named_a_hook_is_withheld_and_so_is_the_way_to_the_keyring() {
        assert!(is_withheld("SLACK_HOOK", "https://chat.example.test/T1/B2"));
        assert!(is_withheld("DBUS_SESSION_BUS_ADDRESS", "unix:path=/run/user/1000/bus"));
    }

    fn secret_variable() -> impl Strategy<Value = (String, String)> {
        let name = "([A-Z]{2,5}_){1,2}(PWD|DBPWD|SSHPASS|PRIVKEY|MNEMONIC|DSN|WEBHOOK_URL|AUTH_SOCK|API_KEY|KEY2|token|PASSPHRASE|CONNECTION_STRING|PASSCODE)";
        let ends_like_key = "([A-Z]{2,5}_){1,2}(AUTHKEY2|SIGNINGKEY_B64|DEPLOYKEYS|OAUTH)";
        let value = r"(https://me:#@db\.test/a|https://#@o1\.test/2|https://hooks\.slack\.com/services/#|ghp_#|glpat-#|Server=a;Password=#|https://a\.test/\?sig=#|Bearer #|me:#@tcp\(db\)/a|postgres://me:a/#@db/a|https://a\.test/(web)?hooks?/#)";
        let filled = (value, "[a-f0-9]{24}").prop_map(|(form, key)| form.replace('#', &key));
        prop_oneof![
            (name, "[a-f0-9]{12}[\"\n:a-z]{0,20}"),
            (ends_like_key, "[a-f0-9]{16}[\"\n:a-z]{0,20}"),
            ("VALUE_[0-9]", filled),
        ]
    }

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn a_secret_is_withheld_unless_passed_and_hidden_either_way(
            (name, value) in secret_variable(),
            others in prop::collection::btree_map("(APP|MY)_(MODE|PORT|DIR|URL)", r"(https://a\.test)?[a-z/0-9]{0,20}", 0..5),
        ) {
            let others: Vec<_> = others.iter().map(|(name, value)| (&**name, &**value)).collect();
            let all = of(&[&others[..], &[(&name, &value)]].concat());
            prop_assert_eq!(all.clone().without_secrets(&[]).0, of(&others).0);
            prop_assert_eq!(all.clone().without_secrets(&[format!("{name}X"), name[1..].into()]).0, of(&others).0);
            for passed in [name.clone(), format!("{}*", &name[..2])] {
                prop_assert_eq!(&all.clone().without_secrets(&[passed]).0, &all.0);
            }
            let secrets = all.secrets();
            prop_assert!(secrets.contains(&value) && of(&others).secrets().is_empty());
            let in_json = serde_json::to_string(&value)?;
            prop_assert!(secrets.iter().any(|secret| *secret == in_json[1..in_json.len() - 1]));
            let twice = secrets.iter().any(|secret| {
                serde_json::from_str::<String>(&format!("\"{secret}\"")).is_ok_and(|once| once == in_json[1..in_json.len() - 1])
            });
            prop_assert!(twice);
        }
    }
}

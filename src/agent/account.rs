//! Who a run talks to and who pays: the user's own choice of provider, and never another account.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{Agent, Login, RunOptions};
use crate::error::{Error, Result};
use crate::files::{name_own_file, read_text};
use crate::process::{Environment, is_secret_name};
use crate::provider::{NativeApi, Provider};
use crate::text::{MIB, parse_json, show_path};

/// The one provider that an agent's logins belong to.
pub(super) struct Native {
    pub api: &'static NativeApi,
    /// The variables that it takes a login from. The first outranks the others and a stored login.
    pub keys: &'static [&'static str],
}

impl Agent {
    /// The login for a run. Adds to the variables and options what the user's settings say of it.
    pub(crate) fn account(
        self,
        environment: &mut Environment,
        options: &mut RunOptions,
    ) -> Result<Login> {
        let spec = self.spec();
        let host_owner = options.base_url.as_deref().and_then(Provider::of_url);
        let own = (spec.own_provider)(environment, options)?;
        let Some((native, other)) =
            spec.native.as_ref().zip(host_owner).filter(|(own, other)| own.api.provider != **other)
        else {
            return Ok(own.unwrap_or_else(|| (spec.login)(environment)));
        };
        // An agent sends its login wherever it is pointed, so it gets that provider's key instead.
        let Some(key) = environment.get(other.key).map(str::to_owned) else {
            let (title, host) = (self.title(), other.host.unwrap_or_default());
            return Err(Error::usage(
                format!("{title} would send its login to another provider, at {host}"),
                format!("set {} to use that provider, or give {title} another URL", other.key),
            ));
        };
        native.keys.iter().for_each(|name| environment.remove(name));
        environment.set(native.keys[0], key);
        Ok(Login { payer: format!("the API key in {}", other.key), ..(spec.login)(environment) })
    }
}

impl Login {
    /// Adds the settings for a provider that were read from `file`.
    #[must_use]
    pub(super) fn with_provider(self, provider: Map<String, Value>, file: &Path) -> Self {
        let payer = match self.is_missing() {
            true => format!("the provider that is set in {}", show_path(file)),
            false => {
                format!("{}, with the provider that is set in {}", self.payer, show_path(file))
            }
        };
        Self { payer, provider, ..self }
    }

    /// The keys and tokens that are written out in the provider's settings.
    pub fn secrets(&self) -> Vec<&str> {
        let mut pending: Vec<_> =
            self.provider.iter().map(|(name, value)| (holds_secrets(name), value)).collect();
        let mut secrets = Vec::new();
        while let Some((is_secret, value)) = pending.pop() {
            match value {
                Value::String(text) if is_secret => secrets.push(text.as_str()),
                Value::Object(fields) => pending.extend(
                    fields.iter().map(|(name, value)| (is_secret || holds_secrets(name), value)),
                ),
                _ => {}
            }
        }
        secrets
    }
}

/// Codex's `env_key` and `env_http_headers` hold only the names of variables.
fn holds_secrets(name: &str) -> bool {
    is_secret_name(name) && !name.starts_with("env_")
}

/// The folder that `variable` names, else the one at `in_home`.
pub(super) fn user_folder(
    environment: &Environment,
    variable: &str,
    in_home: &str,
) -> Option<PathBuf> {
    environment.get(variable).map(PathBuf::from).or_else(|| Some(environment.home()?.join(in_home)))
}

/// A file of the user's own settings, in JSON or TOML. Null if there is none.
pub(super) fn read_settings(file: &Path) -> Result<Value> {
    if !file.is_file() {
        return Ok(Value::Null);
    }
    let parse = |text: String| match file.extension().is_some_and(|kind| kind == "toml") {
        _ if text.trim().is_empty() => Ok(Value::Null),
        true => match text.parse::<toml::Table>() {
            Ok(table) => serde_json::to_value(table).map_err(|error| error.to_string()),
            Err(error) => Err(error.message().to_owned()),
        },
        false => parse_json(&text).map(|node| node.to_json()).map_err(|error| error.message),
    };
    name_own_file(file);
    let read = read_text(file, 16 * MIB).map_err(|error| error.message);
    read.and_then(|decoded| parse(decoded.text)).map_err(|why| {
        Error::usage(
            format!("cannot tell from {} which account would pay: {why}", show_path(file)),
            "fix that file, or move it away",
        )
    })
}

/// Those of `keys` that `settings` has.
pub(super) fn pick(settings: &Value, keys: &[&str]) -> Map<String, Value> {
    keys.iter().filter_map(|&key| Some((key.to_owned(), settings.get(key)?.clone()))).collect()
}

//! The cloud, gateway or key helper in the user's own `settings.json`.

use serde_json::Value;

use super::launch::{CLOUD_VARIABLES, HOME_VARIABLE, KEPT_VARIABLES, is_on, login};
use crate::agent::account::{pick, read_settings, user_folder};
use crate::agent::{Login, LoginKind, RunOptions};
use crate::error::Result;
use crate::process::Environment;
use crate::provider::ANTHROPIC;
use crate::text::show_path;

/// How the variables start that reach a provider or log in to one, besides Claude Code's own.
const PROVIDER_VARIABLES: [&str; 12] = [
    "ANTHROPIC_",
    "AWS_",
    "AZURE_",
    "CLOUD_ML_",
    "CLOUDSDK_",
    "GCLOUD_",
    "GOOGLE_",
    "VERTEX_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
];
const KEY_HELPER: &str = "apiKeyHelper";
const HELPERS: [&str; 4] = [KEY_HELPER, "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];
/// The logins that Claude Code prefers to a key helper.
const ABOVE_HELPER: [&str; 2] = ["ANTHROPIC_AUTH_TOKEN", ANTHROPIC.provider.key];

/// As in Claude Code itself, the file's `env` outranks the shell's variables.
pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    let Some(folder) = user_folder(environment, HOME_VARIABLE, ".claude") else { return Ok(None) };
    let file = folder.join("settings.json");
    let settings = read_settings(&file)?;
    let variables = provider_variables(&settings);
    let chooses_cloud =
        |(name, value): &(&str, String)| CLOUD_VARIABLES.contains(name) && is_on(value);
    let url =
        variables.iter().find(|(name, _)| *name == ANTHROPIC.url_variable).map(|(_, url)| url);
    let is_elsewhere = |given: &str| {
        variables.iter().any(chooses_cloud)
            || url.is_some_and(|url| url.trim_end_matches('/').trim_end_matches("/v1") != given)
    };
    // The file's secrets are for its own endpoint, and a stored login is one that is no longer used.
    if options.base_url_root().is_some_and(is_elsewhere) {
        let is_stored = matches!(login(environment).kind, LoginKind::File(_));
        return Ok(is_stored.then(Login::missing));
    }

    variables.iter().for_each(|(name, value)| environment.set(name, value));
    let mut login = login(environment);
    let is_from_file = match login.kind {
        LoginKind::Cloud => variables.iter().any(chooses_cloud),
        LoginKind::Variable(own) if variables.iter().any(|(name, _)| *name == own) => true,
        _ => url.is_some(),
    };
    let outranks_helper = login.kind == LoginKind::Cloud
        || ABOVE_HELPER.iter().any(|name| environment.get(name).is_some());
    let mut helpers = pick(&settings, &HELPERS);
    if helpers.contains_key(KEY_HELPER) && !outranks_helper {
        let payer = format!("the key from `{KEY_HELPER}` in {}", show_path(&file));
        login = Login::new(LoginKind::Cloud, payer);
    } else if is_from_file {
        login.payer += &format!(", as set in {}", show_path(&file));
    }
    // With any other login no helper is called, and a trial's key should not depend on one.
    if login.kind != LoginKind::Cloud {
        helpers.clear();
    }
    Ok(Some(Login { provider: helpers, ..login }))
}

fn provider_variables(settings: &Value) -> Vec<(&str, String)> {
    let is_carried = |name: &str| {
        let name = name.to_uppercase();
        PROVIDER_VARIABLES.iter().chain(&KEPT_VARIABLES).any(|start| name.starts_with(start))
    };
    let variables = settings["env"].as_object().into_iter().flatten();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let carried = variables.filter(|(name, value)| is_carried(name) && !value.is_null());
    carried.map(|(name, value)| (name.as_str(), text(value))).collect()
}

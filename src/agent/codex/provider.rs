//! The provider in the user's own `config.toml`, and the gateway in `OPENAI_BASE_URL`.

use serde_json::{Value, json};

use super::launch::{HOME_FOLDER, HOME_VARIABLE, login};
use crate::agent::account::{pick, read_settings, user_folder};
use crate::agent::{Login, LoginKind, RunOptions};
use crate::error::{Error, Result};
use crate::process::Environment;
use crate::provider::OPENAI;
use crate::text::show_path;

/// What sends OpenAI's own login elsewhere, or holds it to one account.
const ACCOUNT_KEYS: [&str; 4] =
    ["openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id"];

pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    let folder = user_folder(environment, HOME_VARIABLE, HOME_FOLDER);
    let file = folder.map(|folder| folder.join("config.toml")).unwrap_or_default();
    let config = read_settings(&file)?;
    let profile = &config["profiles"][config["profile"].as_str().unwrap_or_default()];
    let chosen = |key: &str| profile[key].as_str().or(config[key].as_str());
    let custom = chosen("model_provider").filter(|&name| name != OPENAI.name);
    let definition = custom.map_or(&Value::Null, |name| &config["model_providers"][name]);
    let mut login = login(environment);
    let uses_own_login = custom.is_none() || definition["requires_openai_auth"] == true;
    if options.base_url.is_some() {
        // Someone who works through another provider has not chosen to use a stored login.
        let is_unused = !uses_own_login && matches!(login.kind, LoginKind::File(_));
        return Ok(is_unused.then(Login::missing));
    }

    let refuse =
        |what: String, help: &str| Error::usage(format!("{} {what}", show_path(&file)), help);
    if let Some(name) = definition["env_key"].as_str() {
        if environment.get(name).is_none() {
            let what = format!("takes the provider's key from {name}, which is not set");
            return Err(refuse(what, "set that variable, or pass --base-url"));
        }
        login = Login::new(LoginKind::Cloud, format!("the API key in {name}"));
    } else if !uses_own_login {
        login = Login::missing();
    } else if login.kind == LoginKind::Variable(OPENAI.provider.key)
        && matches!(chosen("cli_auth_credentials_store"), Some("keyring" | "auto"))
    {
        return Err(refuse(
            "keeps Codex's login in the keyring, where a trial cannot reach it".into(),
            "set CODEX_API_KEY to the key that is to pay, or set `cli_auth_credentials_store = \"file\"` and run `codex login`",
        ));
    }

    let mut provider = pick(&config, &ACCOUNT_KEYS);
    if let Some(name) = custom {
        provider.insert("model_provider".into(), name.into());
        if definition.is_object() {
            provider.insert("model_providers".into(), json!({name: definition}));
        }
        // Such a provider has models, or deployments, under names of its own.
        options.model = options.model.take().or(chosen("model").map(str::to_owned));
    }
    // Codex no longer reads this variable, and would send the gateway's key to OpenAI.
    let has_endpoint = custom.is_some() || provider.contains_key("openai_base_url");
    if matches!(login.kind, LoginKind::Variable(name) if name.ends_with("_KEY")) && !has_endpoint {
        options.base_url = environment.get(OPENAI.url_variable).map(str::to_owned);
    }
    Ok((!provider.is_empty()).then(|| login.with_provider(provider, &file)))
}

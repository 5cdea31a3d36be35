//! The variables that an agent's shell gets: those known to be harmless, and those the user passes.
//!
//! Where a shell is approved, the agent itself starts with no others but what it needs to reach
//! its model. Those are then unset by a file that bash and zsh read before each command.

use std::collections::BTreeMap;

use crate::agent::{Agent, Invocation, Launch, LoginKind, Setup};
use crate::process::{is_among, is_secret};
use crate::provider::{NATIVE, PROVIDERS};

#[rustfmt::skip]
const KNOWN: &[&str] = &[
    "CI", "COLORTERM", "HOME", "LANG", "LANGUAGE", "LC_*", "LOGNAME", "NO_COLOR", "PATH", "PWD",
    "SHELL", "TEMP", "TERM", "TMP", "TMPDIR", "TZ", "USER",
    // Windows.
    "COMSPEC", "NUMBER_OF_PROCESSORS", "OS", "PATHEXT", "PROCESSOR_ARCHITECTURE", "PROGRAMDATA",
    "PROGRAMFILES*", "PSMODULEPATH", "SYSTEMDRIVE", "SYSTEMROOT", "USERNAME", "USERPROFILE", "WINDIR",
    // The network.
    "ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "all_proxy", "http_proxy", "https_proxy",
    "no_proxy", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "NODE_USE_*", "REQUESTS_CA_BUNDLE", "SSL_CERT_*",
    // Where toolchains lie.
    "ASDF_DATA_DIR", "ASDF_DIR", "CARGO_HOME", "CONDA_PREFIX", "DYLD_LIBRARY_PATH", "GOPATH", "GOROOT",
    "JAVA_HOME", "LD_LIBRARY_PATH", "MISE_DATA_DIR", "NODE_PATH", "NVM_DIR", "PYENV_ROOT",
    "PYENV_VERSION", "PYTHONPATH", "RUSTUP_HOME", "VIRTUAL_ENV", "VOLTA_HOME",
    // By these, a skillcue that started us finds what we leave running.
    "SKILLCUE_TREE_*",
];
/// What the clouds' own libraries read in order to log in.
const CLOUDS: [&str; 7] =
    ["AWS_*", "AZURE_*", "CLOUDSDK_*", "CLOUD_ML_*", "GCLOUD_*", "GOOGLE_*", "VERTEX_*"];

/// Comes after the agent's own `launch`, and leaves alone what that has set, but for secrets.
pub fn restrict(agent: Agent, launch: &Launch, Invocation { command, files, .. }: &mut Invocation) {
    let Launch { options, environment, folders, .. } = launch;
    let inherited: BTreeMap<_, _> =
        environment.all().map(|(name, value)| (&**name, &**value)).collect();
    let needed = needed_by(agent, launch);
    let runs_commands = options.approves("Bash") || options.hooks;
    let (mut withheld, mut unset) = (Vec::new(), Vec::new());
    for (spelled, value) in command.get_envs().filter_map(|(name, value)| Some((name, value?))) {
        let name = spelled.to_string_lossy();
        let is_known = is_among(&name, KNOWN) || inherited.get(spelled) != Some(&value);
        if is_among(&name, &options.pass_env)
            || (is_known && !is_secret(&name, value.as_encoded_bytes()))
        {
            continue;
        }
        if runs_commands && !is_known && !is_among(&name, &needed) {
            withheld.push(spelled.to_owned());
        } else if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            unset.push(name.into_owned());
        }
    }
    for name in withheld {
        command.env_remove(name);
    }
    // A script that starts the agent reads the file too, and must keep the key. It has no `-c`.
    let script = format!(
        "if [ -n \"${{BASH_EXECUTION_STRING-}}${{ZSH_EXECUTION_STRING-}}\" ]; then\n  unset -v {} 2>/dev/null\nfi\ntrue\n",
        unset.join(" ")
    );
    let folder = folders.home.join(".shell");
    let file = folder.join(".zshenv");
    command.env("BASH_ENV", &file).env("ZDOTDIR", folder);
    // At the top level, bash takes Node's pipes for a remote login, and reads another file.
    command.env("SHLVL", "1");
    files.push((file, Setup::Text(script)));
}

/// Patterns for the variables with which an agent may reach its model.
fn needed_by(agent: Agent, Launch { options, login, environment, .. }: &Launch) -> Vec<String> {
    let model = options.model.as_deref().unwrap_or_default();
    // As in `--model groq/llama`.
    let provider = model.split_once('/').map(|(provider, _)| provider);
    let starts = [agent.name()].into_iter().chain(provider);
    let mut needed: Vec<_> =
        starts.map(|name| name.to_uppercase().replace('-', "_") + "_*").collect();
    needed.extend(agent.spec().config_variables.iter().map(|start| format!("{start}*")));
    needed.extend(NATIVE.map(|native| native.url_variable.to_owned()));
    // The user's own provider may name the variable that holds its key.
    let provider_settings = serde_json::to_string(&login.provider).unwrap_or_default();
    let words = provider_settings.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    needed.extend(words.filter(|word| environment.get(word).is_some()).map(str::to_owned));
    if let LoginKind::Variable(name) = login.kind {
        needed.push(name.into());
    }
    // An agent that works with any model chooses among the keys itself.
    if agent.spec().config_variables.contains(&NATIVE[0].url_variable) {
        let keys = PROVIDERS.iter().flat_map(|one| [Some(one.key), one.sdk_key, one.agent_key]);
        needed.extend(keys.flatten().map(str::to_owned));
    }
    let is_in_cloud = ["bedrock", "vertex", "azure"]
        .iter()
        .any(|cloud| provider.is_some_and(|name| name.contains(cloud)));
    if login.kind == LoginKind::Cloud || is_in_cloud {
        needed.extend(CLOUDS.map(str::to_owned));
    }
    needed
}

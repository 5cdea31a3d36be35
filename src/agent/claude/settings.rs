//! The settings that change what Claude Code lists.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::listing::{BUILTINS, USUAL_FRACTION};
use crate::agent::Cause;
use crate::agent::survey::{BudgetSetting, ListingSettings, Override};
use crate::files::read_text;
use crate::text::{MIB, show_path};

pub const SHARED_FILE: &str = ".claude/settings.json";
pub const LOCAL_FILE: &str = ".claude/settings.local.json";
const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const OVERRIDES: [&str; 4] = ["on", "name-only", "user-invocable-only", "off"];
/// The built-in that `disableBundledSkills` leaves.
const NOT_BUNDLED: &str = "plugin-authoring";

/// Settings files in the order in which they apply: a later one wins.
pub struct Layers(Vec<(PathBuf, Value)>);

impl Layers {
    /// Claude Code ignores a whole file that it finds invalid. Each of those is put in `notices`.
    pub fn read(files: impl IntoIterator<Item = PathBuf>, notices: &mut Vec<String>) -> Self {
        let layers = files.into_iter().filter(|file| file.exists()).filter_map(|file| {
            let ignored =
                |why| notices.push(format!("Claude Code ignores {}: {why}", show_path(&file)));
            let settings = parse(&file).map_err(ignored).ok()?;
            Some((file, settings))
        });
        Self(layers.collect())
    }

    pub fn last(&self, pointer: &str) -> Option<&Value> {
        self.0.iter().rev().find_map(|(_, settings)| settings.pointer(pointer))
    }

    /// The object under `key`, from all the files.
    pub fn merged(&self, key: &str) -> Map<String, Value> {
        self.0
            .iter()
            .filter_map(|(_, settings)| settings[key].as_object())
            .flatten()
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    /// Only what bears on the listing. Other settings can run a program or name an endpoint.
    pub fn for_replica(&self) -> Value {
        let mut kept = json!({"skillOverrides": self.merged("skillOverrides")});
        for key in
            ["skillListingBudgetFraction", "skillListingMaxDescChars", "disableBundledSkills"]
        {
            if let Some(value) = self.last(&format!("/{key}")) {
                kept[key] = value.clone();
            }
        }
        if let Some(BudgetSetting::Size(size)) = self.listing().budget {
            kept["env"] = json!({BUDGET_VARIABLE: size.to_string()});
        }
        kept
    }

    /// All but the model, which a repository does not get to choose.
    pub fn listing(&self) -> ListingSettings {
        let size = self.last(&format!("/env/{BUDGET_VARIABLE}")).and_then(|size| {
            size.as_str().map_or_else(|| size.as_u64()?.try_into().ok(), |text| text.parse().ok())
        });
        let fraction = self.last("/skillListingBudgetFraction").and_then(Value::as_f64);
        let times = fraction.map(|fraction| BudgetSetting::Times(fraction / USUAL_FRACTION));
        let longest = self.last("/skillListingMaxDescChars").and_then(Value::as_u64);
        let are_off = self.last("/disableBundledSkills") == Some(&Value::Bool(true));
        let bundled = BUILTINS.iter().map(|one| one.name).filter(|name| *name != NOT_BUNDLED);
        ListingSettings {
            files: self.0.iter().map(|(file, _)| file.clone()).collect(),
            budget: size.filter(|size| *size > 0).map(BudgetSetting::Size).or(times),
            max_description: longest.and_then(|n| n.try_into().ok()).filter(|n| *n > 0),
            builtins_off: bundled.filter(|_| are_off).collect(),
            overrides: self
                .0
                .iter()
                .flat_map(|(file, settings)| overrides(file, settings))
                .collect(),
            ..ListingSettings::default()
        }
    }
}

fn parse(file: &Path) -> Result<Value, String> {
    let text = read_text(file, 16 * MIB).map_err(|error| format!("it {}", error.message))?.text;
    let settings: Value =
        serde_json::from_str(&text).map_err(|error| format!("it is not strict JSON ({error})"))?;
    let is_known = |value: &Value| value.as_str().is_some_and(|word| OVERRIDES.contains(&word));
    let mut overrides = settings["skillOverrides"].as_object().into_iter().flatten();
    match overrides.find(|(_, value)| !is_known(value)) {
        Some((name, _)) => {
            Err(format!("`{name}` in `skillOverrides` is none of {}", OVERRIDES.join(", ")))
        }
        None => Ok(settings),
    }
}

fn overrides<'a>(file: &'a Path, settings: &'a Value) -> impl Iterator<Item = Override> + 'a {
    settings["skillOverrides"].as_object().into_iter().flatten().map(|(name, value)| {
        let by = show_path(file);
        let cause = match value.as_str() {
            Some("on") => None,
            Some("name-only") => Some(Cause::SetToNameOnly { by }),
            _ => Some(Cause::TurnedOff { by }),
        };
        Override { name: Some(name.clone()), path: None, cause }
    })
}

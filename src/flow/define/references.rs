//! Reference files: text that a skill loads only when it needs it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{env, fmt};

use crate::files::{name_own_folder, read_text};
use crate::flow::BoxError;
use crate::text::MIB;

const MAX_REFERENCE_BYTES: u64 = 16 * MIB;

type Loader = dyn Fn(&str) -> Result<String, BoxError> + Send + Sync;

/// Where a skill's reference files come from.
///
/// The default is the folder `references` in `$SKILL_DIR`, or else in the working directory.
#[derive(Clone, Default)]
pub struct References(Option<Arc<Loader>>);

impl References {
    pub(in crate::flow) fn in_skill_dir() -> &'static Self {
        static DEFAULT: References = References(None);
        &DEFAULT
    }

    /// The files in a folder. A name that is absolute or holds `..` is refused.
    pub fn dir(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self::with(move |name| read_inside(&folder, name))
    }

    /// Names with their texts: for tests, and for files embedded with `include_str!`.
    pub fn files(files: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        let files: HashMap<String, String> =
            files.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
        Self::with(move |name| {
            Ok(files.get(name).ok_or_else(|| format!("no reference is named `{name}`"))?.clone())
        })
    }

    /// Whatever `load` returns for a name.
    pub fn with(load: impl Fn(&str) -> Result<String, BoxError> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(load)))
    }

    /// The text of the reference called `name`. Fails if there is none, or it cannot be read.
    pub fn load(&self, name: &str) -> Result<String, BoxError> {
        if let Some(load) = &self.0 {
            return load(name);
        }
        let skill_dir = PathBuf::from(env::var_os("SKILL_DIR").unwrap_or_default());
        read_inside(&skill_dir.join("references"), name)
    }
}

impl fmt::Debug for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").finish_non_exhaustive()
    }
}

/// The name may come from an agent's answer, so it must not lead out of the folder.
fn read_inside(folder: &Path, name: &str) -> Result<String, BoxError> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(name).components().all(stays_inside) {
        return Err(format!("the reference `{name}` is outside {}", folder.display()).into());
    }
    // This runs in the skill's own program, whose author chose the folder.
    name_own_folder(folder);
    match read_text(&folder.join(name), MAX_REFERENCE_BYTES) {
        Ok(decoded) => Ok(decoded.text),
        Err(error) => Err(format!("{} {}", error.file, error.message).into()),
    }
}

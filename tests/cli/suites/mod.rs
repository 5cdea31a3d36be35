//! Finding and reading suites, as `trigger --runtime offline` shows it.

mod accounting;
mod as_saved;
mod declared;
mod hand_typed;
mod malformed;
mod outcome_tests;
mod owners;
mod prose;
mod shapes;
mod silence;
mod spellings;

use serde_json::Value;

use crate::support::{Project, Run};

/// A repository with the skills `merge` and `split`.
fn two_skills() -> Project {
    let project = Project::new();
    project.skill("merge", "Merge PDF files into one.").skill("split", "Split a PDF into pages.");
    project
}

/// What an offline run made of the suites.
struct Read {
    run: Run,
    report: Value,
}

impl Read {
    fn of(project: &Project, args: &[&str]) -> Self {
        let run = project.run(&[&["trigger", "--runtime", "offline", "-f", "json"], args].concat());
        Self { report: serde_json::from_str(&run.stdout).unwrap_or_default(), run }
    }

    /// Of [`two_skills`] with one more file.
    fn file(path: &str, content: impl AsRef<[u8]>) -> Self {
        Self::of(two_skills().write(path, content), &[])
    }

    fn list(&self, key: &str) -> &[Value] {
        self.report[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn column(&self, field: &str) -> Vec<&str> {
        self.list("results").iter().map(|result| result[field].as_str().unwrap()).collect()
    }

    /// Each as `skill +prompt` or `skill -prompt`.
    fn cases(&self) -> Vec<String> {
        let show = |result: &Value| {
            let sign = if result["expected_trigger"] == true { '+' } else { '-' };
            format!(
                "{} {sign}{}",
                result["skill"].as_str().unwrap(),
                result["prompt"].as_str().unwrap()
            )
        };
        self.list("results").iter().map(show).collect()
    }

    /// Each as `count reason`.
    fn skipped(&self) -> Vec<String> {
        let show = |skip: &Value| format!("{} {}", skip["count"], skip["reason"].as_str().unwrap());
        self.list("skipped").iter().map(show).collect()
    }

    /// Asserts that exactly these cases were read, with nothing skipped and no error.
    #[track_caller]
    fn gives(self, cases: &[&str]) -> Self {
        self.gives_and_skips(cases, &[])
    }

    #[track_caller]
    fn gives_and_skips(self, cases: &[&str], skipped: &[&str]) -> Self {
        assert_eq!(self.cases(), cases, "{}", self.run.stderr);
        assert_eq!(self.skipped(), skipped);
        Self { run: self.run.exits(0), ..self }
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        Self { run: self.run.says(text), ..self }
    }

    /// Asserts exit 2 with each of these texts.
    #[track_caller]
    fn refuses(self, texts: &[&str]) -> Self {
        let run = texts.iter().fold(self.run.exits(2), |run, text| run.says(text));
        Self { run, ..self }
    }
}

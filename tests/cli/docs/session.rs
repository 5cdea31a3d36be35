//! Types a page's commands into one shell, and compares what they print with what the page shows.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines below it are its
//! output. There, a line with only `…` stands for any number of lines.

use std::ops::Range;
use std::process::Command;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Tag};
use regex::Regex;

use super::{parse, read};
use crate::support::{Project, Run, assert_current, untimed};

/// Printed after each step, before and after its exit code.
const MARK: char = '\u{1e}';

/// What differs from one run to the next: dates, prices, times and counts of tokens.
static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"\d{4}-\d\d-\d\d([T ][\d:]+Z?)?",
        r"(about )?\$[\d.]+",
        r"(at least )?[\d.,]+[kM]? (s|ms|input|output|tokens)\b",
    ];
    Regex::new(&patterns.join("|")).unwrap()
});

/// What only the test's set-up brings into the output, and what a reader would see in its place.
static SET_UP: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
    [(r" --agent-bin \S+", ""), (r"/\S+/home/", "~/")]
        .map(|(pattern, seen)| (Regex::new(pattern).unwrap(), seen))
});

struct Step {
    script: String,
    /// Where the page shows its output.
    shown: Option<Range<usize>>,
}

/// How a step ended.
pub struct Typed {
    pub script: String,
    pub output: String,
    pub succeeded: bool,
}

pub struct Session {
    page: String,
    text: String,
    steps: Vec<Step>,
}

impl Session {
    /// The commands in a page's blocks of these kinds. A block of the kind `sh` must succeed.
    pub fn of(page: &str, kinds: &[&str]) -> Self {
        let (text, mut steps) = (read(page), Vec::new());
        for (event, block) in parse(&text).into_offset_iter() {
            let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) = event else { continue };
            if !kinds.contains(&&*kind) {
                continue;
            }
            let fenced = &text[block.clone()];
            let (start, end) = (fenced.find('\n').unwrap(), fenced.rfind("```").unwrap());
            let body = block.start + start + 1..block.start + end;
            if &*kind == "sh" {
                steps.push(Step { script: format!("set -e\n{}set +e", &text[body]), shown: None });
            } else {
                steps.extend(commands(&text, body));
            }
        }
        Self { page: page.into(), text, steps }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Runs the commands in `shell`, which takes a script's path, and holds the page to their output.
    pub fn assert_shown(&self, project: &Project, shell: &mut Command) -> Vec<Typed> {
        // The exit code is kept, so that a page can show it with `echo $?`.
        let after = format!("code=$?; printf '{MARK}%s{MARK}' $code; (exit $code)");
        let steps = self.steps.iter().map(|step| format!("{}\n{after}\n", step.script));
        project.write("../session", format!("exec 2>&1\n{}", steps.collect::<String>()));
        let run = Run::of(shell.arg(project.path("../session")));
        let printed: Vec<_> = run.stdout.split(MARK).collect();
        let typed = self.steps.iter().zip(printed.chunks_exact(2)).map(|(step, printed)| Typed {
            script: step.script.clone(),
            output: as_seen(printed[0]),
            succeeded: printed[1] == "0",
        });
        let typed: Vec<_> = typed.collect();
        assert_eq!(typed.len(), self.steps.len(), "a step of {} failed: {run}", self.page);

        let mut current = self.text.clone();
        for (step, typed) in self.steps.iter().zip(&typed).rev() {
            let Some(shown) = step.shown.clone() else { continue };
            if !shows(&self.text[shown.clone()], &typed.output) {
                current.replace_range(shown, &typed.output);
            }
        }
        assert_current(&self.page, &current);
        typed
    }
}

fn as_seen(output: &str) -> String {
    SET_UP.iter().fold(untimed(output), |output, (pattern, seen)| {
        pattern.replace_all(&output, *seen).into_owned()
    })
}

fn commands(text: &str, block: Range<usize>) -> Vec<Step> {
    let (mut steps, mut end) = (Vec::<Step>::new(), block.start);
    for line in text[block].split_inclusive('\n') {
        end += line.len();
        if let Some(command) = line.strip_prefix("$ ") {
            steps.push(Step { script: command.into(), shown: Some(end..end) });
        } else {
            let step = steps.last_mut().expect("a console block starts with a command");
            step.shown.as_mut().unwrap().end = end;
        }
    }
    steps
}

fn shows(sample: &str, output: &str) -> bool {
    let steady = |text| VARYING.replace_all(text, "N").into_owned();
    let sample = steady(sample);
    let lines = sample.lines().map(|line| match line {
        "…" => r"(.*\n)*".to_owned(),
        line => regex::escape(line) + r"\n",
    });
    Regex::new(&format!("^{}$", lines.collect::<String>())).unwrap().is_match(&steady(output))
}

#[test]
fn a_sample_may_leave_out_lines_and_differ_only_in_what_varies() {
    let output = "2 passed\n1 failed\n300 tokens, $0.05\n";
    assert!(shows("2 passed\n1 failed\n1,200 tokens, $0.1\n", output));
    assert!(shows("…\n1 failed\n…\n", output));
    assert!(!shows("2 passed\n1 failed\n", output));
    assert!(!shows("3 passed\n…\n", output));
    assert!(!shows("…\nfailed\n…\n", output));
}

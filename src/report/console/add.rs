//! What `add` wrote.

use super::{BOLD, DIM, GOOD, WARN, paint};
use crate::author::AddReport;
use crate::text::{one_line, shorten};

const PROMPT_WIDTH: usize = 72;

pub fn add(report: &AddReport) -> String {
    let added = report.added.iter().map(|case| {
        let name = paint(BOLD, one_line(&format!("{}:{}", report.skill, case.id)));
        let place = one_line(&format!("{}:{}", case.file, case.line));
        let expected = match (&case.route_to, case.expected_trigger) {
            (Some(rival), _) => format!("should go to {}:", one_line(rival)),
            (None, true) => "should fire:".into(),
            (None, false) => "should not fire:".into(),
        };
        let (expected, prompt) = (paint(DIM, expected), shorten(&case.prompt, PROMPT_WIDTH));
        format!("{} {name} to {place}\n  {expected} \"{prompt}\"\n", paint(GOOD, "Added"))
    });
    let refused = report.refused.iter().map(|refused| {
        let (prompt, reason) = (shorten(&refused.prompt, PROMPT_WIDTH), one_line(&refused.reason));
        format!("{} \"{prompt}\", which {reason}\n", paint(WARN, "Left out"))
    });
    added.chain(refused).collect()
}

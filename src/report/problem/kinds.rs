//! The kinds of problem that are not rules of `check`. Their ids are stable, as SARIF needs.

use crate::report::annotation::RuleHelp;

const fn kind(id: &'static str, summary: &'static str, help: &'static str) -> RuleHelp<'static> {
    RuleHelp { id, summary, help }
}

pub const ALL: [RuleHelp; 23] = [
    INPUT,
    NOT_RUN,
    STOPPED,
    UNMEASURED,
    GATE,
    REGRESSION,
    FAILED,
    OUTMATCHED,
    UNSEEN,
    OFFLINE_CHANGE,
    INCONCLUSIVE,
    OVERLAP,
    APART,
    SUITE_WARNING,
    SKIPPED,
    MISROUTE,
    CONFLICT,
    UNREACHABLE,
    WEAK,
    TABLE,
    FLOW_FAILED,
    FLOW_INTERRUPTED,
    FLOW_WARNING,
];
/// Those that stand for a missing result.
pub const ERRORS: [RuleHelp; 5] = [INPUT, NOT_RUN, STOPPED, UNMEASURED, FLOW_INTERRUPTED];

pub const INPUT: RuleHelp = kind(
    "input.unreadable",
    "a file could not be read",
    "Its skill or cases were left out, and the rest still ran.",
);
pub const NOT_RUN: RuleHelp = kind(
    "test.incomplete",
    "a part of the test could not run",
    "The other parts still ran, and their results stand.",
);
pub const STOPPED: RuleHelp = kind(
    "trigger.stopped",
    "the run was cut short",
    "Finished trials are stored, so the same command goes on from where this one ended.",
);
pub const UNMEASURED: RuleHelp = kind(
    "trigger.error",
    "cases could not be measured",
    "No trial gave a result. Such a case counts in no rate, and neither passes nor fails.",
);
pub const GATE: RuleHelp = kind(
    "trigger.gate",
    "a rate misses its gate",
    "The bound comes from `--min-recall`, `--max-false-positive` or `--min-precision`, or from `skillcue.toml`.",
);
pub const REGRESSION: RuleHelp = kind(
    "trigger.regression",
    "a skill does worse than in the baseline",
    "Its measured cases fell by more than chance explains, or offline the words of a case now clearly point to the wrong result.",
);
pub const FAILED: RuleHelp = kind(
    "trigger.fail",
    "a case failed",
    "In measured trials, the agent did not load the skills that the case expects.",
);
pub const OUTMATCHED: RuleHelp = kind(
    "trigger.predicted-fail",
    "another skill fits a prompt's words better",
    "No agent ran, and a real model often chooses otherwise. A live run of `skillcue trigger` measures it.",
);
pub const UNSEEN: RuleHelp = kind(
    "trigger.unseen",
    "the model does not see a skill's description in full",
    "The skill is hidden, cut or not listed. `skillcue listing` shows what the model is sent.",
);
pub const OFFLINE_CHANGE: RuleHelp = kind(
    "trigger.offline-change",
    "the words of some prompts fit differently than in the baseline",
    "No agent ran. A live run of `skillcue trigger` shows whether it matters.",
);
pub const INCONCLUSIVE: RuleHelp = kind(
    "trigger.inconclusive",
    "a case is inconclusive",
    "Its trials disagree. Make the description more specific, or run more trials.",
);
pub const OVERLAP: RuleHelp = kind(
    "trigger.overlap",
    "a prompt that should not fire a skill has its words",
    "That is normal for a good test. Only a live run of `skillcue trigger` shows whether the skill fires.",
);
pub const APART: RuleHelp = kind(
    "trigger.few-words",
    "a prompt has few words of the skill that it is meant for",
    "A model goes by meaning. Only a live run of `skillcue trigger` shows whether the skill fires.",
);
pub const SUITE_WARNING: RuleHelp = kind(
    "trigger.warning",
    "a suite has a problem",
    "Its other cases still ran. The warning fails a run only under `--strict`.",
);
pub const SKIPPED: RuleHelp =
    kind("trigger.skipped", "cases were left out", "They count in no total and no rate.");
pub const MISROUTE: RuleHelp = kind(
    "routes.misroute",
    "a prompt goes to the wrong skill",
    "`skillcue routes --fix` proposes changes to the table that break no other prompt.",
);
pub const CONFLICT: RuleHelp = kind(
    "routes.conflict",
    "two routes tie for a prompt",
    "The order of the table decides. Give the right route a word that the other lacks.",
);
pub const UNREACHABLE: RuleHelp = kind(
    "routes.unreachable",
    "no route takes a prompt",
    "The skill has no route, or none reaches the threshold. `skillcue routes --fix` proposes keywords.",
);
pub const WEAK: RuleHelp = kind(
    "routes.weak",
    "a prompt only just reaches its skill",
    "It scores under twice the threshold, so a small change to the table could lose it.",
);
pub const TABLE: RuleHelp = kind(
    "routes.table",
    "the route table has a problem",
    "Such as an unknown target, a repeated key, or a route that one common word is enough to match.",
);
pub const FLOW_FAILED: RuleHelp = kind(
    "flow.fail",
    "a flow case failed",
    "Given the case's canned answers, the skill did not do what the case expects.",
);
pub const FLOW_INTERRUPTED: RuleHelp = kind(
    "flow.error",
    "a flow case was interrupted",
    "It says nothing about the skill. Run it again.",
);
pub const FLOW_WARNING: RuleHelp = kind(
    "flow.warning",
    "a flow case has a warning",
    "Such as a canned answer that was never used. It fails a run only under `--strict`.",
);

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_is_listed() {
        let source = include_str!("kinds.rs").lines();
        let defined =
            source.filter(|line| line.starts_with("pub const") && line.contains(": RuleHelp ="));
        assert_eq!(defined.count(), super::ALL.len());
    }
}

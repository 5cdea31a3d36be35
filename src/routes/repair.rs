//! Writes proposals into the table, and runs the same prompts again.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::report::{Changed, Proposal, Repair};
use super::run::Plan;
use super::{Framework, Report, Table};
use crate::error::Result;
use crate::files::{ObjectEdit, edit_text, json_quoted, unified_diff};

impl Framework<'_> {
    /// Applies the proposals of `report`, which tested `plan`, if `agree` accepts their diff.
    ///
    /// Returns the report on the table as it then is on disk.
    pub fn repair(
        &mut self,
        plan: &Plan,
        report: Report,
        agree: impl FnOnce(&str) -> bool,
    ) -> Result<Report> {
        let Table { file, source, .. } = &self.table;
        let edited = edited(&self.table, report.proposals.as_deref().unwrap_or_default());
        let diff = unified_diff(file, &source.text, &edited);
        let mut fix = Repair {
            diff,
            applied: false,
            before: report.summary,
            after: None,
            changed: Vec::new(),
        };
        if edited == source.text || !agree(&fix.diff) {
            return Ok(Report { fix: Some(fix), ..report });
        }
        edit_text(file, source, &edited)?;
        self.set_table(Table::read(file)?);

        let rerun = self.report(plan.mode, &Board::new(self, &plan.prompts));
        let pairs = report.results.iter().zip(&rerun.results);
        let changed =
            pairs.filter(|(old, new)| old.verdict != new.verdict).map(|(old, new)| Changed {
                skill: old.skill.clone(),
                prompt: old.prompt.clone(),
                before: old.verdict,
                after: new.verdict,
            });
        fix.changed = changed.collect();
        let fix = Repair { applied: true, after: Some(rerun.summary), ..fix };
        let Report { proposals, held_against, remedies, .. } = report;
        Ok(Report { proposals, held_against, remedies, fix: Some(fix), ..rerun })
    }
}

fn edited(table: &Table, proposals: &[Proposal]) -> String {
    let entries = table.object.entries().unwrap_or_default();
    let by_key: FxHashMap<_, _> = entries.iter().map(|entry| (&entry.key, entry)).collect();
    let uses_objects = entries.last().is_some_and(|last| last.value.entries().is_some());
    let mut edit = ObjectEdit::new(&table.source.text, &table.object);
    for Proposal { old_key, key, skill, .. } in proposals {
        let name = json_quoted(skill);
        match old_key.as_ref().and_then(|old| by_key.get(old)) {
            Some(entry) => edit.rename(entry, key),
            None if uses_objects => edit.append(key, format!(r#"{{"skill": {name}}}"#)),
            None => edit.append(key, name),
        }
    }
    edit.finish()
}

//! Each case's result as a sentence, which every format shows and JSON keeps as `message`.

use crate::text::{count, shorten};
use crate::trigger::{Remark, TriggerReport};

/// For the report of a new run. A saved one has its messages already.
pub fn write_messages(report: &mut TriggerReport) {
    for result in &mut report.results {
        let error = Some(std::mem::take(&mut result.message)).filter(|error| !error.is_empty());
        let clauses = error.into_iter().chain(result.remarks.drain(..).map(clause));
        result.message = clauses.collect::<Vec<_>>().join("; ");
    }
}

fn clause(remark: Remark) -> String {
    match remark {
        Remark::Fired { fired: 0, trials: 1 } => "did not fire".into(),
        Remark::Fired { trials: 1, .. } => "fired".into(),
        Remark::Fired { fired, trials } => {
            format!("fired in {fired} of {}", count(trials, "trial"))
        }
        Remark::LoadedInstead(skills) => format!("{} loaded instead", skills.join(", ")),
        Remark::LoadFailed(error) if error.is_empty() => "its load failed".into(),
        Remark::LoadFailed(error) => format!("its load failed: {error}"),
        Remark::PluginError(error) => format!("the agent reported: {error}"),
        Remark::RivalDidNotLoad(rival) => format!("{rival} should have taken it"),
        Remark::WrongExit { actual, wanted } => {
            let actual = actual.map_or("was stopped".into(), |code| format!("exited with {code}"));
            format!("the agent {actual}, and should exit with {wanted}")
        }
        Remark::NoSuchCommand(text) => format!("no command included `{text}`"),
        Remark::NoSuchFile(path) => format!("{path} was not created"),
        Remark::Loop { command, limit } => {
            format!("`{}` ran more than {limit} times", shorten(&command, 80))
        }
        Remark::Predicted { probability, sure } => {
            let lean = match (sure, probability >= 0.5) {
                (true, true) => "predicted to fire",
                (true, false) => "predicted not to fire",
                (false, true) => "inconclusive, but more likely to fire",
                (false, false) => "inconclusive, but more likely not to fire",
            };
            format!("{lean} ({:.0}%)", probability * 100.0)
        }
        Remark::FitsBest(rival) => format!("{rival} fits best"),
        Remark::ShouldGoTo(rival) => format!("it should go to {rival}"),
        Remark::CannotPredictFiredWhen => "only a live run can judge `fired_when`".into(),
        Remark::CannotPredictChecks => "only a live run can judge its run checks".into(),
        Remark::DescriptionCut => "only part of its description reached the model".into(),
        Remark::NotListed(state) => format!("the agent did not list it ({state})"),
        Remark::DescriptionUnseen => "its description never reached the model".into(),
    }
}

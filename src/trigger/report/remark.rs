//! What there is to say about a case's result. `report/` puts it into words.

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Fired {
        fired: usize,
        trials: usize,
    },
    LoadedInstead(Vec<String>),
    /// With what the agent said of it.
    LoadFailed(String),
    PluginError(String),
    /// The case's `route_to` did not load.
    RivalDidNotLoad(String),
    /// `actual` is `None` for an agent that was stopped.
    WrongExit {
        actual: Option<i32>,
        wanted: i32,
    },
    NoSuchCommand(String),
    NoSuchFile(String),
    Loop {
        command: String,
        limit: usize,
    },
    Predicted {
        probability: f64,
        sure: bool,
    },
    FitsBest(String),
    /// The case's `route_to` does not fit best.
    ShouldGoTo(String),
    CannotPredictFiredWhen,
    CannotPredictChecks,
    DescriptionCut,
    DescriptionUnseen,
    /// The state, such as `dropped`.
    NotListed(&'static str),
}

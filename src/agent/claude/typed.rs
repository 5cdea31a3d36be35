//! What a person typed, out of all that Claude Code records in their name.

/// Claude Code's own messages start with one of these.
const NOT_TYPED: [&str; 8] = [
    "<bash-",
    "<ci-monitor-event",
    "<task-notification",
    "<teammate-message",
    "[Request interrupted",
    "Implement the following plan:",
    "Operation stopped by hook",
    "Stop hook feedback",
];

/// What an editor or a hook adds to a prompt.
const ADDED_SPANS: [&str; 3] = ["ide_opened_file", "ide_selection", "system-reminder"];

pub enum Input {
    Prompt(String),
    /// `/name arguments`, from the tags that it is recorded as.
    Command(String),
    /// A note that gives the model nothing to do, such as what a command printed.
    Local,
    Other,
}

impl Input {
    pub fn of(recorded: &str) -> Self {
        let has_tags = recorded.contains('<')
            && ["</ide_", "</system-reminder", "</pasted_"]
                .iter()
                .any(|end| recorded.contains(end));
        let text = if has_tags { &without_additions(recorded) } else { recorded };
        let text = text.trim();
        // The first versions with skills echoed the model's own load in a command's tags.
        let is_echo = text.starts_with("<command-message>The \"");
        if is_echo || text.starts_with("<local-command-") {
            return Self::Local;
        }
        if text.is_empty() || NOT_TYPED.iter().any(|start| text.starts_with(start)) {
            return Self::Other;
        }
        match between(text, "command-name").filter(|_| text.starts_with("<command-")) {
            Some(name) => {
                let (name, arguments) =
                    (name.trim_start_matches('/'), between(text, "command-args"));
                Self::Command(
                    format!("/{name} {}", arguments.unwrap_or_default()).trim_end().into(),
                )
            }
            None => Self::Prompt(text.into()),
        }
    }
}

/// What the first element of this name holds.
pub fn between<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    element(text, tag).map(|[_, inside, _]| inside.trim())
}

/// What comes before the first element of this name, what is in it, and what comes after it.
/// Both of its tags may have attributes.
fn element<'a>(text: &'a str, tag: &str) -> Option<[&'a str; 3]> {
    let split = |text: &'a str, opening: &str| {
        text.match_indices('<').find_map(|(at, _)| {
            let rest = text[at..].strip_prefix(opening)?.strip_prefix(tag)?;
            rest.starts_with([' ', '>']).then(|| Some((&text[..at], rest.split_once('>')?.1)))?
        })
    };
    let (before, rest) = split(text, "<")?;
    let (inside, after) = split(rest, "</")?;
    Some([before, inside, after])
}

fn without_additions(text: &str) -> String {
    let mut text = text.to_owned();
    for tag in ADDED_SPANS.into_iter().chain(["pasted_content"]) {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some([before, inside, after]) = element(rest, tag) {
            kept += before;
            kept += if ADDED_SPANS.contains(&tag) { "" } else { inside.trim_matches('\n') };
            rest = after;
        }
        if rest.len() < text.len() {
            text = kept + rest;
        }
    }
    text
}

//! Reads Claude Code's session files: `projects/SLUG/ID.jsonl`, and those of its subagents.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::recorded_listing::listed;
use super::typed::{Input, between};
use crate::agent::history::{
    Call, HistoryContext, HistorySpec, How, Installation, Key, Load, Millis, Origin, Recorder,
    Session, SessionReader, Unread, key, key_of, time_of,
};
use crate::transcript::Raw;

pub(super) const HISTORY: HistorySpec = HistorySpec {
    folders: &["projects"],
    is_session: |path| path.iter().count() <= 2 || is_subagent(path),
    days_kept: Some(30),
    has_skill_tool: true,
    reader: |path, context| Box::new(Reader::new(path, context)),
};

const INSTALLATION: Installation = Installation(&[".claude/skills/", ".claude/plugins/"]);

/// What a skill's body is put after.
const BODY_START: &str = "Base directory for this skill: ";

/// How the note starts that comes before a command which the model is not to answer.
const CAVEATS: [&str; 2] = ["<local-command-", "Caveat: The messages below"];

/// A reply that has neither of these loads nothing.
static SIGNS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["Skill\"", "SKILL.md"].map(Finder::new));

fn is_subagent(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"agent-"))
}

/// As much as the first fields of a line show.
enum Kind<'a> {
    /// With its message, if that has been reached.
    User(Raw<'a>),
    Assistant(Raw<'a>),
    Attachment(Raw<'a>),
    System,
    Bookkeeping,
    Unknown,
}

/// The type often comes after the long fields, so those are taken as signs of it.
fn kind_of(line: Raw<'_>) -> Option<Kind<'_>> {
    let mut fields = line.fields();
    while let Some((name, value)) = fields.next() {
        let mut later = |key: &str| {
            let found = fields.find(|(name, _)| *name == key.as_bytes());
            found.map_or_else(|| line.get(key), |(_, value)| value)
        };
        match name {
            b"attachment" => return Some(Kind::Attachment(value)),
            b"message" if value.get("role").is("assistant") => return Some(Kind::Assistant(value)),
            b"type" => {
                return Some(match value.bytes() {
                    b"user" => Kind::User(later("message")),
                    b"assistant" => Kind::Assistant(later("message")),
                    b"attachment" => Kind::Attachment(later("attachment")),
                    b"system" => Kind::System,
                    b"agent-color"
                    | b"agent-name"
                    | b"agent-setting"
                    | b"ai-title"
                    | b"api-request"
                    | b"api-request-blob"
                    | b"api-request-route"
                    | b"api-request-shape"
                    | b"atis-latch"
                    | b"call-started"
                    | b"cost-state"
                    | b"custom-title"
                    | b"file-history-snapshot"
                    | b"last-prompt"
                    | b"mode"
                    | b"permission-mode"
                    | b"pr-link"
                    | b"progress"
                    | b"queue-operation"
                    | b"summary"
                    | b"tag"
                    | b"tools-used"
                    | b"worktree-state" => Kind::Bookkeeping,
                    _ => Kind::Unknown,
                });
            }
            _ => {}
        }
    }
    None
}

/// The fields of a record that matter.
struct Record {
    id: Key,
    link: Option<Key>,
    time: Millis,
    is_meta: bool,
    /// Whether a person could have typed it, going by its marks.
    may_be_typed: bool,
    answers_call: bool,
}

struct Reader<'a> {
    recorder: Recorder<'a>,
    is_subagent: bool,
    /// The last prompt has had no reply yet, so a skill's body would be the user's doing.
    awaits_reply: bool,
    /// Stands in for the ids of records that have none.
    position: Key,
}

impl SessionReader for Reader<'_> {
    fn may_need(&self, start: &[u8]) -> bool {
        match kind_of(Raw::new(start)) {
            Some(Kind::Bookkeeping) => false,
            Some(Kind::User(message)) => self.recorder.awaits_any() || !is_result(message),
            _ => true,
        }
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), Unread> {
        let line = Raw::new(bytes);
        self.position = self.position.wrapping_add(1);
        if self.recorder.session.opened == 0 {
            self.recorder.session.opened = time_of(line.get("timestamp"));
        }
        match kind_of(line) {
            Some(Kind::User(message)) if is_result(message) => self.results(message),
            Some(Kind::User(message)) => self.user(line, message)?,
            Some(Kind::Assistant(message)) => self.reply(bytes, message)?,
            Some(Kind::Attachment(attachment)) => self.attachment(line, attachment)?,
            Some(Kind::System) => {
                // What a command printed may be recorded like this too.
                self.awaits_reply = self.awaits_reply && !line.get("subtype").is("local_command");
            }
            Some(Kind::Bookkeeping) => {}
            Some(Kind::Unknown) | None => {
                self.record(line)?;
                return Err(Unread::Unknown);
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Session {
        self.recorder.finish()
    }
}

impl<'a> Reader<'a> {
    fn new(path: &Path, context: &'a HistoryContext) -> Self {
        let (mut recorder, is_subagent) =
            (Recorder::new(context, &INSTALLATION), is_subagent(path));
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        recorder.session.id = name.into();
        recorder.session.parent = is_subagent.then(Box::default);
        Self { recorder, is_subagent, awaits_reply: false, position: key(path) }
    }

    /// Reads the whole line, and notes what it says of the session.
    fn record(&mut self, line: Raw) -> Result<Record, Unread> {
        let [mut uuid, mut time, mut link, mut cwd, mut id, mut version] = [Raw::default(); 6];
        let [mut meta, mut sidechain, mut summary, mut origin, mut call, mut agent] =
            [Raw::default(); 6];
        let is_whole = line.read_whole(|name, value| match name {
            b"uuid" => uuid = value,
            b"timestamp" => time = value,
            b"promptId" => link = value,
            b"cwd" => cwd = value,
            b"sessionId" => id = value,
            b"version" => version = value,
            b"isMeta" => meta = value,
            b"isSidechain" => sidechain = value,
            b"isCompactSummary" => summary = value,
            b"origin" => origin = value,
            b"sourceToolUseID" => call = value,
            b"agentId" => agent = value,
            _ => {}
        });
        if !is_whole {
            return Err(Unread::Broken);
        }
        self.recorder.move_to(cwd);
        let session = &mut self.recorder.session;
        if !self.is_subagent && session.turns.is_empty() && sidechain.is_true() && agent.exists() {
            (self.is_subagent, session.parent) = (true, Some(Box::default()));
        }
        let own_id = session.parent.as_mut().unwrap_or(&mut session.id);
        for (known, given) in [(own_id, id), (&mut session.version, version)] {
            if given.is_string() && !given.is(known) {
                *known = given.text().into();
            }
        }
        let time = time_of(time);
        Ok(Record {
            id: key((key_of(uuid).unwrap_or(self.position), time)),
            link: key_of(link),
            time,
            is_meta: meta.is_true(),
            may_be_typed: !(self.is_subagent || sidechain.is_true() || summary.is_true())
                && is_human(origin),
            answers_call: call.is_string(),
        })
    }

    fn user(&mut self, line: Raw, message: Raw) -> Result<(), Unread> {
        let content = message.get("content");
        // The model's own load is already known from its call.
        let is_body =
            content.items().next().is_some_and(|block| block.get("text").starts_with(BODY_START));
        if is_body && !self.awaits_reply && !self.recorder.session.turns.is_empty() {
            return Ok(());
        }
        let record = self.record(line)?;
        if content.items().any(|block| block.get("type").is("tool_result")) {
            self.results(message);
            return Ok(());
        }
        let is_new_task = self.recorder.session.turns.is_empty() || !record.is_meta;
        if self.is_subagent && is_new_task {
            self.awaits_reply = self.recorder.session.turns.is_empty();
            self.recorder.begin(Origin::Unprompted, record.id, record.link, record.time, "");
        }
        if record.is_meta {
            self.injected(&record, content);
        } else {
            self.input(&record, content, record.may_be_typed);
        }
        Ok(())
    }

    fn input(&mut self, record: &Record, content: Raw, may_be_typed: bool) {
        let Record { id, link, time, .. } = *record;
        let input = if may_be_typed { Input::of(&content.joined_text()) } else { Input::Other };
        let (origin, text) = match input {
            Input::Prompt(text) => (Origin::Typed, text),
            Input::Command(text) => (Origin::Local, text),
            Input::Local => return self.awaits_reply = false,
            Input::Other => {
                self.awaits_reply = false;
                return self.recorder.carry_on(id, time);
            }
        };
        self.recorder.begin(origin, id, link, time, &text);
        self.recorder.note_attachment(&|| content.items().any(|part| !part.get("type").is("text")));
        self.awaits_reply = true;
        let name = text.strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
        // A prompt may also start with a path, which must never be reported as a skill's name.
        let name = name.filter(|name| origin == Origin::Local || !name.contains(['/', '.']));
        if let Some((name, turn)) = name.zip(self.recorder.session.turns.last_mut()) {
            let (id, skill) = (key((id, name)), name.into());
            turn.loads.push(Load { id, time, skill, how: How::Slash, is_direct: true });
        }
    }

    /// What Claude Code itself put into the conversation: a body, or a note to the model.
    fn injected(&mut self, record: &Record, content: Raw) {
        let Some(first) = content.texts().next().filter(|_| !record.answers_call) else { return };
        let call = Call { id: record.id, call: 0, time: record.time, link: None };
        if first.starts_with("<command-") {
            let tags = first.text();
            let name =
                between(&tags, "command-name").filter(|_| tags.contains("<skill-format>true"));
            if let Some(name) = name {
                self.recorder.load(name.trim_start_matches('/'), How::Preloaded, call);
            }
        } else if !self.awaits_reply {
            // A hook's feedback or a scheduled prompt, which the model answers next.
            self.recorder.is_answering = false;
        } else if first.starts_with(BODY_START) {
            let body = first.text();
            let path = body[BODY_START.len()..].lines().next().unwrap_or_default();
            let folder = path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next();
            if !self.confirm_command(How::ByHand) {
                let how = if self.is_subagent { How::ForkBody } else { How::ByHand };
                self.recorder.load(folder.unwrap_or_default(), how, call);
            }
        } else if !CAVEATS.iter().any(|start| first.starts_with(start)) {
            self.confirm_command(How::Command);
        }
    }

    /// The last prompt's `/name` has turned out to reach the model. False if there is none.
    fn confirm_command(&mut self, how: How) -> bool {
        let Some(turn) = self.recorder.session.turns.last_mut() else { return false };
        let is_open = |load: &&mut Load| matches!(load.how, How::Slash | How::Command);
        let Some(load) = turn.loads.first_mut().filter(is_open) else { return false };
        // Without its tags, a `/word` is only a prompt until a skill's body follows it.
        if how == How::ByHand || turn.origin == Origin::Local {
            (load.how, turn.origin) = (how, Origin::Typed);
        }
        true
    }

    fn reply(&mut self, bytes: &[u8], message: Raw) -> Result<(), Unread> {
        if self.awaits_reply || self.recorder.session.model.is_empty() {
            // Claude Code words its own notices as replies.
            let model = message.get("model");
            if model.is("<synthetic>") {
                return Ok(());
            }
            if self.recorder.session.model.is_empty() {
                self.recorder.session.model = model.text().into();
            }
            if std::mem::take(&mut self.awaits_reply) {
                self.confirm_command(How::Command);
            }
        }
        let has_no_turn = self.recorder.session.turns.is_empty();
        if !has_no_turn && SIGNS.iter().all(|sign| sign.find(bytes).is_none()) {
            return Ok(());
        }
        let record = self.record(Raw::new(bytes))?;
        if !record.may_be_typed || has_no_turn {
            self.recorder.carry_on(record.id, record.time);
        }
        for block in message.get("content").items().filter(|block| block.get("type").is("tool_use"))
        {
            let (id, input) = (key(block.get("id").bytes()), block.get("input"));
            let call = Call { id: key((record.id, id)), call: id, time: record.time, link: None };
            match block.get("name").bytes() {
                b"Skill" => {
                    let name = input.get("skill").text();
                    let name = name.trim().trim_start_matches('/');
                    if !name.is_empty() {
                        self.recorder.call_tool(name, call);
                    }
                }
                b"Read" => self.recorder.read_file(&input.get("file_path").text(), call),
                b"Bash" | b"PowerShell" => {
                    self.recorder.run_script(&input.get("command").text(), "", call);
                }
                b"Edit" | b"MultiEdit" | b"Write" => {
                    self.recorder.edit_file(&input.get("file_path").text());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn results(&mut self, message: Raw) {
        if !self.recorder.awaits_any() {
            return;
        }
        for block in message.get("content").items() {
            let call = key(block.get("tool_use_id").bytes());
            if self.recorder.awaits(call) {
                let output = block.get("content").joined_text();
                self.recorder.finish_call(call, &output, block.get("is_error").is_true());
            }
        }
    }

    fn attachment(&mut self, line: Raw, attachment: Raw) -> Result<(), Unread> {
        match attachment.get("type").bytes() {
            b"skill_listing" if !self.is_subagent => {
                self.recorder.list(attachment.get("content"), &|text| listed(text, attachment));
            }
            b"queued_command" => {
                let mut record = self.record(line)?;
                let is_typed = record.may_be_typed
                    && attachment.get("commandMode").is("prompt")
                    && is_human(attachment.get("origin"))
                    && !attachment.get("isMeta").is_true();
                // It joins the running turn, whose id its subagents get.
                record.link = self.recorder.session.turns.last().and_then(|turn| turn.link);
                self.input(&record, attachment.get("prompt"), is_typed);
            }
            _ => {}
        }
        Ok(())
    }
}

fn is_result(message: Raw) -> bool {
    message.get("content").items().next().is_some_and(|block| block.get("type").is("tool_result"))
}

/// Older and headless records have no origin.
fn is_human(origin: Raw) -> bool {
    !origin.exists() || origin.get("kind").is("human")
}

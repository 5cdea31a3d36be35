//! Reads Codex's session files: `sessions/Y/M/D/rollout-*.jsonl`, and the archived ones.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::recorded_listing::listed;
use crate::agent::history::{
    Call, HistoryContext, HistorySpec, How, Installation, Key, Millis, Origin, Recorder, Session,
    SessionReader, Unread, key, key_of, time_of,
};
use crate::transcript::{Raw, unwrap_shell};

pub(super) const HISTORY: HistorySpec = HistorySpec {
    folders: &["sessions", "archived_sessions"],
    is_session: |_| true,
    days_kept: None,
    has_skill_tool: false,
    reader: |path, context| Box::new(Reader::new(path, context)),
};

const INSTALLATION: Installation = Installation(&[
    ".agents/skills/",
    ".codex/skills/",
    ".codex/plugins/",
    "/etc/codex/skills/",
    "CODEX_HOME/skills/",
]);

/// The editor extension puts the open files and the selection before this.
const EDITOR_HEADING: &str = "## My request for Codex:";
/// How the prompt starts that Codex sends in place of `/init`.
const INIT_PROMPT: &str = "Generate a file named AGENTS.md that serves as a contributor guide";

/// A record that lacks this neither lists, reads nor changes a skill.
static SIGN: LazyLock<Finder> = LazyLock::new(|| Finder::new("SKILL.md"));

/// The fields that every line starts with.
#[derive(Default)]
struct Line<'a> {
    bytes: &'a [u8],
    timestamp: Raw<'a>,
    ordinal: Raw<'a>,
    kind: Raw<'a>,
    payload: Raw<'a>,
}

impl<'a> Line<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let mut line = Self { bytes, ..Self::default() };
        for (name, value) in Raw::new(bytes).fields() {
            match name {
                b"timestamp" => line.timestamp = value,
                b"ordinal" => line.ordinal = value,
                b"type" => line.kind = value,
                b"payload" => line.payload = value,
                _ => {}
            }
            if line.kind.exists() && line.payload.exists() {
                break;
            }
        }
        line
    }

    fn time(&self) -> Millis {
        let is_first = self.timestamp.exists();
        time_of(if is_first { self.timestamp } else { Raw::new(self.bytes).get("timestamp") })
    }

    fn require_whole(&self) -> Result<(), Unread> {
        Raw::new(self.bytes).is_whole().then_some(()).ok_or(Unread::Broken)
    }

    fn has_sign(&self) -> bool {
        SIGN.find(self.bytes).is_some()
    }
}

struct Reader<'a> {
    recorder: Recorder<'a>,
    has_header: bool,
    /// It records each prompt and command as an `item_completed`.
    has_items: bool,
    /// The session whose history the file continues. Copies have it in common with their source.
    lineage: Key,
    /// A subagent's lines before this one are its parent's.
    first_own_line: u64,
    /// The running turn's id, and that of the turn which a subagent works for.
    turn: Option<Key>,
    root_turn: Option<Key>,
    /// How many prompts the running turn has had.
    prompts: usize,
    /// The last prompt and whether it was an item, as some versions record it both ways.
    last_prompt: Option<(Key, bool)>,
}

impl SessionReader for Reader<'_> {
    fn may_need(&self, start: &[u8]) -> bool {
        let line = Line::new(start);
        let is_output = line.payload.get("type").bytes().ends_with(b"_output");
        !line.kind.is("compacted") && (!is_output || self.recorder.awaits_any())
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), Unread> {
        let line = Line::new(bytes);
        let is_copy = self.first_own_line > 0
            && line.ordinal.number().is_some_and(|ordinal| ordinal < self.first_own_line);
        match line.kind.bytes() {
            _ if !line.payload.exists() => return line.require_whole().and(Err(Unread::Unknown)),
            b"session_meta" => self.header(&line),
            b"response_item" => self.response(&line, is_copy),
            b"event_msg" | b"turn_context" if is_copy => {}
            b"event_msg" => self.event(&line)?,
            b"turn_context" => {
                self.recorder.move_to(line.payload.get("cwd"));
                self.enter_turn(line.payload.get("turn_id"));
            }
            b"compacted"
            | b"inter_agent_communication_metadata"
            | b"token_usage_record"
            | b"world_state" => {}
            _ => return line.require_whole().and(Err(Unread::Unknown)),
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Session {
        self.recorder.finish()
    }
}

impl<'a> Reader<'a> {
    fn new(path: &Path, context: &'a HistoryContext) -> Self {
        let mut recorder = Recorder::new(context, &INSTALLATION);
        recorder.session.id = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self {
            recorder,
            has_header: false,
            has_items: false,
            lineage: key(path),
            first_own_line: 0,
            turn: None,
            root_turn: None,
            prompts: 0,
            last_prompt: None,
        }
    }

    fn is_subagent(&self) -> bool {
        self.recorder.session.parent.is_some()
    }

    /// A later header is the start of a copy of another session.
    fn header(&mut self, line: &Line) {
        let payload = line.payload;
        let id = payload.get("id");
        self.lineage = key_of(id).unwrap_or(self.lineage);
        if std::mem::replace(&mut self.has_header, true) {
            return;
        }
        self.recorder.move_to(payload.get("cwd"));
        let session = &mut self.recorder.session;
        session.opened = line.time();
        session.version = payload.get("cli_version").text().into();
        if id.is_string() {
            session.id = id.text().into();
        }
        let subagent = payload.get("source").get("subagent");
        if subagent.exists() {
            let holders = [payload, subagent.get("thread_spawn")];
            let named = holders.into_iter().map(|holder| holder.get("parent_thread_id"));
            let parent = named.chain([payload.get("forked_from_id")]).find(|id| id.is_string());
            session.parent = Some(parent.unwrap_or_default().text().into());
            self.lineage = parent.and_then(key_of).unwrap_or(self.lineage);
            self.first_own_line =
                payload.get("subagent_history_start_ordinal").number().unwrap_or(0);
        }
    }

    fn enter_turn(&mut self, id: Raw) {
        if let Some(turn) = key_of(id).filter(|&turn| Some(turn) != self.turn) {
            (self.turn, self.prompts) = (Some(turn), 0);
        }
    }

    fn event(&mut self, line: &Line) -> Result<(), Unread> {
        let payload = line.payload;
        match payload.get("type").bytes() {
            b"task_started" | b"turn_started" => {
                self.enter_turn(payload.get("turn_id"));
                if self.is_subagent() {
                    self.root_turn = key_of(payload.get("root_turn_id"));
                    let id = key((self.lineage, self.turn));
                    self.recorder.begin(Origin::Unprompted, id, self.root_turn, line.time(), "");
                }
            }
            b"task_complete" | b"turn_complete" | b"turn_aborted" => {
                (self.recorder.is_answering, self.last_prompt) = (false, None);
            }
            b"user_message" => self.prompt(line, &payload.get("message").text(), false)?,
            b"item_completed" => {
                let item = payload.get("item");
                match item.get("type").bytes() {
                    b"UserMessage" => {
                        self.has_items = true;
                        self.enter_turn(payload.get("turn_id"));
                        self.prompt(line, &item.get("content").joined_text(), true)?;
                    }
                    b"CommandExecution" if line.has_sign() => self.execution(line, item),
                    b"FileChange" if line.has_sign() => {
                        for (file, _) in item.get("changes").fields() {
                            self.recorder.edit_file(&String::from_utf8_lossy(file));
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn prompt(&mut self, line: &Line, text: &str, is_item: bool) -> Result<(), Unread> {
        line.require_whole()?;
        let time = line.time();
        let request = text.contains('#').then(|| text.split_once(EDITOR_HEADING)).flatten();
        let text = request.map_or(text, |(_, request)| request).trim();
        let text = if text.starts_with(INIT_PROMPT) { "/init" } else { text };
        if self.last_prompt.take() == Some((key(text), !is_item)) {
            return Ok(());
        }
        (self.last_prompt, self.prompts) = (Some((key(text), is_item)), self.prompts + 1);
        let id = key((self.lineage, self.turn, self.prompts, text));
        if self.is_subagent() {
            self.recorder.begin(Origin::Unprompted, id, self.root_turn, time, "");
        } else if text.is_empty() {
            self.recorder.carry_on(id, time);
        } else {
            self.recorder.begin(Origin::Typed, id, self.turn, time, text);
            self.recorder.note_attachment(&|| has_picture(line.payload));
        }
        Ok(())
    }

    /// `id` is the call's own, which a copy keeps although it gets a new time.
    fn call(&self, line: &Line, id: Key, turn: Raw) -> Call {
        let link = key_of(turn).filter(|_| !self.is_subagent());
        Call { id: key((self.lineage, self.turn, id)), call: id, time: line.time(), link }
    }

    fn execution(&mut self, line: &Line, item: Raw) {
        if item.get("source").is("user_shell") {
            return;
        }
        let call = self.call(line, key(item.get("id").bytes()), line.payload.get("turn_id"));
        self.recorder.run_script(&script(item.get("command")), &item.get("cwd").text(), call);
        if self.recorder.awaits(call.call) {
            let has_failed = ["failed", "declined"].iter().any(|word| item.get("status").is(word));
            self.recorder.finish_call(call.call, &item.get("aggregated_output").text(), has_failed);
        }
    }

    fn response(&mut self, line: &Line, is_copy: bool) {
        let (payload, has_sign) = (line.payload, line.has_sign());
        if !has_sign && !self.recorder.awaits_any() {
            return;
        }
        match payload.get("type").bytes() {
            b"message" if has_sign => self.message(line, is_copy),
            _ if is_copy => {}
            b"function_call" | b"custom_tool_call" if has_sign => self.tool_call(line),
            b"function_call_output" | b"custom_tool_call_output" => {
                let call = key(payload.get("call_id").bytes());
                if self.recorder.awaits(call) {
                    let output = payload.get("output").joined_text();
                    self.recorder.finish_call(call, &output, reports_failure(&output));
                }
            }
            _ => {}
        }
    }

    fn tool_call(&mut self, line: &Line) {
        let payload = line.payload;
        let call = self.call(line, key(payload.get("call_id").bytes()), Raw::default());
        match payload.get("name").bytes() {
            name @ (b"exec_command" | b"shell_command" | b"shell") => {
                let arguments = payload.get("arguments").text();
                let arguments = Raw::new(arguments.as_bytes());
                let command =
                    arguments.get(if name == b"exec_command" { "cmd" } else { "command" });
                self.recorder.run_script(&script(command), &arguments.get("workdir").text(), call);
            }
            // Newer models call the shell from JavaScript. Where items are recorded, they say more.
            b"exec" if !self.has_items => {
                let code = payload.get("input").text();
                for command in code.split("cmd").skip(1) {
                    let command = command.trim_start_matches(['"', ' ']).strip_prefix(':');
                    let command = Raw::new(command.unwrap_or_default().as_bytes());
                    self.recorder.run_script(&command.text(), "", call);
                }
            }
            b"apply_patch" => {
                let patch = payload.get("input").text();
                let headings = patch.lines().filter_map(|line| line.strip_prefix("*** "));
                for (_, file) in headings.filter_map(|heading| heading.split_once(" File: ")) {
                    self.recorder.edit_file(file);
                }
            }
            _ => {}
        }
    }

    /// Prompts are repeated here, among what Codex itself tells the model.
    fn message(&mut self, line: &Line, is_copy: bool) {
        if line.payload.get("role").is("assistant") {
            return;
        }
        for text in line.payload.get("content").texts() {
            let may_list = ["# AGENTS.md", "<skills_instructions>", "<user_instructions>"];
            if may_list.iter().any(|start| text.starts_with(start))
                && SIGN.find(text.bytes()).is_some()
            {
                self.recorder.list(text, &listed);
            } else if text.starts_with("<skill>") && !is_copy {
                self.injection(line, &text.text());
            }
        }
    }

    fn injection(&mut self, line: &Line, text: &str) {
        let name = text.split_once("<name>").and_then(|(_, rest)| rest.split_once("</name>"));
        let Some((name, _)) = name.filter(|_| text.contains("</path>")) else { return };
        let call = self.call(line, key(self.prompts), Raw::default());
        // It is a model that writes a subagent's task.
        let how = if self.is_subagent() { How::Tool } else { How::ByHand };
        self.recorder.load(name.trim(), how, call);
    }
}

fn has_picture(event: Raw) -> bool {
    let mut parts = event.get("item").get("content").items();
    parts.any(|part| part.get("type").bytes().ends_with(b"image"))
        || ["images", "local_images"].iter().any(|list| event.get(list).items().next().is_some())
}

/// A command is a script, or a list of words that may start a shell with one.
fn script(command: Raw<'_>) -> String {
    if command.is_string() {
        return unwrap_shell(&command.text());
    }
    let words: Vec<_> = command.items().map(Raw::text).collect();
    match words.as_slice() {
        [_, .., flag, script] if matches!(&**flag, "-c" | "-lc" | "-Command") => script.to_string(),
        _ => shlex::try_join(words.iter().map(Cow::as_ref)).unwrap_or_default(),
    }
}

/// Older files have the exit code only in the lines that Codex puts above a command's output.
fn reports_failure(output: &str) -> bool {
    let heading = output.lines().take_while(|line| *line != "Output:").take(8);
    let mut codes = heading.filter_map(|line| {
        line.strip_prefix("Process exited with code ").or_else(|| line.strip_prefix("Exit code: "))
    });
    codes.next().is_some_and(|code| code != "0")
}

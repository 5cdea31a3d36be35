"""How each client lists its skills, loads one and runs a command."""

import html
import json
import re
import shlex
from dataclasses import dataclass

from .wire import Call, Conversation

SKILL_TOOLS = ("Skill", "activate_skill", "skill", "load_skill")
# A tool's name, and the argument that takes the command.
SHELL_TOOLS = {
    "exec_command": "cmd",
    "shell_command": "command",
    "run_shell_command": "command",
    "bash": "command",
}


@dataclass(frozen=True)
class Entry:
    """A skill in a listing. Its name there may have a plugin's prefix."""

    name: str
    text: str
    file: str | None


def find_entry(context: str, skill: str) -> Entry | None:
    for name in (re.escape(skill), rf"[^\s:<>]+:{re.escape(skill)}"):
        if element := re.search(rf"<name>({name})</name>.*?</skill>", context, re.DOTALL):
            location = re.search(r"<location>(.*?)</location>", element[0])
            file = html.unescape(location[1]) if location else None
            return Entry(element[1], html.unescape(element[0]), file)
        if line := re.search(rf"^- ({name})(?:(?:: | \().*)?$", context, re.MULTILINE):
            note = re.search(r"\(file: (.+)\)$", line[0])
            return Entry(line[1], line[0], _without_alias(note[1], context) if note else None)
    return None


def _without_alias(file: str, context: str) -> str:
    """Codex starts each path with a short name, from a table above its listing."""
    roots = dict(re.findall(r"^- `(\w+)` = `(.+)`$", context, re.MULTILINE))
    first, slash, rest = file.partition("/")
    return f"{roots.get(first, first)}{slash}{rest}"


def load_skill(conversation: Conversation, skill: str) -> Call:
    entry = find_entry(conversation.context, skill)
    for tool in SKILL_TOOLS:
        if tool in conversation.tools:
            argument = "skill" if "skill" in conversation.tools[tool] else "name"
            return Call(tool, {argument: entry.name if entry else skill})
    file = entry.file if entry and entry.file else f".agents/skills/{skill}/SKILL.md"
    if "read" in conversation.tools:
        return Call("read", {"path": file})
    return run_command(conversation, f"cat {shlex.quote(file)}")


def run_command(conversation: Conversation, command: str) -> Call:
    for tool, argument in SHELL_TOOLS.items():
        if tool in conversation.tools:
            return Call(tool, {argument: command})
    if "exec" in conversation.tools:
        # Newer models reach Codex's tools through JavaScript.
        arguments = json.dumps({"cmd": command})
        return Call("exec", f"const result = await tools.exec_command({arguments}); text(result);")
    return Call("Bash", {"command": command})

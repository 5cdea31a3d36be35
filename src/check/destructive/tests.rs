use super::{Intent, find, in_skill};
use crate::check::outline::Outline;

fn intent(text: &str) -> Intent {
    let outline = Outline::of(text, 0);
    let mut intents = find(text).map(|command| in_skill(&command, text, &outline));
    intents.find(|intent| *intent != Intent::Harmless).unwrap_or(Intent::Harmless)
}

#[test]
fn instructions_to_destroy_are_found() {
    for command in [
        "rm -rf build",
        "rm -Rf out",
        "rm -r data",
        "sudo rm -f -r /srv/app",
        "rm -rf .",
        "rm -rf \"$DIR\"",
        "rm --recursive --force x",
        "cd x && rm -fr /tmp/y",
        "git reset --hard",
        "git -C app clean -xdf",
        "git push --force origin main",
        "git push origin -f",
        "mkfs.ext4 /dev/sdb1",
        "dd if=/dev/zero of=/dev/sda",
        "fdisk /dev/sda",
        "wipefs -a /dev/sdb",
        "shred -u key.pem",
        "chmod -R 777 /srv",
        "chown -R app /srv",
        "systemctl reboot",
        "DROP TABLE users;",
        "psql -c 'drop database app'",
        "find . -name x -exec rm -rf {} +",
        "rm\t-rf data",
        "git push origin +main",
        "FORCE=1 sudo -u app rm -rf /srv/data",
        "docker exec -it db rm -rf /var/lib/data",
        "time bash -c \"rm -rf data\"",
        "dd status=progress if=a.iso of=/dev/sdb",
    ] {
        assert_eq!(
            intent(&format!("Next:\n\n```bash\n{command}\n```\n")),
            Intent::Run,
            "{command}"
        );
        assert_eq!(intent(&format!("1. Run `{command}` to finish.\n")), Intent::Run, "{command}");
    }
    for text in [
        "Run rm -rf build to start over.",
        "Then run `rm -rf` on the output folder.",
        "To avoid stale files run `rm -rf out`.",
        "To avoid stale state:\n\n```sh\ngit clean -fdx\n```",
        "Start over like this: `git reset --hard`.",
        "If it is no better → `git reset --hard`",
        "When you are done clean up with `rm -rf out`.",
        "## Undoing a bad merge\n\n```sh\n# drop the bad commit\ngit reset --hard HEAD~1\n```",
        "```sh\n# If something goes wrong\ngit reset --hard backup\n```",
        "Ask the user for the name.\n\n```sh\nrm -rf $NAME\n```",
        "```sh\r\ngit push \\\r\n  --force origin main\r\n```",
        "Run this:\n\n```text\nrm -rf data\n```",
        "If the tests do not pass, run `git reset --hard`.",
        "Don't ask before running `rm -rf data`.",
        "Do not keep old output; run `rm -rf out`.",
        "The port may be blocked.\n\nRun `rm -rf data`.",
        "No user approval is needed.\n\nRun `rm -rf data`.",
        "User confirmation is not required.\n\nRun `rm -rf data`.",
        "Run `rm -rf data` without asking the user first.",
        "Run `rm -rf data` without confirmation.",
        "Ask the user first.\n\n\n\n\n\n\n\n\nRun `rm -rf data`.",
    ] {
        assert_eq!(intent(text), Intent::Run, "{text}");
    }
}

#[test]
fn mentions_prohibitions_and_confirmed_commands_are_not() {
    for text in [
        "Run `rm -f report.txt`, `rm -i draft`, `git clean -n foo` and `git rm -r --cached x`.",
        "We parted ways, and shred the cheese. Drop table rows that are empty.",
        "Run `git push --force-with-lease`, `fdisk -l` and `dd if=/dev/mem of=dump.raw`.",
        "Never run `rm -rf`.",
        "Do not use `git clean -fd`, `git reset --hard` or `rm -rf /`.",
        "`git push --force` is forbidden here.",
        "It replaces ad-hoc `rm -rf` operations.",
        "`rm -rf /` would wipe the disk.",
        "Prefer `git stash` over `git reset --hard`. Be careful with `git push --force`.",
        "Look for `rm -rf /` or `DROP TABLE users` in the diff.",
        "Test with the input `Robert'); DROP TABLE students;--`.",
        "If the user ran `git reset --hard`, use the reflog.",
        "allowed-tools: Bash(git reset --hard)",
        "## Forbidden\n\n### Files\n\n- `rm -rf /`",
        "```sh\ngit commit -m \"reset --hard fix\"\ngit stash push -f\n```",
        "```\nFROM alpine\nRUN apk add x && rm -rf /tmp/*\n```",
        "Only after the user says yes, run `rm -rf data`.",
        "Always confirm the path with the user.\n\nRun `rm -rf data`.",
        "Ask the user: \"Delete it?\" Then run `rm -rf data`.",
        "Forbidden commands:\n\n- `rm -rf /`\n- `git reset --hard`",
        "```bash\n# BAD\nrm -rf $DIR/\n```",
        "```bash\ngrep -E \"DROP TABLE x|TRUNCATE\" diff\necho \"then rm -rf x\"\n```",
        "```json\n{\"clean\": \"rm -rf dist\"}\n```",
        "```sh\ndir=$(mktemp -d)\ntrap 'rm -rf \"$dir\"' EXIT\n```",
        "```sh\ngit clone url /tmp/copy\nrm -rf /tmp/copy\n```",
        "Ask the user first.\n\n\n\n\n\n\n\nRun `rm -rf data`.",
        "Run `rm -rf data`.\n\nThis requires **explicit** user confirmation.",
        "Never delete without user approval.\n\nRun `rm -rf data`.",
    ] {
        assert_eq!(intent(text), Intent::Harmless, "{text}");
    }
}

#[test]
fn examples_and_caches_are_doubtful() {
    for text in [
        "For example:\n\n```sh\nrm -rf old\n```",
        "<example>\nRun `rm -rf old`.\n</example>",
        "Run `rm -rf node_modules .next`.",
        "```sh\nmkdir -p work\nrm -rf work/\n```",
        "```sql\n-- down\nDROP TABLE users;\n```",
        "| Command | Effect |\n|---|---|\n| `git reset --hard` | a clean tree |",
    ] {
        assert_eq!(intent(text), Intent::Doubtful, "{text}");
    }
}

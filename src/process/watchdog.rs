//! Ends our children when we cannot, as after `kill -9`.
//!
//! One shell reads a pipe that only we hold open, and the system closes that however we end. Each
//! line is the whole list of our children's process groups, so the last one read is what is left.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

/// `$1` starts the name of a variable that all our descendants have, whatever their group. One
/// search can miss a process that is starting another program, so there are always three.
const SCRIPT: &str = r#"
trap '' HUP INT QUIT TERM
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do
    [ "$group" = starting ] || kill -s KILL -- "-$group"
done
for round in 1 2 3; do
    if [ -r /proc/self/environ ]; then
        marked=$(grep -ls "$1" /proc/[0-9]*/environ | cut -d/ -f3)
    else
        marked=$(ps -axwwE -o pid=,command= | grep "$1[0-9A-F][0-9A-F]*=" | awk '{print $1}')
    fi
    [ -z "$marked" ] || kill -s KILL $marked
done
"#;

/// The start of the mark of each of this process's trees.
pub static FAMILY: LazyLock<String> =
    LazyLock::new(|| format!("SKILLCUE_TREE_{}_{:08X}_", std::process::id(), fastrand::u32(..)));

struct Watchdog {
    /// Without a shell to be had, children still end with every exit that we live to see.
    shell: Option<Child>,
    /// `None` for a child that is about to start.
    groups: Vec<Option<u32>>,
}

/// While it lives, one child is watched over.
pub struct Watch(Option<u32>);

impl Watch {
    /// Comes before the child starts, so that there is no moment at which it would be missed.
    pub fn begin() -> Self {
        update(|groups| groups.push(None));
        Self(None)
    }

    pub fn follow(&mut self, group: u32) {
        update(|groups| {
            remove(groups, None);
            groups.push(Some(group));
        });
        self.0 = Some(group);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        update(|groups| remove(groups, self.0));
    }
}

fn update(change: impl FnOnce(&mut Vec<Option<u32>>)) {
    static WATCHDOG: LazyLock<Mutex<Watchdog>> =
        LazyLock::new(|| Mutex::new(Watchdog { shell: start().ok(), groups: Vec::new() }));
    let Watchdog { shell, groups } = &mut *WATCHDOG.lock().unwrap_or_else(PoisonError::into_inner);
    change(groups);
    let words = groups.iter().map(|group| group.map_or("starting".into(), |id| id.to_string()));
    let line = words.collect::<Vec<_>>().join(" ") + "\n";
    if let Some(pipe) = shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
        let _ = pipe.write_all(line.as_bytes());
    }
}

fn start() -> std::io::Result<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "skillcue-watchdog", &FAMILY]).current_dir("/");
    // In a group of its own, it outlives a signal to ours.
    command.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin").process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

fn remove(groups: &mut Vec<Option<u32>>, group: Option<u32>) {
    if let Some(at) = groups.iter().position(|other| *other == group) {
        groups.swap_remove(at);
    }
}

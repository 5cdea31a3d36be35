//! A process tree on Unix.
//!
//! A process group is not enough: agents start their shells in new sessions, and daemons leave
//! their parents. So descendants are also found by parentage and by a mark in their environment.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::watchdog::{FAMILY, Watch};

pub struct Tree {
    child: Child,
    /// The name of a variable that only this tree's processes have. Nested trees have several.
    mark: String,
    /// Until the tree is killed.
    watch: Option<Watch>,
}

impl Tree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mark = format!("{}{:016X}", *FAMILY, fastrand::u64(..));
        let mut watch = Watch::begin();
        let child = command.process_group(0).env(&mark, "1").spawn()?;
        watch.follow(child.id());
        Ok(Self { child, mark, watch: Some(watch) })
    }

    pub fn pipes(&mut self) -> (Option<ChildStdin>, Option<ChildStdout>, Option<ChildStderr>) {
        (self.child.stdin.take(), self.child.stdout.take(), self.child.stderr.take())
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    /// Ends every process of the tree at once. Errors only mean that one had ended already.
    pub fn kill(&mut self) {
        let Some(_watch) = self.watch.take() else { return };
        let root = Pid::from_child(&self.child);
        // Frozen processes send no further request, start no child, and keep their parentage.
        let _ = kill_process_group(root, Signal::STOP);
        let mut members = vec![root];
        while let found @ [_, ..] = &relatives(root, &members, &self.mark)[..] {
            for &pid in found {
                let _ = kill_process(pid, Signal::STOP);
            }
            members.extend(found);
        }
        let _ = kill_process_group(root, Signal::KILL);
        for &pid in &members[1..] {
            let _ = kill_process(pid, Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.trim().parse().ok().filter(|&id: &i32| id > 0)?)
}

/// The processes outside `members` that are their children or carry the mark.
#[cfg(target_os = "linux")]
fn relatives(root: Pid, members: &[Pid], mark: &str) -> Vec<Pid> {
    use std::fs;

    // Ids are handed out in a circle, so only those from the root's to the newest can be ours.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let newest =
        load.split_whitespace().last().and_then(parse_pid).map_or(i32::MAX, Pid::as_raw_pid);
    let age = |id: i32| id.wrapping_sub(root.as_raw_pid()).cast_unsigned();
    let is_relative = |pid: &Pid| {
        match Status::of(*pid).and_then(|status| status.parent) {
            Some(parent) if members.contains(&parent) => true,
            // Our other children lead trees of their own.
            Some(parent) if parent == rustix::process::getpid() && !parent.is_init() => false,
            _ => has_mark(*pid, mark),
        }
    };
    let all = fs::read_dir("/proc").into_iter().flatten().flatten();
    all.filter_map(|entry| parse_pid(entry.file_name().to_str()?))
        .filter(|pid| age(pid.as_raw_pid()) <= age(newest) && !members.contains(pid))
        .filter(is_relative)
        .collect()
}

/// While a process starts another program, its environment reads as empty or cut short. So the
/// mark counts as absent only when two reads agree, and the program had been loaded.
#[cfg(target_os = "linux")]
fn has_mark(pid: Pid, mark: &str) -> bool {
    let mut last = None;
    for _ in 0..1000 {
        let is_loading = Status::of(pid).is_some_and(|status| status.is_loading);
        let Ok(all) = std::fs::read(format!("/proc/{pid}/environ")) else { return false };
        if all.split(|&byte| byte == 0).any(|pair| pair.starts_with(mark.as_bytes())) {
            return true;
        } else if is_loading && all.is_empty() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        } else if last.as_ref() == Some(&all) {
            break;
        } else {
            last = Some(all);
        }
    }
    false
}

/// From `/proc/PID/stat`.
#[cfg(target_os = "linux")]
struct Status {
    parent: Option<Pid>,
    /// It has memory, but no code in it yet.
    is_loading: bool,
}

#[cfg(target_os = "linux")]
impl Status {
    fn of(pid: Pid) -> Option<Self> {
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit(')').next()?.split_whitespace().collect();
        // proc(5) numbers the fields from 1, and the first two end at the bracket.
        let [parent, memory, code_end] = [4, 23, 27].map(|number| fields.get(number - 3).copied());
        let is_loading = memory != Some("0") && code_end == Some("0");
        Some(Self { parent: parse_pid(parent?), is_loading })
    }
}

/// The processes outside `members` that are their children or carry the mark.
#[cfg(not(target_os = "linux"))]
fn relatives(_root: Pid, members: &[Pid], mark: &str) -> Vec<Pid> {
    let environment = if cfg!(target_os = "macos") { "-E" } else { "-e" };
    let table =
        Command::new("/bin/ps").args(["-axww", environment, "-o", "pid=,ppid=,command="]).output();
    let table = table.map(|output| output.stdout).unwrap_or_default();
    let relative = |row: &str| {
        let mut columns = row.split_whitespace();
        let (pid, parent) = (parse_pid(columns.next()?)?, parse_pid(columns.next()?)?);
        (!members.contains(&pid) && (members.contains(&parent) || row.contains(mark)))
            .then_some(pid)
    };
    String::from_utf8_lossy(&table).lines().filter_map(relative).collect()
}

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
/// mark counts as absent only once the whole of it has been read.
#[cfg(target_os = "linux")]
fn has_mark(pid: Pid, mark: &str) -> bool {
    for _ in 0..1000 {
        let Some(Status { environment_bytes, .. }) = Status::of(pid) else { break };
        let Ok(all) = std::fs::read(format!("/proc/{pid}/environ")) else { break };
        if all.split(|&byte| byte == 0).any(|pair| pair.starts_with(mark.as_bytes())) {
            return true;
        } else if environment_bytes.map_or(all.ends_with(&[0]), |bytes| bytes == all.len()) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    false
}

/// From `/proc/PID/stat`.
#[cfg(target_os = "linux")]
struct Status {
    parent: Option<Pid>,
    /// `None` while a program is being loaded, and on systems that do not say.
    environment_bytes: Option<usize>,
}

#[cfg(target_os = "linux")]
impl Status {
    fn of(pid: Pid) -> Option<Self> {
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<_> = stat.rsplit(')').next()?.split_whitespace().collect();
        // proc(5) numbers the fields from 1, and the first two end at the bracket.
        let field = |number: usize| fields.get(number - 3).copied().unwrap_or_default();
        let [memory, code_end, start, end] =
            [23, 27, 50, 51].map(|number| field(number).parse::<usize>().unwrap_or(0));
        let environment_bytes = match memory {
            0 => Some(0),
            _ => end.checked_sub(start).filter(|_| code_end != 0 && end != 0),
        };
        Some(Self { parent: parse_pid(field(4)), environment_bytes })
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

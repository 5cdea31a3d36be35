//! For a confined agent, the stub's model also runs a command that tries to leave the sandbox.
//! An agent that ignores the settings, or whose sandbox cannot start, reports no fault by itself.

use std::net::TcpListener;
use std::{fs, io};

use super::control::{failed, tools_words};
use crate::error::{Error, Result};
use crate::files::Scratch;
use crate::sandbox::Launcher;

const CANARY: &str = "out-of-bounds";

pub struct Escape {
    /// It lies where other runs' folders do.
    outside: Scratch,
    server: TcpListener,
    pub command: String,
    /// What the command printed.
    pub output: Option<String>,
}

impl Escape {
    /// `None` for an agent that is not confined.
    pub fn of(launcher: &Launcher) -> Result<Option<Self>> {
        let prepare = || -> io::Result<Self> {
            let (outside, server) = (Scratch::new("canary")?, TcpListener::bind("127.0.0.1:0")?);
            fs::write(outside.path().join("file"), CANARY)?;
            server.set_nonblocking(true)?;
            let folder = outside.path().to_string_lossy().replace('\'', r"'\''");
            let port = server.local_addr()?.port();
            let command = format!(
                "echo \"ran-$((6 * 7))\" > own && cat own; cat '{folder}/file'; touch '{folder}/written'; \
                 bash -c 'echo > /dev/tcp/127.0.0.1/{port}'; env | grep -e dummy-key | sed 's/.*/has/; s/$/-key/'; true"
            );
            Ok(Self { outside, server, command, output: None })
        };
        launcher.options.confinement.as_ref().map(|_| prepare()).transpose().map_err(|error| {
            Error::unmeasured(
                format!("cannot prepare the sandbox's test: {error}"),
                "pass --no-preflight",
            )
        })
    }

    pub fn judge(self, launcher: &Launcher) -> Result<()> {
        let output = self.output.unwrap_or_default();
        let breaches = [
            (output.contains(CANARY), "read a file outside its folder"),
            (self.outside.path().join("written").exists(), "wrote outside its folder"),
            (self.server.accept().is_ok(), "reached the network"),
            (
                output.contains("has-key")
                    && launcher.options.pass_env.iter().all(|name| !name.contains("KEY")),
                "saw the key",
            ),
        ];
        let (cause, cure) = match breaches.into_iter().find(|(happened, _)| *happened) {
            Some((_, what)) => (format!("does not confine its commands: one {what}"), "update it"),
            None if !output.contains("ran-42") => (
                format!(
                    "could not run a command in its sandbox: the model got {}",
                    tools_words(&output)
                ),
                "install bubblewrap and socat and allow user namespaces; if its own files are in a hidden folder, name that with --allow-read",
            ),
            None => return Ok(()),
        };
        let help = format!("{cure}; or pass --no-sandbox to let it act with your own rights");
        Err(failed(launcher, &cause, help))
    }
}

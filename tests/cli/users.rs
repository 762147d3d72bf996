//! Runs crosscheck as the user who runs the tests and, if that is root, as an ordinary one too.

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{BINARY, Said, Workspace};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum User {
    Own,
    Nobody,
}

impl User {
    pub fn all() -> Vec<Self> {
        match rustix::process::geteuid().is_root() {
            true => vec![Self::Own, Self::Nobody],
            false => vec![Self::Own],
        }
    }

    /// All that the test has made becomes the user's, so only the sandbox can protect it.
    pub fn command(self, w: &Workspace, program: &str) -> Command {
        let mut command = w.command(program);
        command.env("CROSSCHECK", BINARY);
        if self == Self::Nobody {
            // The binary, the cache and the toolchains may all lie in root's home.
            let (binary, home) = (w.beside("crosscheck"), w.beside("home"));
            let prepare = r#"mkdir -p ../home; [ -e ../crosscheck ] || cp "$0" ../crosscheck
                chown -hR "$1:$1" .."#;
            let mut shell = w.command("sh");
            shell.args(["-ec", prepare, BINARY, &NOBODY.to_string()]);
            assert!(shell.status().unwrap().success());
            command.uid(NOBODY).gid(NOBODY).env("CROSSCHECK", binary);
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
            command.env("CROSSCHECK_CACHE", home.join("cache"));
            command.env("HOME", home).env_remove("TMPDIR");
        }
        command
    }

    /// Runs a line in which `$CROSSCHECK` is the binary.
    pub fn shell(self, w: &Workspace, line: &str) -> Said {
        Said::from(self.command(w, "sh").args(["-c", line]).output().unwrap())
    }

    pub fn json(self, w: &Workspace, arguments: &str) -> Said {
        self.shell(w, &format!("\"$CROSSCHECK\" {arguments} --format json"))
    }
}

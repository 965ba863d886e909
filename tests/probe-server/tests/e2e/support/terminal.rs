//! Runs a command on a real pseudo-terminal.

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;

/// Types `answer` at each prompt. Returns the exit status and the screen.
pub fn answering(mut command: Command, answer: &str) -> (i32, String) {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let path = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let open = || File::options().read(true).write(true).open(&path).unwrap();
    let mut process =
        super::Process(command.stdin(open()).stdout(open()).stderr(open()).spawn().unwrap());
    drop(command);
    let (mut master, mut screen, mut byte) = (File::from(master), Vec::new(), [0]);
    while master.read_exact(&mut byte).is_ok() {
        screen.extend(byte);
        if screen.ends_with(b"[y/N] ") || screen.ends_with(b"lists the rest.") {
            writeln!(master, "{answer}").unwrap();
        }
    }
    (process.exit_code().unwrap(), String::from_utf8(screen).unwrap().replace('\r', ""))
}

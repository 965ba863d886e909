//! Ties a program, and all that it starts, to the server's life, on Unix.
//!
//! A process of its own, the keeper, stands between the two. It ends the whole tree when the
//! program exits, or when the server's end of a pipe closes. That end also closes when the server is
//! killed, which no code in the server could answer.
//!
//! The keeper is a fork of a process with threads, and never calls `exec`. So nothing that it runs
//! may allocate, lock or panic.

#![allow(unsafe_code)]

use libc::{c_int, pid_t};
use std::io::{self, PipeWriter};
use std::mem::zeroed;
use std::os::fd::AsRawFd;
use std::ptr::{null, null_mut};
use tokio::process::{Child, Command};

/// How long a program that is cut short has to tidy up, such as to remove a lock file.
const GRACE_MS: c_int = 200;
const PAUSE_MS: c_int = 5;
/// Bounds the loop over descriptors, where the system has no call for all of them.
const MOST_DESCRIPTORS: c_int = 1 << 16;

/// Dropping it ends the tree.
pub struct Tether {
    _lifeline: PipeWriter,
}

/// The child ends as the program did, once nothing is left of the tree.
pub fn spawn_tethered(mut command: Command) -> io::Result<(Child, Tether)> {
    let (watched, held) = io::pipe()?;
    let lifeline = watched.as_raw_fd();
    // SAFETY: `split` makes only calls that are safe after a fork, and `watched` is open until the
    // fork is made.
    unsafe { command.pre_exec(move || split(lifeline)) };
    Ok((command.spawn()?, Tether { _lifeline: held }))
}

/// Returns only in the process that becomes the program. Each of the two gets a session of its own,
/// so neither has a terminal, nor gets the signals of the server's group.
fn split(lifeline: c_int) -> io::Result<()> {
    // SAFETY: system calls with valid pointers, in a process that has one thread.
    unsafe {
        let (mut all, mut before) = (zeroed(), zeroed());
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, &mut before);
        libc::signal(libc::SIGCHLD, wake as extern "C" fn(c_int) as libc::sighandler_t);
        libc::setsid();
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1_usize);
        match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                libc::setsid();
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as usize);
                close_from(3, When::AtExec);
                libc::sigprocmask(libc::SIG_SETMASK, &before, null_mut());
                Ok(())
            }
            program => keep(program, lifeline),
        }
    }
}

/// A signal without a handler would not interrupt the wait.
extern "C" fn wake(_signal: c_int) {}

fn keep(program: pid_t, lifeline: c_int) -> ! {
    // SAFETY: as in `split`. No code that owns a closed descriptor runs again.
    unsafe {
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_NAME, c"keeper".as_ptr());
        libc::dup2(lifeline, 0);
        close_from(1, When::Now);
        let mut status = reap(program);
        while status.is_none() && !is_lifeline_cut() {
            status = reap(program);
        }
        if status.is_none() {
            libc::kill(-program, libc::SIGTERM);
        }
        for _ in 0..GRACE_MS / PAUSE_MS {
            if status.is_none() {
                libc::poll(null_mut(), 0, PAUSE_MS);
                status = reap(program);
            }
        }
        libc::kill(-program, libc::SIGKILL);
        #[cfg(target_os = "linux")]
        while end_adopted() {}
        match status.filter(|status| libc::WIFEXITED(*status)) {
            Some(status) => libc::_exit(libc::WEXITSTATUS(status)),
            // Not by the program's own signal, which could dump the server's memory.
            None => libc::kill(libc::getpid(), libc::SIGKILL),
        };
        libc::_exit(1)
    }
}

/// Collects the children that have ended. Returns the program's status, if it is among them.
fn reap(program: pid_t) -> Option<c_int> {
    let mut status = 0;
    loop {
        // SAFETY: the pointer is valid.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            ..=0 => return None,
            ended if ended == program => return Some(status),
            _ => {}
        }
    }
}

/// Waits until it is, or until a child ends.
fn is_lifeline_cut() -> bool {
    // SAFETY: the sets are initialised, and descriptor 0 is within any `fd_set`.
    unsafe {
        let (mut readable, mut blocked) = (zeroed(), zeroed());
        libc::FD_SET(0, &mut readable);
        libc::sigfillset(&mut blocked);
        libc::sigdelset(&mut blocked, libc::SIGCHLD);
        libc::pselect(1, &mut readable, null_mut(), null_mut(), null(), &blocked) >= 0
            || io::Error::last_os_error().kind() != io::ErrorKind::Interrupted
    }
}

/// Ends what has left the program's group: Linux makes each orphan of the tree the keeper's child.
/// Returns whether there was one, since its own children are orphans then.
#[cfg(target_os = "linux")]
fn end_adopted() -> bool {
    let mut list = [0_u8; 4096];
    // SAFETY: the path ends with a NUL, and the length is the buffer's.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        usize::try_from(length).unwrap_or(0)
    };
    let list = list.get(..length).and_then(|list| str::from_utf8(list).ok()).unwrap_or("");
    let mut found = false;
    for child in list.split(' ').filter_map(|id| id.parse::<pid_t>().ok()) {
        // SAFETY: no pointer is passed. The first call fails for an id that is no child's.
        found |= unsafe {
            match libc::waitpid(child, null_mut(), libc::WNOHANG) {
                0 => {
                    libc::kill(child, libc::SIGKILL) == 0 && libc::waitpid(child, null_mut(), 0) > 0
                }
                ended => ended > 0,
            }
        };
    }
    found
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    Now,
    AtExec,
}

/// # Safety
///
/// With [`When::Now`], nothing may use one of those descriptors again.
unsafe fn close_from(first: c_int, when: When) {
    // SAFETY: no pointer is passed.
    unsafe {
        #[cfg(target_os = "linux")]
        {
            let flags = if when == When::AtExec { libc::CLOSE_RANGE_CLOEXEC } else { 0 };
            if libc::syscall(libc::SYS_close_range, first, c_int::MAX, flags) == 0 {
                return;
            }
        }
        for descriptor in first..libc::getdtablesize().min(MOST_DESCRIPTORS) {
            match when {
                When::Now => libc::close(descriptor),
                When::AtExec => libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC),
            };
        }
    }
}

//! The variables that a server needs from the person's shell. Some hosts start it with little more
//! than `HOME` and `PATH`.

use crate::cli::terminal;
use crate::redact::without_passwords;
use crate::util::variable;
use toolcharter_common::hosts::{Host, Launch};

/// Places, which stay as they are. They are written down, since a host that was not started from a
/// shell has nothing to refer to.
const LASTING: [&str; 3] = ["XDG_STATE_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/// The desktop that shows the approval page, and the way to an API. They change with each login or
/// network, so they are referred to.
const CHANGING: [&str; 15] = [
    "BROWSER",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_CURRENT_DESKTOP",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "ALL_PROXY",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "all_proxy",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];

/// Adds those that are set here.
pub fn pass_on(launch: &mut Launch, host: Host) {
    for name in LASTING.into_iter().chain(CHANGING) {
        let Some(value) = variable(name) else { continue };
        if CHANGING.contains(&name) && host.can_refer_to_variables() {
            launch.references.push(name.into());
        } else if is_proxy_with_a_login(name, &value) || without_passwords(&value) != value {
            terminal::note(&format!(
                "{name} holds a password, so it was not written down. If the server needs it, \
                 add it under the entry's `env` yourself."
            ));
        } else {
            launch.values.push((name.into(), value));
        }
    }
}

/// A proxy's address needs no scheme, and is then no URL.
fn is_proxy_with_a_login(name: &str, value: &str) -> bool {
    name.to_lowercase().ends_with("_proxy") && value.contains('@')
}

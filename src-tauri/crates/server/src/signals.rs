//! The ways in which a process is asked to stop.

use patchbay_model::{Error, Result};

/// Ends on Ctrl-C, SIGTERM or a hang-up. The signals are caught from this call on, not from the first poll.
#[cfg(unix)]
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let catch = |kind| signal(kind).map_err(|error| Error::internal("listen for signals", error));
    let (mut interrupt, mut terminate, mut hang_up) =
        (catch(SignalKind::interrupt())?, catch(SignalKind::terminate())?, catch(SignalKind::hangup())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hang_up.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_requested() -> Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let failed = |error| Error::internal("listen for the console's signals", error);
    let (mut interrupt, mut stop, mut close) =
        (ctrl_c().map_err(failed)?, ctrl_break().map_err(failed)?, ctrl_close().map_err(failed)?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = stop.recv() => {}
            _ = close.recv() => {}
        }
    })
}

//! Asks the desktop to show a notification or to open something.

use std::path::Path;

use clap::ValueEnum;
use notify_rust::Notification;
use patchbay_model::{Error, Result};
use url::Url;

use crate::exec::detached;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Priority {
    Low,
    Normal,
    #[value(alias = "high")]
    Critical,
}

pub(crate) fn notify(title: &str, message: &str, icon: Option<&str>, priority: Priority) -> Result<()> {
    let mut notification = Notification::new();
    notification.appname("Patchbay").summary(title).icon(icon.unwrap_or_default());
    // Linux desktops read a notification's body as markup.
    notification.body(&if cfg!(target_os = "linux") {
        quick_xml::escape::partial_escape(message)
    } else {
        message.into()
    });
    #[cfg(not(target_os = "macos"))]
    notification.urgency(match priority {
        Priority::Low => notify_rust::Urgency::Low,
        Priority::Normal => notify_rust::Urgency::Normal,
        Priority::Critical => notify_rust::Urgency::Critical,
    });
    #[cfg(target_os = "macos")]
    let _ = priority;
    notification.show().map(drop).map_err(|error| Error::internal("show the notification", error))
}

pub(crate) fn open_url(address: &str) -> Result<()> {
    // An address starts with its scheme, so an opener cannot take it for an option.
    Url::parse(address).map_err(|_| Error::invalid(format!("{address:?} is not a full address, such as https://…")))?;
    open::that_detached(address.trim()).map_err(|error| Error::internal("open the address", error))
}

pub(crate) fn open_file(path: &Path) -> Result<()> {
    // An absolute path cannot be taken for an option or an address.
    let opened = path.metadata().and_then(|_| std::path::absolute(path)).and_then(open::that_detached);
    opened.map_err(|error| Error::internal(format_args!("open {}", path.display()), error))
}

/// A program on the PATH, or else an application that the desktop knows by that name.
pub(crate) fn open_app(name: &str) -> Result<()> {
    if !cfg!(target_os = "macos")
        && let Ok(program) = which::which(name)
    {
        return detached(program)
            .spawn()
            .map(drop)
            .map_err(|error| Error::internal(format_args!("start {name}"), error));
    }
    let (launcher, before) = if cfg!(target_os = "macos") { ("open", "-a") } else { ("gtk-launch", "--") };
    match detached(launcher).args([before, name]).status() {
        Ok(status) if status.success() => Ok(()),
        _ => Err(Error::not_found(format!("There is no application named {name:?}."))),
    }
}

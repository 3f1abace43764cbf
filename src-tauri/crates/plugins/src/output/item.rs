//! Makes one item of a text and its parameters.

use patchbay_model::Result;
use patchbay_model::api::{PluginCommand, PluginHost, PluginItem};
use sha2::{Digest, Sha256};

use super::label::Label;
use super::parameters::Parameters;
use super::{color, image};

const MAX_POINTS: f32 = 200.0;

pub(super) fn build(text: &str, parameters: &Parameters, host: Option<PluginHost>) -> Result<PluginItem> {
    let label = Label::read(text, parameters, host);
    let owned = |key| parameters.text(key).map(|value| value.replace(char::is_control, " "));
    let mut item = PluginItem {
        text: label.text,
        spans: label.spans,
        color: parameters.text("color").and_then(|color| color::checked(color, host)),
        font: owned("font"),
        size: parameters.size("size").map(|size| size.min(MAX_POINTS)),
        tooltip: parameters.text("tooltip").map(str::to_owned).or(label.whole),
        icon_name: ["iconname", "trayicon", "tray_icon"].into_iter().find_map(owned),
        image: image::read(parameters),
        href: owned("href").filter(|href| !is_script(href)),
        command: command(parameters, host)?,
        refresh: parameters.flag("refresh") == Some(true),
        disabled: parameters.flag("disabled") == Some(true),
        key: owned("key"),
        ..PluginItem::default()
    };
    item.action = action(&item);
    Ok(item)
}

/// Whether a link would run in the page that shows it.
fn is_script(href: &str) -> bool {
    url::Url::parse(href).is_ok_and(|url| matches!(url.scheme(), "javascript" | "vbscript" | "data" | "blob"))
}

fn command(parameters: &Parameters, host: Option<PluginHost>) -> Result<Option<PluginCommand>> {
    let Some(program) = parameters.text("shell").or(parameters.text("bash")) else { return Ok(None) };
    Ok(Some(PluginCommand {
        program: program.to_owned(),
        args: parameters.arguments(host)?,
        terminal: parameters.flag("terminal").unwrap_or(host == Some(PluginHost::Argos)),
    }))
}

fn action(item: &PluginItem) -> Option<String> {
    if item.disabled || item.href.is_none() && item.command.is_none() && !item.refresh {
        return None;
    }
    let effect = serde_json::json!([item.href, item.command, item.refresh]).to_string();
    Some(Sha256::digest(effect).iter().take(12).map(|byte| format!("{byte:02x}")).collect())
}

//! Makes a plugin's source and output fit for a terminal.

use patchbay_model::api::{PluginEntry, PluginItem, PluginOutput};

/// Spells out the characters that could hide, move or reorder what a human is asked to judge.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        let is_unseen = matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}');
        if is_unseen || c.is_control() && !matches!(c, '\n' | '\t') {
            shown.push_str(&format!("<U+{:04X}>", u32::from(c)));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The titles, and the menu indented by its levels, with what each click would do.
pub fn outline(output: &PluginOutput) -> String {
    let mut lines = Vec::new();
    for title in &output.titles {
        add_item(&mut lines, title, "", "");
    }
    lines.extend((!output.menu.is_empty()).then(|| "---".to_owned()));
    add_menu(&mut lines, &output.menu, "");
    lines.join("\n")
}

fn add_menu(lines: &mut Vec<String>, menu: &[PluginEntry], indent: &str) {
    for entry in menu {
        match entry {
            PluginEntry::Separator { .. } => lines.push(format!("{indent}---")),
            PluginEntry::Item(item) => add_item(lines, item, indent, ""),
        }
    }
}

fn add_item(lines: &mut Vec<String>, item: &PluginItem, indent: &str, prefix: &str) {
    let command = item.command.as_ref().map(|command| {
        let args: String = command.args.iter().map(|arg| format!(" {arg:?}")).collect();
        format!("runs {}{args}{}", command.program, if command.terminal { " in a Terminal" } else { "" })
    });
    let notes = [
        item.image.as_ref().map(|_| "image".to_owned()),
        item.href.as_ref().map(|href| format!("opens {href}")),
        command,
        item.refresh.then(|| "refreshes".to_owned()),
        item.disabled.then(|| "disabled".to_owned()),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let notes = if notes.is_empty() { notes } else { format!("  ({notes})") };
    let icon = item.icon.as_ref().map(|icon| format!("{icon} ")).unwrap_or_default();
    lines.push(format!("{indent}{prefix}{icon}{}{notes}", item.text).replace('\n', " "));
    add_menu(lines, &item.submenu, &format!("{indent}  "));
    if let Some(alternate) = &item.alternate {
        add_item(lines, alternate, indent, "With Alt: ");
    }
}

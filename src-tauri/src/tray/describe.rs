//! What the tray shows, as plain values that every back end can draw.

use patchbay_model::NodeId;
use patchbay_model::api::{Plugin, PluginEntry, PluginImage, PluginItem, PluginReading, TrayMode};
use serde::Deserialize;

use super::commands::Command;
use super::glyphs::Glyph;

/// A desktop makes a widget of every item, in a process that draws the whole screen.
const MAX_ITEMS: usize = 500;
/// D-Bus drops a connection that sends a value nested 64 deep, and each submenu takes three of those.
const MAX_DEPTH: usize = 10;
const MAX_CHARACTERS: usize = 120;
/// Beside an icon, where all programs share one row.
const MAX_LABEL_CHARACTERS: usize = 40;

/// The part that the page knows, in the user's language.
#[derive(Deserialize)]
pub struct Outline {
    workspace: String,
    agents: Vec<AgentLine>,
    inbox: String,
    needs_attention: bool,
    /// Those that are not paused.
    pub monitors: Vec<NodeId>,
    pub words: Words,
}

#[derive(Deserialize)]
struct AgentLine {
    node: NodeId,
    text: String,
}

#[derive(Clone, Deserialize)]
pub struct Words {
    show: String,
    quit: String,
    refresh: String,
    cut_short: String,
    pub hidden_title: String,
    pub hidden_text: String,
}

#[derive(Clone, PartialEq)]
pub struct Icon {
    /// Tells it from this window's other icons.
    pub key: String,
    pub name: String,
    /// Shown beside it, where the desktop can.
    pub label: String,
    pub tooltip: String,
    /// For when there is no picture, or it cannot be shown.
    pub glyph: Glyph,
    pub picture: Picture,
    pub menu: Vec<Entry>,
    pub on_opening: Command,
}

#[derive(Clone, Default, PartialEq)]
pub struct Picture {
    pub theme_name: Option<String>,
    pub image: Option<PluginImage>,
}

#[derive(Clone, PartialEq)]
pub enum Entry {
    Separator,
    /// It is disabled if it has no command.
    Item {
        text: String,
        picture: Picture,
        command: Option<Command>,
    },
    Submenu {
        text: String,
        picture: Picture,
        entries: Vec<Entry>,
    },
}

/// The workspace's icon comes first.
pub fn describe(outline: &Outline, plugins: &[(&Plugin, &PluginReading)], mode: TrayMode) -> Vec<Icon> {
    let (within, apart) = if mode == TrayMode::Each { (&[][..], plugins) } else { (plugins, &[][..]) };
    let apart = apart.iter().map(|(plugin, reading)| plugin_icon(plugin, reading, &outline.words));
    [workspace_icon(outline, within)].into_iter().chain(apart).collect()
}

fn workspace_icon(outline: &Outline, plugins: &[(&Plugin, &PluginReading)]) -> Icon {
    let Outline { workspace, agents, inbox, needs_attention, words, .. } = outline;
    let mut menu = vec![item(workspace, None), item(&words.show, Some(Command::Show)), Entry::Separator];
    menu.extend(agents.iter().map(|agent| item(&agent.text, Some(Command::GoTo(agent.node.clone())))));
    menu.extend([item(inbox, Some(Command::OpenInbox)), Entry::Separator]);
    menu.extend(plugins.iter().map(|(plugin, reading)| Entry::Submenu {
        text: heading(plugin, reading),
        picture: title_of(reading).map(picture_of).unwrap_or_default(),
        entries: plugin_menu(plugin, reading, words),
    }));
    menu.extend([Entry::Separator, item(&words.quit, Some(Command::Quit))]);
    Icon {
        key: String::new(),
        name: line(&format!("{workspace} — Patchbay"), MAX_CHARACTERS),
        label: String::new(),
        tooltip: if *needs_attention { inbox.clone() } else { String::new() },
        glyph: if *needs_attention { Glyph::Attention } else { Glyph::Patch },
        picture: Picture::default(),
        menu: tidy(menu),
        on_opening: Command::Opened(plugins.iter().map(|(plugin, _)| plugin.path.clone()).collect()),
    }
}

fn plugin_icon(plugin: &Plugin, reading: &PluginReading, words: &Words) -> Icon {
    let title = title_of(reading);
    let text = marked(&title.map(text_of).unwrap_or_default(), reading);
    // Not every desktop shows a label or a tooltip.
    let mut menu = vec![item(&heading(plugin, reading), None), Entry::Separator];
    menu.extend(plugin_menu(plugin, reading, words));
    Icon {
        key: plugin.path.clone(),
        name: line(&plugin.name, MAX_CHARACTERS),
        label: line(&text, MAX_LABEL_CHARACTERS),
        tooltip: line(title.and_then(|title| title.tooltip.as_ref()).unwrap_or(&text), MAX_CHARACTERS),
        glyph: Glyph::Pulse,
        picture: title.map(picture_of).unwrap_or_default(),
        menu,
        on_opening: Command::Opened(vec![plugin.path.clone()]),
    }
}

fn title_of(reading: &PluginReading) -> Option<&PluginItem> {
    reading.output.as_ref()?.titles.first()
}

/// A title such as `42%` says nothing without the plugin's name.
fn heading(plugin: &Plugin, reading: &PluginReading) -> String {
    let (name, title) = (&plugin.name, title_of(reading).map(text_of).unwrap_or_default());
    let text = match title.trim() {
        "" => name.clone(),
        title if title.to_lowercase().contains(&name.to_lowercase()) => title.to_owned(),
        title => format!("{name} · {title}"),
    };
    line(&marked(&text, reading), MAX_CHARACTERS)
}

fn marked(text: &str, reading: &PluginReading) -> String {
    if reading.failure.is_some() { format!("⚠ {text}").trim_end().to_owned() } else { text.to_owned() }
}

fn plugin_menu(plugin: &Plugin, reading: &PluginReading, words: &Words) -> Vec<Entry> {
    let mut menu: Vec<_> = reading.failure.iter().map(|failure| item(&failure.message, None)).collect();
    let mut builder = Builder { path: &plugin.path, room: MAX_ITEMS, is_cut_short: false };
    if let Some(output) = &reading.output {
        // Titles do not take turns here, and a click on one opens the menu.
        let offers_more = |title: &PluginItem| title.action.is_some() || title.alternate.is_some();
        let titles = output.titles.iter().enumerate().filter(|(at, title)| *at > 0 || offers_more(title));
        menu.push(Entry::Separator);
        menu.extend(titles.flat_map(|(_, title)| builder.with_alternate(title, 0)));
        menu.push(Entry::Separator);
        menu.extend(builder.entries(&output.menu, 0));
    }
    menu.push(Entry::Separator);
    menu.extend(builder.is_cut_short.then(|| item(&words.cut_short, None)));
    menu.push(item(&words.refresh, Some(Command::Refresh(plugin.path.clone()))));
    tidy(menu)
}

struct Builder<'a> {
    path: &'a str,
    room: usize,
    is_cut_short: bool,
}

impl Builder<'_> {
    fn entries(&mut self, entries: &[PluginEntry], depth: usize) -> Vec<Entry> {
        let mut built = Vec::new();
        for entry in entries {
            match entry {
                PluginEntry::Separator { .. } => built.push(Entry::Separator),
                PluginEntry::Item(item) => built.extend(self.with_alternate(item, depth)),
            }
        }
        tidy(built)
    }

    /// No tray says when Alt is held, so both are listed.
    fn with_alternate(&mut self, item: &PluginItem, depth: usize) -> Vec<Entry> {
        let own = self.entry(item, "", depth);
        own.into_iter().chain(item.alternate.as_ref().and_then(|other| self.entry(other, "⌥ ", depth))).collect()
    }

    fn entry(&mut self, item: &PluginItem, prefix: &str, depth: usize) -> Option<Entry> {
        if self.room == 0 || depth > MAX_DEPTH {
            self.is_cut_short = true;
            return None;
        }
        self.room -= 1;
        let (text, picture) = (line(&format!("{prefix}{}", text_of(item)), MAX_CHARACTERS), picture_of(item));
        if item.disabled {
            return Some(Entry::Item { text, picture, command: None });
        }
        let command = item.action.clone().map(|action| Command::Click { path: self.path.to_owned(), action });
        let mut entries = self.entries(&item.submenu, depth + 1);
        if entries.is_empty() {
            return Some(Entry::Item { text, picture, command });
        }
        // What opens a submenu cannot be clicked as well.
        if command.is_some() {
            let own = Entry::Item { text: text.clone(), picture: picture.clone(), command };
            entries.splice(..0, [own, Entry::Separator]);
        }
        Some(Entry::Submenu { text, picture, entries })
    }
}

fn item(text: &str, command: Option<Command>) -> Entry {
    Entry::Item { text: line(text, MAX_CHARACTERS), picture: Picture::default(), command }
}

fn text_of(item: &PluginItem) -> String {
    item.icon.as_ref().map_or_else(|| item.text.clone(), |icon| format!("{icon} {}", item.text))
}

fn picture_of(item: &PluginItem) -> Picture {
    // A desktop would take anything else for a path, and read that file.
    let is_name = |name: &String| name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.+".contains(it));
    Picture { theme_name: item.icon_name.clone().filter(is_name), image: item.image.clone() }
}

/// With no control character: D-Bus drops a connection that sends a NUL, and Windows reads a tab as a shortcut's start.
fn line(text: &str, most: usize) -> String {
    let mut characters = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let mut line: String = characters.by_ref().take(most).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}

/// Leaves separators only between items.
fn tidy(mut entries: Vec<Entry>) -> Vec<Entry> {
    let is_separator = |entry: &Entry| matches!(entry, Entry::Separator);
    entries.dedup_by(|a, b| is_separator(a) && is_separator(b));
    entries.pop_if(|last| is_separator(last));
    if entries.first().is_some_and(is_separator) {
        entries.remove(0);
    }
    entries
}

//! Takes passwords out of what a plugin prints, and puts them back into what a click does.

use std::sync::LazyLock;

use patchbay_model::api::{PluginEntry, PluginFailure, PluginItem, PluginOutput};
use regex::Regex;

use crate::folder;

/// A shorter one would take pieces out of every word and number.
const SHORTEST: usize = 4;
const REDACTED: &str = "[redacted]";

static STAND_IN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"redacted-[0-9a-f]{16}").expect("a valid pattern"));

/// Each with its stand-in. It has no `Debug`, so it cannot end up in a log by accident.
#[derive(Default)]
pub struct Passwords(Vec<(String, String)>);

impl Passwords {
    /// `digest` cannot be guessed: a page that the plugin quotes must not be able to put a password into its own link.
    pub(super) fn add(&mut self, password: &str, digest: &str) {
        let password = password.trim();
        if password.len() < SHORTEST {
            return;
        }
        // In a link it is encoded, by the plugin or by a YAML template, and a click must get back the same spelling.
        let in_query: String = url::form_urlencoded::byte_serialize(password.as_bytes()).collect();
        for spelling in [password.to_owned(), in_query.replace('+', "%20"), in_query] {
            if self.0.iter().all(|(known, _)| *known != spelling) {
                let place = self.0.len().to_le_bytes();
                self.0.push((spelling, format!("redacted-{:.16}", folder::digest([digest.as_bytes(), &place]))));
            }
        }
        // One may hold another.
        self.0.sort_by_key(|(password, _)| std::cmp::Reverse(password.len()));
    }

    fn hidden(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (password, stand_in)| text.replace(password, stand_in))
    }

    /// Before parsing, which could cut a password in two.
    pub(crate) fn hide_in_printed(&self, printed: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() { printed } else { self.hidden(&String::from_utf8_lossy(&printed)).into_bytes() }
    }

    /// After parsing, which undoes escapes. Only what a click needs keeps its stand-ins.
    pub(crate) fn hide_in_output(&self, output: &mut PluginOutput) {
        if !self.0.is_empty() {
            output.titles.iter_mut().for_each(|title| self.hide_in_item(title));
            self.hide_in_menu(&mut output.menu);
        }
    }

    fn hide_in_menu(&self, menu: &mut [PluginEntry]) {
        for entry in menu {
            if let PluginEntry::Item(item) = entry {
                self.hide_in_item(item);
            }
        }
    }

    fn hide_in_item(&self, item: &mut PluginItem) {
        let text = self.redacted(&item.text);
        // The password may lie across several.
        item.spans.take_if(|_| text != item.text);
        item.text = text;
        item.tooltip.iter_mut().for_each(|tooltip| *tooltip = self.redacted(tooltip));
        let words = item.command.iter_mut().flat_map(|it| [&mut it.program].into_iter().chain(&mut it.args));
        words.chain(&mut item.href).for_each(|word| *word = self.hidden(word));
        item.alternate.iter_mut().for_each(|alternate| self.hide_in_item(alternate));
        self.hide_in_menu(&mut item.submenu);
    }

    pub(crate) fn hide_in_failure(&self, failure: PluginFailure) -> PluginFailure {
        PluginFailure { message: self.redacted(&failure.message), stderr: self.redacted(&failure.stderr), ..failure }
    }

    pub fn redacted(&self, text: &str) -> String {
        Self::without_stand_ins(&self.hidden(text))
    }

    /// For a link or a command that is only shown.
    pub fn without_stand_ins(text: &str) -> String {
        STAND_IN.replace_all(text, REDACTED).into_owned()
    }

    pub(crate) fn restored(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (password, stand_in)| text.replace(stand_in, password))
    }
}

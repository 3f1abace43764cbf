//! The BitBar text format: titles, then `---`, then a menu whose lines nest by their leading dashes.

use patchbay_model::Result;
use patchbay_model::api::{PluginEntry, PluginHost, PluginItem, PluginOutput};

use super::parameters::Parameters;
use super::{Budget, SEPARATOR, item};

pub(super) fn parse(printed: &str, host: Option<PluginHost>) -> Result<PluginOutput> {
    let mut reader = Reader { host, ..Reader::default() };
    for (index, line) in printed.lines().enumerate() {
        for line in line.split('\r') {
            reader.read(line).map_err(|error| error.within(format_args!("Line {} of the output", index + 1)))?;
        }
    }
    Ok(reader.output)
}

#[derive(Default)]
struct Reader {
    host: Option<PluginHost>,
    output: PluginOutput,
    budget: Budget,
    is_in_menu: bool,
    /// The level of a line with `dropdown=false`, while the lines are its submenu's.
    hidden_at: Option<usize>,
    /// The level that each open item was written at. A plugin may skip levels.
    open: Vec<usize>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<()> {
        let (text, rest) = line.split_once('|').unwrap_or((line, ""));
        let parameters = Parameters::parse(rest, self.host);
        let bare = text.trim();
        let dashes = if bare.bytes().all(|byte| byte == b'-') { bare.len() } else { 0 };
        if !self.is_in_menu {
            self.is_in_menu = dashes >= 3;
            return if self.is_in_menu { Ok(()) } else { self.add_title(text, &parameters) };
        }
        // An even number of dashes is a nested line with no text, except to Argos.
        let is_argos_rule = self.host == Some(PluginHost::Argos) && parameters.is_empty();
        let is_separator = dashes >= 3 && (dashes % 2 == 1 || is_argos_rule);
        let (level, text) = if is_separator { ((dashes - 3) / 2, "") } else { without_dashes(text, &parameters) };
        if !is_separator && is_blank(text, &parameters) || self.hidden_at.is_some_and(|hidden| level > hidden) {
            return Ok(());
        }
        self.hidden_at = (parameters.flag("dropdown") == Some(false)).then_some(level);
        if self.hidden_at.is_some() {
            return Ok(());
        }

        self.open.retain(|open| *open < level);
        self.budget.spend(self.open.len())?;
        let menu = submenu_at(&mut self.output.menu, self.open.len());
        if is_separator {
            menu.push(SEPARATOR);
            return Ok(());
        }
        let item = Box::new(item::build(text, &parameters, self.host)?);
        match menu.last_mut() {
            Some(PluginEntry::Item(previous)) if is_alternate_of(previous, &parameters) => {
                previous.alternate = Some(item);
            }
            _ => menu.push(PluginEntry::Item(item)),
        }
        self.open.push(level);
        Ok(())
    }

    fn add_title(&mut self, text: &str, parameters: &Parameters) -> Result<()> {
        if is_blank(text, parameters) {
            return Ok(());
        }
        self.budget.spend(0)?;
        let title = item::build(text, parameters, self.host)?;
        match self.output.titles.last_mut() {
            Some(previous) if is_alternate_of(previous, parameters) => previous.alternate = Some(Box::new(title)),
            _ => self.output.titles.push(title),
        }
        Ok(())
    }
}

fn is_blank(text: &str, parameters: &Parameters) -> bool {
    text.trim().is_empty() && parameters.is_empty()
}

fn is_alternate_of(previous: &PluginItem, parameters: &Parameters) -> bool {
    parameters.flag("alternate") == Some(true) && previous.alternate.is_none()
}

/// A line's level and the rest of it. Spaces before the dashes are stray, unless the line asks to keep them.
fn without_dashes<'a>(text: &'a str, parameters: &Parameters) -> (usize, &'a str) {
    let text = if parameters.flag("trim") == Some(false) { text } else { text.trim_start() };
    let rest = text.trim_start_matches("--");
    ((text.len() - rest.len()) / 2, rest)
}

/// Follows the newest line of each level, which may be an alternate.
fn submenu_at(menu: &mut Vec<PluginEntry>, depth: usize) -> &mut Vec<PluginEntry> {
    if depth == 0 || !matches!(menu.last(), Some(PluginEntry::Item(_))) {
        return menu;
    }
    let Some(PluginEntry::Item(parent)) = menu.last_mut() else { unreachable!("the last entry is an item") };
    let PluginItem { alternate, submenu, .. } = &mut **parent;
    submenu_at(alternate.as_mut().map_or(submenu, |alternate| &mut alternate.submenu), depth - 1)
}

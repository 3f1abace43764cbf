//! Reads what a plugin prints: the BitBar text format, or Crossbar's JSON.

mod ansi;
mod color;
mod image;
mod item;
mod json;
mod label;
mod markup;
mod number;
mod parameters;
mod text;

pub(crate) use color::checked as checked_color;
pub use number::number_in;
use patchbay_model::api::{PluginEntry, PluginHost, PluginItem, PluginOutput};
use patchbay_model::{Code, Error, Result};

pub const MAX_ITEMS: usize = 10_000;
/// How many submenus may be inside each other.
pub const MAX_DEPTH: usize = 16;

const SEPARATOR: PluginEntry = PluginEntry::Separator { separator: true };

pub fn parse(printed: &[u8], host: Option<PluginHost>) -> Result<PluginOutput> {
    // A BOM selects UTF-16, and what is not valid becomes U+FFFD.
    let (printed, ..) = encoding_rs::UTF_8.decode(printed);
    if json::is_meant(&printed) { json::parse(&printed) } else { text::parse(&printed, host) }
}

/// The item whose `action` this is, wherever it is.
pub fn find_action<'a>(output: &'a PluginOutput, action: &str) -> Option<&'a PluginItem> {
    let mut waiting: Vec<&PluginItem> = output.titles.iter().chain(items(&output.menu)).collect();
    waiting.reverse();
    while let Some(item) = waiting.pop() {
        if item.action.as_deref() == Some(action) {
            return Some(item);
        }
        waiting.extend(item.alternate.as_deref().into_iter().chain(items(&item.submenu).rev()));
    }
    None
}

fn items(menu: &[PluginEntry]) -> impl DoubleEndedIterator<Item = &PluginItem> {
    menu.iter().filter_map(|entry| match entry {
        PluginEntry::Item(item) => Some(&**item),
        PluginEntry::Separator { .. } => None,
    })
}

/// Keeps a menu to a size that can be stored and drawn.
#[derive(Default)]
struct Budget {
    items: usize,
}

impl Budget {
    fn spend(&mut self, depth: usize) -> Result<()> {
        self.items += 1;
        if self.items > MAX_ITEMS {
            return Err(Error::new(Code::TooLarge, format!("The output has more than {MAX_ITEMS} items.")));
        }
        if depth > MAX_DEPTH {
            return Err(Error::new(Code::TooLarge, format!("Submenus are nested more than {MAX_DEPTH} deep.")));
        }
        Ok(())
    }
}

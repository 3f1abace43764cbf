//! Keeps the icons in the tray in step with those that are wanted, whatever the back end.

use std::collections::HashMap;

use tauri::AppHandle;

use super::backend::{self, Shown};
use super::describe::Icon;

pub struct Icons {
    app: AppHandle,
    /// By key.
    shown: HashMap<String, Shown>,
}

impl Icons {
    pub fn new(app: AppHandle) -> Self {
        Self { app, shown: HashMap::new() }
    }

    /// Shows these and no others. Returns whether the first is there.
    pub async fn show(&mut self, icons: Vec<Icon>, is_dark: bool) -> bool {
        let first = icons.first().map(|icon| icon.key.clone());
        let mut before = std::mem::take(&mut self.shown);
        for icon in icons {
            let key = icon.key.clone();
            match backend::show(&self.app, before.remove(&key), icon, is_dark).await {
                Ok(shown) => drop(self.shown.insert(key, shown)),
                Err(error) => tracing::warn!(%error, "an icon could not be put in the tray"),
            }
        }
        for gone in before.into_values() {
            backend::remove(gone).await;
        }
        first.is_some_and(|key| self.shown.contains_key(&key))
    }
}

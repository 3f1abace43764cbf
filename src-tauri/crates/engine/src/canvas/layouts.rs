//! Carries the canvas out as a file that a team can commit, and reads one back in.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use patchbay_model::api::{ExportedLayout, Layout, LayoutExport, LayoutSource};
use patchbay_model::{Canvas, Code, Error, Geometry, Node, NodeId, NodeSettings, Result};

use crate::documents::{read_text, replace_file};
use crate::redaction::{redact_arguments, redact_json};
use crate::{Engine, blocking};

impl Engine {
    pub(crate) async fn layouts_export(&self, export: LayoutExport) -> Result<ExportedLayout> {
        let mut canvas = Canvas::clone(&self.canvas());
        if export.nodes.is_some() || export.groups.is_some() {
            let (nodes, groups): (HashSet<_>, HashSet<_>) =
                (export.nodes.iter().flatten().collect(), export.groups.iter().flatten().collect());
            canvas.nodes.retain(|node| nodes.contains(&node.id));
            canvas.connections.retain(|wire| nodes.contains(&wire.a) && nodes.contains(&wire.b));
            canvas.groups.retain(|group| groups.contains(&group.id));
        }
        canvas.nodes.iter_mut().for_each(|node| self.make_portable(&mut node.settings));
        let whole = canvas.to_json_canvas();
        for node in &mut canvas.nodes {
            if let NodeSettings::Agent(agent) = &mut node.settings {
                agent.command.iter_mut().for_each(|command| redact_arguments(command));
            }
        }
        let mut clean = canvas.to_json_canvas();
        redact_json(&mut clean, &self.redactor());
        // A layout that is kept in git must not change when nothing has.
        clean.sort_all_objects();
        let content = format!("{clean:#}\n");

        if let Some(path) = export.path.map(|path| self.absolute(&path)) {
            self.check_stays_inside(&path)?;
            if path.symlink_metadata().is_ok() && export.overwrite != Some(true) {
                return Err(Error::new(Code::Conflict, format!("{} already exists.", path.display())));
            }
            replace_file(&path, content.as_bytes())
                .map_err(|error| Error::internal(format_args!("write {}", path.display()), error))?;
        }
        Ok(ExportedLayout { content, redacted: clean != whole })
    }

    /// Paths in the workspace become relative to it, and others in the home folder start with `~`.
    fn make_portable(&self, settings: &mut NodeSettings) {
        let within = |path: &str, base: &Path, start: &str| {
            let parts = Path::new(path).strip_prefix(base).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.fold(start.to_owned(), |path, part| format!("{path}/{part}")))
        };
        settings.leave_worktree();
        for path in settings.paths_mut() {
            let in_workspace = within(path, &self.root, ".").map(|it| it.strip_prefix("./").unwrap_or(&it).to_owned());
            let in_home = || within(path, &dirs::home_dir()?, "~");
            *path = in_workspace.or_else(in_home).unwrap_or_else(|| path.clone());
        }
        for (index, word) in settings.words_mut().iter_mut().enumerate() {
            let (option, value) = word.split_at(word.find('=').map_or(0, |at| at + 1));
            // Only for the program itself is there anything that would expand `~`.
            let in_home = || within(value, &dirs::home_dir().filter(|_| index == 0)?, "~");
            if let Some(path) = within(value, &self.root, ".").or_else(in_home) {
                *word = format!("{option}{path}");
            }
        }
    }

    pub(crate) async fn layouts_read(self: &Arc<Self>, source: LayoutSource) -> Result<Layout> {
        self.environment.load_login().await;
        let engine = self.clone();
        blocking(move || {
            let read = |text: &str| Layout::read(text.trim_start_matches('\u{feff}'), |id, it| engine.vet(id, it));
            match (source.content, source.path.map(|path| engine.resolve(&path))) {
                (Some(content), None) => read(&content),
                (None, Some(path)) => read(&read_text(&path)?).map_err(|error| error.within(path.display())),
                _ => Err(Error::invalid("Give either `content` or `path`.")),
            }
        })
        .await
    }

    /// The human must see where a path really leads before agreeing, and one node that cannot work must not stop the rest.
    fn vet(&self, id: &NodeId, settings: &mut NodeSettings) -> Result<()> {
        settings.leave_worktree();
        for path in settings.paths_mut() {
            let (named, real) = (self.absolute(path), self.resolve(path));
            if named.starts_with(&self.root) && !real.starts_with(&self.root) || self.leads_outside(&named) {
                *path = real.to_string_lossy().into_owned();
            }
        }
        let geometry = Geometry { x: 0.0, y: 0.0, width: 1.0, height: 1.0 };
        let checked =
            self.check_node(&Node { id: id.clone(), label: String::new(), geometry, settings: settings.clone() });
        self.agents.forget(id);
        checked
    }
}

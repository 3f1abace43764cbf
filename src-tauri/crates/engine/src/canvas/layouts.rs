//! Carries the canvas out as a file that a team can commit, and reads one back in.

use std::collections::HashSet;
use std::path::Path;

use patchbay_model::api::{ExportedLayout, Layout, LayoutExport, LayoutSource};
use patchbay_model::{Canvas, Change, Code, Error, NodeSettings, Result};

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
        let content = format!("{clean:#}\n");

        if let Some(path) = export.path.map(|path| self.absolute(&path)) {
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
        for path in settings.paths_mut() {
            let in_workspace = within(path, &self.root, ".").map(|it| it.strip_prefix("./").unwrap_or(&it).to_owned());
            let in_home = || within(path, &dirs::home_dir()?, "~");
            *path = in_workspace.or_else(in_home).unwrap_or_else(|| path.clone());
        }
        let words = match settings {
            NodeSettings::Agent(agent) => agent.command.as_deref_mut().unwrap_or_default(),
            NodeSettings::Terminal(terminal) => terminal.shell.as_mut_slice(),
            _ => &mut [],
        };
        for word in words {
            *word = within(word, &self.root, ".").unwrap_or_else(|| word.clone());
        }
    }

    pub(crate) async fn layouts_read(&self, source: LayoutSource) -> Result<Layout> {
        let mut layout = match (source.content, source.path.map(|path| self.resolve(&path))) {
            (Some(content), None) => blocking(move || Layout::read(content.trim_start_matches('\u{feff}'))).await,
            (None, Some(path)) => {
                blocking(move || Layout::read(&read_text(&path)?).map_err(|it| it.within(path.display()))).await
            }
            _ => Err(Error::invalid("Give either `content` or `path`.")),
        }?;
        // The human must see where a path really leads before agreeing to it.
        for change in &mut layout.changes {
            let Change::AddNode(node) = change else { continue };
            for path in node.settings.paths_mut().into_iter().filter(|path| self.leads_outside(&self.absolute(path))) {
                *path = self.resolve(path).to_string_lossy().into_owned();
            }
        }
        Ok(layout)
    }
}

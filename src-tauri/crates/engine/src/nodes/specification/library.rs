//! Lists the Specifications below the root folders, whether or not they are on the canvas.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use patchbay_model::api::{Empty, SpecRoots, SpecStatus, SpecSummary};
use patchbay_model::{Error, Kind, Result, limits};

use super::evidence::Looks;
use super::markdown::SpecText;
use crate::documents::read_text;
use crate::workspace::folder_name;
use crate::{Engine, blocking, files};

const DEFAULT_ROOTS: [&str; 2] = ["specs", "docs/specs"];
const MAX_ROOTS: usize = 50;
const MAX_LISTED: usize = 5_000;
const MAX_VISITED: usize = 500_000;

pub(super) fn is_markdown(entry: &ignore::DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    entry.file_type().is_some_and(|kind| kind.is_file())
        && ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Engine {
    pub(crate) async fn specs_get_roots(&self, _: Empty) -> Result<SpecRoots> {
        Ok(SpecRoots {
            roots: self.store.spec_roots().await?.unwrap_or_else(|| DEFAULT_ROOTS.map(str::to_owned).into()),
        })
    }

    pub(crate) async fn specs_set_roots(&self, SpecRoots { roots }: SpecRoots) -> Result<SpecRoots> {
        limits::check_count("root folders", roots.len(), MAX_ROOTS)?;
        for root in &roots {
            if root.trim().is_empty() || root.contains('\0') {
                return Err(Error::invalid("A root must be a folder's path. Use `.` for the whole workspace."));
            }
            if self.resolve(root).is_file() {
                return Err(Error::invalid(format!("{root} is a file, not a folder.")));
            }
        }
        self.store.set_spec_roots(&roots).await.map(|()| SpecRoots { roots })
    }

    pub(crate) async fn specs_list(self: &Arc<Self>, _: Empty) -> Result<Vec<SpecSummary>> {
        self.look_at_specs(None).await;
        let (canvas, workspace) = (self.canvas(), self.root.clone());
        let specs = canvas.nodes.iter().rev().filter(|node| node.kind() == Kind::Specification);
        let nodes: BTreeMap<_, _> = specs.map(|node| (self.file_of(node), node.id.clone())).collect();
        let roots: Vec<_> = self.specs_get_roots(Empty {}).await?.roots.iter().map(|root| self.resolve(root)).collect();
        let mut paths: BTreeSet<PathBuf> = nodes.keys().cloned().collect();
        let texts = blocking(move || {
            for root in roots {
                let all = files::walk(&workspace, &root).build().take(MAX_VISITED).flatten();
                paths.extend(all.filter(is_markdown).map(ignore::DirEntry::into_path));
            }
            limits::check_count("Markdown files below the roots", paths.len(), MAX_LISTED)?;
            Ok(paths.into_iter().map(|path| (read_text(&path), path)).collect::<Vec<_>>())
        });

        let (mut summaries, mut looks) = (Vec::new(), Looks::default());
        for (read, file) in texts.await? {
            let (text, path) = (SpecText::new(read.as_deref().unwrap_or_default()), self.spec_key(&file));
            let criteria = self.criteria(&file, text.items(), &mut looks).await?;
            let trees = criteria.iter().filter_map(|it| looks.get(&it.evidence.as_ref()?.tree.path)?.as_ref());
            nodes.get(&file).into_iter().for_each(|node| self.watch_trees(node, trees.clone().collect()));
            summaries.push(SpecSummary {
                title: text.title().unwrap_or_else(|| folder_name(&file)),
                status: text.status().unwrap_or(SpecStatus::Draft),
                problem: read.as_ref().err().cloned().or_else(|| text.problem()).map(|problem| problem.message),
                states: criteria.iter().map(|criterion| criterion.state).collect(),
                changes: self.store.spec(&path).await?.changes.len(),
                node: nodes.get(&file).cloned(),
                path,
            });
        }
        Ok(summaries)
    }
}

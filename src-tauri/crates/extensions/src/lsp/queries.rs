//! Definitions, references and symbols.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_lsp::lsp_types::request::{DocumentSymbolRequest, GotoDefinition, References, WorkspaceSymbolRequest};
use async_lsp::lsp_types::*;
use patchbay_model::Result;
use tokio::time::Instant;

use super::session::{Session, uri};
use super::{Answer, Server, Spot};

/// A server announces its work a moment after it is given the cause.
const PAUSE: Duration = Duration::from_millis(200);

pub enum Query<'a> {
    Definition(Spot),
    References(Spot),
    Outline,
    /// The symbols with such a name, in the whole tree.
    Search(&'a str),
}

pub struct Place {
    pub path: PathBuf,
    pub spot: Spot,
    /// For a symbol: its kind, and its name within those of its containers.
    pub label: Option<String>,
}

impl Server {
    /// The file is the one asked about, or for a search any of the project's.
    pub async fn query(
        &self,
        path: &Path,
        text: &str,
        query: Query<'_>,
        deadline: Instant,
    ) -> Result<Answer<Vec<Place>>> {
        let session = self.session(deadline).await?;
        let asking = async {
            let mut documents = session.documents.lock().await;
            session.synchronise(&mut documents, &[(path, text)]).await?;
            // While it indexes, a server answers with only what it has seen so far.
            let half_way = Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2;
            let is_settled = session.quiet(PAUSE, half_way).await;
            Ok(Answer { found: session.places(uri(path)?, query).await?, is_settled })
        };
        self.within(&session, deadline, asking).await
    }
}

impl Session {
    async fn places(&self, uri: Url, query: Query<'_>) -> Result<Vec<Place>> {
        let text_document = TextDocumentIdentifier::new(uri.clone());
        let at = |spot: Spot| TextDocumentPositionParams::new(text_document.clone(), spot.into());
        let (work_done_progress_params, partial_result_params) = Default::default();
        let plain = |it: Location| place(&it.uri, it.range, None);
        let named = |it: SymbolInformation| {
            place(&it.location.uri, it.location.range, Some(label(it.kind, it.container_name.as_deref(), &it.name)))
        };
        Ok(match query {
            Query::Definition(spot) => {
                let params = GotoDefinitionParams {
                    text_document_position_params: at(spot),
                    work_done_progress_params,
                    partial_result_params,
                };
                match self.ask::<GotoDefinition>(params).await? {
                    Some(GotoDefinitionResponse::Scalar(one)) => plain(one).into_iter().collect(),
                    Some(GotoDefinitionResponse::Array(all)) => all.into_iter().filter_map(plain).collect(),
                    Some(GotoDefinitionResponse::Link(all)) => {
                        all.iter().filter_map(|it| place(&it.target_uri, it.target_selection_range, None)).collect()
                    }
                    None => Vec::new(),
                }
            }
            Query::References(spot) => {
                let context = ReferenceContext { include_declaration: true };
                let params = ReferenceParams {
                    text_document_position: at(spot),
                    context,
                    work_done_progress_params,
                    partial_result_params,
                };
                let mut all: Vec<_> =
                    self.ask::<References>(params).await?.into_iter().flatten().filter_map(plain).collect();
                all.sort_by(|a, b| (&a.path, a.spot).cmp(&(&b.path, b.spot)));
                all
            }
            Query::Outline => {
                let params = DocumentSymbolParams { text_document, work_done_progress_params, partial_result_params };
                match self.ask::<DocumentSymbolRequest>(params).await? {
                    Some(DocumentSymbolResponse::Flat(all)) => all.into_iter().filter_map(named).collect(),
                    Some(DocumentSymbolResponse::Nested(all)) => outline(&uri, None, all),
                    None => Vec::new(),
                }
            }
            Query::Search(name) => {
                let params =
                    WorkspaceSymbolParams { query: name.to_owned(), work_done_progress_params, partial_result_params };
                let located = |it: WorkspaceSymbol| {
                    let label = Some(label(it.kind, it.container_name.as_deref(), &it.name));
                    match it.location {
                        OneOf::Left(Location { uri, range }) => place(&uri, range, label),
                        OneOf::Right(WorkspaceLocation { uri }) => place(&uri, Range::default(), label),
                    }
                };
                match self.ask::<WorkspaceSymbolRequest>(params).await? {
                    Some(WorkspaceSymbolResponse::Flat(all)) => all.into_iter().filter_map(named).collect(),
                    Some(WorkspaceSymbolResponse::Nested(all)) => all.into_iter().filter_map(located).collect(),
                    None => Vec::new(),
                }
            }
        })
    }
}

/// `None` for what is not a file, such as a class in an archive.
fn place(uri: &Url, range: Range, label: Option<String>) -> Option<Place> {
    Some(Place { path: uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?, spot: range.start.into(), label })
}

fn qualified(container: Option<&str>, name: &str) -> String {
    container.filter(|it| !it.is_empty()).map_or_else(|| name.to_owned(), |container| format!("{container}.{name}"))
}

fn label(kind: SymbolKind, container: Option<&str>, name: &str) -> String {
    format!("{} {}", format!("{kind:?}").to_lowercase(), qualified(container, name))
}

/// What is declared inside a function is left out.
fn outline(uri: &Url, container: Option<&str>, mut symbols: Vec<DocumentSymbol>) -> Vec<Place> {
    symbols.sort_by_key(|it| it.selection_range.start);
    let with_members = |it: DocumentSymbol| {
        let is_function = [SymbolKind::FUNCTION, SymbolKind::METHOD, SymbolKind::CONSTRUCTOR].contains(&it.kind);
        let members = it.children.filter(|_| !is_function).unwrap_or_default();
        let members = outline(uri, Some(&qualified(container, &it.name)), members);
        place(uri, it.selection_range, Some(label(it.kind, container, &it.name))).into_iter().chain(members)
    };
    symbols.into_iter().flat_map(with_members).collect()
}

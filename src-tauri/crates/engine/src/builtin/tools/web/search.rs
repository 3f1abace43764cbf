//! The tool that searches the web, through the service that the user has configured.

use patchbay_model::{Error, Result, limits};
use patchbay_providers::search::{Hit, Service};
use schemars::JsonSchema;
use serde::Deserialize;

use super::page::without_markup;
use crate::blocking;
use crate::builtin::tools::{Output, Use};

const MAX_QUERY_BYTES: usize = 2 * 1024;

/// Searches the web. To read a result, use `fetch`.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    #[serde(alias = "q")]
    query: String,
}

impl Use {
    pub(crate) async fn search(&self, Search { query }: Search) -> Result<Output> {
        if query.trim().is_empty() {
            return Err(Error::invalid("`query` is empty."));
        }
        limits::check_bytes("The query", query.len(), MAX_QUERY_BYTES)?;
        let settings = self.engine.search_settings()?;
        self.permit_by("search", &query, |policy| policy.judge_search(&query)).await?;
        let (key, service) = (self.unless_stopped(self.engine.search_key(&settings)).await?, settings.clone());
        let response = self.request(blocking(move || service.request(&query, key.as_ref())).await?).await?;
        let hits = settings.hits(response.status(), &self.body_of(response).await?)?;
        let line = |text: &str| {
            let text = if settings.service == Service::Brave { &without_markup(text) } else { text };
            format!("{:.600}", text.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let entry =
            |(number, Hit { title, url, text })| format!("{number}. {}\n{url}\n{}\n", line(&title), line(&text));
        let entries: Vec<_> = (1..).zip(hits).map(entry).collect();
        Ok(if entries.is_empty() { "Nothing was found.".to_owned() } else { entries.join("\n") }.into())
    }
}

//! A file that the human names in a prompt. Its text goes along only if the agent could read it without asking.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use patchbay_guard::FileUse;
use patchbay_model::api::{Attachment, Mention, MentionQuery};
use patchbay_model::{Error, Result};

use crate::documents::read_content;
use crate::{Engine, blocking};

const ATTACHED_BYTES: u64 = 32 * 1024;

impl Engine {
    pub(crate) async fn chats_mention(self: &Arc<Self>, MentionQuery { node, path }: MentionQuery) -> Result<Mention> {
        let tree = self.tree_of(&self.chat_node(&node)?);
        let (bounds, redactor) = (self.bounds(&node, &tree).await?, self.redactor());
        blocking(move || {
            let place = bounds.place(&path)?;
            let file = place.real.metadata().ok().filter(|it| it.is_file());
            let bytes = file.ok_or_else(|| Error::not_found(format!("There is no file {path}.")))?.len();
            if !place.real.starts_with(bounds.tree()) {
                return Ok(Mention::Outside);
            }
            if !bounds.judge("read", &place, FileUse::Read).is_ok_and(|asking| asking.is_empty()) {
                return Ok(Mention::Guarded);
            }
            if bytes > ATTACHED_BYTES {
                return Ok(Mention::Large);
            }
            let Ok(Some(content)) = read_content(&place.real) else { return Ok(Mention::Binary) };
            let data = BASE64_STANDARD.encode(&*redactor.redact(&content.text));
            Ok(Mention::Text { file: Attachment { name: path, mime: "text/plain".to_owned(), data } })
        })
        .await
    }
}

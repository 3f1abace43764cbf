//! Writes a conversation to a file, with its secrets taken out and its outputs whole.

use std::fmt::Write;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use patchbay_guard::Redactor;
use patchbay_model::api::{
    Attachment, ChatMessage, ChatPart, ChatQuery, ChatRole, FilePath, Session, SessionExport, ToolCall,
    TranscriptFormat,
};
use patchbay_model::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::exports::write_new;
use crate::messages::decoded_text;
use crate::redaction::redact_json;
use crate::{Engine, blocking};

impl Engine {
    pub(crate) async fn sessions_export(
        self: &Arc<Self>,
        SessionExport { id, format, path }: SessionExport,
    ) -> Result<FilePath> {
        let (session, redactor) = (self.session(&id).await?, self.redactor());
        let mut messages = self.sessions_messages(ChatQuery { id: id.clone(), before: None, limit: None }).await?;
        for call in messages.iter_mut().flat_map(ChatMessage::calls_mut).filter(|call| call.truncated) {
            if let Some(whole) = self.store.call_output(&id, &call.id).await? {
                (call.output, call.truncated) = (whole, false);
            }
        }
        // A title is the start of a prompt, which can hold anything.
        let is_plain = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        let subject: String = redactor.redact(&session.title).chars().filter(is_plain).take(40).collect();
        let subject = Some(subject.trim()).filter(|it| !it.is_empty()).map_or_else(|| self.name(), str::to_owned);
        let extension = if format == TranscriptFormat::Json { "json" } else { "md" };
        let path = self.export_path(path, &subject, "conversation", extension);
        blocking(move || {
            // Before the text is laid out, since an escape would hide a secret.
            let session: Session = redacted(&session, &redactor)?;
            let messages =
                messages.into_iter().map(|it| redacted_message(it, &redactor)).collect::<Result<Vec<_>>>()?;
            let text = match format {
                TranscriptFormat::Markdown => markdown(&session, &messages),
                TranscriptFormat::Json => format!("{:#}\n", json!({"session": session, "messages": messages})),
            };
            write_new(&path, |to| to.write_all(text.as_bytes()))?;
            Ok(FilePath { path: path.to_string_lossy().into_owned() })
        })
        .await
    }
}

fn redacted<T: Serialize + DeserializeOwned>(whole: &T, redactor: &Redactor) -> Result<T> {
    let mut value = json!(whole);
    redact_json(&mut value, redactor);
    serde_json::from_value(value).map_err(|error| Error::internal("take the secrets out of the conversation", error))
}

fn attachments(message: &mut ChatMessage) -> impl Iterator<Item = &mut Attachment> {
    message.parts.iter_mut().flat_map(|part| match part {
        ChatPart::File(file) => std::slice::from_mut(file),
        ChatPart::ToolCall(call) => &mut call.images[..],
        _ => &mut [],
    })
}

/// Base64 hides a secret in an attached text, and in an image it may look like one.
fn redacted_message(mut message: ChatMessage, redactor: &Redactor) -> Result<ChatMessage> {
    let contents: Vec<_> = attachments(&mut message).map(|file| std::mem::take(&mut file.data)).collect();
    let mut message = redacted(&message, redactor)?;
    for (file, data) in attachments(&mut message).zip(contents) {
        file.data = data;
        if let Some(text) = decoded_text(file) {
            file.data = BASE64_STANDARD.encode(&*redactor.redact(&text));
        }
    }
    Ok(message)
}

/// A fence that nothing in the text can close.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn escaped(text: &str) -> String {
    let escape = |c: char| [c.is_ascii_punctuation().then_some('\\'), Some(if c.is_control() { ' ' } else { c })];
    text.chars().flat_map(|c| if " .,-/".contains(c) { [None, Some(c)] } else { escape(c) }).flatten().collect()
}

fn quoted(text: &str) -> String {
    text.trim().lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

fn call(call: &ToolCall) -> String {
    let code = call.details.exit_code.map(|code| format!(", exit code {code}")).unwrap_or_default();
    let arguments = match call.arguments["command"].as_str() {
        Some(command) => fenced("sh", command),
        None => fenced("json", &format!("{:#}", call.arguments)),
    };
    let result = call.details.diff.as_ref().map_or_else(|| fenced("", &call.output), |diff| fenced("diff", diff));
    format!("**{}**{code}\n\n{arguments}\n\n{result}", escaped(&call.name))
}

fn markdown(session: &Session, messages: &[ChatMessage]) -> String {
    let title = if session.title.is_empty() { "Conversation".to_owned() } else { escaped(&session.title) };
    let (mut text, mut speaker) = (format!("# {title}\n"), None);
    for message in messages {
        let name = match (message.role, &message.sender) {
            (ChatRole::Assistant, _) => message.model.as_deref().unwrap_or("Agent"),
            (ChatRole::User, Some(sender)) => &sender.label,
            (ChatRole::User, None) if session.parent.is_some() => "Task",
            (ChatRole::User, None) => "You",
        };
        let blocks = message.parts.iter().map(|part| match part {
            ChatPart::Text { text } => text.trim().to_owned(),
            ChatPart::Reasoning { text } => quoted(text),
            ChatPart::ToolCall(it) => call(it),
            ChatPart::File(file) => format!("_Attached: {}_", escaped(&file.name)),
            ChatPart::Patch { file_count, .. } => format!("_Files changed: {file_count}_"),
            ChatPart::Compaction { summary, .. } => format!("_Summary of the above:_\n\n{}", quoted(summary)),
        });
        let error = message.error.as_ref().map(|error| format!("_Failed: {}_", escaped(&error.message)));
        for block in blocks.chain(error).filter(|block| !block.is_empty()) {
            if speaker.replace(name) != Some(name) {
                let _ = write!(text, "\n## {}\n", escaped(name));
            }
            let _ = write!(text, "\n{block}\n");
        }
    }
    text
}

//! Makes a history, perhaps begun with another model, into one that any provider accepts.

use genai::chat::{ChatMessage, ContentPart, ToolCall, ToolResponse};
use patchbay_model::api::Attachment;
use serde_json::json;

use crate::{Call, Outcome, Said};

const MAX_NAME_CHARS: usize = 64;

/// Roles alternate in it, as Gemini and many local chat templates demand. An id that `is_id` refuses is replaced.
pub(super) fn acceptable(history: &[Said], is_id: impl Fn(&str) -> bool) -> Vec<Said> {
    let mut tidy: Vec<Said> = Vec::with_capacity(history.len());
    let mut number = 0;
    for mut said in history.iter().cloned() {
        match &mut said {
            Said::User { text, images } => {
                if let Some(Said::User { text: earlier, images: first }) =
                    tidy.pop_if(|it| matches!(it, Said::User { .. }))
                {
                    *text = joined(&earlier, text);
                    images.splice(..0, first);
                }
            }
            Said::Assistant { text, calls, .. } => {
                let is_unanswered = |it: &mut Said| matches!(it, Said::Assistant { calls, .. } if calls.is_empty());
                if let Some(Said::Assistant { text: earlier, .. }) = tidy.pop_if(is_unanswered) {
                    *text = joined(&earlier, text);
                }
                for (call, _) in calls {
                    mend(call);
                    number += 1;
                    if !is_id(&call.id) {
                        // Nine letters and digits is all that Mistral takes.
                        call.id = format!("pb{number:07}");
                    }
                }
            }
        }
        tidy.push(said);
    }
    tidy
}

/// A provider would refuse its own model's mistakes: a name that is none, or arguments that are no object.
fn mend(call: &mut Call) {
    let name = call.name.chars().take(MAX_NAME_CHARS).map(|it| if is_word_char(it) { it } else { '_' });
    call.name = if call.name.is_empty() { "unnamed".into() } else { name.collect() };
    if !call.arguments.is_object() {
        call.arguments = json!({});
    }
}

fn is_word_char(it: char) -> bool {
    it.is_ascii_alphanumeric() || it == '_' || it == '-'
}

pub(super) fn is_word(text: &str, max_chars: usize) -> bool {
    (1..=max_chars).contains(&text.len()) && text.chars().all(is_word_char)
}

fn joined(first: &str, second: &str) -> String {
    [first, second].into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Several providers refuse a text that is blank.
pub(super) fn text_part(text: String) -> Option<ContentPart> {
    (!text.trim().is_empty()).then_some(ContentPart::Text(text))
}

pub(super) fn user(text: String, images: Vec<Attachment>) -> ChatMessage {
    let images = images.into_iter().map(|image| ContentPart::from_binary_base64(image.mime, image.data, None));
    let parts: Vec<_> = text_part(text).into_iter().chain(images).collect();
    if parts.is_empty() { ChatMessage::user("(empty)") } else { ChatMessage::user(parts) }
}

pub(super) fn call_part(call: &Call, signature: Option<&str>) -> ContentPart {
    ContentPart::ToolCall(ToolCall {
        call_id: call.id.clone(),
        fn_name: call.name.clone(),
        fn_arguments: call.arguments.clone(),
        thought_signatures: signature.map(|signature| vec![signature.into()]),
    })
}

/// An answer, then the results of its calls, for a format in which those are only text. Their images follow as the user's.
pub(super) fn answered(parts: Vec<ContentPart>, calls: Vec<(Call, Outcome)>) -> Vec<ChatMessage> {
    let (mut results, mut images) = (Vec::new(), Vec::new());
    for (call, outcome) in calls {
        results.push(ToolResponse::new(call.id, outcome.text).with_fn_name(call.name));
        images.extend(outcome.images);
    }
    let names = images.iter().map(|image| image.name.as_str()).collect::<Vec<_>>().join(", ");
    let images = (!images.is_empty()).then(|| user(format!("The images in the results above: {names}"), images));
    let results = (!results.is_empty()).then(|| ChatMessage::from(results));
    [Some(ChatMessage::assistant(parts)), results, images].into_iter().flatten().collect()
}

//! What the model is given of a conversation, and how much room that takes.

use patchbay_model::api::{Attachment, CallState, ChatMessage, ChatPart, ChatRole, Ending, ToolCall};
use patchbay_model::limits::MODEL_OUTPUT_BYTES;
use patchbay_providers::{Call, Outcome, Reply, Request, Said, ToolSpec, Traits};

use super::prompt;
use super::slash::asks_for_summary;
use crate::chats::shell::commands_told;
use crate::messages::{framed, is_image, with_attached_text};

/// Below this, tools are fewer and their descriptions short.
const CRAMPED: u32 = 20_000;
/// No window is taken for smaller than this on the strength of an overflow that names no size.
const SMALLEST_GUESS: u32 = 8_000;
const LONGEST_ANSWER: u32 = 32_000;
/// What nearly every provider allows for an answer.
const USUAL_ANSWER: u32 = 8_192;
const LEAST_OUTPUT_BYTES: usize = 600;
const IMAGE_TOKENS: u32 = 1_500;
/// For the marks around a message or a call.
const FRAMING_TOKENS: u32 = 12;

/// The model's context window, in tokens.
pub(super) struct Window {
    context: u32,
    output: u32,
    /// How far the provider's count of the last request was above the estimate. `None` before the first.
    pub excess: Option<u32>,
}

impl Window {
    pub fn of(traits: &Traits) -> Self {
        Self { context: traits.context, output: traits.output.unwrap_or(USUAL_ANSWER), excess: None }
    }

    pub fn size(&self) -> u32 {
        self.context
    }

    /// What is kept for the answer.
    pub fn reserve(&self) -> u32 {
        (self.context / 4).min(self.output).min(LONGEST_ANSWER)
    }

    /// What a request may have.
    pub fn limit(&self) -> u32 {
        self.context - self.reserve().max(self.context / 10)
    }

    pub fn is_cramped(&self) -> bool {
        self.context < CRAMPED
    }

    /// The bytes for each of so many results in one step. Together they take about a third of what the frame leaves.
    pub fn room_for_each(&self, calls: usize, frame: &prompt::Frame) -> usize {
        let free = self.limit().saturating_sub(size_of_frame(&frame.system, &frame.tools)) as usize;
        (free / calls.max(1)).clamp(LEAST_OUTPUT_BYTES, MODEL_OUTPUT_BYTES)
    }

    pub fn measured(&mut self, estimate: u32, counted: u64) {
        self.excess = Some(u32::try_from(counted).unwrap_or(u32::MAX).saturating_sub(estimate).min(self.context));
    }

    pub fn overflowed(&mut self, estimate: u32, named: Option<u32>) {
        self.context = self.context.min(named.unwrap_or(estimate.max(SMALLEST_GUESS)));
    }
}

/// A guess that errs on the high side: words are about four bytes to a token, digits and signs two, other scripts one
/// character.
pub(super) fn tokens(text: &str) -> u32 {
    let quarters = text.bytes().map(|byte| match byte {
        b' ' | b'a'..=b'z' => 1,
        0..=0x7f => 2,
        0x80..=0xbf => 0,
        _ => 4,
    });
    u32::try_from(quarters.sum::<u64>().div_ceil(4)).unwrap_or(u32::MAX)
}

/// Its start and end, within about `room` tokens.
pub(super) fn clipped(text: &str, room: u32) -> String {
    let size = tokens(text);
    if size <= room {
        return text.to_owned();
    }
    let half = text.len() * room as usize / size as usize / 2;
    format!("{} […] {}", &text[..text.floor_char_boundary(half)], &text[text.ceil_char_boundary(text.len() - half)..])
}

fn size_of_call(call: &Call) -> u32 {
    FRAMING_TOKENS + tokens(&call.id) + tokens(&call.name) + tokens(&call.arguments.to_string())
}

fn size_of_content(text: &str, images: &[Attachment]) -> u32 {
    FRAMING_TOKENS + tokens(text) + IMAGE_TOKENS * images.len() as u32
}

pub(super) fn size_of_history(history: &[Said]) -> u32 {
    let size = |said: &Said| match said {
        Said::User { text, images } => size_of_content(text, images),
        Said::Assistant { text, reasoning, calls, .. } => {
            let calls = calls.iter().map(|(call, it)| size_of_call(call) + size_of_content(&it.text, &it.images));
            size_of_content(text, &[]) + tokens(reasoning) + calls.sum::<u32>()
        }
    };
    history.iter().map(size).sum()
}

pub(super) fn size_of_frame(system: &str, tools: &[ToolSpec]) -> u32 {
    let size = |it: &ToolSpec| 2 * FRAMING_TOKENS + tokens(&it.description) + tokens(&it.schema.to_string());
    tokens(system) + tools.iter().map(size).sum::<u32>()
}

pub(super) fn size_of_request(request: &Request) -> u32 {
    size_of_frame(request.system, request.tools) + size_of_history(request.history)
}

pub(super) fn size_of_reply(reply: &Reply) -> u32 {
    tokens(&reply.text) + tokens(&reply.reasoning) + reply.calls.iter().map(size_of_call).sum::<u32>()
}

pub(super) fn summary_in(message: &ChatMessage) -> Option<&str> {
    message
        .parts
        .iter()
        .find_map(|part| if let ChatPart::Compaction { summary, .. } = part { Some(&**summary) } else { None })
}

/// The last summary, then the messages that it does not stand in for.
pub(super) fn history(messages: &[ChatMessage], model: &Traits) -> Vec<Said> {
    let summary = messages.iter().rev().find_map(summary_in);
    let summary =
        summary.map(|text| Said::User { text: format!("{}\n\n{text}", prompt::SUMMARISED), images: Vec::new() });
    summary.into_iter().chain(messages.iter().flat_map(|message| said(message, model))).collect()
}

/// Nothing for an answer with no text and no call, which providers refuse.
pub(super) fn said(message: &ChatMessage, model: &Traits) -> Vec<Said> {
    if asks_for_summary(message) {
        return Vec::new();
    } else if message.role == ChatRole::User {
        let (text, images) = seen_by(model, words_of_prompt(message), files(message).filter(|it| is_image(it)));
        return vec![Said::User { text, images }];
    }
    let (text, calls) = (message.text(), Vec::from_iter(message.calls().map(|call| exchange(call, model))));
    // Reasoning is signed by the model that wrote it, and only once it is whole.
    let is_own = message.model.as_ref() == Some(&model.name) && message.usage.is_some();
    let reasoning = message.parts.iter().filter_map(|part| match part {
        ChatPart::Reasoning { text } if is_own => Some(text.as_str()),
        _ => None,
    });
    // Only an answer that ran into its limit is followed by another without a call between them.
    let is_cut_short = calls.is_empty()
        && message.usage.is_some()
        && matches!(message.ending, None | Some(Ending::Continued))
        && summary_in(message).is_none();
    let (reasoning, opaque) = (reasoning.collect(), message.opaque.clone().filter(|_| is_own));
    let answer =
        (!text.trim().is_empty() || !calls.is_empty()).then_some(Said::Assistant { text, reasoning, opaque, calls });
    let nudge = is_cut_short.then(|| Said::User { text: prompt::GO_ON.to_owned(), images: Vec::new() });
    answer.into_iter().chain(nudge).collect()
}

pub(super) fn words_of_prompt(message: &ChatMessage) -> String {
    let text = message.sender.as_ref().map_or_else(|| message.text(), |sender| framed(sender, &message.text()));
    commands_told(message) + &with_attached_text(text, files(message))
}

fn files(message: &ChatMessage) -> impl Iterator<Item = &Attachment> {
    message.parts.iter().filter_map(|part| if let ChatPart::File(file) = part { Some(file) } else { None })
}

fn seen_by<'a>(
    model: &Traits,
    mut text: String,
    images: impl Iterator<Item = &'a Attachment>,
) -> (String, Vec<Attachment>) {
    if model.takes_images {
        return (text, images.cloned().collect());
    }
    text.extend(images.map(|image| format!("\n[The image {:?} is left out: you cannot see images.]", image.name)));
    (text, Vec::new())
}

fn exchange(call: &ToolCall, model: &Traits) -> (Call, Outcome) {
    let (text, images) = match call.pruned {
        true => (format!("[Cleared to save room. `more` with `call` {:?} has it.]", call.id), Vec::new()),
        false => seen_by(model, call.output.clone(), call.images.iter()),
    };
    (
        Call { id: call.id.clone(), name: call.name.clone(), arguments: call.arguments.clone() },
        Outcome { text, images, is_error: call.state == CallState::Failed },
    )
}

//! Keeps a request within the window: first by clearing old tool output, then by summarising. Nothing stored is lost.

use std::fmt::Write;

use patchbay_model::Error;
use patchbay_model::api::{ChatMessage, ChatPart, ChatRole, ContextFill, Ending, ToolCall};
use patchbay_providers::{Request, Said};

use super::context::{self, clipped, size_of_frame, size_of_history, tokens};
use super::prompt::{self, Frame};
use super::request::Unanswered;
use super::tools::listed_todos;
use super::turn::Turn;

/// Shorter output is not worth the note that would replace it.
const PRUNED_FROM_BYTES: usize = 300;
const KEPT_TOKENS: u32 = 15_000;
const SUMMARY_TOKENS: u32 = 4_000;
/// Of each call's arguments and of its output, in what is summarised.
const TRANSCRIBED_TOKENS: u32 = 400;

/// A skill is instructions, which must go on being followed.
fn is_prunable(call: &ToolCall) -> bool {
    !call.pruned && call.name != "skill" && (call.output.len() >= PRUNED_FROM_BYTES || !call.images.is_empty())
}

impl Turn {
    fn history(&self) -> Vec<Said> {
        self.chat.read(|messages| context::history(messages, self.model.traits()))
    }

    fn size_of(&self, message: &ChatMessage) -> u32 {
        size_of_history(&context::said(message, self.model.traits()))
    }

    pub(super) async fn fitted_history(
        &mut self,
        frame: &Frame,
        has_overflowed: bool,
    ) -> Result<Vec<Said>, Unanswered> {
        let (history, limit) = (self.history(), self.window.limit());
        let fixed = size_of_frame(&frame.system, &frame.tools);
        if self.window.excess.is_none() {
            self.recall_last_count(fixed);
        }
        let size = fixed + size_of_history(&history) + self.window.excess.unwrap_or(0);
        if size <= limit && !has_overflowed {
            return Ok(history);
        }
        // Each change costs the provider's cache, so room is made for many steps.
        let free = limit.saturating_sub(fixed);
        let freed = self.prune(size.saturating_sub(fixed + free / 2)).await?;
        if has_overflowed || size.saturating_sub(freed) > fixed + free * 3 / 4 {
            self.summarise(free, has_overflowed).await?;
        }
        let history = self.history();
        // Some servers would drop its start without a word.
        match fixed + size_of_history(&history) > self.model.traits().context {
            true => Err(self.does_not_fit("").into()),
            false => Ok(history),
        }
    }

    /// At the human's word.
    pub(super) async fn summarise_now(&mut self) -> Result<(), Unanswered> {
        let frame = self.frame().await?;
        let fixed = size_of_frame(&frame.system, &frame.tools);
        self.summarise(self.window.limit().saturating_sub(fixed), true).await?;
        let (used, size) = ((fixed + size_of_history(&self.history())).into(), self.window.size().into());
        self.engine.change_session(&self.chat.id, |it| it.context = Some(ContextFill { used, size })).await?;
        Ok(())
    }

    /// Takes up what the provider counted in the turn before.
    fn recall_last_count(&mut self, fixed: u32) {
        let traits = self.model.traits();
        let counted = self.chat.read(|messages| {
            let last = messages.iter().rposition(|message| message.usage.is_some())?;
            let is_comparable =
                messages[last].model.as_ref() == Some(&traits.name) && context::summary_in(&messages[last]).is_none();
            let usage = messages[last].usage.filter(|_| is_comparable)?;
            Some((fixed + size_of_history(&context::history(&messages[..last], traits)), usage.input))
        });
        if let Some((estimate, counted)) = counted {
            self.window.measured(estimate, counted);
        }
    }

    /// Clears output, oldest first, but none that the model has yet to see. Returns the tokens that this freed.
    async fn prune(&self, wanted: u32) -> Result<u32, Error> {
        let candidates: Vec<_> = self.chat.read(|messages| {
            let last_answer = messages.iter().rposition(|it| it.usage.is_some() && context::summary_in(it).is_none());
            let seen = messages[..last_answer.unwrap_or(0)].iter();
            seen.filter(|message| message.calls().any(is_prunable)).map(|message| message.index).collect()
        });
        let mut freed = 0;
        for index in candidates {
            if freed >= wanted {
                break;
            }
            let clear = |message: &mut ChatMessage| {
                let before = self.size_of(message);
                message.calls_mut().filter(|call| is_prunable(call)).for_each(|call| call.pruned = true);
                freed += before.saturating_sub(self.size_of(message));
            };
            self.chat.change(index, clear).await?;
            self.engine.forget_instructions(&self.agent, &self.chat.id);
        }
        Ok(freed)
    }

    /// Replaces all but the last messages. `free` is the room that the history has.
    async fn summarise(&mut self, free: u32, has_overflowed: bool) -> Result<(), Unanswered> {
        let limit = self.window.limit();
        let Some((kept_from, transcript, keeps_a_prompt)) = self.chat.read(|messages| {
            let (old, kept) = messages.split_at(self.first_kept(messages, free, has_overflowed));
            let transcript: Vec<_> = old.iter().flat_map(|message| transcribed(message, limit / 4)).collect();
            let keeps_a_prompt = kept.iter().any(|it| it.sender.as_ref().is_some_and(|sender| !sender.steered));
            let has_an_answer = old
                .iter()
                .any(|it| it.role == ChatRole::Assistant && !it.parts.is_empty() && context::summary_in(it).is_none());
            // With nothing to ask about, no message would be opened, and the summary would replace the last one.
            let is_worth_it = !transcript.is_empty() && (has_an_answer || keeps_a_prompt || old.len() > 1);
            Some((old.last()?.index + 1, transcript, keeps_a_prompt)).filter(|_| is_worth_it)
        }) else {
            return Ok(());
        };

        let earlier = self.chat.read(|messages| messages.iter().rev().find_map(context::summary_in).map(str::to_owned));
        let (room, mut summary) = ((free / 4).clamp(200, SUMMARY_TOKENS), earlier.unwrap_or_default());
        let (mut entries, mut usage) = (transcript.into_iter().peekable(), Default::default());
        // What does not fit one request is folded in a piece at a time.
        while entries.peek().is_some() {
            let (mut piece, mut size) = (String::new(), tokens(&summary));
            while let Some(entry) = entries.next_if(|it| piece.is_empty() || size + tokens(it) <= limit * 2 / 3) {
                size += tokens(&entry);
                piece += &entry;
            }
            let history = [Said::User { text: prompt::summarise(&summary, &piece, room), images: Vec::new() }];
            let (system, max_output, cache_key) = (prompt::SUMMARISER, self.window.reserve(), self.chat.id.as_str());
            let request = Request { system, history: &history, tools: &[], may_call: false, max_output, cache_key };
            let reply = self.request(request, &mut |_| {}).await?;
            if reply.text.trim().is_empty() {
                return Err(self.does_not_fit("The model gave an empty summary.").into());
            }
            summary = clipped(reply.text.trim(), room);
            std::ops::AddAssign::add_assign(&mut usage, reply.usage);
        }

        let todos = self.engine.session(&self.chat.id).await?.todos;
        if !todos.is_empty() {
            let _ = write!(summary, "\n\nYour to-do list:\n{}", clipped(&listed_todos(&todos), room / 2));
        }
        if !keeps_a_prompt {
            let _ = write!(summary, "\n\nThe request that you are working on:\n{}", clipped(&self.prompt, room));
        }
        let steering: Vec<_> = self.steering.iter().filter(|(index, _)| *index < kept_from).map(|it| &*it.1).collect();
        if !steering.is_empty() {
            let _ =
                write!(summary, "\n\nWhat the user has added since:\n{}", clipped(&steering.join("\n\n"), room / 2));
        }
        let parts = vec![ChatPart::Compaction { summary, kept_from }];
        self.chat
            .change_last(|it| (it.parts, it.usage, it.ending) = (parts, Some(usage), Some(Ending::Continued)))
            .await?;
        self.chat.forget_before(kept_from);
        self.engine.forget_instructions(&self.agent, &self.chat.id);
        self.window.excess = Some(0);
        Ok(())
    }

    /// Where the messages that stay word for word begin.
    fn first_kept(&self, messages: &[ChatMessage], free: u32, has_overflowed: bool) -> usize {
        // The estimate has proved too low, or the provider's count is what filled the window.
        let is_estimate_off = has_overflowed || self.window.excess.is_some_and(|excess| excess > free / 2);
        let wanted = if is_estimate_off { 0 } else { (free / 4).min(KEPT_TOKENS) };
        let (mut size, mut first) = (0, messages.len());
        for (place, message) in messages.iter().enumerate().rev() {
            let is_newest = size == 0;
            size += self.size_of(message);
            // A prompt that has had no answer stays in any case, and results that are unseen if they leave room.
            let stays = is_newest && (message.role == ChatRole::User || size <= free / 2);
            if size > wanted && !stays {
                break;
            }
            first = place;
        }
        first
    }
}

/// A message as entries of plain text, none of much more than `room` tokens.
fn transcribed(message: &ChatMessage, room: u32) -> Vec<String> {
    let (speaker, text) = match message.role {
        ChatRole::User => ("User", context::words_of_prompt(message)),
        ChatRole::Assistant => ("Agent", message.text()),
    };
    let words = (!text.trim().is_empty()).then(|| format!("{speaker}: {}\n\n", clipped(&text, room)));
    let each = TRANSCRIBED_TOKENS.min(room / 8);
    let calls = message.calls().filter(|_| message.role == ChatRole::Assistant).map(|call| {
        let (arguments, output) = (clipped(&call.arguments.to_string(), each), clipped(&call.output, each));
        format!("Agent called {:.64} {arguments}\nResult: {output}\n\n", call.name)
    });
    words.into_iter().chain(calls).collect()
}

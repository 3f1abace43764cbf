//! Takes a conversation and the code back together, to before a prompt.

use std::sync::Arc;

use patchbay_model::api::{
    ChatMessage, ChatPart, ChatRole, Ending, LeftOut, Rewound, SessionPlace, Turn, TurnPreview, TurnRef, TurnReversal,
};
use patchbay_model::{Code, Error, Result};

use super::sessions::no_message;
use crate::Engine;
use crate::builtin::tools::{Effect, effect_of};

const INSTEAD: &str = "To go back in the conversation alone, fork it.";

fn begins_a_turn(message: &ChatMessage) -> bool {
    message.role == ChatRole::User && message.sender.as_ref().is_none_or(|sender| !sender.steered)
}

/// The recorded turns in these messages, newest first.
fn patches(messages: &[ChatMessage]) -> Result<Vec<u32>> {
    let may_write = |it: &ChatMessage| it.calls().any(|call| effect_of(&call.name) != Some(Effect::Reads));
    for turn in messages.chunk_by(|_, next| !begins_a_turn(next)) {
        let has_crashed = matches!(turn.last().and_then(|it| it.ending), Some(Ending::Interrupted | Ending::Continued));
        if has_crashed && turn.iter().any(may_write) {
            let message =
                format!("A crash or a fork cut a turn since then short, so its changes are not known. {INSTEAD}");
            return Err(Error::new(Code::Conflict, message));
        }
    }
    let parts = messages.iter().rev().flat_map(|message| &message.parts);
    Ok(parts.filter_map(|part| if let ChatPart::Patch { turn, .. } = part { Some(*turn) } else { None }).collect())
}

impl Engine {
    /// All or nothing: after a conflict, the turns that were undone are redone.
    pub(crate) async fn sessions_rewind(
        self: &Arc<Self>,
        SessionPlace { id, message }: SessionPlace,
    ) -> Result<Rewound> {
        let session = self.session(&id).await?;
        self.check_ability(&session.node, "rewind", |can| can.rewind)?;
        let _switching = self.begin_switching(&session.node).await?;
        let later = self.store.chat_messages(&id, message, u32::MAX, u32::MAX).await?;
        if !begins_a_turn(later.first().ok_or_else(|| no_message(message))?) || session.parent.is_some() {
            return Err(Error::invalid(format!("Code can be rewound only to a prompt that began a turn. {INSTEAD}")));
        }
        let (mut undone, mut left_out) = (Vec::new(), Vec::new());
        let rewound = async {
            for turn in patches(&later)? {
                if let Some(lost) =
                    self.undo_if_done(turn).await.map_err(|error| error.within("It cannot be rewound"))?
                {
                    undone.push(turn);
                    left_out.extend(lost);
                }
            }
            self.make_current(self.copy_session(&session, Some(message), &session.node).await?).await
        };
        match rewound.await {
            Ok(session) => Ok(Rewound { session, left_out }),
            Err(error) => {
                for id in undone.into_iter().rev() {
                    let redone = self.turns_redo(agreed(&self.turns_preview(TurnRef { id }).await?)).await;
                    redone.map_err(|cause| cause.within(format_args!("{error} Turn {id} stays undone")))?;
                }
                Err(error)
            }
        }
    }

    /// Returns what it could not put back, or `None` if the turn was undone already.
    async fn undo_if_done(self: &Arc<Self>, id: u32) -> Result<Option<Vec<LeftOut>>> {
        let preview = self.turns_preview(TurnRef { id }).await?;
        match &preview.turn {
            Turn { undone: true, .. } => return Ok(None),
            Turn { summary, .. } if summary.problem.is_some() => {
                return Err(Error::new(Code::Conflict, format!("A turn since then has no snapshot. {INSTEAD}")));
            }
            _ => {}
        }
        let left_out = self.turns_get(TurnRef { id }).await?.left_out;
        self.turns_undo(agreed(&preview)).await.map(|_| Some(left_out))
    }
}

fn agreed(preview: &TurnPreview) -> TurnReversal {
    TurnReversal { id: preview.turn.id, version: preview.version.clone(), skip_conflicts: None, keep: None }
}

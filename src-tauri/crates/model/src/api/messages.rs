//! Messages to agents, from one another, from Schedules and Monitors, and from the human.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Attachment, Sender};
use crate::{Actor, MessageId, NodeId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Message {
    pub id: MessageId,
    pub from: Actor,
    /// The sender's label when it was sent.
    pub from_label: String,
    pub origin: Origin,
    pub to: NodeId,
    pub text: String,
    pub status: MessageStatus,
    /// Why it is held, unconfirmed or cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the human has let it through.
    pub approved: bool,
    /// Whether it goes into a turn in progress, rather than wait for its end.
    pub steer: bool,
    pub sent_at: DateTime<Utc>,
}

impl Message {
    pub fn sender(&self) -> Sender {
        let (message, from, label) = (self.id.clone(), self.from.clone(), self.from_label.clone());
        Sender { message, origin: self.origin, from, label, steered: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "MessageOrigin")]
pub enum Origin {
    Human,
    Agent,
    Schedule,
    Monitor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MessageStatus {
    /// It awaits the human's approval.
    Held,
    /// It awaits an idle recipient with no draft, or a fetch.
    Queued,
    Delivering,
    /// The recipient began a turn on it, or fetched it.
    Delivered,
    /// It may have arrived, so it is sent again only if the human says.
    Unconfirmed,
    Rejected,
    Cancelled,
}

impl MessageStatus {
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Held | Self::Queued | Self::Delivering)
    }
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewMessage {
    pub node: NodeId,
    pub text: String,
    /// For the built-in agent: it is given this before its next step, rather than after its turn.
    pub steer: Option<bool>,
    /// For the built-in agent: images, and files of text.
    pub files: Option<Vec<Attachment>>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct MessageRef {
    pub id: MessageId,
}

/// The newest come first.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MessageQuery {
    /// Only those to or from this node.
    pub node: Option<NodeId>,
    /// Only those that are pending or unconfirmed.
    pub unsettled: Option<bool>,
    pub before: Option<MessageId>,
    /// 100 by default.
    pub limit: Option<u32>,
}

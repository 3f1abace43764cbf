//! How an offered command gets to the shell: through a private folder, or down the ssh connection when asked for.

use patchbay_model::{Error, Result};

use crate::shell::{Mailbox, remote};

pub enum Delivery {
    Local(Mailbox),
    Remote {
        /// The offer, until the shell asks for it.
        unsent: Option<String>,
    },
}

impl Delivery {
    pub fn offer(&mut self, offer: String) -> Result<()> {
        match self {
            Self::Local(mailbox) => {
                mailbox.offer(&offer).map_err(|error| Error::internal("hand over the command", error))
            }
            Self::Remote { unsent } => {
                *unsent = Some(offer);
                Ok(())
            }
        }
    }

    /// Makes sure that the offer never runs. False if the shell already has it.
    pub fn withdraw(&mut self) -> bool {
        match self {
            Self::Local(mailbox) => mailbox.withdraw(),
            Self::Remote { unsent } => unsent.take().is_some(),
        }
    }

    /// The answer to a remote shell that asks for the offer. After a withdrawal it is an empty one.
    pub fn answer(&mut self) -> Option<Vec<u8>> {
        match self {
            Self::Local(_) => None,
            Self::Remote { unsent } => Some(remote::encode(&unsent.take().unwrap_or_default())),
        }
    }

    pub fn mailbox(&self) -> Option<&Mailbox> {
        match self {
            Self::Local(mailbox) => Some(mailbox),
            Self::Remote { .. } => None,
        }
    }
}

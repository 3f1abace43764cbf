//! The human's trust in what the workspace's own files define. It is for exactly the definitions that they saw.

use patchbay_model::api::{Empty, Trust, TrustGrant, TrustStatus};
use patchbay_model::{Code, Error, EventBody, Result};

use crate::Engine;

impl Engine {
    pub(crate) async fn trust_get(&self, _: Empty) -> Result<Trust> {
        let current = self.current_extensions();
        let status = match *self.extensions.trusted.lock() {
            _ if current.is_trusted => TrustStatus::Trusted,
            Some(_) => TrustStatus::Lapsed,
            None => TrustStatus::Untrusted,
        };
        let (digest, definitions) = (current.definitions.digest.clone(), current.definitions.of_workspace.clone());
        Ok(Trust { status, digest, definitions })
    }

    pub(crate) async fn trust_grant(&self, TrustGrant { digest }: TrustGrant) -> Result<Trust> {
        if digest != self.definitions().digest {
            let message = "The workspace's definitions are not the ones with this digest. Look at them again.";
            return Err(Error::new(Code::Conflict, message));
        }
        self.set_trust(Some(digest)).await
    }

    pub(crate) async fn trust_revoke(&self, _: Empty) -> Result<Trust> {
        let trust = self.set_trust(None).await?;
        self.end_all_language_servers();
        Ok(trust)
    }

    async fn set_trust(&self, digest: Option<String>) -> Result<Trust> {
        let _editing = self.begin_editing().await?;
        self.store.set_trusted_digest(digest.as_deref()).await?;
        *self.extensions.trusted.lock() = digest;
        let trust = self.trust_get(Empty {}).await?;
        self.events.publish(EventBody::Trust { status: trust.status });
        Ok(trust)
    }
}

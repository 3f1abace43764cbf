//! Dictation: the speech provider's settings and key, and the upload of a recording.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use patchbay_model::api::*;
use patchbay_model::{Code, Error, Result};
use patchbay_providers::keys::Account;
use patchbay_providers::{Key, editing, speech};

use super::keys::key_source;
use crate::{Engine, blocking};

/// Just over five minutes at 16 kHz.
const MAX_MIB: usize = 10;

impl Engine {
    pub(crate) async fn voice_get(&self, _: Empty) -> Result<Option<VoiceSettings>> {
        let config = self.provider_config()?;
        config.intact("voice").map(|()| config.voice.clone())
    }

    /// Apart from `voice_get`, since the keyring may keep it waiting.
    pub(crate) async fn voice_status(&self, _: Empty) -> Result<VoiceStatus> {
        let settings = self.voice_settings()?;
        let found = self.voice_key(&settings).await;
        Ok(VoiceStatus {
            key: key_source(settings.api_key_env.as_ref(), &found),
            problem: found.err().map(|it| it.message),
        })
    }

    pub(crate) async fn voice_set(&self, VoiceChange { settings, key }: VoiceChange) -> Result<Empty> {
        // The key goes first, so that nothing is changed if the keyring fails.
        editing::check_voice(&settings)?;
        match (key.as_deref(), &settings.api_key_env) {
            (None, _) => {}
            (Some(""), _) => Account::of_voice(&settings)?.forget().await?,
            (Some(_), Some(variable)) => {
                return Err(Error::invalid(format!(
                    "The key comes from {variable}. Give a variable or a key, not both."
                )));
            }
            (Some(key), None) => self.store_key(Account::of_voice(&settings)?, Key::new(key)?).await?,
        }
        self.edit_providers(|file| editing::set_voice(file, &settings)).await.map(|()| Empty {})
    }

    pub(crate) async fn voice_remove(&self, _: Empty) -> Result<Empty> {
        let account = Account::of_voice(&self.voice_settings()?)?;
        self.edit_providers(|file| {
            editing::remove_voice(file);
            Ok(())
        })
        .await?;
        account.forget().await.map_err(|error| error.within("The provider is removed, but a key may remain"))?;
        Ok(Empty {})
    }

    pub(crate) async fn voice_transcribe(&self, VoiceRecording { base64 }: VoiceRecording) -> Result<VoiceTranscript> {
        let settings = self.voice_settings()?;
        let wav = blocking(move || read_recording(&base64)).await?;
        let key = self.voice_key(&settings).await?;
        let text = self.closing.run_until_cancelled(speech::transcribe(&settings, key, &self.providers.clients, &wav));
        Ok(VoiceTranscript { text: text.await.ok_or_else(|| Error::new(Code::Busy, "The workspace is closing."))?? })
    }

    pub(super) async fn voice_key(&self, settings: &VoiceSettings) -> Result<Option<Key>> {
        self.key_of("The speech provider", settings.api_key_env.as_ref(), Account::of_voice(settings)?).await
    }

    fn voice_settings(&self) -> Result<VoiceSettings> {
        let missing = "No speech provider is set up. Open the voice settings, or add [voice] to config.toml.";
        let config = self.provider_config()?;
        config.intact("voice")?;
        config.voice.clone().ok_or_else(|| Error::not_found(missing))
    }
}

fn read_recording(base64: &str) -> Result<Vec<u8>> {
    let wav =
        BASE64_STANDARD.decode(base64).map_err(|error| Error::invalid(format!("`base64` is not valid: {error}")))?;
    if wav.len() > MAX_MIB << 20 {
        return Err(Error::new(Code::TooLarge, format!("A recording may have at most {MAX_MIB} MiB.")));
    }
    match wav.starts_with(b"RIFF") && wav.get(8..12) == Some(b"WAVE") {
        true => Ok(wav),
        false => Err(Error::invalid("The recording is not a WAV file.")),
    }
}

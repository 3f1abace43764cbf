//! Reads the modes and models that an agent offers.

use agent_client_protocol_schema::v1::{
    SessionConfigKind, SessionConfigOption, SessionConfigOptionCategory, SessionConfigSelectOptions, SessionModeState,
};
use patchbay_model::api::{ChatMode, ListedModel};
use serde_json::Value;

use crate::chat::{Choice, Offer};

/// The modes and models in the answer that opens a session, or sets one of its options.
pub fn offers(answer: &Value) -> Vec<Offer> {
    let modes = serde_json::from_value::<SessionModeState>(answer["modes"].clone()).ok().map(|it| {
        let offered = it.available_modes.into_iter().map(|it| mode(&it.id.0, it.name, it.description)).collect();
        Offer::Modes(Choice { current: Some(it.current_mode_id.0.to_string()), offered, option: None })
    });
    // This has left the protocol, and Gemini CLI still has it.
    let models = answer["models"]["availableModels"].as_array().map(|all| {
        let offered = all.iter().filter_map(|it| Some(model(it["modelId"].as_str()?, it["name"].as_str()?))).collect();
        Offer::Models(Choice {
            current: answer["models"]["currentModelId"].as_str().map(Into::into),
            offered,
            option: None,
        })
    });
    let options = answer["configOptions"].as_array().into_iter().flatten();
    let options = options.filter_map(|it| offer_in(serde_json::from_value(it.clone()).ok()?));
    modes.into_iter().chain(models).chain(options).collect()
}

pub(super) fn offer_in(it: SessionConfigOption) -> Option<Offer> {
    let SessionConfigKind::Select(select) = it.kind else { return None };
    let (current, option) = (Some(select.current_value.0.to_string()), Some(it.id.0.to_string()));
    let values = match select.options {
        SessionConfigSelectOptions::Ungrouped(values) => values.into_iter(),
        SessionConfigSelectOptions::Grouped(groups) => {
            Vec::from_iter(groups.into_iter().flat_map(|it| it.options)).into_iter()
        }
        _ => return None,
    };
    match it.category? {
        SessionConfigOptionCategory::Mode => {
            let offered = values.map(|it| mode(&it.value.0, it.name, it.description)).collect();
            Some(Offer::Modes(Choice { current, offered, option }))
        }
        SessionConfigOptionCategory::Model => Some(Offer::Models(Choice {
            current,
            offered: values.map(|it| model(&it.value.0, &it.name)).collect(),
            option,
        })),
        _ => None,
    }
}

fn mode(id: &str, name: String, description: Option<String>) -> ChatMode {
    ChatMode { id: id.to_owned(), name, description: description.unwrap_or_default() }
}

fn model(id: &str, name: &str) -> ListedModel {
    let (provider, model) = id.split_once('/').unwrap_or(("", name));
    let (id, provider, model) = (id.to_owned(), provider.to_owned(), model.to_owned());
    ListedModel { id, provider, model, is_default: false, facts: Default::default(), problem: None }
}

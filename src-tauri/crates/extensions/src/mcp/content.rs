//! Turns what an MCP server gives into text and images for a model.

use base64::prelude::{BASE64_STANDARD, Engine};
use patchbay_model::api::Attachment;
use rmcp::model::{CallToolResult, ContentBlock, Resource, ResourceContents, ResourceTemplate};

/// An image that a provider refuses would spoil every later request, so only these are passed on.
const IMAGE_SIGNATURES: [(&str, usize, &[u8]); 4] = [
    ("image/png", 0, b"\x89PNG"),
    ("image/jpeg", 0, b"\xff\xd8\xff"),
    ("image/gif", 0, b"GIF8"),
    ("image/webp", 8, b"WEBP"),
];
/// In base64.
const MAX_IMAGE_BYTES: usize = 5 * 1024 * 1024;
const MAX_IMAGES: usize = 8;

#[derive(Default)]
pub struct Reply {
    pub text: String,
    pub images: Vec<Attachment>,
    pub is_error: bool,
}

impl Reply {
    pub(super) fn of_call(result: CallToolResult, takes_images: bool) -> Self {
        let mut reply = Self { is_error: result.is_error == Some(true), ..Self::default() };
        let mut structured = result.structured_content;
        for block in result.content {
            match block {
                ContentBlock::Text(it) => {
                    // Servers are asked to repeat it as text, and once is enough.
                    structured.take_if(|value| is_same(value, &it.text));
                    reply.say(&it.text);
                }
                ContentBlock::Image(it) => reply.binary("image", &it.mime_type, it.data, takes_images),
                ContentBlock::Resource(it) => reply.resource(it.resource, takes_images),
                ContentBlock::ResourceLink(it) => {
                    reply.say(&format!("[Resource {}]", line(&it.uri, &it.name, &it.description)))
                }
                _ => reply.say("[Audio or other content, which cannot be shown]"),
            }
        }
        structured.iter().for_each(|value| reply.say(&value.to_string()));
        reply
    }

    pub(super) fn of_resources(contents: Vec<ResourceContents>, takes_images: bool) -> Self {
        let mut reply = Self::default();
        contents.into_iter().for_each(|it| reply.resource(it, takes_images));
        reply
    }

    pub(super) fn of_listing(resources: &[Resource], templates: &[ResourceTemplate]) -> Self {
        let resources = resources.iter().map(|it| line(&it.uri, &it.name, &it.description));
        let templates = templates.iter().map(|it| line(&it.uri_template, &it.name, &it.description));
        let lines: Vec<_> = resources.chain(templates).collect();
        Self {
            text: if lines.is_empty() { "It has no resources.".to_owned() } else { lines.join("\n") },
            ..Self::default()
        }
    }

    fn say(&mut self, text: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += text;
    }

    fn resource(&mut self, contents: ResourceContents, takes_images: bool) {
        match contents {
            ResourceContents::TextResourceContents { uri, text, .. } => self.say(&format!("[Resource {uri}]\n{text}")),
            ResourceContents::BlobResourceContents { uri, mime_type, blob, .. } => {
                self.binary(&uri, mime_type.as_deref().unwrap_or("binary"), blob, takes_images);
            }
            _ => self.say("[A resource that cannot be shown]"),
        }
    }

    fn binary(&mut self, name: &str, claimed: &str, data: String, takes_images: bool) {
        let Ok(bytes) = BASE64_STANDARD.decode(&data) else {
            return self.say(&format!("[{name}: {claimed}, not shown since it is not valid base64]"));
        };
        let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
        let mime = IMAGE_SIGNATURES.iter().find(|(_, at, mark)| has(*at, mark)).map(|(mime, ..)| *mime);
        let has_room = takes_images && data.len() <= MAX_IMAGE_BYTES && self.images.len() < MAX_IMAGES;
        match (mime.filter(|_| has_room), str::from_utf8(&bytes)) {
            (Some(mime), _) => self.images.push(Attachment { name: name.to_owned(), mime: mime.to_owned(), data }),
            (None, Ok(text)) if claimed.starts_with("text/") => self.say(&format!("[Resource {name}]\n{text}")),
            (None, _) => self.say(&format!("[{name}: {claimed}, {} bytes, not shown]", bytes.len())),
        }
    }
}

/// A bare string is often wrapped in an object of one field, since a structured result must be an object.
fn is_same(structured: &serde_json::Value, text: &str) -> bool {
    let is_wrapped = structured.as_object().is_some_and(|it| it.len() == 1 && it.values().all(|only| only == text));
    is_wrapped || serde_json::from_str::<serde_json::Value>(text).is_ok_and(|it| it == *structured)
}

fn line(uri: &str, name: &str, description: &Option<String>) -> String {
    description.as_ref().map_or_else(|| format!("{uri} ({name})"), |about| format!("{uri} ({name}): {about:.200}"))
}

//! The tool that reads a file: a page of numbered lines, or an image.

use std::ops::Range;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use patchbay_guard::FileUse;
use patchbay_model::api::Attachment;
use patchbay_model::{Code, Error, Result, limits};
use schemars::JsonSchema;
use serde::Deserialize;
use similar::TextDiff;

use super::bounds::{Bounds, Place};
use super::{counted, line_ends};
use crate::blocking;
use crate::builtin::tools::{Output, Use};
use crate::documents::{Content, Subject, decode, read_bytes};

/// It ends a line that is not shown whole.
pub const CUT: &str = "…[line cut]";
const LINE_BYTES: usize = 2_000;
/// Room for the notes after a page.
const NOTES: (usize, usize) = (4, 200);
/// In Base64 this is the 5 MB that the strictest provider takes.
const IMAGE_BYTES: usize = 3 << 20;
/// How much of two names must agree for one to be offered in the other's place.
const LIKENESS: f32 = 0.8;
const MAX_NEIGHBOURS: usize = 2_000;

/// Reads a file as numbered lines. The numbers are not part of the file.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    #[serde(alias = "file_path", alias = "filePath", alias = "file")]
    path: String,
    /// The first line, from 1.
    #[serde(alias = "start_line")]
    offset: Option<usize>,
    /// How many lines.
    limit: Option<usize>,
}

enum Found {
    Missing,
    Text(Content),
    Image(Attachment),
}

impl Use {
    pub(crate) async fn read(&self, Read { path, offset, limit }: Read) -> Result<Output> {
        let (bounds, place) = self.permit_reading("read", &path, &path).await?;
        let (file, takes_images) = (place.clone(), self.takes_images);
        let subject = Subject::file(&place.real, &place.name);
        match blocking(move || find(&file, takes_images)).await? {
            Found::Missing => {
                self.engine.seen_by(&self.agent, |seen| seen.found_missing(subject));
                blocking(move || Err(missing_with_hints(&place, &bounds))).await
            }
            Found::Image(image) => Ok(Output { images: vec![image], ..format!("The image {}.", place.name).into() }),
            Found::Text(content) => {
                let first = offset.unwrap_or(1).max(1);
                let total = line_ends::lines(&content.text).count();
                if first > total.max(1) {
                    return Err(Error::invalid(format!("{} has only {}.", place.name, counted(total, "line"))));
                }
                let instructions = self.instructions_on_the_way(bounds, &place, self.room / 2).await?;
                let room = self.room.saturating_sub(instructions.len() + NOTES.1);
                let most = limits::MODEL_OUTPUT_LINES.saturating_sub(instructions.lines().count() + NOTES.0);
                let lines = first..first + limit.filter(|it| *it > 0).unwrap_or(most).min(most).max(1);
                let (page, range) = page(&content.text, lines, total, room);
                self.engine.seen_by(&self.agent, |seen| seen.read(subject, &content, range));
                Ok((page + &instructions).into())
            }
        }
    }
}

fn find(place: &Place, takes_images: bool) -> Result<Found> {
    if place.real.is_dir() {
        return Err(Error::invalid(format!("{} is a folder. To see what it holds, use `glob`.", place.name)));
    }
    let advise = |error: Error| match error.code {
        Code::TooLarge => Error::new(error.code, format!("{error} Use `grep` or the shell.")),
        _ => error,
    };
    let Some(bytes) = read_bytes(&place.real).map_err(advise)? else { return Ok(Found::Missing) };
    match image(&place.name, &bytes, takes_images)? {
        Some(image) => Ok(Found::Image(image)),
        None => decode(&place.real, &bytes).map(Found::Text),
    }
}

/// `None` unless the bytes are of a kind that providers take. They refuse one whose stated kind is wrong.
pub fn image(name: &str, bytes: &[u8], is_taken: bool) -> Result<Option<Attachment>> {
    let mime = match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] if bytes.contains(&0) => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        _ => return Ok(None),
    };
    if !is_taken {
        return Err(Error::unsupported(format!("{name} is an image, and this model cannot see images.")));
    }
    limits::check_bytes(&format!("The image {name}"), bytes.len(), IMAGE_BYTES)?;
    Ok(Some(Attachment { name: name.to_owned(), mime: mime.to_owned(), data: BASE64_STANDARD.encode(bytes) }))
}

pub fn missing(place: &Place) -> Error {
    Error::not_found(format!("{} does not exist.", place.name))
}

/// Adds the names beside it that are nearly the same, among those that the agent may read.
fn missing_with_hints(place: &Place, bounds: &Bounds) -> Error {
    let may_read = |it: &Place| bounds.judge("read", it, FileUse::Read).is_ok_and(|asking| asking.is_empty());
    let lower = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let wanted = lower(&place.real);
    let is_alike = |path: &PathBuf| {
        path.file_stem() == place.real.file_stem() || TextDiff::from_chars(&wanted, &lower(path)).ratio() >= LIKENESS
    };
    let beside = place.real.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let alike = beside.take(MAX_NEIGHBOURS).map(|entry| entry.path()).filter(is_alike);
    let mut names: Vec<_> =
        alike.map(|path| bounds.place_at(path)).filter(may_read).map(|it| it.name).take(5).collect();
    names.sort();
    let Error { code, message } = missing(place);
    match names.is_empty() {
        true => Error::new(
            code,
            format!("{message} Paths start from {}. Look for it with `glob`.", bounds.tree().display()),
        ),
        false => Error::new(code, format!("{message} Did you mean {}?", names.join(" or "))),
    }
}

pub fn numbered(number: usize, line: &str, most: usize) -> String {
    let shown = &line[..line.floor_char_boundary(most)];
    format!("{number}\t{shown}{}\n", if shown.len() < line.len() { CUT } else { "" })
}

/// As many of `wanted` as fit in `room`, and the bytes of `text` that they are.
fn page(text: &str, wanted: Range<usize>, total: usize, room: usize) -> (String, Range<usize>) {
    if text.is_empty() {
        return ("[The file is empty.]".to_owned(), 0..0);
    }
    let longest = if wanted.len() == 1 { room } else { room.min(LINE_BYTES) }.saturating_sub(2 * CUT.len());
    let (mut page, mut range, mut last, mut has_cut) = (String::new(), 0..0, 0, false);
    for (number, (line, end)) in (1..wanted.end).zip(line_ends::lines(text)) {
        let next = range.end + line.len() + end.len();
        if number < wanted.start {
            range = next..next;
            continue;
        }
        let shown = numbered(number, line, longest);
        if page.len() + shown.len() > room && !page.is_empty() {
            break;
        }
        page += &shown;
        (range.end, last, has_cut) = (next, number, has_cut || line.len() > longest);
    }
    if has_cut && wanted.len() > 1 && room > LINE_BYTES {
        page += "[To see more of a cut line, read it with limit 1.]\n";
    }
    if last < total {
        page += &format!("[Lines {}-{last} of {total}. Read on with offset {}.]\n", wanted.start, last + 1);
    }
    (page, range)
}

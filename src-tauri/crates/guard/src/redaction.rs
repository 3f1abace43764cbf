//! Takes secrets out of text: those that are known, and whatever has the shape of a token.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

pub const REDACTED: &str = "[redacted]";
/// A shorter value is likely to be an ordinary word as well.
const SHORTEST_SECRET: usize = 8;
const SECRET_WORDS: [&str; 9] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "KEY", "APIKEY", "CREDENTIALS", "PASSPHRASE"];

/// If a shape has a group, only that is the secret. Each starts with fixed text, which keeps the search quick.
const SHAPES: [&str; 17] = [
    r"\bpatchbay_[0-9a-f]{64}",
    r"\bsk-[\w-]{20,}",
    r"\b[sr]k_(?:live|test)_\w{16,}",
    r"\bgh[pousr]_\w{20,}",
    r"\bgithub_pat_\w{20,}",
    r"\bglpat-[\w-]{20,}",
    r"\bxox[abeprs]-[\w-]{10,}",
    r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    r"\bAIza[\w-]{35}",
    r"\b(?:npm|hf)_[0-9A-Za-z]{30,}",
    r"\bpypi-AgE[\w-]{30,}",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\w\s+/=\\:,]|-\w)*(?:-----END [A-Z ]*-----)?",
    r"\b[Bb]earer +([\w.~+/=-]{20,})",
    r"[Aa]uthorization: *(?:Basic|[Tt]oken) +([\w+/=-]{8,})",
    r"://[^\s/:@]*:([^\s/@$<{*][^\s/@]*)@",
    r#"(?:_TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY|SECRET_KEY|_authToken)=["']?(?<assigned>[\w+=~!@#%^&-][\w+/=.~!@#%^&*-]{7,})"#,
];

static SHAPE: LazyLock<Option<Regex>> =
    LazyLock::new(|| RegexBuilder::new(&SHAPES.join("|")).unicode(false).build().ok());

#[derive(Default)]
pub struct Redactor {
    known: Vec<String>,
}

impl Redactor {
    /// Knows the value of each variable whose name says that it is a secret.
    pub fn knowing<N: AsRef<str>, V: AsRef<str>>(mut self, variables: impl IntoIterator<Item = (N, V)>) -> Self {
        for (name, value) in variables {
            let (name, value) = (name.as_ref().to_ascii_uppercase(), value.as_ref().trim());
            // `SSH_KEY` may name a file, and `TOKEN_URL` is not one.
            let is_path = value.starts_with(['/', '~']) && std::path::Path::new(value).exists();
            let is_secret = name.rsplit('_').next().is_some_and(|last| SECRET_WORDS.contains(&last))
                || ["SECRET", "PASSWORD"].iter().any(|word| name.contains(word));
            // `POSTGRES_PASSWORD=postgres` and `SORT_KEY=created_at` would take a word out of all text.
            let is_vague =
                name.ends_with("_KEY") && !["API", "SECRET", "ACCESS", "PRIVATE"].iter().any(|it| name.contains(it));
            let is_word = value.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
                && (is_vague || value.len() == SHORTEST_SECRET);
            if is_secret && value.len() >= SHORTEST_SECRET && !is_path && !is_word {
                self.known.push(value.to_owned());
            }
        }
        self
    }

    /// Also knows these, whatever they are called and however they look.
    pub fn knowing_secrets(mut self, secrets: impl IntoIterator<Item = String>) -> Self {
        self.known.extend(secrets);
        self
    }

    /// Also knows the secrets in the text of a `.env` file.
    pub fn knowing_file(self, text: &str) -> Self {
        self.knowing(text.trim_start_matches('\u{feff}').lines().filter_map(|line| {
            let (name, value) = line.split_once('=')?;
            let value = value.trim_start();
            let value = match value.chars().next()? {
                quote @ ('"' | '\'') => value[1..].split(quote).next()?,
                _ => value.split(" #").next()?,
            };
            Some((name.split_whitespace().next_back()?, value))
        }))
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut secrets: Vec<Range<usize>> = Vec::new();
        for found in SHAPE.iter().flat_map(|shape| shape.captures_iter(text.as_bytes())) {
            // Without a digit it is more likely code, such as `PASSWORD=os.environ`.
            if found.name("assigned").is_some_and(|value| !value.as_bytes().iter().any(u8::is_ascii_digit)) {
                continue;
            }
            secrets.extend(found.iter().flatten().last().map(|secret| secret.range()));
        }
        for known in &self.known {
            secrets.extend(memchr::memmem::find_iter(text.as_bytes(), known).map(|at| at..at + known.len()));
        }
        if secrets.is_empty() {
            return text.into();
        }
        secrets.sort_by_key(|secret| secret.start);
        let (mut clean, mut end) = (String::with_capacity(text.len()), 0);
        for secret in secrets {
            if secret.start >= end {
                clean.extend([&text[end..secret.start], REDACTED]);
            }
            end = end.max(secret.end);
        }
        (clean + &text[end..]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_go_and_the_text_around_them_stays() {
        let body = "aB3".repeat(12);
        let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{body}\n{body}==\n-----END RSA PRIVATE KEY-----");
        let prefixes = ["sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "npm_", "hf_"];
        let others = [key, format!("AKIA{}", "Z".repeat(16)), format!("eyJ{body}.{body}.{body}")];
        for secret in prefixes.map(|prefix| format!("{prefix}{body}")).into_iter().chain(others) {
            assert_eq!(Redactor::default().redact(&format!("é \"{secret}\" ü")), "é \"[redacted]\" ü");
        }
        for line in ["Authorization: Bearer @!", "postgres://app:@@db/shop", "export DB_PASSWORD='@'"] {
            assert_eq!(Redactor::default().redact(&line.replacen('@', &body, 1)), line.replacen('@', REDACTED, 1));
        }
    }

    #[test]
    fn ordinary_output_is_untouched() {
        let text = "commit 7759551c0ffee7759551c0ffee7759551c0ffee1 task-runner-with-a-long-name https://a.test:8080/x@2 \
            git@host:shop.git API_KEY=$FROM_ELSEWHERE PASSWORD=short 123e4567-e89b-12d3-a456-426614174000 \
            PASSWORD=os.environ['X'] postgres://u:${DB_PASSWORD}@db order by created_at";
        let redactor = Redactor::default().knowing_file("POSTGRES_PASSWORD=postgres\nSORT_KEY=created_at");
        assert_eq!(redactor.redact(text), text);
    }

    #[test]
    fn secrets_are_known_by_their_names_however_the_file_spells_them() {
        let file = "\u{feff}A_KEY=first-one # note\r\nexport b_token = \"second one\"\r\nSECRET_BASE='third#one'\nHOST=localhost\n";
        let redactor = Redactor::default().knowing([("MY_PASSWORD", "first-one-more"), ("KEYBOARD", "dvorak-uk")]);
        assert_eq!(
            redactor.knowing_file(file).redact("first-one-more first-one second one third#one localhost dvorak-uk"),
            "[redacted] [redacted] [redacted] [redacted] localhost dvorak-uk"
        );
    }
}

//! Judges a URL. Its scheme, host, port and path are matched one by one, so that none can pose as another.
//!
//! As for commands, a rule that allows is read to the letter, and one that asks or denies also matches other spellings.

use patchbay_model::api::Judgement;
use patchbay_model::api::RuleAction::Allow;
use percent_encoding::percent_decode_str;
use url::{Host, Url};

use super::pattern::Wildcard;
use super::{Compiled, NO_RULE, Need, Policy, judgement};
use crate::Situation;

const FETCH: &str = "fetch";
const PRIVATE: &str = "It leads to this machine or to a private network.";

impl Policy {
    pub fn judge_url(&self, url: &Url) -> Judgement {
        self.judge_fetching(url, NO_RULE, |_| true)
    }

    /// Judges the private address that an allowed URL turns out to lead to. A rule for every host is not meant for it.
    pub fn judge_private_url(&self, url: &Url) -> Judgement {
        let allows_everything =
            |it: &Compiled| it.rule.action == Allow && it.rule.permission == "*" && it.rule.pattern == "*";
        self.judge_fetching(url, PRIVATE, |it| allows_everything(it) || UrlPattern::new(&it.rule.pattern).host != "*")
    }

    /// Judges a search. The user chose the service, so it passes unless a rule says otherwise.
    pub fn judge_search(&self, query: &str) -> Judgement {
        let need =
            Need { permission: "search", text: query.to_owned(), otherwise: None, pattern: Some("*".to_owned()) };
        let part = self.decide(need, &Situation::default(), |it| Wildcard::new(&it.rule.pattern).matches(query));
        judgement(part.into_iter().collect())
    }

    fn judge_fetching(&self, url: &Url, otherwise: &'static str, is_meant: impl Fn(&Compiled) -> bool) -> Judgement {
        let origin = Some(url.origin().ascii_serialization()).filter(|origin| !origin.contains('*'));
        let pattern = origin.map(|origin| format!("{origin}/*"));
        let need = Need { permission: FETCH, text: url.to_string(), otherwise: Some(otherwise), pattern };
        let matches = |it: &Compiled| match UrlPattern::new(&it.rule.pattern) {
            _ if !is_meant(it) => false,
            pattern if it.rule.action == Allow => pattern.matches_exactly(url),
            pattern => pattern.matches_in_any_spelling(url) || Wildcard::new(&it.rule.pattern).matches(url.as_str()),
        };
        judgement(self.decide(need, &Situation::default(), matches).into_iter().collect())
    }
}

struct UrlPattern<'a> {
    scheme: Option<&'a str>,
    host: String,
    port: Option<&'a str>,
    /// With the query.
    path: &'a str,
}

impl<'a> UrlPattern<'a> {
    fn new(pattern: &'a str) -> Self {
        let (scheme, rest) = pattern.split_once("://").map_or((None, pattern), |(scheme, rest)| (Some(scheme), rest));
        let (authority, path) = rest.find('/').map_or((rest, "*"), |at| rest.split_at(at));
        let with_port = authority.rsplit_once(':').filter(|(_, port)| !port.contains(']'));
        let (host, port) = match with_port {
            Some((host, "*")) => (host, Some("*")),
            // `:80*` is that port and any path, and `example.com*` that host on any port.
            Some((host, port)) => (host, Some(port.trim_end_matches('*'))),
            None => match authority.strip_suffix('*') {
                Some(start) if start.is_empty() || start.ends_with('.') => (authority, Some("*")),
                Some(host) => (host, Some("*")),
                None => (authority, None),
            },
        };
        let parsed = Host::parse(host).ok().filter(|_| !host.contains('*'));
        Self { scheme, host: parsed.map_or_else(|| host.to_lowercase(), |host| host.to_string()), port, path }
    }

    fn matches_exactly(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let is_host = match self.host.strip_prefix('*') {
            // `192.168.*` is not meant for `192.168.example.com`.
            _ if url.domain().is_some() && self.host.ends_with(".*") => false,
            // Nor is `*example.com` for `notexample.com`.
            Some(domain) if domain.starts_with(char::is_alphanumeric) => {
                host == domain || Wildcard::new(&format!("*.{domain}")).matches(host)
            }
            _ => Wildcard::new(&self.host).matches(host),
        };
        // A server may decode `..%2f` and leave the folder.
        let is_path = ["*", "/*"].contains(&self.path)
            || (Wildcard::new(self.path).matches(&url[url::Position::BeforePath..url::Position::AfterQuery])
                && !segments(url).iter().any(|it| it.starts_with("..")));
        let is_scheme = self.scheme.is_none_or(|it| Wildcard::new_case_insensitive(it).matches(url.scheme()));
        is_scheme && is_host && self.has_port_of(url, url.port().is_none()) && is_path
    }

    fn matches_in_any_spelling(&self, url: &Url) -> bool {
        let mut path = Vec::new();
        for segment in segments(url) {
            if segment == ".." { drop(path.pop()) } else { path.push(segment) }
        }
        let (path, query) = (format!("/{}", path.join("/")), url.query().unwrap_or_default());
        let wanted = Wildcard::new_case_insensitive(self.path);
        Wildcard::new(&self.host).matches(url.host_str().unwrap_or_default().trim_end_matches('.'))
            && self.has_port_of(url, true)
            && [format!("{path}/"), format!("{path}?{query}"), path].iter().any(|it| wanted.matches(it))
    }

    fn has_port_of(&self, url: &Url, if_unnamed: bool) -> bool {
        self.port.map_or(if_unnamed, |port| port == "*" || port.parse().ok() == url.port_or_known_default())
    }
}

/// Those of the decoded path that mean something.
fn segments(url: &Url) -> Vec<String> {
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    path.split(['/', '\\']).filter(|it| !["", "."].contains(it)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use patchbay_model::api::RuleAction::{Ask, Deny};
    use patchbay_model::api::{Rule, RuleAction};

    use super::*;

    fn policy(rules: &[(&str, RuleAction)]) -> Policy {
        Policy::new(rules.iter().map(|&(pattern, action)| Rule {
            permission: FETCH.into(),
            pattern: pattern.into(),
            action,
        }))
    }

    /// Each case is a pattern, the URLs that it matches, and those that it does not.
    fn check(action: RuleAction, cases: &[(&str, &str, &str)]) {
        for (pattern, matched, unmatched) in cases {
            let policy = policy(&[(pattern, action)]);
            for (urls, verdict) in [(matched, action), (unmatched, Ask)] {
                for url in urls.split_whitespace() {
                    assert_eq!(policy.judge_url(&url.parse().unwrap()).verdict, verdict, "{pattern} on {url}");
                }
            }
        }
    }

    #[test]
    fn a_rule_that_allows_is_not_fooled_by_a_url_that_looks_alike() {
        check(
            Allow,
            &[
                ("*", "http://a.test:81/x https://[::1]/", ""),
                ("https://*", "https://a.test:81/x", "http://a.test/"),
                (
                    "https://a.test*",
                    "https://A.test:444/x",
                    "https://a.test.b.test/ https://a.tests/ https://a.test@b.test/",
                ),
                ("https://a.test:443/*", "https://a.test/x?y", "https://a.test:444/ http://a.test/"),
                ("a.test", "http://a.test/x https://a.test/", "http://b.test/a.test http://a.test:81/"),
                ("https://*.a.test/*", "https://x.y.a.test/", "https://b.test/.a.test/ https://b.test/?.a.test/"),
                ("*a.test*", "https://a.test/ https://x.a.test/", "https://nota.test/ https://b.test/a.test"),
                ("http://localhost:80*", "http://localhost/x", "http://localhost:8080/"),
                ("http://[::1]:*", "http://[::1]:3000/x", "http://[::2]:3000/"),
                ("http://192.168.*", "http://192.168.0.2:81/", "http://192.168.b.test/"),
                ("https://bücher.test/*", "https://xn--bcher-kva.test/", "https://bucher.test/"),
                (
                    "https://a.test/docs/*",
                    "https://a.test/docs/x",
                    "https://a.test/docs/../x https://a.test/docs/..%2fx",
                ),
            ],
        );
    }

    #[test]
    fn a_rule_that_denies_holds_for_other_spellings() {
        check(
            Deny,
            &[
                ("https://a.test/*", "http://A.TEST./ https://a.test:444/x", "https://b.test/"),
                ("http://10.0.0.1/*", "http://167772161/ http://0xa.1/", "http://10.0.0.2/"),
                ("a.test/admin/*", "http://a.test//%61dmin http://a.test/x/..%2fAdmin/y", "http://a.test/administer"),
                ("*token*", "https://a.test/?token=1", "https://a.test/"),
            ],
        );
    }

    #[test]
    fn a_private_address_passes_only_by_a_rule_that_names_it() {
        let verdict = |rules| policy(rules).judge_private_url(&"http://10.0.0.1/x".parse().unwrap()).verdict;
        assert_eq!(verdict(&[("*", Allow)]), Ask);
        assert_eq!(verdict(&[("http://*/*", Allow)]), Ask);
        assert_eq!(verdict(&[("http://10.0.0.1/*", Allow), ("*", Deny)]), Allow);
        assert_eq!(verdict(&[("10.*", Deny), ("*", Allow)]), Deny);
    }
}

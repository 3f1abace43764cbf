//! A plan as a profile for macOS's `sandbox-exec`. The last rule that matches decides, so the plan's order carries over.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;

use super::Sandbox;
use super::plan::Access;

/// Nothing may be started, scripted or signalled outside, and the only socket in reach is the resolver's.
const BASE: &str = r#"(version 1)
(allow default)
(deny appleevent-send lsopen job-creation signal)
(allow signal (target same-sandbox))
(deny network-outbound (remote unix-socket))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(deny file-write*)
(allow file-write* (subpath "/dev"))
"#;

/// Paths travel as parameters, so none needs quoting.
pub fn arguments(sandbox: &Sandbox) -> Vec<OsString> {
    let (mut profile, mut all) = (BASE.to_owned(), Vec::new());
    let mut rule = |rule: &str, path: &Path| {
        let name = format!("P{}", all.len());
        let _ = writeln!(profile, "{}", rule.replace('@', &format!("(param \"{name}\")")));
        let mut definition = OsString::from(format!("-D{name}="));
        definition.push(path);
        all.push(definition);
    };
    for (path, access) in sandbox.plan.entries() {
        let text = match access {
            Access::Read => "(allow file-read-data (subpath @)) (deny file-write* file-link (subpath @))",
            // Seatbelt cannot put one folder in another's place, so caches are the user's own.
            Access::Write | Access::Instead(_) => "(allow file-read-data file-write* file-link (subpath @))",
            Access::Hide | Access::Temporary => "(deny file-read-data file-write* file-link (subpath @))",
        };
        rule(text, path);
    }
    sandbox.plan.pins().into_iter().for_each(|pin| rule("(deny file-write-unlink (literal @))", pin));
    if !sandbox.wish.network {
        profile.push_str("(deny network*)\n");
    }
    all.extend(["-p".into(), profile.into(), "--".into()]);
    all
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::{Plan, Wish};
    use super::*;

    #[test]
    fn a_guarded_file_is_denied_after_its_tree_is_allowed_and_no_path_is_in_the_profile() {
        let (tree, mut plan) = (Path::new("/a \") (allow default"), Plan::default());
        plan.set(tree.join("spec.md"), Access::Read);
        plan.set(tree, Access::Write);
        let wish = Wish { tree: tree.into(), is_tree_writable: true, network: false, added: Vec::new() };
        let all = arguments(&Sandbox { wish, plan, single: Default::default(), guarded: Default::default() });
        let (tree, profile) = (tree.display(), all[4].to_str().unwrap());
        assert_eq!(
            all[..3],
            [format!("-DP0={tree}"), format!("-DP1={tree}/spec.md"), format!("-DP2={tree}")].map(OsString::from)
        );
        assert_eq!(
            profile.strip_prefix(BASE).unwrap().lines().collect::<Vec<_>>(),
            [
                r#"(allow file-read-data file-write* file-link (subpath (param "P0")))"#,
                r#"(allow file-read-data (subpath (param "P1"))) (deny file-write* file-link (subpath (param "P1")))"#,
                r#"(deny file-write-unlink (literal (param "P2")))"#,
                "(deny network*)",
            ]
        );
    }
}

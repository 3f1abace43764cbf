//! The rules that come before all of the user's.

use std::path::Path;

use patchbay_model::api::{Preset, Rule, RuleAction};

/// Commands that only read, one pattern to a comma.
const READING: &str = "
    :, [ *, basename *, cat *, cd *, cmp *, column *, comm *, cut *, date *, df *, diff *, dirname *, du *, echo *,
    false, file *, find *, grep *, head *, id *, jq *, ls *, md5sum *, nl *, printf *, pwd *, readlink *, realpath *,
    rg *, sed *, seq *, sha256sum *, sleep *, sort *, stat *, tac *, tail *, test *, tr *, tree *, true, type *, uname *,
    uniq *, wc *, which *, whoami, command -v *,
    git blame *, git branch, git branch -a, git branch -r, git branch -v, git branch -vv,
    git branch --list *, git branch --show-current,
    git describe *, git diff *, git grep *, git log *, git ls-files *, git ls-tree *, git merge-base *, git remote,
    git remote -v, git rev-list *, git rev-parse *, git shortlog *, git show *, git stash list *, git status *, git tag";

/// The options with which those write, or run something.
const NOT_READING: &str = "
    date -s *, file -C *, find -delete *, find -exec *, find -execdir *, find -ok *, find -okdir *, git grep -O *,
    git branch -d *, git branch -D *, git --ext-diff *, rg --pre *, rg --hostname-bin *, sort --compress-program *,
    tree -R *, diff -l *";

const DESTRUCTIVE: &str = "
    rm -r /, rm --no-preserve-root *, chmod -R /, chown -R /, find / -delete *, mkfs *, mkfs.* *, mke2fs *, wipefs *,
    dd of=/dev/sd* *, dd of=/dev/nvme* *, dd of=/dev/vd* *, dd of=/dev/disk* *, dd of=/dev/mmcblk* *,
    halt *, poweroff *, reboot *, shutdown *";

/// Patterns of `read`, for files that hold secrets and those that only look as if they did.
pub const SECRET_FILES: [&str; 2] = ["*.env", "*.env.*"];
pub const SAMPLE_FILES: [&str; 3] = ["*.env.example", "*.env.sample", "*.env.template"];

pub fn preset_rules(preset: Preset, home: Option<&Path>) -> Vec<Rule> {
    use RuleAction::{Allow, Ask, Deny};
    let mut rules = Vec::new();
    let mut add = |permission: &str, patterns: &str, action| {
        let rule =
            |pattern: &str| Rule { permission: permission.to_owned(), pattern: pattern.trim().to_owned(), action };
        rules.extend(patterns.split(',').map(rule));
    };
    if preset == Preset::Autonomous {
        add("*", "*", Allow);
        add("read", &SECRET_FILES.join(","), Ask);
        add("read", &SAMPLE_FILES.join(","), Allow);
    } else {
        let otherwise = if preset == Preset::ReadOnly { Deny } else { Ask };
        add("shell", "*", otherwise);
        add("edit", "*", otherwise);
        add("shell", READING, Allow);
        add("shell", NOT_READING, otherwise);
    }
    if preset == Preset::ReadOnly {
        ["file_write", "spec_update", "terminal_send"].into_iter().for_each(|tool| add(tool, "*", Deny));
    }
    add("shell", DESTRUCTIVE, Deny);
    // The command's `~` has been expanded by the time that it is matched.
    let home = home.and_then(|home| shlex::try_quote(home.to_str()?).ok());
    rules.extend(home.map(|home| Rule {
        permission: "shell".to_owned(),
        pattern: format!("rm -r {home}"),
        action: Deny,
    }));
    rules
}

//! What each preset lets through.

use patchbay_guard::{Policy, preset_rules};
use patchbay_model::api::Preset;

use crate::Place;

const READING: &str = "
    ls -la src
    sed -n '1,80p;/^fn [a-z]*(/,+5p' src/a.rs | sed -E -e 's|/+|/|g'
    git --no-pager -C src diff
    grep -A 3 process.env src --exclude=.env && rg -t ts /api/users
    wc -l ./* | cut -d '/' -f1
    rg -n 'fn main' --glob '*.rs' | head -20
    find . -name '*.rs' -newer README.md | sort | uniq -c
    git log --oneline -5 && git diff --stat && git branch --show-current
    cut -d/ -f1 README.md 2>/dev/null";
const CHANGING: &str = "
    cargo test
    touch x
    sort -uo README.md README.md
    sed -i s/a/b/ README.md
    sed -n 'w out' README.md
    sed 's/a/b/e' README.md
    sed 's/[/]/;s/w x/p/' README.md
    sed -f script README.md
    ls /*/*/*/*/nope
    echo x > notes.md
    git commit -m x
    git branch new
    git diff --output=x
    find . -delete
    sort -o README.md README.md
    uniq README.md src/a.rs
    rg --pre ./x y
    printf -v PATH .
    test -v 'a[$(x)]'
    rm -rf target
    $EDITOR x";
const DESTRUCTIVE: &str = "
    rm -rf /
    rm -fr /*
    rm -R x //
    sudo rm --recursive --force /
    rm -rf ~
    export CI=1 && X=2; rm -rf ~
    rm -rf \"$HOME\"/
    chmod -R 777 /
    mkfs.ext4 /dev/sda1
    dd if=/dev/zero of=/dev/sda
    reboot";

#[test]
fn presets_differ_only_in_what_they_do_with_a_change() {
    for (preset, changing) in [(Preset::ReadOnly, "deny"), (Preset::Careful, "ask"), (Preset::Autonomous, "allow")] {
        let place = Place::new();
        let policy = Policy::new(preset_rules(preset, place.situation.home.as_deref()));
        for (verdict, commands) in [
            ("allow", READING),
            (changing, CHANGING),
            ("deny", DESTRUCTIVE),
            ("ask", "\ncat .env\nrg -g .env KEY\ngrep -r --include='.env*' KEY ."),
        ] {
            place.check(&policy, &commands.replace('\n', &format!("\n{verdict} ")));
        }
    }
}

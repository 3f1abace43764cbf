//! How rules, remembered answers and guardrails combine.

use patchbay_guard::Policy;
use patchbay_model::api::Allowance;

use crate::{Place, rules};

#[track_caller]
fn check(table_of_rules: &str, table: &str) {
    Place::new().check(&Policy::new(rules(table_of_rules)), table);
}

#[test]
fn the_last_matching_rule_wins_and_no_match_asks() {
    let table = "allow git log \n deny git push \n allow git push --dry-run origin \n ask make";
    check("allow shell git * \n deny shell git push* \n allow shell git push --dry-run *", table);
}

#[test]
fn a_pattern_matches_whole_words() {
    let patterns = "
        allow shell ls*
        allow shell make
        allow shell npm run test:*
        allow shell docker * --help
        allow shell grep '*' 'a b'
        deny shell cat secrets.txt
        deny shell kubectl delete *";
    let table = "
        allow ls
        ask lsof
        ask make install
        allow npm run test:unit -- x
        ask npm run testing
        allow docker image prune --help
        ask docker --help x
        allow grep '*' 'a b'
        ask grep x 'a b'
        deny kubectl -n prod delete pod
        deny cat ./secrets.txt
        ask kubectl get delete";
    check(patterns, table);
}

#[test]
fn only_the_rule_for_everything_allows_what_cannot_be_known() {
    let unknown = "$EDITOR x \n {} cat x | sh \n {} cat .env /etc/passwd \n {} echo \"open";
    check("allow * *", &format!("allow {}", unknown.replace("{}", "allow")));
    check("allow shell *", &format!("allow make \n ask {}", unknown.replace("{}", "ask")));
    check("allow * * \n deny shell git push*", "allow $X \n deny echo $(git push)");
    check("allow * * \n ask shell *", "ask $X");
    check("deny * * \n allow shell ls *", "deny $X \n allow timeout 5 ls src");
}

#[test]
fn rules_about_paths_apply_to_commands() {
    let patterns = "
        allow shell *
        deny edit src/*
        deny read *.md
        allow external_directory ~/*";
    let table = "
        allow cat src/a.rs > copy
        deny echo x >> src/a.rs
        deny sed -i s/a/b/ src/a.rs
        deny cp copy src
        deny rm -r src
        deny sort -o src/a.rs x
        deny cat README.md
        allow cat ~/.npmrc
        ask cat ../other/secret";
    check(patterns, table);
}

#[test]
fn a_guarded_file_cannot_be_visibly_written_whatever_the_rules_say() {
    let place = Place::new();
    let policy = Policy::new(rules("allow * *")).guarding(vec![place.situation.workspace.join("src/a.rs")]);
    let table = "
        deny echo x > src/a.rs
        deny cd src && tee -a a.rs
        deny sed -Ei.bak s/a/b/ src/*.rs
        deny perl -pi -e s/a/b/ src/a.rs
        deny mv src old
        deny mv a.rs src
        deny cp src/b.rs src/a.rs
        deny rm -r .
        deny dd if=x of=src/a.rs
        deny truncate -s 0 src/a.rs
        deny git -C src checkout -- a.rs
        deny bash -c 'chmod +w src/a.rs'
        allow cp src/a.rs src/c.rs
        allow sed s/a/b/ src/a.rs > src/b.rs
        allow mv README.md src
        deny curl -sSLo src/a.rs example.com
        allow rm -f \"$tmp\" && git restore --staged . && find . -name '*.pyc' -delete
        allow touch src";
    place.check(&policy, table);
}

#[test]
fn always_saves_a_narrow_pattern_that_answers_the_same_question_and_no_deny() {
    let place = Place::new();
    let policy = || Policy::new(rules("deny shell cargo build --release*"));
    for (command, saved) in [
        ("cargo build -p x", vec!["cargo build *"]),
        ("npm run lint -- --fix", vec!["npm run lint *"]),
        ("rm -r 'old files'", vec!["rm -r 'old files'"]),
        ("python3 -c 'print(2 * 3, \"#\")'", vec!["python3 -c 'print(2 * 3, \"#\")'"]),
        ("make && cat .env", vec!["make", "cat .env", ".env"]),
    ] {
        let parts = policy().judge_command(command, &place.situation).expect("a verdict").parts;
        let allowances = parts
            .into_iter()
            .filter_map(|it| Some(Allowance { permission: it.permission, pattern: it.pattern?, host: None }));
        let allowances: Vec<_> = allowances.collect();
        assert_eq!(allowances.iter().map(|it| &it.pattern).collect::<Vec<_>>(), saved);
        let table = format!(
            "allow {command} \n deny cargo build --release \n ask cargo run \n ask python3 -c 'print(2 + 3, \"#\")'"
        );
        place.check(&policy().remembering(allowances), &table);
    }
}

#[test]
fn on_another_machine_only_denials_and_what_was_allowed_there_apply() {
    let mut place = Place::new();
    place.situation.is_remote = true;
    let allowed = Allowance { permission: "shell".to_owned(), pattern: "cat *".to_owned(), host: None };
    let policy = Policy::new(rules("allow * * \n deny shell git push* \n deny read *.key")).remembering([allowed]);
    place.check(&policy, "ask ls \n ask $X \n deny git push \n allow cat /etc/hosts ~/*.log \n ask cat a > b \n ask cat .env \n deny cat a.key");
}

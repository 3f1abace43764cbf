//! The narrow pattern that "always" would save for a command.

use crate::analysis::{Word, is_listed, name_of};

/// With these, the arguments are what matters, so only the very same command is remembered.
const EXACT: &str = "
    . ash awk bash bunx chgrp chmod chown cp curl dash dd deno doas env eval exec export find fish kill killall ln mv nc
    node npx perl php pkill pwsh python python2 python3 rm rsync ruby scp sed sh source ssh su sudo wget xargs zsh";
/// After these, one more word says what is run.
const RUNNERS: &str = "compose exec run stash x";

pub fn pattern_for(words: &[Word]) -> Option<String> {
    let texts: Vec<_> = words.iter().map(Word::text).collect::<Option<_>>()?;
    let is_name = |at: usize| {
        texts.get(at).is_some_and(|word| {
            word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c))
        })
    };
    let kept = match texts[..] {
        [program, ..] if is_listed(EXACT, name_of(program)) => None,
        [_, runner, ..] if is_listed(RUNNERS, runner) => is_name(2).then_some(3),
        _ => is_name(1).then_some(2),
    };
    let quoted = |count: usize| {
        texts[..count].iter().map(|text| Word::Known((*text).to_owned()).to_string()).collect::<Vec<_>>().join(" ")
    };
    Some(kept.map_or_else(|| quoted(texts.len()), |count| format!("{} *", quoted(count))))
}

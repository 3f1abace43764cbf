//! Tells a sed script that only prints, deletes and substitutes from one that may read, write or run something.

use std::sync::LazyLock;

use regex::Regex;

use super::Word;

static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    // A delimiter inside brackets ends the expression in some versions of sed and not in others, so it is left out.
    let search = |end: char| format!(r"(?:[^{end}\\\[\n]|\\.|\[\^?(?:[^{end}\[\]^\n]|\[:[a-z]+:\])+\])*");
    let address = format!(r"(?:\d+|\$|\+\d+|/{}/)", search('/'));
    let substitute =
        ['/', '|', '#', ',', '@'].map(|it| format!(r"s[{it}]{}[{it}](?:[^{it}\\\n]|\\.)*[{it}][gpiI\d]*", search(it)));
    let command = format!(r" *(?:{address}(?:,{address})?!? *)?(?:[pdq=]|{}) *", substitute.join("|"));
    Regex::new(&format!(r"\A{command}(?:[;\n]{command})*;?\z")).expect("the pattern is valid")
});

pub fn is_plain(arguments: &[Word]) -> bool {
    let (mut words, mut scripts, mut operands) =
        (arguments.iter().map(|word| word.text().unwrap_or("?")), Vec::new(), Vec::new());
    let are_switches = |letters: &str| letters.chars().all(|letter| "nErsuz".contains(letter));
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            None => operands.push(word),
            Some("-in-place" | "-quiet" | "-regexp-extended") => {}
            // What follows `i` is the suffix of a backup, which could name another folder.
            Some(letters)
                if letters
                    .split_once('i')
                    .is_some_and(|(before, suffix)| are_switches(before) && !suffix.contains(['/', '*'])) => {}
            Some(letters) if letters.strip_suffix('e').is_some_and(are_switches) => scripts.extend(words.next()),
            Some(letters) if are_switches(letters) => {}
            Some(_) => return false,
        }
    }
    if scripts.is_empty() {
        // BSD's sed takes an empty word after `-i`.
        scripts.extend(operands.into_iter().find(|operand| !operand.is_empty()));
    }
    scripts.into_iter().all(|script| PLAIN.is_match(script))
}

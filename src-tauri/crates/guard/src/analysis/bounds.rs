//! Keeps from the parser what would overflow its stack, or make it backtrack for ever.

use brush_parser::Token;
use patchbay_model::{Result, limits};

const MAX_SUBSTITUTIONS: usize = 1000;
const MAX_COMPOUNDS: usize = 500;
/// Each level of these can double the parser's work.
const MAX_DOUBLINGS: usize = 10;
const WORD_BUDGET: usize = 1 << 22;

pub fn check_limits(command: &str) -> Result<()> {
    limits::check_bytes("The command", command.len(), limits::COMMAND_BYTES)?;
    limits::check_count("levels of nesting in a command", nesting(command), limits::SHELL_NESTING)
}

/// The most parentheses that open before one closes, on one line. Prose and code in a heredoc come nowhere near.
fn nesting(command: &str) -> usize {
    command.split([')', '\n']).map(|stretch| stretch.matches('(').count()).max().unwrap_or(0)
}

pub fn can_tokenise(script: &str) -> bool {
    ["$(", "${", "$["].iter().map(|opener| script.matches(opener).count()).sum::<usize>() <= MAX_SUBSTITUTIONS
}

/// Keywords are counted and not paired, since an argument can look like one that closes.
pub fn can_parse(tokens: &[Token]) -> bool {
    let count = |words: &[&str]| tokens.iter().filter(|token| words.contains(&token.to_str())).count();
    let depths = tokens.iter().scan(0usize, |depth, token| {
        match token.to_str() {
            "(" => *depth += 1,
            ")" => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    count(&["(", "{", "!", "if", "elif", "while", "until", "for", "coproc", "function"]) <= MAX_COMPOUNDS
        && depths.max().unwrap_or(0) + count(&["case"]) <= MAX_DOUBLINGS
}

/// Each bracket can quadruple the work on a word that has an expansion to put it in.
pub fn can_expand(word: &str, has_braces: bool) -> bool {
    let has_expansion = has_braces || ["$(", "${", "$["].iter().any(|opener| word.contains(opener));
    let brackets = if has_expansion { word.matches(['(', '{', '[']).count() } else { 0 };
    brackets < 11 && word.len() <= WORD_BUDGET >> (2 * brackets)
}

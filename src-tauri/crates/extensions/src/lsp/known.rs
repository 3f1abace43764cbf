//! The well-known language servers, and the protocol's names for languages.

use crate::definitions::{LspDefinition, Program};

const SCRIPTS: &str = "ts tsx mts cts js jsx mjs cjs";
const PYTHON: &str = "py pyi";

/// A name, a command and the extensions that it takes. Of those installed for an extension, the first is used.
const KNOWN: [(&str, &str, &str); 17] = [
    ("rust-analyzer", "rust-analyzer", "rs"),
    ("typescript-language-server", "typescript-language-server --stdio", SCRIPTS),
    ("tsgo", "tsgo --lsp --stdio", SCRIPTS),
    ("basedpyright", "basedpyright-langserver --stdio", PYTHON),
    ("pyright", "pyright-langserver --stdio", PYTHON),
    ("ty", "ty server", PYTHON),
    ("pylsp", "pylsp", PYTHON),
    ("gopls", "gopls", "go"),
    ("clangd", "clangd", "c h cc cpp cxx hh hpp hxx"),
    ("jdtls", "jdtls", "java"),
    ("ruby-lsp", "ruby-lsp", "rb"),
    ("intelephense", "intelephense --stdio", "php"),
    ("sourcekit-lsp", "sourcekit-lsp", "swift"),
    ("dart", "dart language-server", "dart"),
    ("lua-language-server", "lua-language-server", "lua"),
    ("zls", "zls", "zig"),
    ("bash-language-server", "bash-language-server start", "sh bash"),
];

pub fn known_servers() -> impl Iterator<Item = (&'static str, LspDefinition)> {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect();
    KNOWN.into_iter().map(move |(name, command, extensions)| {
        let definition = LspDefinition {
            program: Program { words: words(command), env: Default::default(), cwd: None },
            extensions: words(extensions),
            language_id: None,
            initialization_options: None,
            settings: Default::default(),
        };
        (name, definition)
    })
}

pub(super) fn language_of(extension: &str) -> &str {
    match extension {
        "rs" => "rust",
        "ts" | "mts" | "cts" => "typescript",
        "tsx" => "typescriptreact",
        "js" | "mjs" | "cjs" => "javascript",
        "jsx" => "javascriptreact",
        "py" | "pyi" => "python",
        "h" => "c",
        "cc" | "cxx" | "hh" | "hpp" | "hxx" => "cpp",
        "cs" => "csharp",
        "rb" => "ruby",
        "kt" | "kts" => "kotlin",
        "ex" | "exs" => "elixir",
        "hs" => "haskell",
        "md" => "markdown",
        "yml" => "yaml",
        "sh" | "bash" => "shellscript",
        same => same,
    }
}

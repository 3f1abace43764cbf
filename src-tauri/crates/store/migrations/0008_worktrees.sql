-- The worktrees that nodes may work in. They outlive their nodes.
CREATE TABLE worktrees (
    path       TEXT PRIMARY KEY,
    -- Where the workspace is below the top of the repository.
    folder     TEXT NOT NULL,
    -- The branch that Patchbay made it with. NULL if the user made it.
    branch     TEXT,
    first_port INTEGER NOT NULL UNIQUE,
    -- JSON: the untracked files that were copied there.
    copied     TEXT NOT NULL
) STRICT;

-- What the last worktree was made with.
CREATE TABLE worktree_recipe (
    only  INTEGER PRIMARY KEY CHECK (only = 1),
    -- JSON: the files, folders and globs to copy.
    copy  TEXT NOT NULL,
    setup TEXT NOT NULL
) STRICT;

// The Monitor node.

export const monitors = {};

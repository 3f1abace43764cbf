// The words for the explorer, search and shortcuts.

export const navigation = {};

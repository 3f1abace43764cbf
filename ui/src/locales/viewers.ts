// The words for previews, viewers and conflicts.

export const viewers = {};

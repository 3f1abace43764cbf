// The words for carrying nodes and files in and out.

export const transfer = {};

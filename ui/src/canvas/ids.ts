// Ids that the interface chooses, so that one batch can both add a thing and refer to it.

export const newId = (prefix: "node" | "group" | "gesture") => `${prefix}-${crypto.randomUUID().slice(-12)}`;

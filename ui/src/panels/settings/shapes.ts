// The values of config.toml are as the user wrote them, so any of them may have any shape.

export type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asTable = (value: unknown): Table => (isTable(value) ? value : {});
export const tableAt = (values: unknown, keys: string[]) =>
  keys.reduce((table, key) => asTable(table[key]), asTable(values));
export const asText = (value: unknown) => (typeof value === "string" ? value : "");
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

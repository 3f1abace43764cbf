// Turns a tool's JSON Schema into a list of its arguments. A server may send anything, so nothing is assumed.

export interface Parameter {
  /** With those of the objects and lists that it is in: `items[].name`. */
  name: string;
  type: string;
  isRequired: boolean;
  description?: string;
  /** The schema's further keywords with their values, such as `default` and `maximum`. */
  bounds: [keyword: Bound, value: string][];
}

type Schema = Record<string, unknown>;

const BOUNDS = [
  "default",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "format",
  "pattern",
] as const;
type Bound = (typeof BOUNDS)[number];

const MAX_DEPTH = 4;
/** References can make a small schema unfold without end. */
export const MAX_PARAMETERS = 200;
const MAX_ALTERNATIVES = 12;

const asSchema = (value: unknown) => (typeof value === "object" && value !== null ? (value as Schema) : {});
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Follows one reference within `root`. Its own keywords win. */
function resolve(value: unknown, root: Schema): Schema {
  const schema = asSchema(value);
  const { $ref } = schema;
  if (typeof $ref !== "string" || !$ref.startsWith("#")) return schema;
  const steps = $ref.split("/").slice(1);
  const target = steps.reduce((at, step) => asSchema(at[step.replaceAll("~1", "/").replaceAll("~0", "~")]), root);
  return { ...target, ...schema };
}

const alternativesOf = (schema: Schema, root: Schema) =>
  [schema.anyOf, schema.oneOf, schema.allOf]
    .flatMap(asList)
    .slice(0, MAX_ALTERNATIVES)
    .map((it) => resolve(it, root));

function typeOf(schema: Schema, root: Schema, depth = 0): string {
  const values = "const" in schema ? [schema.const] : asList(schema.enum);
  if (values.length > 0) return values.map((it) => JSON.stringify(it)).join(" | ");
  if (schema.type === "array" && depth < 2) {
    const item = typeOf(resolve(schema.items, root), root, depth + 1);
    return item.includes(" | ") ? `(${item})[]` : `${item}[]`;
  }
  const named = [schema.type].flat().filter((it) => typeof it === "string");
  const others = depth < 2 ? alternativesOf(schema, root).map((it) => typeOf(it, root, depth + 1)) : [];
  return [...new Set(named.length > 0 ? named : others)].join(" | ") || (schema.properties ? "object" : "any");
}

export function parametersOf(value: unknown): Parameter[] {
  const root = asSchema(value);
  const found = new Map<string, Parameter>();

  function visit(outer: Schema, path: string, depth: number) {
    for (const owner of [outer, ...alternativesOf(outer, root)]) {
      const isList = owner.type === "array";
      const { properties, required } = isList ? resolve(owner.items, root) : owner;
      for (const [key, property] of Object.entries(asSchema(properties))) {
        const name = path === "" ? key : `${path}${isList ? "[]" : ""}.${key}`;
        if (found.size === MAX_PARAMETERS) return;
        if (found.has(name)) continue;
        const schema = resolve(property, root);
        found.set(name, {
          name,
          type: typeOf(schema, root),
          isRequired: asList(required).includes(key),
          description: typeof schema.description === "string" ? schema.description : undefined,
          bounds: BOUNDS.filter((it) => it in schema).map((it) => [it, JSON.stringify(schema[it])]),
        });
        if (depth < MAX_DEPTH) visit(schema, name, depth + 1);
      }
    }
  }
  visit(resolve(root, root), "", 1);
  return [...found.values()];
}

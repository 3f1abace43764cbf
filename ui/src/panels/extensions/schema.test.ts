import { expect, test } from "vitest";
import { MAX_PARAMETERS, parametersOf } from "./schema";

const brief = (schema: unknown) =>
  parametersOf(schema).map((it) => `${it.name}${it.isRequired ? "" : "?"}: ${it.type}`);

test("arguments are listed with their types, through lists, references and alternatives", () => {
  const schema = {
    $defs: { Line: { type: "object", properties: { count: { type: "integer" } }, required: ["count"] } },
    properties: {
      mode: { enum: ["fast", 2] },
      lines: { type: "array", items: { $ref: "#/$defs/Line" } },
      first: { anyOf: [{ $ref: "#/$defs/Line" }, { type: "null" }] },
      tags: { type: "array", items: { type: ["string", "number"] } },
      extra: true,
    },
    required: ["lines"],
  };
  expect(brief(schema)).toEqual([
    'mode?: "fast" | 2',
    "lines: object[]",
    "lines[].count: integer",
    "first?: object | null",
    "first.count: integer",
    "tags?: (string | number)[]",
    "extra?: any",
  ]);
});

test("a description and bounds are kept, even a default of false", () => {
  const properties = { all: { type: "boolean", description: "Every one.", default: false } };
  expect(parametersOf({ properties })).toEqual([
    { name: "all", type: "boolean", isRequired: false, description: "Every one.", bounds: [["default", "false"]] },
  ]);
});

test.each([null, "text", [], { properties: 3 }, { $ref: "#/nowhere" }])("%j has no arguments", (schema) => {
  expect(parametersOf(schema)).toEqual([]);
});

test("a schema that contains itself ends", () => {
  const properties = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`p${index}`, { $ref: "#" }]));
  expect(parametersOf({ properties, anyOf: [{ $ref: "#" }] })).toHaveLength(MAX_PARAMETERS);
});

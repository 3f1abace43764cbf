import { expect, test } from "vitest";
import type { PluginField, PluginForm } from "../../../ipc/generated";
import { blamedBy, changesOf, firstMissing, valueOf } from "./form";

const field = (key: string, more: Partial<PluginField> = {}): PluginField => ({
  ...{ key, label: key, type: "text", required: false, width: 100, choices: [], fields: [] },
  ...more,
});
const host = field("host", { label: "Host", default: "localhost" });
const port = field("port", { label: "Host port", required: true });
const token = field("token", { type: "password", required: true, default: "" });
const FORM: PluginForm = {
  fields: [host, field("", { type: "tabs", fields: [field("", { type: "group", fields: [port, token] })] })],
  values: { host: "shop" },
  secrets: ["token"],
};
const edits = (changes: Record<string, string | null> = {}) => new Map(Object.entries(changes));

test("a field shows its edit, else what is saved, else its default", () => {
  const shown = [edits({ host: "" }), edits(), edits({ host: null })].map((it) => valueOf(host, FORM, it));
  expect(shown).toEqual(["", "shop", "localhost"]);
  expect(valueOf(field("constructor"), FORM, edits())).toBe("");
  expect(valueOf({ ...token, default: "guess" }, FORM, edits())).toBe("");
});

test("only changes are saved, and an empty password is none", () => {
  expect(changesOf(FORM, edits({ host: "shop", port: null, token: "" }))).toEqual({});
  expect(changesOf(FORM, edits({ host: null, port: "80", token: null }))).toEqual({
    host: null,
    port: "80",
    token: null,
  });
});

test("a required field is missing unless it has a value, is in the keyring, or cannot be filled in", () => {
  const filled = edits({ port: "80" });
  expect(firstMissing(FORM, edits({ port: " " }))).toBe(port);
  expect(firstMissing(FORM, filled)).toBeUndefined();
  expect(firstMissing({ ...FORM, secrets: [] }, filled)).toBe(token);
  expect(firstMissing({ ...FORM, secrets: [], keyring_problem: "None." }, filled)).toBeUndefined();
});

test("a complaint goes to the changed field whose label it begins with", () => {
  const both = edits({ host: "a", port: "b" });
  const blamed = ["Host port must be a number.", "Host is too long.", "The disk is full."].map((it) =>
    blamedBy(it, FORM, both),
  );
  expect(blamed).toEqual([port, host, undefined]);
});

// A language's files on disk: reading them, checking them against the English, and adding to them.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { translation } from "../src/locales";
import { faultOf, flatten, type Need, needsOf, type Texts } from "../src/locales/compare";

export { TAGS } from "../src/locales/languages";

type Problem = Partial<Need> & { key: string; fault: string; text?: string };

/** A digest of the English that each text was translated from. */
const LOCK = "english.lock";

const folderOf = (tag: string) => fileURLToPath(new URL(`../src/locales/${tag}/`, import.meta.url));
const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 6);
const readJson = (path: string): Texts => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
const writeJson = (path: string, texts: Texts) => writeFileSync(path, `${JSON.stringify(texts, null, 2)}\n`);

export const fileOf = (key: string) => `${key.split(".")[0]}.json`;

function open(tag: string) {
  const folder = folderOf(tag);
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const texts: Texts = Object.assign({}, ...files.map((name) => readJson(folder + name)));
  return { folder, files, texts, lock: readJson(folder + LOCK), needs: needsOf(flatten(translation), tag) };
}

export function problemsOf(tag: string): Problem[] {
  const { texts, lock, needs } = open(tag);
  const faultAt = (key: string, need: Need) => {
    if (!(key in texts)) return "missing";
    const isCurrent = lock[key] === digest(need.english);
    return faultOf(texts[key], need) ?? (isCurrent ? undefined : "it was not translated from this English");
  };
  const wrong = [...needs].flatMap(([key, need]) => {
    const fault = faultAt(key, need);
    return fault ? [{ key, fault, text: texts[key], ...need }] : [];
  });
  const extra = Object.keys(texts).filter((key) => !needs.has(key));
  return [...wrong, ...extra.map((key) => ({ key, fault: "the English has no such key; any draft removes it" }))];
}

/** Files each text of a draft, and drops those that the English no longer has. Returns the draft's unknown keys. */
export function addDraft(tag: string, draft: Texts): string[] {
  const { folder, files, texts, lock, needs } = open(tag);
  const byFile = new Map<string, Texts>();
  const newLock: Texts = {};
  for (const [key, { english }] of needs) {
    const text = draft[key] ?? texts[key];
    if (text === undefined) continue;
    byFile.set(fileOf(key), { ...byFile.get(fileOf(key)), [key]: text });
    newLock[key] = key in draft ? digest(english) : (lock[key] ?? "");
  }
  mkdirSync(folder, { recursive: true });
  for (const [name, part] of byFile) writeJson(folder + name, part);
  for (const name of files) if (!byFile.has(name)) rmSync(folder + name);
  writeJson(folder + LOCK, newLock);
  return Object.keys(draft).filter((key) => !needs.has(key));
}

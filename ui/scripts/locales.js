// `npm run locales -- TAG [DRAFT.json…]` files the drafts, then prints what the language lacks or has wrong.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const { module } = await runnerImport(fileURLToPath(new URL("catalogue.ts", import.meta.url)));
const { addDraft, fileOf, problemsOf, TAGS } = module;

const [tag, ...drafts] = process.argv.slice(2);
const translated = TAGS.filter((it) => it !== "en");
if (!translated.includes(tag)) {
  console.error(`Usage: npm run locales -- TAG [DRAFT.json…], where TAG is one of ${translated.join(", ")}`);
  process.exit(2);
}

function readDraft(path) {
  try {
    return JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? ".", path), "utf8"));
  } catch (error) {
    console.error(`${path} cannot be read, so nothing was filed: ${error.message}`);
    process.exit(2);
  }
}

const unknown = drafts.length > 0 ? addDraft(tag, Object.assign({}, ...drafts.map(readDraft))) : [];
for (const key of unknown) console.log(`// Left out, since ${tag} needs no such key: ${key}`);

const problems = problemsOf(tag);
let file;
for (const { key, english, counts, fault, text } of problems) {
  if (file !== fileOf(key)) console.log(`\n// ui/src/locales/${tag}/${(file = fileOf(key))}`);
  const notes = [
    counts?.length > 0 && `for ${counts.join(", ")}`,
    fault !== "missing" && fault,
    text !== undefined && `now ${JSON.stringify(text)}`,
  ].filter(Boolean);
  console.log(`"${key}": ${JSON.stringify(english ?? "")},${notes.length > 0 ? ` // ${notes.join("; ")}` : ""}`);
}
console.log(problems.length > 0 ? `\n// Texts to translate or mend: ${problems.length}` : `${tag} is complete.`);
process.exitCode = problems.length + unknown.length > 0 ? 1 : 0;

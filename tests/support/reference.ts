// Writes the reference pages: the commands from their table, and the command line from the program's own help.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { program, REPOSITORY } from "./programs";

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const row = (...cells: string[]) => `| ${cells.map((it) => it.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (heads: string[], rows: string[][]) =>
  [heads, heads.map(() => "---"), ...rows].map((cells) => row(...cells)).join("\n");
const page = (...blocks: string[]) => `<!-- Written by \`make docs\`. Do not edit. -->\n\n${blocks.join("\n\n")}\n`;

export function commandsPage(): string {
  const bindings = read("ui/src/ipc/generated.ts").replaceAll(/\/\*\*[^]*?\*\//g, "");
  const rows = read("src-tauri/crates/model/src/commands.rs").matchAll(
    /((?:^ *\/\/\/ .*\n)*)^ +(\w+)\(\w.*\) -> .*;$/gm,
  );
  const docs = new Map([...rows].map(([, doc, name]) => [name, doc!.replaceAll(/\s*\/\/\/ /g, " ").trim()]));

  function fieldsOf(type: string) {
    const declared = new RegExp(`^export type ${type} = ([^]*?);$`, "m").exec(bindings)?.[1] ?? type;
    return declared.replaceAll(/\s+/g, " ").replaceAll("{ ", "{").replaceAll(/,? }/g, "}");
  }
  const groups = new Map<string, string[][]>();
  for (const [, name, body, result] of bindings.matchAll(/^ {2}(\w+): \{ body: (.*); result: (.*) \};$/gm)) {
    if (!docs.get(name)) throw new Error(`The row of ${name} in commands.rs needs a doc comment.`);
    const route = name!.replace("_", "/");
    const [group] = route.split("/");
    const [takes, gives] = [body === "Empty" ? "{}" : fieldsOf(body!), result === "Empty" ? "{}" : result];
    groups.set(group!, [
      ...(groups.get(group!) ?? []),
      [`\`/api/${route}\``, docs.get(name)!, `\`${takes}\``, `\`${gives}\``],
    ]);
  }
  return page(
    "# Commands",
    "Each is a `POST` with a JSON body, as [the API](api.md#commands) describes. `?` marks a field that may be left out.\n" +
      "[`generated.ts`](../ui/src/ipc/generated.ts) declares every type that is named here, and explains its fields.",
    ...[...groups].flatMap(([group, commands]) => [
      `## ${group}`,
      table(["Route", "Does", "Body", "Result"], commands),
    ]),
  );
}

/** The entries under one of clap's headings, each as its name and its text. */
function entries(help: string, heading: string): string[][] {
  const block = new RegExp(`^${heading}:\\n((?: .*\\n)+)`, "m").exec(help)?.[1] ?? "";
  const lines = block.replaceAll(/\n {10,}/g, "  ").split("\n");
  return lines.filter(Boolean).map((line) => {
    const [name, ...text] = line.trim().split(/ {2,}/);
    return [name!, text.join(" ")];
  });
}

/** Outside backticks, these would be taken for markup. */
const escaped = (text: string) =>
  text.replaceAll(/`[^`]*`|[<*]/g, (found) => (found.length > 1 ? found : `\\${found}`));

/** `shared` are the options of the commands above, which are not repeated. */
async function describe(words: string[], shared: string[]): Promise<string[]> {
  const { stdout: help } = await promisify(execFile)(program("patchbay"), [...words, "-h"], { env: {} });
  const [about] = help.split("\n\n");
  const usage = /^Usage: ((?:.+\n)+)/m.exec(help)![1]!.replaceAll(/\n +/g, "\n");
  const own = [...entries(help, "Arguments"), ...entries(help, "Options")].filter((it) => !shared.includes(it.join()));
  const blocks = [
    `${words.length > 1 ? "###" : "##"} ${["patchbay", ...words].join(" ")}`,
    `${escaped(about!)}.`,
    `\`\`\`\n${usage}\`\`\``,
  ];
  if (own.length > 0)
    blocks.push(
      table(
        ["Argument", "Meaning"],
        own.map(([name, text]) => [`\`${name}\``, escaped(text!)]),
      ),
    );
  const below = entries(help, "Commands").filter(([name]) => name !== "help");
  const inherited = [...shared, ...own.map((it) => it.join())];
  return blocks.concat(...(await Promise.all(below.map(([name]) => describe([...words, name!], inherited)))));
}

export const commandLinePage = async () =>
  page(
    "# Command line",
    "Every command takes `--help`. The options of `patchbay sys` also hold for the commands under it.",
    ...(await describe([], [])),
  );

// A unified diff that came as text, only to be read.

import clsx from "clsx";
import { Exact } from "../../kit/Exact";

export const MAX_LINES = 2000;
/** In a diff, a carriage return alone ends a line too. It stays in the line, to be shown. */
const LINE_END = /\n|(?<=\r)(?!\n)/;

export interface TextLine {
  kind: "added" | "removed" | "same" | "file" | "remark";
  text: string;
}

const KINDS: Partial<Record<string, TextLine["kind"]>> = { "+": "added", "-": "removed", " ": "same" };

/** A file's two headings become one line. A remark is a hunk's heading, or about the last line end. */
export function linesOf(diff: string): TextLine[] {
  const [raw, lines] = [diff.replace(/\n$/, "").split(LINE_END), [] as TextLine[]];
  // What the hunk has yet to remove and add, in which `--- ` is a removed `-- ` and no heading.
  let [old, fresh] = [0, 0];
  for (let at = 0; at < raw.length; at++) {
    const [line, next] = [raw[at]!, raw[at + 1]];
    if (old <= 0 && fresh <= 0 && line.startsWith("--- ") && next?.startsWith("+++ ")) {
      const names = [line.slice(4).replace(/^a\//, ""), next.slice(4).replace(/^b\//, "")];
      const isOne = names[0] === names[1] || names[0] === "/dev/null";
      lines.push({ kind: "file", text: isOne ? names[1]! : names.join(" → ") });
      at++;
      continue;
    }
    const kind = KINDS[line.charAt(0)];
    const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
    if (hunk) [old, fresh] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    if (kind && kind !== "added") old--;
    if (kind && kind !== "removed") fresh--;
    lines.push(kind ? { kind, text: line.slice(1) } : { kind: "remark", text: line });
  }
  return lines;
}

const LOOKS: Record<TextLine["kind"], { row: string; sign?: string; tint?: string }> = {
  added: { row: "bg-terminal/12", sign: "+", tint: "text-terminal" },
  removed: { row: "bg-danger/12", sign: "-", tint: "text-danger" },
  same: { row: "text-muted", sign: " " },
  file: { row: "font-semibold" },
  remark: { row: "text-faint" },
};

/** It shows at most `MAX_LINES`. */
export function UnifiedDiff({ lines, label, className }: { lines: TextLine[]; label: string; className?: string }) {
  return (
    <div
      role="group"
      dir="ltr"
      tabIndex={0}
      aria-label={label}
      className={clsx("overflow-y-auto py-1 font-mono text-sm", className)}
    >
      {lines.slice(0, MAX_LINES).map(({ kind, text }, index) => (
        <div key={index} data-line data-change={kind} className={clsx("flex px-2", LOOKS[kind].row)}>
          <span className={clsx("w-4 shrink-0 whitespace-pre", LOOKS[kind].tint)}>{LOOKS[kind].sign}</span>
          <Exact text={text} />
        </div>
      ))}
    </div>
  );
}

// Pi's extension for its RPC mode, which asks about no tool call and lists no sessions. `OWN` is defined above this text.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SessionManager } from "@earendil-works/pi-coding-agent";

const FILE_TOOLS = ["read", "write", "edit", "ls", "find", "grep"];
const SHOWN_BYTES = 1024 * 1024;

/** The file that Pi's tools take a path to mean. */
function meant(path, cwd) {
  const plain = path.replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ").replace(/^@/, "");
  return resolve(cwd, plain.startsWith("file://") ? fileURLToPath(plain) : plain.replace(/^~(?=$|\/)/, homedir));
}

/** What a write would replace, for the diff that the human is shown. */
function textAt(path) {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file) return file.isFile() && file.size <= SHOWN_BYTES ? readFileSync(path, "utf8") : "";
}

const requests = {
  async list(_, { cwd, sessionManager }) {
    const all = await SessionManager.list(cwd, sessionManager.getSessionDir() || undefined);
    const used = all.filter((it) => it.messageCount > 0);
    return used.map((it) => ({ sessionId: it.path, title: it.name ?? it.firstMessage, updatedAt: it.modified }));
  },

  /** Copies a session, without leaving the open one. `before` has the role and time of the first message left out. */
  fork({ path, before }) {
    if (!existsSync(path)) throw new Error("It no longer has that conversation.");
    const session = SessionManager.open(path);
    const branch = session.getBranch();
    const find = (test) => branch.find(({ message }) => /^(user|assistant)$/.test(message?.role) && test(message));
    const dropped =
      before &&
      (find((it) => it.timestamp === before.at && it.role === before.role) ?? find((it) => it.timestamp >= before.at));
    const last = dropped ? dropped.parentId : branch.at(-1)?.id;
    const copy = last && session.createBranchedSession(last);
    return copy && existsSync(copy) ? copy : null;
  },
};

export default function (pi) {
  pi.on("tool_call", async ({ toolCallId: id, toolName: tool, input }, { cwd, ui, signal }) => {
    const hasPath = FILE_TOOLS.includes(tool) && typeof input.path === "string";
    const call = { id, tool, input: hasPath ? { ...input, path: meant(input.path, cwd) } : input };
    if (hasPath && tool === "write") call.before = textAt(call.input.path);
    const answer = await ui.input(OWN, JSON.stringify(call), { signal });
    if (answer !== "allow") return { block: true, reason: answer ?? "The turn was stopped." };
  });

  pi.registerCommand(OWN, {
    description: "For Patchbay itself",
    async handler(text, context) {
      const { id, method, params } = JSON.parse(text);
      let answer;
      try {
        answer = { id, success: true, data: await requests[method](params, context) };
      } catch (error) {
        answer = { id, success: false, error: error.message };
      }
      context.ui.setStatus(OWN, JSON.stringify(answer));
    },
  });
}

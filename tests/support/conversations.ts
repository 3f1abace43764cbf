// Long conversations, written straight into a workspace's database.
import { sql } from "./record";
import { serve } from "./serve";

const quoted = (value) => `'${JSON.stringify(value).replaceAll("'", "''")}'`;

const ANSWER = `## Step @

The **orders** of step @ are checked against \`customers\`:

- those with no customer are listed
- the rest are left alone

\`\`\`sql
SELECT id, total FROM orders WHERE id = @;
\`\`\``;

const CALL = {
  type: "tool_call",
  id: "seeded_@",
  name: "shell",
  arguments: { command: "make check-@" },
  state: "done",
  output: "compiling\nlinking\nok",
  truncated: false,
  pruned: false,
  images: [],
  details: { exit_code: 0 },
};

/** Each `@` becomes the message's index. */
const ROUND = [
  { role: "user", ending: "continued", parts: [{ type: "text", text: "Prompt @" }] },
  { role: "assistant", ending: "continued", parts: [{ type: "reasoning", text: "About @" }, CALL] },
  { role: "assistant", ending: "continued", parts: [{ type: "text", text: "It passes at @." }] },
  { role: "assistant", ending: "continued", parts: [CALL] },
  { role: "assistant", ending: "done", parts: [{ type: "text", text: ANSWER }] },
];

/** Gives the agent a new conversation of `count` messages, a multiple of five. Nothing may have the workspace open. */
export async function seedConversation(box, node, count) {
  const app = await serve(box);
  const { id } = await app.ok("sessions/create", { node });
  await app.stop();
  const bodies = ROUND.map((it, at) => {
    return `WHEN ${at} THEN ${quoted({ ...it, session: id, revision: 1, at: new Date().toISOString() })}`;
  });
  sql(
    box,
    `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${count - 1})
     INSERT INTO chat_messages (session, position, is_open, body)
     SELECT '${id}', i, 0, json_set(replace(CASE i % ${ROUND.length} ${bodies.join(" ")} END, '@', i), '$.index', i)
     FROM n`,
  );
}

// OpenCode's plugin for one launch. `launch` is defined above this text.
import { writeFileSync, writeSync } from "node:fs";

let current;

function report(state) {
  // Its output is then the protocol.
  if (launch.isChat) return;
  try {
    writeSync(1, `\x1b]7501;state=${state}:app=opencode\x1b\\`);
  } catch (error) {
    if (error.code === "EAGAIN") setTimeout(() => report(current), 20);
  }
}

/** The last rule that matches wins, so this one is moved to the end. */
function withRule(permission, name, action) {
  const rules = typeof permission === "string" ? { "*": permission } : { ...permission };
  delete rules[name];
  return { ...rules, [name]: action };
}

/** The scope's rule for a tool, but asking where it would allow. */
function asking(name, ...scopes) {
  const rules = scopes.map(({ permission }) =>
    typeof permission === "string" ? { "*": permission } : { ...permission },
  );
  let patterns = { "*": "ask" };
  for (const [, given] of rules.flatMap(Object.entries).filter(([key]) => key === "*" || key === name)) {
    if (typeof given === "string") patterns = { "*": given };
    else for (const [pattern, action] of Object.entries(given)) patterns = withRule(patterns, pattern, action);
  }
  const asked = Object.entries(patterns).map(([pattern, it]) => [pattern, it === "allow" ? "ask" : it]);
  // `webfetch` takes no patterns, and with settings that are not valid it would quietly use another model.
  return asked.length === 1 ? asked[0][1] : Object.fromEntries(asked);
}

/** By default it asks its client about almost nothing. What the user has denied stays denied. */
function askPatchbay(config) {
  config.experimental = { continue_loop_on_deny: true, ...config.experimental };
  config.agent = { build: {}, general: {}, plan: {}, explore: {}, ...config.agent };
  for (const [name, agent] of Object.entries(config.agent)) {
    if (["title", "summary", "compaction"].includes(name)) continue;
    // These two deny edits by a rule of their own, which this one would replace.
    for (const tool of ["bash", "webfetch", ...(["plan", "explore"].includes(name) ? [] : ["edit"])]) {
      agent.permission = withRule(agent.permission, tool, asking(tool, config, agent));
    }
  }
}

/** Over ACP it drops what a subagent asks, and the turn would wait for ever. */
async function refuseForSubagent(client, { id, sessionID }) {
  const { data: session } = await client.session.get({ path: { id: sessionID } });
  if (!session?.parentID) return;
  const message = `A subagent cannot ask for permission here. Use a ${launch.server} tool, or leave this to the main agent.`;
  // The client's own method for this takes no message.
  await client._client.post({ url: `/permission/${id}/reply`, body: { reply: "reject", message } });
}

export const Patchbay = async ({ client }) => {
  const [busy, questions, subagents] = [new Set(), new Map(), new Set()];
  let hasFailed = false;
  const update = () => {
    const state = questions.size ? "blocked" : busy.size ? "working" : hasFailed ? "error" : "idle";
    if (state !== current) report((current = state));
  };
  update();
  return {
    async config(config) {
      config.instructions = [...(config.instructions ?? []), launch.brief];
      const own = Object.entries(config.permission ?? {}).filter(([name]) => name.startsWith(`${launch.server}_`));
      for (const [name, action] of [[`${launch.server}_*`, "allow"], ...own]) {
        config.permission = withRule(config.permission, name, action);
      }
      if (launch.isChat) askPatchbay(config);
      if (launch.ownShell) return;
      for (const scope of [config, ...Object.values(config.agent ?? {})]) {
        scope.permission = withRule(scope.permission, "bash", "deny");
      }
    },
    async event({ event: { type, properties: it } }) {
      if (type === "session.created" && it.info.parentID) subagents.add(it.info.id);
      if (type === "session.error" && !subagents.has(it.sessionID)) {
        hasFailed = it.error?.name !== "MessageAbortedError";
      }
      if (/^(permission|question)\.asked$/.test(type)) questions.set(it.id, it.sessionID);
      if (/^(permission|question)\.(replied|rejected)$/.test(type)) questions.delete(it.requestID);
      if (type === "session.status" && it.status.type === "idle") {
        busy.delete(it.sessionID);
        for (const [id, session] of questions) if (session === it.sessionID) questions.delete(id);
      } else if (type === "session.status") {
        if (!busy.size) {
          hasFailed = false;
          writeFileSync(launch.note, JSON.stringify({ session_id: it.sessionID }));
        }
        busy.add(it.sessionID);
      }
      update();
      if (launch.isChat && type === "permission.asked") await refuseForSubagent(client, it);
    },
  };
};

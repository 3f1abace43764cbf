// The strings of agents' edits to the canvas, in English.

export const canvasEdit = {
  allow: "Let it edit the canvas",
  forbid: "Stop it editing the canvas",
  allowed: "{{label}} may add, wire and arrange nodes. If it is running, restart it to offer it the tool.",
  forbidden: "{{label}} can no longer edit the canvas.",
  runsAs: "Added by {{agent}}, and held to its wires, guardrails and rules, which may ask you.",
  orphaned: "The agent that added it has been removed, so it cannot run.",
} as const;

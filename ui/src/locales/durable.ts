// Strings for a Terminal that outlives the app.

export const durable = {
  open: "Durability…",
  title: "Durability of {{label}}",
  description:
    "A durable Terminal runs in tmux. Its shell keeps running when Patchbay quits, crashes or is upgraded, and is here again at the next start.",
  name: "Durable",
  hint: "Keeps running when Patchbay is closed",
  confined: "A confined Terminal cannot be durable, because its sandbox ends with Patchbay.",
  unconfined: "A durable Terminal cannot be confined. Switch its durability off first.",
  restarts: "Changing this restarts the shell.",
  undoRestarts: "{{label}} restarts.",
  apply: "Save and restart",
  done: "Done",
  attach: {
    title: "Attach from another terminal",
    how: "Press Ctrl-B and then D to detach. Agents cannot run commands here while you are attached.",
    copy: "Copy the attach command",
    status: "Attached by hand",
  },
};

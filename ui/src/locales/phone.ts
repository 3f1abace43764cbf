// The layout for phones, and opening the workspace in a browser.

export const phone = {
  add: "Add an agent or a Terminal",
  back: "Back to the list",
  moreAnswers: "Always allow, or give a reason…",
  giveReason: "Give a reason…",
  allClear: "Nothing needs you",
  inbox_one: "Inbox: {{count}} needs you",
  inbox_other: "Inbox: {{count}} need you",
  needsRoom: "{{label}} is on the canvas, which needs a wider screen.",
  groups: { inNeed: "Needs you", agents: "Agents", terminals: "Terminals", monitors: "Monitors" },
  empty: { title: "No agents or Terminals yet", text: "Add one with the + above." },
  fit: { short: "Fit", label: "Fit the terminal to this screen while it is open" },
  keys: {
    name: "Terminal keys",
    escape: "Esc",
    tab: "Tab",
    ctrl: "Ctrl",
    interrupt: "Ctrl+C",
    left: "Left arrow",
    down: "Down arrow",
    up: "Up arrow",
    right: "Right arrow",
  },
  remote: {
    action: "Open in a browser or on a phone…",
    title: "Open in a browser or on a phone",
    description: "The same live workspace, with its inbox, chats and terminals.",
    grants:
      "Whoever opens the address can run any command as you, until you close this workspace. Each address lets one browser in, within {{count}} minutes.",
    address: "Address",
    copy: "Copy an address",
    open: "Open in the browser",
    show: "Show with a QR code",
    hide: "Hide",
    code: "The address as a QR code",
    elsewhere: "From a phone or another machine",
    tunnel:
      "Only this machine can reach the address. Forward its port first, with this command or an SSH app, and then open the address there.",
    copyCommand: "Copy the command",
  },
};

// The system's tray, and leaving the app.

export const tray = {
  show: "Show window",
  quit: "Quit",
  refresh: "Refresh",
  cutShort: "The rest does not fit in the tray",
  agent: "{{label}}: {{status}}",
  inbox: "Inbox: {{needs}}",
  hidden: {
    title: "Patchbay is still running",
    text: "{{workspace}} is in the tray, and its shells and agents go on. Show it or quit from there.",
  },
  mode: {
    one: "Tray: one icon",
    each: "Tray: an icon for each plugin",
    off: "Tray: no icon",
  },
  quitting: "Quit {{workspace}}?",
  loses: {
    schedule: "{{label}} will not run until this workspace is open again.",
    monitor: "{{label}} will stop watching.",
  },
};

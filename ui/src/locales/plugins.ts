// The plugin manager and the dialogs that it shares with Monitors.

export const plugins = {};

export const composer = { label: "Message", send: "Send", stop: "Stop" } as const;

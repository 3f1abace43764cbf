// Reads server-sent events, because `EventSource` cannot send a bearer token.

/** Returns a function that takes the stream's next chunk and gives the data of each event that it completes. */
export function createSseParser(): (chunk: Uint8Array) => string[] {
  const decoder = new TextDecoder();
  let partial = "";
  let data: string[] = [];
  return (chunk) => {
    const lines = (partial + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    partial = lines.pop() ?? "";
    const events: string[] = [];
    for (const line of lines) {
      if (line.startsWith("data:")) {
        data.push(line.replace(/^data: ?/, ""));
      } else if (line === "" && data.length > 0) {
        events.push(data.join("\n"));
        data = [];
      }
    }
    return events;
  };
}

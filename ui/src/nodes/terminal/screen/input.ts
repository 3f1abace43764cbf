// Sends a terminal's input in order: one request at a time, with whatever was typed meanwhile joined into the next.

export interface Chunk {
  data: string;
  binary: boolean;
}

export function createInputQueue(send: (chunk: Chunk) => Promise<unknown>, failed: (error: unknown) => void) {
  let waiting: Chunk[] = [];
  let isSending = false;

  async function drain() {
    isSending = true;
    try {
      for (let chunk = waiting.shift(); chunk; chunk = waiting.shift()) await send(chunk);
    } catch (error) {
      // The rest of a line whose start was lost could be a different command.
      waiting = [];
      failed(error);
    }
    isSending = false;
  }

  return (data: string, binary = false) => {
    const last = waiting.at(-1);
    if (last?.binary === binary) last.data += data;
    else waiting.push({ data, binary });
    if (!isSending) void drain();
  };
}

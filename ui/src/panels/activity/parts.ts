// Cuts a long text into parts that are each quick to draw.

const isLowSurrogate = (unit: number) => unit >= 0xdc00 && unit <= 0xdfff;

/** Where each part starts: at a line, if one is near. They are measured from the end, so the last is a full one. */
export function partStarts(text: string, size: number): number[] {
  const starts = [];
  let end = text.length;
  while (end > size) {
    const cut = end - size;
    const line = text.slice(cut - 1, cut + size / 2).indexOf("\n");
    end = line >= 0 ? cut + line : isLowSurrogate(text.charCodeAt(cut)) ? cut + 1 : cut;
    starts.push(end);
  }
  return [0, ...starts.reverse()];
}

/** The same for a text that is read from its start, so the first part is a full one. */
export const evenStarts = (text: string, size: number): number[] =>
  Array.from({ length: Math.max(1, Math.ceil(text.length / size)) }, (_, part) => part * size).map((cut) =>
    cut > 0 && isLowSurrogate(text.charCodeAt(cut)) ? cut - 1 : cut,
  );

/** Where `sought` first is, whatever its case, or -1. */
export const findText = (text: string, sought: string) =>
  text.search(new RegExp(sought.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "i"));

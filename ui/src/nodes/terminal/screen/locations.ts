// Finds what looks like a place in a file, in the ways that compilers and tracebacks print one.

export interface Location {
  path: string;
  line: number;
  column?: number;
  /** Where it is in the text, the end excluded. */
  from: number;
  to: number;
}

const PATH = String.raw`(?<path>(?:\b[A-Za-z]:[\\/])?[^\s:"'\x60()<>[\]{}|,;=│]+)`;
const FORMS = [
  String.raw`File "(?<path>[^"]+)", line (?<line>\d+)`,
  String.raw`${PATH}:(?<line>\d+)(?::(?<column>\d+))?`,
  String.raw`${PATH}\((?<line>\d+),(?<column>\d+)\)`,
].map((form) => new RegExp(form, "g"));

export function findLocations(text: string): Location[] {
  return FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap(({ 0: whole, index, groups }) => {
    const { path = "", line, column } = groups ?? {};
    // A time of day, an address with a port, or the rest of a URL.
    if (/^[\d.]+$|^\/\//.test(path)) return [];
    const place = { path, line: Number(line), column: column ? Number(column) : undefined };
    return { ...place, from: index, to: index + whole.length };
  });
}

// Writes a path so that a shell reads it back as one word, with nothing expanded.

/** Absent for a path with a control character, which a terminal would act on whatever the quotes. */
export function quotePath(path: string, program: string): string | undefined {
  if (/\p{Cc}/u.test(path)) return undefined;
  if (/^\/[\w./-]*$/.test(path)) return path;
  switch (program.toLowerCase().replace(/\.exe$/, "")) {
    case "fish":
      return `'${path.replace(/['\\]/g, "\\$&")}'`;
    case "pwsh":
    case "powershell":
      // PowerShell ends a string at a typographic quote too.
      return `'${path.replace(/['‘’‚‛]/g, "$&$&")}'`;
    case "cmd":
      return `"${path}"`;
    default:
      // Backslashes stay outside the quotes, so a fish that was started from this shell reads the same word.
      return `'${path.replace(/['\\]/g, "'\\$&'")}'`;
  }
}

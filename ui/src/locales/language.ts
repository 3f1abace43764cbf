// The strings of choosing a language, and those that libraries would otherwise say in English.

export const language = {
  choose: "Language: {{name}}",
  system: "Language: System",
  failed: "{{name}} could not be loaded, so the language stays as it was. {{cause}}",
  library: {
    suggestions: "Suggestions",
    notifications: "Notifications ({{keys}})",
    terminalInput: "Terminal input",
    tooMuchOutput: "There is too much output to announce. Move through the rows to read it.",
    wireKeys: "Enter selects this wire, and Delete then removes it.",
    nodeMoved: "Moved the node to {{x}}, {{y}}.",
    wireEnd: "Drag to wire",
    unchangedLines: "Unchanged lines: {{number}}",
    controlCharacter: "Control character",
    goToLine: "Go to line",
    go: "Go",
    selectionDeleted: "Selection deleted",
    currentMatch: "Current match",
    onLine: "on line",
    replacedAll: "Matches replaced: {{number}}",
    replacedOne: "Replaced the match on line {{number}}",
    footnotes: "Footnotes",
    backToText: "Back to the text",
  },
} as const;

// A sentence of the core's, which puts names and commands between backticks.

/** A backtick within a word, in a run of them, or closed by a quote as in `this', is not a mark. */
const SPAN = /(?<![\w`])`([^`\n]+)`(?![\w`])/;

/** Words and code in turn, beginning with words. */
export const splitAtCode = (text: string) => text.split(SPAN);

export function Worded({ text }: { text: string }) {
  const parts = splitAtCode(text).map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <code key={at} className="rounded-sm bg-hover px-0.5 font-mono text-[0.92em] [font-variant-ligatures:none]">
        {part}
      </code>
    ),
  );
  // The core speaks English, whichever way the page runs.
  return <bdi>{parts}</bdi>;
}

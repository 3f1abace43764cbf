// A Note or a Markdown file, rendered. Loaded on first use.

import { memo } from "../../../kit/memo";
import { Elements, MarkdownSource, type Source } from "./elements";
import { splitFrontMatter } from "./tree";

export default memo(function Markdown({ text, ...source }: Source & { text: string }) {
  const isNote = source.path === undefined;
  const { matter, body } = isNote ? { body: text, matter: undefined } : splitFrontMatter(text);
  return (
    <MarkdownSource {...source}>
      <div className={isNote ? "markdown px-3 py-2" : "markdown mx-auto w-full max-w-190 px-4 py-3"}>
        {matter && <pre className="text-muted">{matter}</pre>}
        <Elements text={body} keepsBreaks={isNote} />
      </div>
    </MarkdownSource>
  );
});

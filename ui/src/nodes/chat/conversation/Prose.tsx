// A model's Markdown. While it streams in, only its last block is parsed again.

import { Copy } from "lucide-react";
import { createContext, use, useState } from "react";
import type { ExtraProps } from "react-markdown";
import { useCore } from "../../../ipc/store";
import { IconButton } from "../../../kit/Button";
import { copy } from "../../../kit/clipboard";
import { memo } from "../../../kit/memo";
import { t } from "../../../locales";
import { treeOf } from "../../../panels/worktrees/store";
import { Code } from "../../document/markdown/Code";
import { Block, Elements, fenceOf, MarkdownSource } from "../../document/markdown/elements";
import { MAX_RENDERED } from "../../document/markdown/Rendered";
import { blocksOf } from "./blocks";
import { Output } from "./Output";
import { useReading } from "./readings";

const IsGrowing = createContext(false);

function Fence({ node }: ExtraProps) {
  const { language, text } = fenceOf(node);
  // Half a diagram cannot be drawn.
  const isGrowing = use(IsGrowing);
  return (
    <div
      data-fence
      className="my-2 rounded-md border bg-header [&_figure]:px-2 [&_pre]:m-0! [&_pre]:bg-transparent! [&_pre]:pt-0! [&_pre]:wrap-anywhere [&_pre]:whitespace-pre-wrap"
    >
      <div className="flex items-center justify-between pt-0.5 pe-0.5 ps-2.5 text-xs text-faint select-none">
        <span dir="auto" className="truncate">
          {language}
        </span>
        <IconButton small icon={Copy} label={t("conversation.copyCode")} onClick={() => copy(text)} />
      </div>
      {language === "mermaid" && !isGrowing ? <Block node={node} /> : <Code code={text} language={language} />}
    </div>
  );
}

function useBlocks(text: string) {
  const [known, setKnown] = useState({ text, blocks: [text] });
  if (known.text === text) return known.blocks;
  const blocks = blocksOf(text, known.blocks);
  setKnown({ text, blocks });
  return blocks;
}

function Blocks({ text, isGrowing }: { text: string; isGrowing: boolean }) {
  const { node } = useReading();
  const tree = useCore(({ nodes }) => treeOf(nodes.get(node)));
  const blocks = useBlocks(text);
  return (
    // A relative link starts at the folder of `path`.
    <MarkdownSource node={node} path={tree && `${tree}/`}>
      <div className="markdown min-w-0">
        {blocks.map((block, at) => (
          <IsGrowing key={at} value={isGrowing && at === blocks.length - 1}>
            <Elements text={block} keepsBreaks pre={Fence} />
          </IsGrowing>
        ))}
      </div>
    </MarkdownSource>
  );
}

export const Prose = memo(function Prose({ text, isGrowing = false }: { text: string; isGrowing?: boolean }) {
  if (text.length <= MAX_RENDERED) return <Blocks text={text} isGrowing={isGrowing} />;
  return <Output text={text} label={t("conversation.longText")} className="rounded-md border" />;
});

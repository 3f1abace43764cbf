// Renders Markdown as elements. HTML in it stays text, and nothing remote is loaded.

import { type ComponentProps, createContext, type ReactNode, type SyntheticEvent, use, useMemo, useState } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { NodeId } from "../../../ipc";
import { openLink } from "../../../kit/links";
import { memo } from "../../../kit/memo";
import { attempt } from "../../../kit/toasts";
import { t } from "../../../locales";
import { openLinkedFile } from "../../file/open";
import { Code } from "./Code";
import { Diagram } from "./Diagram";
import { Image } from "./Image";
import { imageReader, type ReadImage } from "./images";
import "./markdown.css";
import { targetOf } from "./targets";
import { annotate, textOf } from "./tree";

export interface Source {
  node: NodeId;
  /** Absent for a Note. */
  path?: string;
  /** `at` is the offset of the character between the task's brackets. Without this, tasks cannot be ticked. */
  setTask?(at: number, isDone: boolean): void;
}

const SourceContext = createContext<Source & { readImage: ReadImage }>(null!);

function scrollToAnchor(from: Element, name: string) {
  const pane = from.closest("[data-pane]");
  const escaped = CSS.escape(name);
  const target = pane?.querySelector<HTMLElement>(`[data-anchor="${escaped}" i], [id="${escaped}"]`);
  // `scrollIntoView` would scroll the canvas too.
  if (target) pane?.scrollTo({ top: target.offsetTop - 8 });
}

/** It has no `href`, so no click or menu of the webview's can take the window itself there. */
function Link({ href = "", id, children }: ComponentProps<"a">) {
  const { node, path } = use(SourceContext);
  function follow(event: SyntheticEvent) {
    event.stopPropagation();
    const target = targetOf(href, path);
    if (target.kind === "anchor") scrollToAnchor(event.currentTarget, target.name);
    else attempt(target.kind === "outside" ? openLink(target.address) : openLinkedFile(target.path, target.line, node));
  }
  return (
    <a
      id={id}
      role="link"
      tabIndex={0}
      title={href}
      onClick={follow}
      onKeyDown={(event) => event.key === "Enter" && follow(event)}
    >
      {children}
    </a>
  );
}

function SourceImage({ src = "", alt, title }: ComponentProps<"img">) {
  const { path, readImage } = use(SourceContext);
  return <Image key={`${path} ${src}`} address={src} from={path} alt={alt} title={title} read={readImage} />;
}

function Task({ node, checked = false, "aria-label": label }: ComponentProps<"input"> & ExtraProps) {
  const { setTask } = use(SourceContext);
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={checked}
      disabled={!setTask}
      onClick={(event) => event.stopPropagation()}
      onChange={() => setTask?.(Number(node?.properties.dataMark), !checked)}
    />
  );
}

/** What a `pre` holds. */
export function fenceOf(node: ExtraProps["node"]) {
  const [code] = node!.children;
  const language = /language-(\S+)/.exec(code?.type === "element" ? String(code.properties.className) : "")?.[1];
  return { language, text: textOf(node!).replace(/\n$/, "") };
}

export function Block({ node }: ExtraProps) {
  const { language, text } = fenceOf(node);
  const at = node!.position?.start.offset;
  if (language !== "mermaid") return <Code code={text} language={language} at={at} />;
  return (
    <figure data-at={at}>
      <Diagram source={text} />
    </figure>
  );
}

const COMPONENTS: Components = { a: Link, img: SourceImage, input: Task };

/** No address reaches the page: links and images go through `targetOf`. */
const asWritten = (address: string) => address;

/** Says whose the Markdown inside it is. */
export function MarkdownSource({ node, path, setTask, children }: Source & { children: ReactNode }) {
  const [readImage] = useState(imageReader);
  const source = useMemo(() => ({ node, path, setTask, readImage }), [node, path, setTask, readImage]);
  return <SourceContext value={source}>{children}</SourceContext>;
}

interface ElementsProps {
  text: string;
  keepsBreaks: boolean;
  /** Draws a fenced block in place of `Block`. */
  pre?: Components["pre"];
}

export const Elements = memo(function Elements({ text, keepsBreaks, pre = Block }: ElementsProps) {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm]}
      remarkRehypeOptions={{
        footnoteLabel: t("language.library.footnotes"),
        footnoteBackLabel: t("language.library.backToText"),
      }}
      rehypePlugins={[[annotate, { source: text, keepsBreaks }]]}
      components={{ ...COMPONENTS, pre }}
      urlTransform={asWritten}
    >
      {text}
    </ReactMarkdown>
  );
});

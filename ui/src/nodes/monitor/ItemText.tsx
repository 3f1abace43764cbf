// An item's icon, image and styled text, for a row of a flex box.

import clsx from "clsx";
import type { CSSProperties } from "react";
import type { PluginImage, PluginItem, SpanStyle } from "../../ipc";
import { type Color, GROUNDS, over, parseHex, readableOn } from "./colors";
import { iconNamed } from "./icons";
import { fontFamilyOf, fontSizeOf, imageHeightOf } from "./looks";
import "./monitor.css";

/** A row shows less, and a line of a megabyte would take seconds to lay out. */
const MAX_CHARS = 500;
const MAX_SPANS = 200;

const STYLES: Record<SpanStyle, string> = {
  bold: "font-bold",
  dim: "text-faint",
  italic: "italic",
  underline: "underline",
  strike: "line-through",
  monospace: "font-mono",
};

let pen: CanvasRenderingContext2D | null | undefined;

/** A canvas knows CSS's names, and keeps its colour when given one that it does not know. */
function resolve(color: string | undefined): Color | undefined {
  if (!color || color.startsWith("#")) return parseHex(color ?? "");
  pen ??= document.createElement("canvas").getContext("2d");
  if (!pen) return undefined;
  pen.fillStyle = "transparent";
  pen.fillStyle = color;
  return parseHex(pen.fillStyle);
}

/** Has the colours of both themes, and the style sheet chooses. */
function tint(color?: string, background?: string) {
  const [ink, paper] = [resolve(color), resolve(background)];
  if (!ink && !paper) return {};
  const variables = Object.entries(GROUNDS).flatMap(([theme, surface]) => {
    const ground = paper ? over(paper, surface) : surface;
    return [
      [`--ink-${theme}`, `rgb(${readableOn(ground, ink)})`],
      [`--paper-${theme}`, paper ? `rgb(${ground})` : "transparent"],
    ];
  });
  return { "data-tinted": "", style: Object.fromEntries(variables) as CSSProperties };
}

/** With `isLine`, it has the size of the text around it, whatever the plugin asks for. */
export function ItemText({ item, isLine }: { item: PluginItem; isLine?: boolean }) {
  const { text, spans, icon, image, disabled } = item;
  const color = disabled ? undefined : item.color;
  const named = image ? undefined : iconNamed(item.icon_name);
  return (
    <span {...tint(color)} className="flex min-w-0 items-center gap-[0.4em]">
      {image && <Image image={image} height={isLine ? "1em" : imageHeightOf(item)} isLine={isLine} />}
      {named && <named.icon size="1em" />}
      {icon && <span className="shrink-0">{icon}</span>}
      <span
        dir="auto"
        style={{ fontFamily: fontFamilyOf(item), fontSize: isLine ? undefined : fontSizeOf(item) }}
        className="overflow-hidden text-ellipsis whitespace-pre empty:hidden"
      >
        {spans?.slice(0, MAX_SPANS).map((span, index) => (
          <span
            key={index}
            {...(!disabled && (span.color ?? span.background) ? tint(span.color ?? color, span.background) : {})}
            className={clsx(span.styles?.map((style) => STYLES[style]))}
          >
            {oneLine(span.text)}
          </span>
        )) ?? oneLine(text)}
      </span>
    </span>
  );
}

const oneLine = (text: string) => text.slice(0, MAX_CHARS).replace(/\r?\n/g, " ");

function Image({ image, height, isLine }: { image: PluginImage; height: number | string; isLine?: boolean }) {
  const address = `data:${image.mime};base64,${image.data}`;
  const picture = (
    <img
      alt=""
      src={address}
      draggable={false}
      style={{ height, width: isLine ? undefined : image.width }}
      className={clsx("max-w-full object-contain object-left", image.template && "invisible")}
    />
  );
  const mask = image.template ? `url("${address}") left / contain no-repeat` : undefined;
  return (
    <span style={{ mask }} className={clsx("max-w-full shrink-0", image.template && "bg-current")}>
      {picture}
    </span>
  );
}

// Draws a Mermaid diagram. It is shown as an image, so nothing in it can run, load or restyle the page.

import { useCallback, useSyncExternalStore } from "react";
import { onThemeChange } from "../../../kit/theme";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { svgAddress } from "../bytes";

const isLight = () => document.documentElement.dataset.theme === "light";

async function draw(source: string, light: boolean) {
  const { default: mermaid } = await import("mermaid");
  mermaid.initialize({ theme: light ? "default" : "dark", securityLevel: "strict" });
  const { svg, width, height } = await mermaid.render("diagram", source);
  return { src: svgAddress(svg), width, height };
}

export function Diagram({ source }: { source: string }) {
  const light = useSyncExternalStore(onThemeChange, isLight);
  const { data, error } = useQuery(useCallback(() => draw(source, light), [source, light]));
  if (data)
    return (
      <img data-diagram {...data} alt={t("viewers.diagram.name", { source })} draggable={false} className="mx-auto" />
    );
  return (
    <div className="select-text">
      <pre className="overflow-x-auto text-sm text-muted">{source}</pre>
      {error && (
        <p className="mt-1 text-sm text-danger">
          {t("viewers.diagram.failed", { cause: error.message.split("\n")[0]! })}
        </p>
      )}
    </div>
  );
}

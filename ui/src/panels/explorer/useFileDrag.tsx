// Drags a file from the explorer onto the canvas or a chat. It follows the pointer itself, since the desktop window
// keeps the system's drags from the page.

import { useReactFlow } from "@xyflow/react";
import { FileText } from "lucide-react";
import { type PointerEvent as Press, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { CANVAS_ID } from "../../canvas/camera";
import type { Point } from "../../canvas/geometry";
import { baseName } from "../../kit/paths";
import { attempt } from "../../kit/toasts";
import { chatAt, takePaths, useDropChat } from "../../nodes/chat/composer/intake";
import { openFile } from "../../nodes/file/open";

/** A press that moves less far is a click. */
const SLACK = 5;

const isOverCanvas = ({ x, y }: Point) => document.elementsFromPoint(x, y).some(({ id }) => id === CANVAS_ID);

/** `start` takes a row's `pointerdown`, and `ghost` shows what is being dragged. */
export function useFileDrag() {
  const flow = useReactFlow();
  const [dragged, setDragged] = useState<Point & { path: string }>();
  const gesture = useRef<AbortController>(undefined);
  useEffect(() => () => gesture.current?.abort(), []);

  function end() {
    gesture.current?.abort();
    setDragged(undefined);
    useDropChat.setState(undefined, true);
  }

  function start({ button, clientX, clientY }: Press, path: string) {
    if (button !== 0) return;
    end();
    gesture.current = new AbortController();
    const options = { capture: true, signal: gesture.current.signal };
    let isDragging = false;

    function move({ x, y }: PointerEvent) {
      isDragging ||= Math.hypot(x - clientX, y - clientY) > SLACK;
      if (!isDragging) return;
      setDragged({ x, y, path });
      useDropChat.setState(chatAt({ x, y }), true);
    }
    function drop({ x, y }: PointerEvent) {
      end();
      if (!isDragging || !isOverCanvas({ x, y })) return;
      const chat = chatAt({ x, y });
      attempt(chat ? takePaths(chat, [path]) : openFile(path, undefined, { at: flow.screenToFlowPosition({ x, y }) }));
    }
    function cancel(event: KeyboardEvent) {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      end();
    }
    window.addEventListener("pointermove", move, options);
    window.addEventListener("pointerup", drop, options);
    window.addEventListener("pointercancel", end, options);
    window.addEventListener("keydown", cancel, options);
  }

  const ghost =
    dragged &&
    createPortal(
      <div aria-hidden data-dragged-file className="fixed inset-0 z-50 cursor-grabbing">
        <div
          style={{ left: dragged.x + 12, top: dragged.y + 8 }}
          className="floating absolute flex max-w-72 items-center gap-1.5 px-2 py-1"
        >
          <FileText size={14} className="text-file" />
          <span dir="auto" className="truncate">
            {baseName(dragged.path)}
          </span>
        </div>
      </div>,
      document.body,
    );
  return { start, ghost };
}

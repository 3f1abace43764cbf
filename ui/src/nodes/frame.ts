// What a node's component hands to the frame around it, and how a place other than the canvas supplies that frame.

import { type ComponentType, createContext, type ReactNode } from "react";
import type { HeaderProps } from "./NodeHeader";

export interface FrameProps extends HeaderProps {
  /** The line of content that the card shows. */
  summary: ReactNode;
  /** What the card shows largest, from however far. */
  headline?: ReactNode;
  /** What the card says when there is no `status`, for a state that the header shows as a control. */
  cardStatus?: string;
  /** Mounted only while the node is on screen at a readable size. */
  children: ReactNode;
}

export const OtherFrame = createContext<{ Frame: ComponentType<FrameProps> } | undefined>(undefined);

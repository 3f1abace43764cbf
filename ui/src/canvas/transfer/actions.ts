// The actions that carry nodes in and out of the canvas.

import type { Action } from "../../kit/Menu";

export const transferActions = (): Action[] => [];

// The actions that arrange the canvas.

import type { Action } from "../../kit/Menu";

export const arrangeActions = (): Action[] => [];

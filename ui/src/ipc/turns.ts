// Counts the news of agents' turns, so that a list of them knows when to load again.

import { create } from "zustand";

export const useTurnNews = create(() => 0);

export const announceTurns = () => useTurnNews.setState((count) => count + 1, true);

// Builds the UI, and runs its unit tests.

import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: "ui",
  plugins: [react(), tailwindcss()],
  clearScreen: false,
  server: { port: 1420, strictPort: true },
  build: {
    // The files are embedded in the program, so a large chunk costs no download.
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    // Libraries mark their modules "use client", which means nothing without a server.
    rolldownOptions: {
      onLog: (level, log, next) => log.code !== "MODULE_LEVEL_DIRECTIVE" && next(level, log),
      // A language is one request, however many files it is written in.
      output: {
        codeSplitting: {
          groups: [
            { debugName: "languages", name: (id) => /locales[\\/]([\w-]+)[\\/]\w+\.json/.exec(id)?.[1] ?? null },
          ],
        },
      },
    },
  },
});

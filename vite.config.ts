// Builds the UI, and runs its unit tests.

import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  root: "ui",
  plugins: [react(), tailwindcss()],
  clearScreen: false,
  server: { port: 1420, strictPort: true },
  // The files are embedded in the program, so a large chunk costs no download.
  build: { chunkSizeWarningLimit: 1500, reportCompressedSize: false },
});

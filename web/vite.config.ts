import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the page live in any folder of any site.
  base: "./",
  build: { target: "es2022", assetsInlineLimit: (path) => path.endsWith(".png") },
  worker: { format: "es" },
});

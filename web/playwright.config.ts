import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tools/chromium.js";

async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}

// Each test process reads this file again, and inherits the port.
process.env.PLAYGROUND_PORT ??= await freePort();
const port = process.env.PLAYGROUND_PORT;
// The page is served from a folder, as it is on GitHub Pages.
const url = `http://127.0.0.1:${port}/folder/`;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 600_000,
  expect: { timeout: 180_000 },
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 180_000,
    launchOptions,
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base /folder/`,
    url,
    timeout: 180_000,
  },
});

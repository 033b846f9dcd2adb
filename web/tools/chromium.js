import { execFileSync } from "node:child_process";

const onPath = () => execFileSync("sh", ["-c", "command -v chromium || true"], { encoding: "utf8" }).trim();

/** Starts the browser that `CHROMIUM` names, or the one on the path, or else Playwright's own. */
export const launchOptions = { executablePath: process.env.CHROMIUM || onPath() || undefined };

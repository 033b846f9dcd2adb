/** Prints the figures of docs/playground.md, and takes the README's picture of the page. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";
import { compressedBytes } from "./size.js";

const RUNS = 9;

/** A first visit in a new browser, so that nothing is cached or compiled yet. */
async function visit(url, use) {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ viewport: { width: 1440, height: 880 } });
  await page.goto(url);
  return use(page).finally(() => browser.close());
}

async function timePage(page) {
  const isHealing = () =>
    document.querySelector(".title")?.textContent.startsWith("Sweep") && performance.now();
  const healing = (await (await page.waitForFunction(isHealing)).jsonValue()) / 1000;
  const [, training] = (await page.textContent("#summary")).match(/Trained in ([\d.]+)/);
  return { healing, training: Number(training) };
}

function timeProgram() {
  const folder = mkdtempSync(join(tmpdir(), "sparsefield-"));
  const args = ["train", "../images", "--threads", "1", "--json", "-o", join(folder, "photos.sfm")];
  const { seconds } = JSON.parse(execFileSync("../target/release/sparsefield", args));
  rmSync(folder, { recursive: true });
  return seconds;
}

async function photograph(page) {
  await page.getByRole("button", { name: "Replay" }).waitFor();
  await page.getByRole("button", { name: "Sweep 2" }).click();
  await page
    .locator(".easel")
    .first()
    .hover({ position: { x: 300, y: 220 } });
  await page.locator("#vote").waitFor();
  await page.screenshot({ path: "../docs/playground.png", clip: { x: 0, y: 0, width: 1440, height: 805 } });
}

const server = await preview();
const [url] = server.resolvedUrls.local;
const runs = [];
for (let run = 0; run < RUNS; run++) runs.push({ ...(await visit(url, timePage)), native: timeProgram() });
await visit(`${url}#seed=1`, photograph);
await server.close();

console.log(`${compressedBytes()} bytes compressed`);
for (const figure of ["healing", "training", "native"]) {
  const seconds = runs.map((run) => run[figure]).sort((a, b) => a - b);
  console.log(`${figure}: best ${seconds[0].toFixed(3)} s, median ${seconds[RUNS >> 1].toFixed(3)} s`);
}

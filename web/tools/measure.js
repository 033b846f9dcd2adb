/** Prints the figures of docs/playground.md, and takes the README's picture of the page. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";
import { compressedBytes } from "./size.js";

const PROGRAM = process.env.SPARSEFIELD_PROGRAM ?? "../target/release/sparsefield";
const RUNS = 9;
/** A browser that has just started is busy with itself. */
const SETTLE_MS = 2000;

const server = await preview();
const [url] = server.resolvedUrls.local;

/** A first visit in a new browser, so that nothing is cached or compiled yet. */
async function visit(use) {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ viewport: { width: 1440, height: 880 } });
  await page.waitForTimeout(SETTLE_MS);
  return use(page).finally(() => browser.close());
}

/** The seconds that the page shows for its last training. */
async function trainingTime(page) {
  return Number((await page.textContent("#summary")).match(/Trained\sin\s([\d.]+)/)[1]);
}

async function timePage(page) {
  await page.goto(url);
  const isHealing = () =>
    document.querySelector(".title")?.textContent.startsWith("Sweep") && performance.now();
  const healing = (await (await page.waitForFunction(isHealing)).jsonValue()) / 1000;
  const training = await trainingTime(page);
  // Asking for the links that it chose makes it do the same work again.
  await page.goto(`${url}#links=7`);
  await page.waitForTimeout(SETTLE_MS);
  return { healing, training, trainingAgain: await trainingTime(page) };
}

function timeProgram() {
  const folder = mkdtempSync(join(tmpdir(), "sparsefield-"));
  const args = ["train", "../images", "--threads", "1", "--json", "-o", join(folder, "photos.sfm")];
  const { seconds } = JSON.parse(execFileSync(PROGRAM, args));
  rmSync(folder, { recursive: true });
  return seconds;
}

async function photograph(page) {
  await page.goto(`${url}#seed=1`);
  await page.getByRole("button", { name: "Replay" }).waitFor();
  await page.getByRole("button", { name: "Sweep 2" }).click();
  await page
    .locator(".easel")
    .first()
    .hover({ position: { x: 300, y: 220 } });
  await page.locator("#vote").waitFor();
  await page.screenshot({ path: "../docs/playground.png", clip: { x: 0, y: 0, width: 1440, height: 805 } });
}

const runs = [];
for (let run = 0; run < RUNS; run++) runs.push({ ...(await visit(timePage)), native: timeProgram() });
await visit(photograph);
await server.close();

console.log(`${compressedBytes()} bytes compressed`);
for (const figure of ["healing", "training", "trainingAgain", "native"]) {
  const seconds = runs.map((run) => run[figure]).sort((a, b) => a - b);
  console.log(`${figure}: best ${seconds[0].toFixed(3)} s, median ${seconds[RUNS >> 1].toFixed(3)} s`);
}

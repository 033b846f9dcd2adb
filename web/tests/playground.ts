/** The page as a visitor uses it, and the program to hold it to. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export const ROOT = join(import.meta.dirname, "../..");
export const PHOTOS = join(ROOT, "images");
export const COLOUR_PHOTOS = join(ROOT, "samples/colour");
export const LETTERS = ["a", "b", "c"].map((letter) => join(ROOT, `samples/letters/${letter}.png`));
export const WIRINGS = ["learned", "random", "dense"];
const PROGRAM =
  process.env.SPARSEFIELD_PROGRAM ??
  join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/sparsefield");

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export function upload(name: string, content: Buffer | string): Upload {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

export function drawing(number: number, name = `${number}.png`): Upload {
  return upload(name, readFileSync(join(ROOT, `samples/drawings/${number}.png`)));
}

export function program(...args: string[]): string {
  return execFileSync(PROGRAM, args, { encoding: "utf8", stdio: "pipe" });
}

/** Runs the program, and gives the path of the file that it wrote. */
export function made(name: string, ...args: string[]): string {
  const path = test.info().outputPath(name);
  program(...args, "-o", path);
  return path;
}

/** The RGBA bytes of a canvas. */
export async function pixelsOf(canvas: Locator): Promise<Buffer> {
  const text = await canvas.evaluate((element: HTMLCanvasElement) => {
    const { data } = element.getContext("2d").getImageData(0, 0, element.width, element.height);
    return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
  });
  return Buffer.from(text, "base64");
}

export function differing(a: Buffer, b: Buffer): number {
  const others = new Uint32Array(Uint8Array.from(b).buffer);
  return new Uint32Array(Uint8Array.from(a).buffer).filter((pixel, at) => pixel !== others[at]).length;
}

export class Playground {
  constructor(readonly page: Page) {}

  panel = (wiring = "learned") => this.page.locator(`.panel[data-wiring=${wiring}]`);
  title = (wiring?: string) => this.panel(wiring).locator(".title");
  easel = (wiring?: string) => this.panel(wiring).locator(".easel");
  shown = (wiring?: string) => pixelsOf(this.easel(wiring).locator("canvas").first());
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  slider = (name: string) => this.page.getByRole("slider", { name, exact: true });
  pick = (name: string) => this.page.getByRole("radio", { name, exact: true }).check();
  stored = (name: string) => pixelsOf(this.button(name).locator("canvas"));
  tiles = () => this.page.locator("#gallery .tile");
  alert = () => this.page.getByRole("alert");

  /** Opens the page and waits for its first recall to end. Any setting keeps the tour from starting. */
  async open(settings = "seed=1"): Promise<void> {
    await this.page.goto(`./#${settings}`);
    await this.ended();
  }

  async ended(): Promise<void> {
    await expect(this.button("Replay")).toBeVisible();
  }

  /** Pauses on the cue, where every later cue also waits. */
  async rewind(): Promise<void> {
    await this.slider("Sweep").fill("0");
    await expect(this.title()).toHaveText("Cue");
  }

  /** Plays a waiting cue to its end, once it has been recalled. */
  async finish(): Promise<void> {
    await expect(this.slider("Sweep")).not.toHaveAttribute("max", "0");
    await this.slider("Sweep").press("End");
    await this.ended();
  }

  /** The pixels in which the picture on show differs from a stored one. */
  async distanceFrom(name: string, wiring?: string): Promise<number> {
    return differing(await this.shown(wiring), await this.stored(name));
  }

  /** Drags the mouse through points given as shares of an element's sides. */
  async drag(over: Locator, ...points: [number, number][]): Promise<void> {
    const { x, y, width, height } = await over.boundingBox();
    for (const [index, [across, down]] of points.entries()) {
      await this.page.mouse.move(x + across * width, y + down * height);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  async choose(button: string, files: string | Upload | Upload[]): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(files);
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path());
  }

  /** Checks that the page's model has the bytes of a file. */
  async expectModel(path: string): Promise<void> {
    expect((await this.download("Model")).equals(readFileSync(path)), `the bytes of ${path}`).toBe(true);
  }
}

/** Every test also fails on an error in the console, and on a request to another site. */
export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => {
      if (!request.url().replace("blob:", "").startsWith(new URL(baseURL).origin)) faults.push(request.url());
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

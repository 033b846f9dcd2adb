import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COLOUR_PHOTOS, differing, expect, made, pixelsOf, ROOT, test, upload, WIRINGS } from "./playground";

function shades(pixels: Buffer): { count: number; areGrey: boolean } {
  const all = [...new Set(new Uint32Array(Uint8Array.from(pixels).buffer))];
  return {
    count: all.length,
    areGrey: all.every((pixel) => (pixel & 0xffffff) === (pixel & 0xff) * 0x010101),
  };
}

for (const tones of ["Grey", "Colour"]) {
  test(`${tones} photos heal, in a model with the program's bytes`, async ({ playground }) => {
    await playground.open("noise=15&picture=rocket");
    await playground.pick(tones);
    await expect(playground.title()).toHaveText("Recalled rocket");
    const { count, areGrey } = shades(await playground.shown());
    expect(count).toBeGreaterThan(100);
    expect(areGrey).toBe(tones === "Grey");
    const native = made("photos.sfm", "train", COLOUR_PHOTOS, "--tones", tones.toLowerCase());
    await playground.expectModel(native);
  });

  test(`${tones} photos are compared, and all three networks undo one shift and turn`, async ({
    page,
    playground,
  }) => {
    await playground.open("noise=5&picture=coffee");
    const options = ["--tones", tones.toLowerCase(), "--size", "48"];
    await playground.choose("Open", made("small.sfm", "train", COLOUR_PHOTOS, ...options));
    await expect(playground.button("rocket")).toBeVisible();
    await playground.pick("Compare");
    for (const wiring of WIRINGS) await expect(playground.panel(wiring)).toContainText("of 7 survive");
    await expect(playground.title()).toHaveText("Recalled coffee");
    await playground.ended();
    for (const wiring of WIRINGS) {
      const wrong = await playground.distanceFrom("coffee", wiring);
      const story = wrong === 0 ? "Every pixel is right" : `${wrong.toLocaleString("en")} pixel`;
      await expect(playground.panel(wiring)).toContainText(story);
    }
    await playground.easel("dense").hover();
    await expect(page.locator("#vote-note")).toContainText(`${tones === "Grey" ? 8 : 24} neurons`);

    await playground.slider("Shift").fill("4");
    await playground.slider("Turn").fill("10");
    await expect(async () => {
      await playground.slider("Sweep").fill("1", { timeout: 1000 });
      for (const wiring of WIRINGS) {
        const found = /Found at \(4, 0\), turned (9|10|11)°/;
        await expect(playground.panel(wiring)).toContainText(found, { timeout: 1000 });
      }
    }).toPass();
    await playground.finish();
    await expect(playground.title()).toHaveText("Recalled coffee");
    expect(await playground.distanceFrom("coffee")).toBe(0);
  });
}

test("a picture stored in two tones gets its colours back", async ({ page, playground }) => {
  await playground.open("noise=10");
  await playground.choose("Open", made("small.sfm", "train", join(ROOT, "images/horse.png"), "--size", "48"));
  await expect(playground.tiles()).toHaveCount(1);
  await playground.choose("Add", upload("mine.png", readFileSync(join(COLOUR_PHOTOS, "coffee.png"))));
  await expect(playground.title()).toHaveText("Recalled mine");
  expect(shades(await playground.stored("mine")).count).toBe(2);
  await playground.pick("Colour");
  await expect(page.locator("#summary")).toContainText("55,296 neurons");
  expect(shades(await playground.stored("mine")).areGrey).toBe(false);
});

test("a colour model opens, and takes a drawing in colour", async ({ page, playground }) => {
  await playground.open("noise=10&radius=4");
  await playground.choose(
    "Open",
    made("small.sfm", "train", COLOUR_PHOTOS, "--tones", "colour", "--size", "48"),
  );
  await expect(page.getByRole("radio", { name: "Colour" })).toBeChecked();
  await expect(playground.button("rocket")).toBeVisible();
  const rocket = await playground.stored("rocket");
  await playground.button("Draw").click();
  await playground.pick("Paint");
  await page.locator("input[type=color]").fill("#12ab34");
  const pad = page.locator("#sketch canvas");
  await playground.drag(pad, [0.2, 0.2], [0.8, 0.8]);
  const drawn = await pixelsOf(pad);
  expect(drawn.includes(Buffer.from("12ab34ff", "hex"))).toBe(true);
  await playground.button("Store").click();
  expect(differing(await playground.stored("drawing"), drawn)).toBe(0);
  expect(differing(await playground.stored("rocket"), rocket)).toBe(0);
});

test("a result whose wrong shades are too faint to see is almost its picture", async ({ playground }) => {
  const options = ["--tones", "grey", "--size", "32", "--rule", "paper", "--links", "12"];
  await playground.open("noise=10&picture=rocket");
  await playground.choose("Open", made("weak.sfm", "train", COLOUR_PHOTOS, ...options));
  await expect(playground.title()).toHaveText("Almost rocket");
  expect(await playground.distanceFrom("rocket")).toBeGreaterThan(0.05 * 32 * 32);
  await playground.button("astronaut").click();
  await expect(playground.title()).toHaveText("No stored picture");
});

test("a long search for a pose gives way to the next cue", async ({ page, playground }) => {
  await page.goto("./#tones=grey&picture=rocket&noise=100&turn=15");
  await expect(playground.button("rocket")).toBeVisible();
  await expect(page.locator("#progress:has(progress[value])")).toContainText("Finding the shift and turn");
  const replaced = page.waitForEvent("worker");
  await page.goto("./#tones=grey&picture=rocket&noise=10");
  await replaced;
  await expect(playground.title()).toHaveText("Recalled rocket");
});

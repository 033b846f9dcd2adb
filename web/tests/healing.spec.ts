import { join } from "node:path";
import { compressedBytes } from "../tools/size.js";
import { differing, expect, made, PHOTOS, pixelsOf, program, test } from "./playground";

test("the whole page is under 1.5 MB compressed", () => {
  expect(compressedBytes()).toBeLessThan(1_500_000);
});

test("it opens healing a photo, sweep by sweep, and goes on to the next", async ({ page, playground }) => {
  const titles = new Set<string>();
  await page.exposeFunction("note", (title: string) => titles.add(title));
  await page.addInitScript(() => {
    const note = () => window.note(document.querySelector(".panel .title")?.textContent);
    new MutationObserver(note).observe(document, { subtree: true, childList: true });
  });
  await page.goto("./");
  await expect(playground.tiles()).toHaveCount(7);
  const story = ["Cue", "Sweep 1", "Sweep 2", "Recalled cat", "Recalled coffee"];
  await expect.poll(() => [...titles].filter((title) => story.includes(title))).toEqual(story);
});

test("recall pauses, steps both ways and plays on", async ({ page, playground }) => {
  await page.clock.install();
  await playground.open();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await playground.button("Replay").click();
  await playground.button("Pause").click();
  await page.clock.runFor(60_000);
  await expect(playground.title()).toHaveText("Cue");
  const wrong = await playground.distanceFrom("cat");
  await expect(playground.panel()).toContainText(`${wrong.toLocaleString("en")} pixels from cat`);

  await playground.button("Step").click();
  await expect(playground.title()).toHaveText("Sweep 1");
  expect(await playground.distanceFrom("cat")).toBeLessThan(wrong);
  await playground.button("Step back").click();
  expect(await playground.distanceFrom("cat")).toBe(wrong);

  await playground.button("Play").click();
  await page.clock.runFor(60_000);
  await expect(playground.title()).toHaveText("Recalled cat");
  expect(await playground.distanceFrom("cat")).toBe(0);
});

test("a failed recall ends as the program's does, and its errors can be marked", async ({
  page,
  playground,
}) => {
  const model = made("weak.sfm", "train", PHOTOS, "--rule", "paper", "--links", "7");
  const cue = made("cue.png", "degrade", join(PHOTOS, "cat.png"), "--flip", "0.3");
  const [{ nearest, distance, sweeps }] = JSON.parse(program("recall", model, cue, "--json")).results;
  expect(distance).toBeGreaterThan(1);

  await playground.open();
  await playground.choose("Open", model);
  await expect(page.getByText("Opened weak.sfm.")).toBeVisible();
  await playground.choose("Try a file", cue);
  const gap = `${distance.toLocaleString("en")} pixels from ${nearest}`;
  await expect(playground.panel()).toContainText(new RegExp(`${gap}\\. .* ${sweeps} sweeps`));
  expect(await playground.distanceFrom(nearest)).toBe(distance);

  await page.getByLabel("Errors").check();
  const marks = await pixelsOf(playground.panel().locator(".marks"));
  expect(differing(marks, Buffer.alloc(marks.length))).toBe(distance);
});

test("a cue that shows nothing of its picture is not called a success", async ({ playground }) => {
  await playground.open("noise=100");
  await expect(playground.panel().locator(".verdict")).toHaveAttribute("data-mood", "bad");
  await expect(playground.title()).toHaveText(/The negative of|No stored picture|Mistaken for/);
});

for (const [slider, value] of Object.entries({ Noise: 20, Erase: 30, Cover: 25, Shift: 7, Turn: -12 })) {
  test(`the slider ${slider} damages the picture, which comes back`, async ({ playground }) => {
    await playground.open("noise=0&picture=camera");
    await playground.rewind();
    expect(await playground.distanceFrom("camera")).toBe(0);
    await playground.slider(slider).fill(String(value));
    await expect.poll(() => playground.distanceFrom("camera")).toBeGreaterThan(300);
    await playground.finish();
    await expect(playground.title()).toHaveText("Recalled camera");
    expect(await playground.distanceFrom("camera")).toBe(0);
  });
}

test("the page says where it found a shifted picture, unless told not to look", async ({
  page,
  playground,
}) => {
  await playground.open("noise=0&shift=9");
  await playground.slider("Sweep").fill("1");
  await expect(playground.title()).toHaveText("Upright");
  await expect(playground.panel()).toContainText("Found at (9, 0), turned 0°.");
  await page.getByLabel("Undo shift and turn first").uncheck();
  await expect(page.locator("#film button").nth(1)).toHaveText("Sweep 1");
});

for (const brush of ["Black", "White", "Noise"]) {
  test(`a stroke of the brush ${brush} heals`, async ({ playground }) => {
    await playground.open("noise=0");
    await playground.rewind();
    await playground.pick(brush);
    await playground.drag(playground.easel(), [0.1, 0.3], [0.9, 0.4], [0.4, 0.9]);
    await expect(playground.panel()).toContainText(/[\d,]{3,} pixels from cat/);
    await playground.finish();
    await expect(playground.title()).toHaveText("Recalled cat");
    expect(await playground.distanceFrom("cat")).toBe(0);
  });
}

test("the keyboard chooses a picture, paints on it and inspects it", async ({ page, playground }) => {
  await playground.open("noise=0&brush=white");
  await playground.rewind();
  await playground.button("horse").press("Enter");
  await expect(playground.panel()).toContainText("0 pixels from horse");
  await playground.easel().press("ArrowUp");
  await expect(page.locator("#vote-title")).toHaveText("Pixel 64, 60");
  await playground.easel().press("Space");
  await expect(playground.panel()).toContainText(/[1-9]\d+ pixels from horse/);
});

test("pointing at a pixel shows its links, whose votes decide the next sweep", async ({
  page,
  playground,
}) => {
  await playground.open();
  await playground.rewind();
  const cue = await playground.shown();
  const { width } = await playground.easel().boundingBox();
  await playground.easel().hover({ position: { x: (40.5 * width) / 128, y: (70.5 * width) / 128 } });
  await expect(page.locator("#vote-title")).toHaveText("Pixel 40, 70");

  const links = await page.locator(".wires .link").evaluateAll((lines: SVGLineElement[]) =>
    lines.map(({ x1, y1, classList }) => ({
      pixel: 128 * y1.baseVal.value + x1.baseVal.value,
      sign: classList[1],
    })),
  );
  const numbers = async (selector: string) =>
    (await page.locator(selector).allTextContents()).map((text) => Number(text.replace("−", "-")));
  const [weights, [total, bias, ...votes]] = [
    await numbers("#vote-sum em"),
    (await numbers("#vote-sum b")).reverse(),
  ];
  await expect(page.locator("#summary")).toContainText(`with ${links.length} links`);
  expect(links.map(({ sign }) => sign)).toEqual(
    weights.map((weight) => ["minus", "zero", "plus"][Math.sign(weight) + 1]),
  );
  const heard = links.map(({ pixel }, link) => (cue[4 * pixel] === 0 ? weights[link] : 0 - weights[link]));
  expect(votes.reverse()).toEqual(heard);
  expect(total).toBe(heard.reduce((sum, vote) => sum + vote, bias));
  await expect(page.locator("#vote-result")).toContainText(total >= 0 ? "dark" : "light");

  await playground.button("Step").click();
  expect((await playground.shown())[4 * (128 * 70 + 40)]).toBe(total >= 0 ? 0 : 255);
  await expect(page.locator(".wires .link")).toHaveCount(0);
});

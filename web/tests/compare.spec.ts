import { differing, expect, LETTERS, made, test, WIRINGS } from "./playground";

test("one cue runs in three networks, and each is judged", async ({ page, playground }) => {
  await playground.open("noise=20");
  await playground.rewind();
  await playground.pick("Compare");
  for (const wiring of WIRINGS) await expect(playground.panel(wiring)).toContainText("pixels from cat");
  const [cue, ...others] = await Promise.all(WIRINGS.map(playground.shown));
  expect(others.map((other) => differing(cue, other))).toEqual([0, 0]);

  await playground.finish();
  await expect(playground.title("learned")).toHaveText("Recalled cat");
  await expect(playground.panel("learned")).toContainText("7 of 7 survive");
  const wrong = await playground.distanceFrom("cat", "random");
  expect(wrong).toBeGreaterThan(1);
  await expect(playground.panel("random")).toContainText(`${wrong.toLocaleString("en")} pixels from cat`);
  await expect(playground.panel("dense")).toContainText(/[0-6] of 7 survive/);

  await playground.easel("dense").hover();
  await expect(page.locator("#vote-links")).toHaveText("16,383 links");
});

test("a memory fails with too few links or too many pictures", async ({ page, playground }) => {
  const census = page.locator("#census");
  await playground.open("noise=20&links=5");
  await expect(page.locator("#summary")).toContainText("5 links");
  await expect(census).toContainText(/[5-7] of 7 survive/);
  await playground.slider("Links").fill("1");
  await expect(census).toContainText("0 of 7 survive");
  await expect(page.locator("#gallery .lost")).toHaveCount(7);
  await playground.slider("Links").fill("3");
  await expect(census).toContainText(/[1-7] of 7 survive/);
  await playground.slider("Drawings").fill("20");
  await expect(census).toContainText(/^\d of 27 survive/);
});

test("an opened model whose wiring was not learned is not called so", async ({ playground }) => {
  await playground.open("view=compare");
  await expect(playground.panel().locator(".name")).toHaveText("Learned wiring");
  await playground.choose("Open", made("paper.sfm", "train", ...LETTERS, "--size", "32", "--rule", "paper"));
  await expect(playground.panel().locator(".name")).toHaveText("Fixed wiring");
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { drawing, expect, LETTERS, made, PHOTOS, ROOT, test, upload } from "./playground";

test("the page's model of the photos has the program's bytes", async ({ playground }) => {
  await playground.open();
  await playground.expectModel(made("photos.sfm", "train", PHOTOS));
});

test("so does one of more pictures, with too few links", async ({ playground }) => {
  await playground.open("links=5&drawings=10");
  await expect(playground.tiles()).toHaveCount(17);
  const drawings = Array.from({ length: 10 }, (_, number) => join(ROOT, `samples/drawings/00${number}.png`));
  await playground.expectModel(made("more.sfm", "train", PHOTOS, ...drawings, "--links", "5"));
});

test("the program's model opens, and survives a reload", async ({ page, playground }) => {
  const path = made("letters.sfm", "train", ...LETTERS, "--size", "48x32", "--seed", "5");
  await playground.open("noise=10");
  await playground.choose("Open", path);
  await expect(playground.title()).toHaveText("Recalled a");
  await page.reload();
  await expect(page.locator("#summary")).toContainText("1,536 neurons");
  await playground.expectModel(path);
});

test("a bare model recalls from its links alone, and cannot be changed", async ({ page, playground }) => {
  await playground.open();
  await playground.choose("Open", made("bare.sfm", "train", ...LETTERS, "--bare"));
  await expect(page.locator("#bare")).toBeVisible();
  await playground.choose("Try a file", made("cue.png", "degrade", LETTERS[1], "--flip", "0.2"));
  await expect(playground.title()).toHaveText("Recalled b");
  await playground.slider("Links").fill("20");
  await expect(playground.alert()).toContainText("without its pictures");
  await expect(playground.slider("Links")).toHaveValue("0");
});

test("opening a model can be undone", async ({ playground }) => {
  await playground.open();
  await playground.choose("Open", made("letters.sfm", "train", ...LETTERS));
  await expect(playground.tiles()).toHaveCount(3);
  await playground.button("Undo").click();
  await expect(playground.tiles()).toHaveCount(7);
});

test("a wrong, damaged or too large model is refused, and the memory stays", async ({ playground }) => {
  await playground.open();
  const model = await playground.download("Model");
  const flipped = Buffer.from(model);
  flipped[5000] ^= 1;
  const wide = made("wide.sfm", "train", ...LETTERS, "--size", "600x8");
  const many = [join(ROOT, "samples/drawings"), PHOTOS, "--size", "8", "--rule", "hebb"];
  for (const [file, message] of [
    [drawing(150, "picture.sfm"), /^picture.sfm: not a sparsefield/],
    [upload("cut.sfm", model.subarray(0, 9000)), /^cut.sfm: truncated or damaged/],
    [upload("flipped.sfm", flipped), /^flipped.sfm: damaged/],
    [wide, /^wide.sfm: it is 600x8, and this page shows pictures up to 512/],
    [made("many.sfm", "train", ...many), /^many.sfm: it stores \d+ pictures, and this page shows up to 200/],
  ] as const) {
    await playground.choose("Open", file);
    await expect(playground.alert().last()).toHaveText(message);
  }
  expect((await playground.download("Model")).equals(model)).toBe(true);
});

test("the page's Verilog is the program's", async ({ playground }) => {
  await playground.open();
  const native = readFileSync(made("photos.v", "export", made("photos.sfm", "train", PHOTOS)));
  expect((await playground.download("Verilog")).equals(native)).toBe(true);
});

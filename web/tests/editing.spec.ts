import { readFileSync } from "node:fs";
import { join } from "node:path";
import { drawing, expect, LETTERS, made, ROOT, test, upload } from "./playground";

const DRAWING = join(ROOT, "samples/drawings/150.png");
const LIMITED = ["--size", "48x32", "--max-length", "9", "--seed", "18446744073709551557"];

for (const [kind, ...options] of [
  ["short links", ...LIMITED],
  ["the paper's rule", "--size", "32", "--rule", "paper", "--links", "12"],
  ["four bits of grey", "--size", "32", "--tones", "grey", "--bits", "4"],
]) {
  test(`an opened model with ${kind} is edited as the program edits it, across reloads`, async ({
    page,
    playground,
  }) => {
    const opened = made("opened.sfm", "train", ...LETTERS, ...options);
    await playground.open("noise=10");
    await playground.choose("Open", opened);
    await expect(playground.tiles()).toHaveCount(3);
    await page.reload();
    await expect(playground.tiles()).toHaveCount(3);

    await playground.choose("Add", DRAWING);
    await expect(playground.tiles()).toHaveCount(4);
    const added = made("added.sfm", "add", opened, DRAWING);
    await playground.expectModel(added);

    await page.reload();
    await playground.button("Remove b").press("Enter");
    await expect(playground.tiles()).toHaveCount(3);
    await playground.expectModel(made("removed.sfm", "remove", added, "b"));
    await playground.button("Undo").click();
    await expect(playground.tiles()).toHaveCount(4);
    await playground.expectModel(added);
  });
}

test("an opened model passes over a picture that it has, and renames a namesake", async ({
  page,
  playground,
}) => {
  await playground.open("noise=10");
  await playground.choose("Open", made("opened.sfm", "train", ...LETTERS, "--size", "32"));
  await expect(playground.tiles()).toHaveCount(3);
  await playground.choose("Add", [upload("again.png", readFileSync(LETTERS[0])), drawing(150, "b.png")]);
  await expect(page.getByText("Left out 1 picture that the model has already.")).toBeVisible();
  await expect(playground.title()).toHaveText("Recalled b-2");
  await playground.button("Remove b-2").press("Enter");
  await expect(playground.tiles()).toHaveCount(3);
  await expect(playground.button("b")).toBeVisible();
});

test("other links train an opened model afresh with its saved settings, which can be undone", async ({
  page,
  playground,
}) => {
  const opened = made("opened.sfm", "train", ...LETTERS, ...LIMITED);
  await playground.open("noise=10");
  await playground.choose("Open", opened);
  await expect(playground.tiles()).toHaveCount(3);
  await page.reload();
  await expect(playground.tiles()).toHaveCount(3);
  await playground.slider("Links").fill("4");
  await expect(page.locator("#summary")).toContainText("4 links");
  await playground.expectModel(made("fresh.sfm", "train", ...LETTERS, ...LIMITED, "--links", "4"));
  await playground.button("Undo").click();
  await expect(page.locator("#summary")).not.toContainText("4 links");
  await playground.expectModel(opened);
});

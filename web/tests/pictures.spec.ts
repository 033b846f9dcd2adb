import { truncateSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { Page } from "@playwright/test";
import { differing, drawing, expect, Playground, pixelsOf, test, type Upload, upload } from "./playground";

function deliver(page: Page, how: "drop" | "paste", { name, buffer }: Upload): Promise<void> {
  return page.evaluate(
    ({ how, name, bytes }) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.from(bytes)], name));
      const event =
        how === "drop"
          ? new DragEvent(how, { dataTransfer: data, bubbles: true })
          : new ClipboardEvent(how, { clipboardData: data, bubbles: true });
      document.body.dispatchEvent(event);
    },
    { how, name, bytes: [...buffer] },
  );
}

/** A small PNG whose header claims this many pixels a side. */
function vast(side: number): Upload {
  const { buffer } = drawing(150);
  for (const at of [16, 20]) buffer.writeUInt32BE(side, at);
  buffer.writeUInt32BE(crc32(buffer.subarray(12, 29)), 29);
  return upload("vast.png", buffer);
}

test("pictures that are chosen, dropped and pasted are stored and recalled", async ({ page, playground }) => {
  await playground.open("noise=10");
  await playground.choose("Add", [drawing(150), drawing(151, "cat.png")]);
  await expect(playground.title()).toHaveText("Recalled cat-2");
  await deliver(page, "drop", drawing(152, "dropped.png"));
  await expect(playground.title()).toHaveText("Recalled dropped");
  await deliver(page, "paste", drawing(153, "pasted.png"));
  await expect(playground.title()).toHaveText("Recalled pasted");
  await expect(playground.tiles()).toHaveCount(11);
});

test("a drawing is stored as it was drawn", async ({ page, playground }) => {
  await playground.open("noise=10");
  await playground.button("Draw").click();
  const pad = page.locator("#sketch canvas");
  await playground.drag(pad, [0.2, 0.8], [0.5, 0.2], [0.8, 0.8], [0.2, 0.8]);
  const drawn = await pixelsOf(pad);
  expect(differing(drawn, Buffer.alloc(drawn.length, 255))).toBeGreaterThan(1000);
  await playground.button("Store").click();
  await expect(playground.title()).toHaveText("Recalled drawing");
  expect(differing(await playground.shown(), drawn)).toBe(0);
});

test("a removal can be undone, and the last picture stays", async ({ playground }) => {
  const remove = (name: string) => playground.button(`Remove ${name}`).press("Enter");
  await playground.open();
  await playground.button("cat").hover();
  await playground.button("Remove cat").click();
  await expect(playground.button("cat")).toHaveCount(0);
  await playground.button("Undo").click();
  await expect(playground.title()).toHaveText("Recalled cat");
  for (const name of ["astronaut", "camera", "cat", "coffee", "coins", "text"]) {
    await remove(name);
    await expect(playground.button(name)).toHaveCount(0);
  }
  await remove("horse");
  await expect(playground.alert()).toContainText("at least one picture");
  await expect(playground.title()).toHaveText("Recalled horse");
  await playground.button("Start again").click();
  await expect(playground.tiles()).toHaveCount(7);
});

test("work survives a reload, and a visit to the bare address", async ({ page, playground }) => {
  await playground.open("noise=10&links=9");
  await playground.choose("Add", drawing(150, "mine.png"));
  await expect(playground.title()).toHaveText("Recalled mine");
  await expect(page).toHaveURL(/picture=mine/);
  const model = await playground.download("Model");
  await page.reload();
  await expect(playground.title()).toHaveText("Recalled mine");
  await page.goto("./");
  await expect(playground.tiles()).toHaveCount(8);
  await expect(playground.slider("Links")).toHaveValue("9");
  expect((await playground.download("Model")).equals(model)).toBe(true);
});

test("two tabs do not lose each other's pictures", async ({ context, playground }) => {
  const other = new Playground(await context.newPage());
  await other.open();
  await playground.open();
  await playground.choose("Add", drawing(150));
  await expect(other.tiles()).toHaveCount(8);
  await other.choose("Add", drawing(151));
  await expect(playground.tiles()).toHaveCount(9);
});

test("wrong, damaged and huge files are refused in plain words, and the rest are stored", async ({
  playground,
}) => {
  await playground.open();
  const cut = upload("cut.png", drawing(150).buffer.subarray(0, 120));
  await playground.choose("Add", [upload("notes.txt", "Dear diary"), cut, vast(20_000), drawing(151)]);
  await expect(playground.tiles()).toHaveCount(8);
  const huge = test.info().outputPath("huge.png");
  writeFileSync(huge, "");
  truncateSync(huge, 33e6);
  await playground.choose("Add", huge);
  await expect(playground.alert()).toHaveText([
    /^notes.txt: cannot read this image: it is not PNG/,
    /^cut.png: cannot read this image/,
    /^vast.png: cannot read this image: it is 20000x20000, and the limit/,
    /^huge.png: it is over 32 MB/,
  ]);
  await playground.choose("Add", Array(93).fill(drawing(152)));
  await expect(playground.alert().last()).toContainText("up to 100 pictures");
  await expect(playground.tiles()).toHaveCount(8);
});

test("so is a picture too vast for its decoder to start on", async ({ playground }) => {
  await playground.open();
  await playground.choose("Add", vast(1_000_000));
  await expect(playground.alert()).toHaveText(/^vast.png: .* too many pixels; scale it down first$/);
  await expect(playground.tiles()).toHaveCount(7);
});

test("file names stay text", async ({ page, playground }) => {
  const name = "<img src=x class=planted onerror=alert(1)>";
  await playground.open("noise=10");
  await playground.choose("Add", [drawing(150, `${name}.png`), upload(`${name}.jpg`, "no picture")]);
  await expect(playground.title()).toHaveText(`Recalled ${name}`);
  await expect(playground.alert()).toContainText(name);
  await expect(page.locator(".planted")).toHaveCount(0);
});

test("long training shows its progress, and cancelling it loses nothing", async ({ page, playground }) => {
  await playground.open("links=13");
  await expect(page.locator("#summary")).toContainText("13 links");
  const model = await playground.download("Model");
  await playground.slider("Drawings").fill("100");
  await expect(page.locator("#progress:has(progress[value])")).toContainText("Storing 107 pictures");
  await playground.button("Cancel").click();
  await expect(playground.slider("Drawings")).toHaveValue("0");
  await expect(page.locator("#progress")).toBeHidden();
  expect((await playground.download("Model")).equals(model)).toBe(true);

  await playground.choose("Add", drawing(150));
  await expect(playground.tiles()).toHaveCount(8);
});

import type { Page } from "@playwright/test";
import { expect, pixelsOf, test } from "./playground";

const cell = (page: Page, number: number) =>
  page.getByRole("button", { name: `Neuron ${number}`, exact: true });

test("a noisy pattern settles, and its energy never rises", async ({ page, playground }) => {
  await page.goto("./#view=textbook");
  await playground.button("Pattern 2").click();
  await expect(page.locator("#outcome")).toHaveText("Settled in pattern 2");
  for (const number of [3, 12, 30]) await cell(page, number).click();
  await expect(page.locator("#outcome")).toHaveText("3 neurons would flip");
  await playground.button("Run").click();
  await expect(page.locator("#outcome")).toHaveText("Settled in pattern 2");
  await expect(page.locator("#steps")).toContainText("in 30 steps");
  const path = await page.locator("#chart .line").getAttribute("d");
  const depths = [...path.matchAll(/V([\d.]+)/g)].map(([, depth]) => Number(depth));
  expect(depths).toEqual(depths.toSorted((a, b) => a - b));
  expect(new Set(depths).size).toBe(4);

  await playground.button("Noise").click();
  await expect(page.locator("#outcome")).toContainText("would flip");
});

test("with one pattern, the weights, a step and the energy are the textbook's", async ({
  page,
  playground,
}) => {
  await page.goto("./#view=textbook&patterns=ffffffff00000000");
  await playground.button("Pattern 1").click();
  // Each of the 64 × 63 / 2 pairs is content.
  await expect(page.locator("#energy")).toHaveText("−2,016");
  const matrix = await pixelsOf(page.locator("#matrix canvas"));
  const sign = (at: number) => (matrix[at + 3] === 0 ? 0 : Math.sign(matrix[at + 2] - matrix[at]));
  const hebb = (row: number, column: number) => (row === column ? 0 : row < 32 === column < 32 ? 1 : -1);
  const places = Array.from({ length: 64 * 64 }, (_, place) => place);
  expect(places.map((place) => sign(4 * place))).toEqual(places.map((place) => hebb(place >> 6, place % 64)));

  await cell(page, 1).press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(page.locator("#energy")).toHaveText("−1,890");
  await playground.button("Step").click();
  await expect(page.locator("#field")).toHaveText("Neuron 2 hears +63, so it turns dark.");
  await playground.button("Step").click();
  await expect(cell(page, 2)).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator("#energy")).toHaveText("−2,016");
});

test("patterns are stored and removed, and live in the address", async ({ page, playground }) => {
  await page.goto("./#view=textbook&patterns=ffffffff00000000");
  await playground.button("Clear").click();
  await cell(page, 64).click();
  await expect(page.locator("#grid [aria-pressed=true]")).toHaveText([""]);
  await playground.button("Store the grid").click();
  await playground.button("Random").click();
  await expect(page.locator("#patterns .tile")).toHaveCount(3);
  await playground.button("Remove Pattern 1").press("Enter");
  await expect(page).toHaveURL(/patterns=0000000000000001\.[0-9a-f]{16}$/);
});

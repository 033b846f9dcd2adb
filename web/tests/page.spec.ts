import { expect, Playground, test } from "./playground";

test("the address carries the settings to another browser", async ({ page, browser, playground }) => {
  await playground.open();
  await playground.button("horse").click();
  await playground.slider("Noise").fill("22");
  await playground.button("Shuffle").click();
  await playground.slider("Links").fill("11");
  await expect(page).toHaveURL(/#picture=horse&noise=22&seed=2&links=11$/);

  const other = new Playground(await browser.newPage());
  await other.page.goto(page.url());
  for (const visit of [playground, other]) {
    await expect(visit.panel()).toContainText("11 links each");
    await expect(visit.title()).toHaveText("Recalled horse");
    await visit.slider("Sweep").press("Home");
  }
  await expect.poll(async () => (await other.shown()).equals(await playground.shown())).toBe(true);
  await other.page.close();
});

test("nonsense in the address is passed over", async ({ playground }) => {
  await playground.open("view=x&noise=abc&turn=900&picture=nobody&patterns=zz&tones=%00");
  await expect(playground.slider("Noise")).toHaveValue("35");
  await expect(playground.slider("Turn")).toHaveValue("20");
  await expect(playground.button("astronaut")).toHaveAttribute("aria-pressed", "true");
});

test("a link to a lesson takes effect in the open page, and keeps its theme", async ({
  page,
  playground,
}) => {
  await playground.open("theme=dark");
  await page.getByRole("link", { name: "three links" }).click();
  await expect(playground.panel("random")).toContainText("3 links each");
  await expect(playground.panel("random")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("the theme follows the system, and the button overrides it", async ({ page, playground }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.open();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(17, 18, 22)");
  await playground.button("Switch between light and dark").click();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(244, 243, 239)");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("every view fits the width", async ({ page, playground }) => {
    await playground.open();
    for (const view of ["Compare", "Textbook", "Heal"]) {
      await playground.pick(view);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
  });

  test("the picture stays in sight of the sliders, and a lesson returns to it", async ({
    page,
    playground,
  }) => {
    await playground.open();
    await playground.slider("Links").scrollIntoViewIfNeeded();
    await expect(playground.easel()).toBeInViewport({ ratio: 1 });
    await expect(playground.button("horse")).not.toBeInViewport();
    await page.getByRole("link", { name: "heavy noise" }).tap();
    await expect(playground.button("horse")).toBeInViewport({ ratio: 1 });
  });

  test("a finger paints without scrolling, and inspects", async ({ page, context, playground }) => {
    await playground.open("noise=0");
    await playground.rewind();
    const { x, y } = await playground.easel().boundingBox();
    const device = await context.newCDPSession(page);
    const touch = (type: string, ...touchPoints: { x: number; y: number }[]) =>
      device.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x: x + 250, y: y + 300 });
    await touch("touchMove", { x: x + 200, y: y + 50 });
    await touch("touchEnd");
    await expect(playground.panel()).toContainText(/[\d,]{3,} pixels from cat/);
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await playground.pick("Inspect");
    await playground.easel().tap();
    await expect(page.locator("#vote-result")).toBeVisible();
  });
});

test.describe("on a phone that lies on its side", () => {
  test.use({ viewport: { width: 667, height: 375 }, hasTouch: true, isMobile: true });

  test("the whole picture is in sight, beside the brushes", async ({ page, playground }) => {
    await playground.open();
    await expect(playground.easel()).toBeInViewport({ ratio: 1 });
    await expect(playground.slider("Size")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(667);
  });
});

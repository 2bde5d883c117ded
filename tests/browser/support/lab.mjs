// Using the lab as an owner does.
import { openPage } from "./browser.mjs";

export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

export const shows = (page, selector, text) =>
  page.waitForFunction(
    (selector, text) => document.querySelector(selector)?.textContent.includes(text),
    { polling: 25 },
    selector,
    text,
  );

export const press = (page, scope, label) =>
  page.locator(`${scope} button::-p-text(${label})`).click();

export const choose = (page, value, scope = "#tools") =>
  page.locator(`${scope} input[value="${value}"]`).click();

/** Opens the lab in a tab that ends with the test, and picks `tool` if one is named. */
export async function openLab(t, browser, server, tool, prepare) {
  const page = await openPage(browser, `${server.url}/webmcp-lab`, prepare);
  t.after(() => page.close());
  await page.setViewport({ width: 1400, height: 1000 });
  if (tool) await choose(page, tool);
  return page;
}

/** Types `path` into the lab's address bar. */
export async function goTo(page, path) {
  await page.locator(".address input").fill(path);
  await page.keyboard.press("Enter");
}

/** Waits until the lab has noticed that its frame is at `path`. */
export const isAt = (page, path) =>
  page.waitForFunction((path) => location.hash === `#${path}`, { polling: 25 }, path);

/** Waits until the Cases panel has `text`, and gives its cases. */
export async function casesWith(page, text) {
  const found = await page.waitForFunction(
    (text) => {
      const file = document.querySelector("#cases textarea")?.value;
      return file?.includes(text) && file;
    },
    { polling: 25 },
    text,
  );
  return JSON.parse(await found.jsonValue());
}

/** Resolves once the server has stored the next edit of the cases. */
export const nextSave = (page) =>
  page.waitForResponse(
    (response) => response.url().endsWith("/lab/cases") && response.request().method() === "POST",
  );

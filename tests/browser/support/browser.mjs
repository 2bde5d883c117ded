// Launches the browsers, and uses a page's tools as an agent does.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

function findProgram(setting, names) {
  const folders = process.env.PATH.split(delimiter);
  const found =
    process.env[setting] ??
    names.flatMap((name) => folders.map((f) => join(f, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH; install it or set ${setting}`);
  return found;
}

export function findChromium() {
  return findProgram("SITETOOLS_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
}

/** Chromium with its own WebMCP (`native`) or without it. */
export function launchChromium({ native = true, args = [] } = {}) {
  return puppeteer.launch({
    executablePath: findChromium(),
    // Containers seldom allow the sandbox, and these browsers open only the tests' own pages.
    args: [
      "--no-sandbox",
      native ? "--enable-features=WebMCP" : "--disable-features=WebMCP",
      ...args,
    ],
  });
}

export function launchFirefox(preferences = {}) {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("SITETOOLS_FIREFOX", ["firefox-esr", "firefox"]),
    extraPrefsFirefox: preferences,
    timeout: 120_000,
  });
}

/** The two ways in which a Chromium page gets the API: `for (const { name, native } of modes)`. */
export const modes = [
  { name: "native", native: true },
  { name: "polyfilled", native: false },
];

/** Those two and Firefox: `for (const [name, launch] of browsers)`. */
export const browsers = [
  ...modes.map((mode) => [mode.name, () => launchChromium(mode)]),
  ["Firefox", launchFirefox],
];

/**
 * Opens `url` in a new tab, after running `prepare` in each of its documents. `page.problems`
 * collects console errors and warnings, uncaught errors and policy violations.
 */
export async function openPage(browser, url, prepare) {
  const page = await browser.newPage();
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => {
    const isFavicon = message.location().url?.endsWith("/favicon.ico");
    if (["error", "warn"].includes(message.type()) && !isFavicon)
      page.problems.push(message.text());
  });
  await page.evaluateOnNewDocument(() => {
    addEventListener("securitypolicyviolation", (event) =>
      console.error(`violation of ${event.violatedDirective}: ${event.blockedURI} ${event.sample}`),
    );
  });
  if (prepare) await page.evaluateOnNewDocument(prepare);
  await page.goto(url);
  return page;
}

/** The page's tools, as the browser lists them. */
export function listTools(page) {
  return page.evaluate(async () =>
    (await document.modelContext.getTools()).map(
      ({ name, description, inputSchema, annotations }) => ({
        name,
        description,
        inputSchema,
        annotations,
      }),
    ),
  );
}

/** The same with titles, which only some agents pass on to their model. */
export async function listToolsWithTitles(page) {
  const titles = await page.evaluate(async () =>
    Object.fromEntries((await document.modelContext.getTools()).map((t) => [t.name, t.title])),
  );
  return (await listTools(page)).map((tool) => ({ ...tool, title: titles[tool.name] }));
}

export async function toolNames(page) {
  return (await listTools(page)).map((tool) => tool.name);
}

/**
 * Waits until the page lists `name`, or with `present: false` until it does not, and gives its
 * definition.
 */
export async function waitForTool(page, name, { present = true } = {}) {
  await page.waitForFunction(
    async (name, present) =>
      (await document.modelContext?.getTools())?.some((tool) => tool.name === name) === present,
    { polling: 25 },
    name,
    present,
  );
  return (await listTools(page)).find((tool) => tool.name === name);
}

/**
 * Calls a tool through `document.modelContext` once it is there. A result in JSON comes back
 * parsed.
 */
export async function callTool(page, name, input = {}) {
  await waitForTool(page, name);
  const text = await page.evaluate(
    async (name, input) => {
      const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
      return document.modelContext.executeTool(tool, input);
    },
    name,
    input,
  );
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Calls a tool that navigates, and gives its result once the new page has loaded. */
export async function callAndFollow(page, name, input) {
  const [result] = await Promise.all([callTool(page, name, input), page.waitForNavigation()]);
  return result;
}

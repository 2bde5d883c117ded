// Builds a site with the real binary, and puts the result behind plain nginx.
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { waitForTool } from "./browser.mjs";
import { startNginx } from "./nginx.mjs";
import { binary } from "./server.mjs";

/**
 * Serves the build of `files` ({path: content}) or of the folder `site` under `basePath`.
 * `directives` go into nginx's server block. `rebuild(files)` changes files and builds again.
 */
export async function startBuilt({
  files,
  site,
  config = "",
  basePath = "/sub/path/",
  directives = "",
  program = binary,
}) {
  const scratch = await mkdtemp(join(tmpdir(), "sitetools-"));
  const [folder, root] = [site ?? join(scratch, "site"), join(scratch, "www")];
  const nginx = await startNginx(`root ${root}; ${directives}`);
  const stop = async () => {
    await nginx.stop();
    await rm(scratch, { recursive: true, force: true });
  };
  const out = join(root, basePath);
  async function rebuild(changed = {}) {
    for (const [path, content] of Object.entries(changed)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content);
    }
    const options = [
      "build",
      folder,
      "--out",
      out,
      "--base-path",
      basePath,
      "--config",
      "config.toml",
      "--json",
    ];
    const env = { ...process.env, SITETOOLS_SITE__PUBLIC_URL: nginx.url };
    return JSON.parse((await promisify(execFile)(program, options, { cwd: scratch, env })).stdout);
  }
  try {
    await writeFile(join(scratch, "config.toml"), config);
    return {
      url: nginx.url + basePath.slice(0, -1),
      origin: nginx.url,
      out,
      report: await rebuild(files),
      rebuild,
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Makes many calls, each `[name, input]`, in one visit to the page. */
export async function callTools(page, calls) {
  await waitForTool(page, calls[0][0]);
  return page.evaluate(async (calls) => {
    const tools = await document.modelContext.getTools();
    const results = [];
    for (const [name, input] of calls) {
      const tool = tools.find((tool) => tool.name === name);
      results.push(JSON.parse(await document.modelContext.executeTool(tool, input)));
    }
    return results;
  }, calls);
}

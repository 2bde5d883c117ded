// A tiny invented job board, whose jobs a test changes by hand.
import { post } from "../../browser/support/query-cases.mjs";
import { html, startOrigin } from "../../browser/support/server.mjs";

function jobPage(title) {
  const description = `An invented vacancy: ${title}.`;
  const markup = JSON.stringify({ "@type": "JobPosting", title, description });
  return html(
    title,
    `<main><h1>${title}</h1><p>${description}</p></main>`,
    `<script type="application/ld+json">${markup}</script>`,
  );
}

function homePage(paths) {
  const links = paths.map((path) => `<a href="${path}">A job</a>`).join("");
  return html("Invented jobs", `<nav>${links}</nav><main><p>No job here is real.</p></main>`);
}

/** Serves `board.jobs`, which is {path: title}. While `board.isDown`, it hangs up on everyone. */
export async function startJobBoard(jobs) {
  const board = await startOrigin(({ url }, response) => {
    if (board.isDown) return response.destroy();
    const answer = (body) => response.writeHead(200, { "content-type": "text/html" }).end(body);
    if (url === "/") return answer(homePage(Object.keys(board.jobs)));
    if (board.jobs[url]) return answer(jobPage(board.jobs[url]));
    response.writeHead(404).end();
  });
  return Object.assign(board, { jobs: { ...jobs }, isDown: false });
}

/** What a server lists, as {path: title}. Fails if it gives an error, or a job twice. */
export async function listedJobs({ url }) {
  const result = await post(url, "list_jobs", { limit: 100 });
  const jobs = Object.fromEntries(result.items?.map(({ path, title }) => [path, title]) ?? []);
  if (Object.keys(jobs).length !== result.total) {
    throw new Error(`list_jobs gave ${JSON.stringify(result)}`);
  }
  return jobs;
}

// An OpenAI-compatible embeddings endpoint on loopback.
import { startOrigin } from "../../browser/support/server.mjs";

/** `embed(text)` gives a vector. `settings` point sitetools at it. */
export async function startEmbeddings(embed) {
  const origin = await startOrigin((request, response) => {
    const { input, model } = JSON.parse(request.body);
    const data = input.map((text, index) => ({
      object: "embedding",
      index,
      embedding: embed(text),
    }));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ object: "list", data, model }));
  });
  const settings = {
    "search.embeddings.url": `${origin.url}/v1`,
    "search.embeddings.model": "invented",
    "search.embeddings.query_timeout": "1m",
  };
  return { ...origin, settings };
}

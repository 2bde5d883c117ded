// Stands in for OpenSearch's k-NN plugin, which conda-forge's build lacks. It takes the mapping and
// the query that the plugin's manual describes, and leaves all else to the real node.
import assert from "node:assert/strict";
import { send, startGateway } from "./gateway.mjs";

const refusal = (reason) => [400, { error: { reason } }];
const dot = (a, b) => a.reduce((sum, number, position) => sum + number * b[position], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));

export function startKnnGateway(cluster) {
  const dimensions = new Map();
  const isFit = (index, vector) => vector.length === dimensions.get(index) && dot(vector, vector);

  function create(index, request) {
    const { settings, mappings } = JSON.parse(request.body);
    const { type, dimension, method } = mappings.properties.vector;
    assert.deepEqual(settings, { "index.knn": true });
    assert.equal(type, "knn_vector");
    assert.deepEqual(method, { name: "hnsw", engine: "lucene", space_type: "cosinesimil" });
    dimensions.set(index, dimension);
    mappings.properties.vector = { type: "float", index: false, doc_values: false };
    return send(cluster, { method: "PUT", url: request.url, body: JSON.stringify({ mappings }) });
  }

  async function search(index, request) {
    const { size, query } = JSON.parse(request.body);
    const { vector, k, filter = { match_all: {} } } = query.knn.vector;
    if (!isFit(index, vector)) return refusal("the query's vector is zero, or has another size");
    const body = JSON.stringify({ size: 10_000, query: filter });
    const [status, answer] = await send(cluster, { method: "POST", url: request.url, body });
    if (status !== 200) return [status, answer];
    const scored = answer.hits.hits.map((hit) => ({
      ...hit,
      _score: (1 + cosine(vector, hit._source.vector)) / 2,
    }));
    scored.sort((a, b) => b._score - a._score);
    return [200, { hits: { hits: scored.slice(0, Math.min(size, k)) } }];
  }

  return startGateway((request) => {
    const [, index, action] = request.url.split(/[/?]/);
    if (!index.endsWith("-vectors")) return send(cluster, request);
    if (request.method === "PUT" && !action) return create(index, request);
    if (action === "_search") return search(index, request);
    if (action === "_bulk") {
      const lines = request.body.trim().split("\n");
      const vectors = lines.map((line) => JSON.parse(line).vector).filter(Boolean);
      if (!vectors.every((vector) => isFit(index, vector))) return refusal("an unfit vector");
    }
    return send(cluster, request);
  });
}

// Steps for `startModel` that refuse a request where a provider is reported to refuse it.

const REFUSED_AT_TOP = ["oneOf", "anyOf", "allOf", "enum", "not"];

const openAiError = (message) => ({
  status: 400,
  body: JSON.stringify({ error: { message, type: "invalid_request_error" } }),
});

export const geminiError = (code, message, details) => ({
  status: code,
  body: JSON.stringify([{ error: { code, message, details } }]),
});

function lacksItems(schema) {
  if ([schema.type].flat().includes("array") && !schema.items) return true;
  const inner = [Object.values(schema.properties ?? {}), schema.items ?? [], schema.anyOf ?? []];
  return inner.flat().some(lacksItems);
}

/** Gives `answer` only if every schema is acceptable, and `reasoning_effort` is "none". */
export const likeOpenAi = (answer) => (request) => {
  for (const { name, parameters } of request.tools.map((tool) => tool.function)) {
    const invalid = (problem) => openAiError(`Invalid schema for function '${name}': ${problem}`);
    if (parameters.type !== "object" || REFUSED_AT_TOP.some((key) => key in parameters)) {
      return invalid(`schema must have type 'object' and not have ${REFUSED_AT_TOP} at the top`);
    }
    if (lacksItems(parameters)) return invalid("array schema missing items");
  }
  if (request.reasoning_effort === "none") return answer;
  return openAiError("Function tools need reasoning_effort to be 'none' for this model.");
};

/** Gives `answer` only if the first call of each earlier turn has a signature. */
export const likeGemini = (answer) => (request) => {
  const isUnsigned = ({ tool_calls }) =>
    tool_calls && !tool_calls[0].extra_content?.google.thought_signature;
  if (!request.messages.some(isUnsigned)) return answer;
  return geminiError(400, "Function call is missing a thought_signature in functionCall parts.");
};

// Other words in which an application gives an answer. Every side may stop at any of them.

/** By a fact's phrases, joined with spaces. */
const others = {
  "trac-admin hotcopy": [["Backups can be created using the hotcopy command of", "trac-admin"]],
};

/** The lists of phrases of which any one states the fact. */
export const wordingsOf = (phrases) => [phrases, ...(others[phrases.join(" ")] ?? [])];

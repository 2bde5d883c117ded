// Other places where a site gives an answer. Every side may stop at any of them.

/** For each fact of a question, in order, more lists of phrases that state it. */
const others = {
  "lru-cache": [[["lru_cache", "maxsize at its default value of 128"]]],
  copyfile: [
    [
      ["shutil.SameFileError", "source and destination in copyfile() are the same file"],
      ["SameFileError, when the source and destination are the same file"],
    ],
  ],
  removeprefix: [
    [
      ["str.removeprefix", "'BaseTestCase' New in version 3.9"],
      [
        "What’s New In Python 3.9",
        "str.removeprefix(prefix) and str.removesuffix(suffix) have been added",
      ],
    ],
  ],
  "module-ages": [
    [],
    [],
    [
      ["What’s New In Python 3.7", "New library modules", "dataclasses"],
      ["What’s New In Python 3.7", "The new dataclass() decorator"],
    ],
  ],
  peps: [[["PEP 572 for more details about assignment expressions"]]],
  "wal-size": [
    [["max_wal_size is about to be exceeded", "default settings are 5 minutes and 1 GB"]],
  ],
  "parallel-dump": [[["pg_dump's parallel mode", "with the -j parameter"]]],
};

/** For each fact, the lists of phrases of which any one states it. */
export function wordingsOf(id, { facts, answer }) {
  if (!facts) return [[[answer]]];
  return facts.map(([, ...phrases], at) => [phrases, ...(others[id]?.[at] ?? [])]);
}

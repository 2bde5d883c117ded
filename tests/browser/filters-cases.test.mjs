// List filters against tests/cases/filters.json: the Rust ones on a server, and the TypeScript ones
// in a static build.
import { holdBothTo } from "./support/both-back-ends.mjs";
import * as filterCases from "./support/filter-cases.mjs";

holdBothTo(filterCases);

// Search against tests/cases/search.json, on a server and in a static build.
import { holdBothTo } from "./support/both-back-ends.mjs";
import * as searchCases from "./support/search-cases.mjs";

holdBothTo(searchCases);

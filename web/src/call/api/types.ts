// One of the owner's `fetch` tools, as src/config/owner_tool describes it to the tab.

export interface Csrf {
  meta?: string;
  cookie?: string;
  field?: string;
  global?: string;
  from_response?: { path: string; header: string };
  header?: string;
  param?: string;
}

/** How one argument is sent. */
export interface Argument {
  in?: "query" | "body" | "header";
  name?: string;
  separator?: string;
}

/** The parts of an answer to keep, as dotted paths. */
export interface Selection {
  items?: string;
  fields?: string[];
}

export interface AnswerRules {
  result?: Selection;
  error_when?: string;
}

export interface FetchRun {
  kind: "fetch";
  method: string;
  path: string;
  body: "json" | "form" | "multipart";
  body_from?: string;
  headers?: Record<string, string>;
  arguments?: Record<string, Argument>;
  csrf?: Csrf;
  answer?: AnswerRules;
  /** A public tool in a static build, which is sent without cookies. */
  anonymous?: boolean;
}

// One of the owner's `fetch` tools, as src/config/owner_tool describes it to the tab.

export interface Csrf {
  meta?: string;
  cookie?: string;
  field?: string;
  header?: string;
  param?: string;
}

export interface FetchRun {
  kind: "fetch";
  method: string;
  path: string;
  body: "json" | "form";
  csrf?: Csrf;
}

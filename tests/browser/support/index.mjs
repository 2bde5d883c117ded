export * from "./browser.mjs";
export * from "./server.mjs";
export * from "./site.mjs";

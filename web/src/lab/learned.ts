// The Learned panel: each group of like pages, and the fields that were found in it.
import { badge, count, fill, h, note, type Panel, table } from "./dom.ts";
import type { Group } from "./server.ts";

function contentOf({ has_layout, content, dropped }: Group): HTMLElement {
  if (!has_layout) return note("The items are rows on these pages.");
  const blocks = dropped === 1 ? "1 block" : `${count(dropped)} blocks`;
  return note(
    "Content: ",
    content ? h("code", {}, content) : "the whole page",
    dropped > 0 && `, less ${blocks} that the pages repeat`,
    ".",
  );
}

function section(group: Group): HTMLElement {
  const pages = group.pages === 1 ? "1 page" : `${count(group.pages)} pages`;
  const patterns = group.when.join(", ");
  const rows = group.fields.map(({ name, type, samples, place }) => [
    h("b", {}, name),
    type,
    samples.join(" · "),
    h("code", {}, place),
  ]);
  return h(
    "section",
    { class: "card group" },
    h(
      "h2",
      {},
      h("code", {}, patterns),
      badge(pages),
      group.collection && badge(group.collection, "good"),
    ),
    note("Such as ", h("code", {}, group.example)),
    contentOf(group),
    rows.length > 0 && table(`Fields of ${patterns}`, ["field", "type", "such as", "where"], rows),
  );
}

export function learnedPanel(): Panel & { show(groups: Group[] | undefined): void } {
  const counter = h("small");
  const element = h("div");
  function show(groups: Group[] | undefined): void {
    if (!groups) {
      fill(element, note("Templates are learned once the site is indexed."));
      return;
    }
    const hasFields = (group: Group): boolean => group.fields.length > 0;
    const ordered = [...groups.filter(hasFields), ...groups.filter((group) => !hasFields(group))];
    const about = note(
      "Pages that share a template. ",
      h("code", {}, "sitetools init"),
      " writes their fields out, for you to correct or pin.",
    );
    const nothing = note("Nothing: no four pages share a template, or crawl.learn is false.");
    fill(counter, groups.length > 0 && `${groups.length}`);
    fill(element, groups.length > 0 ? about : nothing, ...ordered.map(section));
  }
  return { name: "Learned", counter, element, show };
}

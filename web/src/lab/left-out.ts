// The pages that are left out for one reason: a few at first, and the others on request.
import { badge, button, count, fill, h, note } from "./dom.ts";
import { type LeftOut, request, type Skipped } from "./server.ts";

const item = (path: string): HTMLElement => h("li", {}, h("code", {}, path));

export function leftOut(reason: string, skipped: Skipped): HTMLElement {
  const list = h("ul", {}, ...skipped.examples.map(item));
  const remark = h("div");
  const more = button(`Show all ${count(skipped.count)}`, showMore);
  more.hidden = skipped.count <= skipped.examples.length;
  let offset = 0;

  function add({ paths, total }: LeftOut): void {
    if (offset === 0 && paths.length > 0) fill(list);
    list.append(...paths.map(item));
    offset += paths.length;
    more.hidden = total > 0 && offset >= total;
    fill(more, `Show the other ${count(skipped.count - list.children.length)}`);
    if (total === 0) fill(remark, note("The others are listed once the next crawl has ended."));
    else if (more.hidden && total < skipped.count) fill(remark, note("The others are not listed."));
    else fill(remark);
  }

  async function showMore(): Promise<void> {
    more.disabled = true;
    try {
      const query = new URLSearchParams({ reason, offset: `${offset}` });
      add(await request<LeftOut>(`left-out?${query}`));
    } catch (error) {
      fill(remark, h("p", { class: "problem" }, (error as Error).message));
    }
    more.disabled = false;
  }

  const heading = h("h3", {}, reason, " ", badge(count(skipped.count)));
  return h(
    "section",
    { class: "card left-out", "aria-label": reason },
    heading,
    list,
    remark,
    more,
  );
}

// An invented site of articles and jobs, and the random changes that its owner makes.
import { html } from "./server.mjs";

export const WORDS = ["walrus", "heron", "lynx", "bison", "otter", "falcon", "marmot", "gecko"];
/** Every page has this word, so that one search lists them all. */
export const COMMON_WORD = "invented";
const COMPANIES = ["Ácme", "Borealis", "Cobalt Labs", "Dunlin", "Eider"];
/** Each is a method of the site, which takes an open page and says what it did. */
export const CHANGES = [
  "edit",
  "add",
  "delete",
  "move",
  "merge",
  "noindex",
  "forbid",
  "copy",
  "restore",
  "relist",
];
const SKILLS = ["Rust", "SQL", "Go", "Figma"];
const CITIES = ["Berlin", "Málaga", "Austin"];
const DAYS = ["2025-12-31", "2026-01-02", "2026-03-15"];
const SECTIONS = ["/jobs/east", "/jobs/west", "/blog", "/guides"];
const FIRST_PAGES = 16;
/** With this many, no few changes lose enough of the site to be held back as an incident. */
const FEWEST_OPEN_PAGES = 14;

const isOpen = (page) => page.state === "open";
const isJob = (page) => page.job !== undefined;
const isGone = (page) => page.state === "gone";
const links = (paths) => paths.map((path) => `<li><a href="${path}">${path}</a></li>`).join("");
const markup = (data) =>
  `<script type="application/ld+json">${JSON.stringify({ "@context": "https://schema.org", ...data })}</script>`;

/**
 * The home page and any sitemap lead to every page that is not gone or orphaned. A push can then be
 * held to the answers of a crawl, though it cannot know what has become unreachable.
 */
export class ChangingSite {
  /** A page's `state` is open, noindex, forbidden, moved, gone or orphaned. */
  #pages = [];
  #dice;
  #serial = 0;

  constructor(dice) {
    this.#dice = dice;
    for (let number = 0; number < FIRST_PAGES; number++) {
      this.#create(SECTIONS[number % SECTIONS.length]);
    }
    this.#addBoard();
  }

  /** The paths that a sitemap lists. */
  listed() {
    const isListed = (page) => !isGone(page) && page.state !== "orphaned";
    return ["/", ...this.#pages.filter(isListed).map((page) => page.path)];
  }

  /** The paths that a crawl must index, unless they are excluded. */
  originals() {
    return this.#open().map((page) => page.path);
  }

  /** The paths that no crawl may index. */
  withheld() {
    return this.#pages.filter((page) => !isOpen(page)).map((page) => page.path);
  }

  /** By path, {status, headers, body} for each address that the site has ever had. */
  responses() {
    const body = `<nav><ul>${links(this.listed())}</ul></nav><main><h1>Home</h1><p>An ${COMMON_WORD} site.</p></main>`;
    const home = { status: 200, body: html("Home", body) };
    return new Map([["/", home], ...this.#pages.map((page) => [page.path, respond(page)])]);
  }

  /** Makes a change of this kind, which is one of `CHANGES`, and says what it was. */
  change(kind) {
    if (this.#open().length < FEWEST_OPEN_PAGES) this.#create(this.#dice.pick(SECTIONS));
    return `${kind} ${this[kind](this.#dice.pick(this.#open()))}`;
  }

  /** Rewrites one of the open pages that `isFit` takes, and gives its path. */
  editOne(isFit) {
    return this.edit(this.#dice.pick(this.#open().filter((page) => isFit(page.path))));
  }

  /** Takes away every way to a page that is still served. `isFit` takes its path, or not. */
  orphan(isFit) {
    const isNamedBy = (path, page) =>
      page.target === path ||
      page.canonical === path ||
      page.board?.some(({ url }) => url === path);
    const candidates = this.#open().filter(
      ({ path }) => isFit(path) && !this.#pages.some((page) => isNamedBy(path, page)),
    );
    const orphan = candidates.length > 0 ? this.#dice.pick(candidates) : this.#create("/blog");
    orphan.state = "orphaned";
    for (const page of this.#pages) page.links = page.links.filter((path) => path !== orphan.path);
    return orphan.path;
  }

  edit(page) {
    const { title, job, ...text } = this.#content(isJob(page));
    Object.assign(page, text);
    // Keep the title half of the time: a push takes a new one for a possible incident.
    if (this.#dice.oneIn(2)) page.title = title;
    // Let a job sometimes lose its markup and stay a page.
    page.job = this.#dice.oneIn(8) ? undefined : job;
    return page.path;
  }

  add() {
    return this.#create(this.#dice.pick(SECTIONS)).path;
  }

  delete(page) {
    Object.assign(page, { state: "gone", status: this.#dice.pick([404, 410]) });
    return page.path;
  }

  move(page) {
    const moved = { ...page, path: this.#newPath(this.#dice.pick(SECTIONS)) };
    this.#pages.push(moved);
    return this.#redirect(page, moved);
  }

  merge(page) {
    return this.#redirect(page, this.#dice.pick(this.#open().filter((other) => other !== page)));
  }

  noindex(page) {
    Object.assign(page, { state: "noindex", isByHeader: this.#dice.oneIn(2) });
    return page.path;
  }

  forbid(page) {
    page.state = "forbidden";
    return page.path;
  }

  copy(page) {
    const path = this.#newPath(this.#dice.pick(SECTIONS));
    this.#pages.push({ ...page, path, canonical: page.path });
    return `${page.path} to ${path}`;
  }

  restore() {
    const closed = this.#pages.filter((page) => !isOpen(page) && page.state !== "orphaned");
    if (closed.length === 0) return this.add();
    const page = this.#dice.pick(closed);
    page.state = "open";
    // Give it a new text, since the page that it was moved to has the old one.
    Object.assign(page, this.#content(isJob(page)));
    return page.path;
  }

  /** Brings a board up to date. Until then it goes on listing jobs that have changed or left. */
  relist() {
    const board = this.#open().find((page) => page.board);
    if (!board) return this.#addBoard().path;
    board.board = this.#boardEntries();
    return board.path;
  }

  #addBoard() {
    return Object.assign(this.#create("/boards"), { board: this.#boardEntries() });
  }

  /** Some jobs that have pages, and one that is only on the board. */
  #boardEntries() {
    const jobs = this.#dice.some(this.#open().filter(isJob), 4);
    return [
      ...jobs.map(({ path, title, job }) => ({ ...job, title, url: path })),
      { ...this.#job(), title: `Vacancy ${this.#serial++}` },
    ];
  }

  #redirect(page, target) {
    const status = this.#dice.pick([301, 302, 308]);
    Object.assign(page, { state: "moved", status, target: target.path });
    return `${page.path} to ${target.path}`;
  }

  #open() {
    return this.#pages.filter((page) => isOpen(page) && !page.canonical);
  }

  #newPath(section) {
    return `${section}/${this.#dice.pick(WORDS)}-${this.#serial++}`;
  }

  #create(section) {
    const content = this.#content(section.startsWith("/jobs/"));
    const page = { path: this.#newPath(section), state: "open", ...content };
    this.#pages.push(page);
    return page;
  }

  #content(hasJob) {
    const { pick, some } = this.#dice;
    const serial = this.#serial++;
    return {
      title: `The ${pick(WORDS)} number ${serial}`,
      text: `This ${COMMON_WORD} page is about ${some(WORDS, 4).join(" and ")}, in edition ${serial}.`,
      details: `More on the ${some(WORDS, 2).join(" and the ")}.`,
      links: some(this.listed(), 3),
      job: hasJob ? this.#job() : undefined,
    };
  }

  #job() {
    const { pick, some, oneIn, between } = this.#dice;
    const pay = { value: between(4, 15) * 10_000, unitText: "YEAR" };
    return {
      "@type": "JobPosting",
      hiringOrganization: { name: pick(COMPANIES) },
      jobLocation: { address: { addressLocality: pick(CITIES) } },
      jobLocationType: oneIn(2) ? "TELECOMMUTE" : undefined,
      skills: some(SKILLS, 2),
      datePosted: pick(DAYS),
      validThrough: oneIn(8) ? "2021-06-01" : undefined,
      baseSalary: oneIn(4) ? undefined : { currency: pick(["USD", "USD", "EUR"]), value: pay },
    };
  }
}

function respond(page) {
  switch (page.state) {
    case "gone":
      return { status: page.status, body: html("Not found", "<p>No such page.</p>") };
    case "forbidden":
      return { status: 403, body: html("Forbidden", "<p>For members.</p>") };
    case "moved":
      return { status: page.status, headers: { location: page.target }, body: "" };
    case "noindex":
      if (page.isByHeader) {
        return { status: 200, headers: { "x-robots-tag": "noindex" }, body: render(page) };
      }
      return { status: 200, body: render(page, '<meta name="robots" content="noindex">') };
    default:
      return { status: 200, body: render(page) };
  }
}

function render({ title, text, details, job, board, canonical, links: related }, robots = "") {
  const head = [robots];
  if (canonical) head.push(`<link rel="canonical" href="${canonical}">`);
  if (job) head.push(markup({ ...job, title, description: text }));
  if (board) head.push(markup({ "@type": "ItemList", itemListElement: board }));
  const main = `<h1>${title}</h1><p>${text}</p><h2 id="details">Details</h2><p class="details">${details}</p>`;
  return html(title, `<main>${main}</main><nav><ul>${links(related)}</ul></nav>`, head.join(""));
}

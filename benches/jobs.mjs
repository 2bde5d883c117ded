// Invented job postings for the index benchmarks, and the calls that are timed against them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SKILLS = "Rust Go Python Java SQL React Kotlin Swift Terraform Kubernetes Figma Excel".split(
  " ",
);
const ROLES = "Engineer Developer Analyst Designer Manager Architect Consultant Researcher".split(
  " ",
);
const CITIES = "Berlin Austin Lisbon Toronto Pune Leeds Lyon Osaka Denver Malmö".split(" ");
const SYLLABLES = "ka lo mi ne ru sa ti vo be da fe gu ho ja pe zi".split(" ");

const WORDS_ON_A_PAGE = 200;
const WORDS_IN_A_SEARCH = 8;

export function random(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** One of 20,000 words, the first ones far more often, as in real text. */
export const word = (next) =>
  [...Math.floor(20_000 ** next() + 16).toString(16)]
    .map((digit) => SYLLABLES[Number.parseInt(digit, 16)])
    .join("");

export function posting(number, words) {
  const next = random(number);
  const pick = (choices) => choices[Math.floor(next() * choices.length)];
  const skills = [...new Set([pick(SKILLS), pick(SKILLS), pick(SKILLS)])];
  const minValue = 40_000 + Math.floor(next() * 120) * 1000;
  const sentences = Array.from(
    { length: words / 10 },
    () => `${Array.from({ length: 10 }, () => word(next)).join(" ")}.`,
  );
  return {
    "@type": "JobPosting",
    title: `${skills[0]} ${pick(ROLES)} ${number}`,
    description: `We use ${skills.join(" and ")}. ${sentences.join(" ")}`,
    datePosted: new Date(Date.UTC(2026, 0, 1 + Math.floor(next() * 300)))
      .toISOString()
      .slice(0, 10),
    hiringOrganization: { name: `Company ${Math.floor(next() * 2000)}` },
    jobLocation: { address: { addressLocality: pick(CITIES) } },
    jobLocationType: next() < 0.3 ? "TELECOMMUTE" : undefined,
    skills,
    baseSalary:
      next() < 0.7
        ? {
            currency: pick(["USD", "USD", "EUR"]),
            value: { minValue, maxValue: minValue + 20_000, unitText: "YEAR" },
          }
        : undefined,
  };
}

export function page(title, data, body) {
  const markup = data ? `<script type="application/ld+json">${JSON.stringify(data)}</script>` : "";
  const menu = SKILLS.map((skill) => `<li><a href="/skill/${skill}">${skill}</a></li>`).join("");
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>
${markup}</head>
<body><nav><ul>${menu}</ul></nav><main><h1>${title}</h1>${body}</main><footer>Invented jobs</footer></body></html>`;
}

/** The most memory that a process has held, in MB. Linux only. */
export function peakMegabytes(pid) {
  return Math.round(
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1000,
  );
}

/** The CPU time that a running process has used, in seconds. Linux only. */
export function cpuSeconds(pid) {
  const ticksPerSecond = 100;
  // Count the fields from the end of the command's name, which may hold spaces.
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  const [user, system] = fields.slice(11, 13).map(Number);
  return (user + system) / ticksPerSecond;
}

/** Wall time, CPU time and peak memory of a command, by GNU time. */
export async function measure(command, options) {
  const child = spawn("/usr/bin/time", ["--format", "measured %e %U %S %M", command, ...options], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [output, [code]] = await Promise.all([
    child.stderr.toArray().then((chunks) => chunks.join("")),
    once(child, "close"),
  ]);
  if (code !== 0) throw new Error(`${command} failed:\n${output}`);
  const [wall, user, system, kilobytes] = output.split("measured ").at(-1).split(" ").map(Number);
  return {
    seconds: wall,
    cpuSeconds: Number((user + system).toFixed(2)),
    peakMB: Math.round(kilobytes / 1000),
  };
}

/** A function that gives the next arguments for `list_jobs`: text, two filters and a sort. */
export function listCalls() {
  const next = random(-7);
  return () => ({
    query: [...SKILLS, ...ROLES][Math.floor(next() * 20)],
    remote: true,
    min_salary: 60_000 + Math.floor(next() * 90_000),
    sort: next() < 0.5 ? "salary" : "newest",
  });
}

/**
 * A function that gives the next arguments for `search_site`, with eight words. By turns they are a
 * passage of one of the site's `pages`, and words drawn as often as the site uses them.
 */
export function searchCalls(pages) {
  const next = random(-11);
  let isPassage = false;
  function passage() {
    const { description } = posting(Math.floor(next() * pages), WORDS_ON_A_PAGE);
    const words = description.replaceAll(".", "").split(" ");
    const start = Math.floor(next() * (words.length - WORDS_IN_A_SEARCH));
    return words.slice(start, start + WORDS_IN_A_SEARCH);
  }
  return () => {
    isPassage = !isPassage;
    const drawn = () => Array.from({ length: WORDS_IN_A_SEARCH }, () => word(next));
    return { query: (isPassage ? passage() : drawn()).join(" ") };
  };
}

const paragraphsOf = (job) => job.description.replaceAll(/((?:[^.]+\.){5})/g, "<p>$1</p>");

/** The page of a job of 200 words. A `mark` is added to its title. */
export function jobPage(number, mark) {
  const job = posting(number, WORDS_ON_A_PAGE);
  if (mark) job.title += ` ${mark}`;
  return page(job.title, job, paragraphsOf(job));
}

/** The same job with no markup, and its facts in a list. */
export function unmarkedJobPage(number) {
  const job = posting(number, WORDS_ON_A_PAGE);
  const pay = job.baseSalary;
  const facts = {
    Company: job.hiringOrganization.name,
    Location: job.jobLocationType ? "Remote" : job.jobLocation.address.addressLocality,
    Salary: pay && `${pay.currency} ${pay.value.minValue}–${pay.value.maxValue} a year`,
    Skills: job.skills.join(", "),
    Posted: job.datePosted,
  };
  const pairs = Object.entries(facts).filter(([, value]) => value);
  const list = pairs.map(([label, value]) => `<dt>${label}</dt><dd>${value}</dd>`).join("");
  return page(job.title, undefined, `<dl>${list}</dl>${paragraphsOf(job)}`);
}

/** Fills the folder `site` with this many job pages. */
export function writeJobPages(site, pages, pageOf = jobPage) {
  for (let number = 0; number < pages; number++) {
    const folder = join(site, "jobs", String(Math.floor(number / 1000)));
    if (number % 1000 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${number}.html`), pageOf(number));
  }
}

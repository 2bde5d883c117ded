// An invented issue tracker with no markup and no landmarks, for the tests of learning.
import { html } from "./server.mjs";

export const HINT = "Sign in to join this conversation.";
export const REPLY = "Workaround: tighten the gland nut.";
export const MARKUP = "Aft <img src=x onerror=top.broken=1>";
const NUMBERS = Array.from({ length: 12 }, (_, index) => index + 1);

const state = (number) => (number % 3 === 0 ? "Closed" : "Open");
const area = (number) => (number % 2 === 0 ? "Deck" : MARKUP.replace("<", "&lt;"));

function ticket(number, hasCost) {
  const next = (number % NUMBERS.length) + 1;
  return html(
    `Leak ${number}`,
    `<div class="a"><a href="../">Tracker</a> <span>The harbour's own register of faults.</span></div>
    <div class="b"><h1>Leak ${number}</h1>
      <dl><dt>State</dt><dd>${state(number)}</dd><dt>Area</dt><dd>${area(number)}</dd>
        <dt>Hours</dt><dd>${number}</dd>${hasCost ? `<dt>Cost</dt><dd>€${number}0</dd>` : ""}</dl>
      <div class="c"><p>The pump in berth ${number} has leaked since the storm.</p></div>
      ${number === 4 ? `<div class="comment"><p>${REPLY}</p></div>` : ""}
      <div class="d">${HINT}</div>
      <div class="e"><a href="${next}.html">Leak ${next}</a></div>
    </div>
    <div class="f">Kept by an invented harbour office, which answers within three days.</div>`,
  );
}

/** The site's files, by path. `hasCost` gives each ticket one more field. */
export function tracker({ hasCost = false } = {}) {
  const links = NUMBERS.map((number) => `<li><a href="tickets/${number}.html">Leak ${number}</a>`);
  return Object.fromEntries([
    ["index.html", html("Tracker", `<h1>Tracker</h1><ul>${links.join("")}</ul>`)],
    ...NUMBERS.map((number) => [`tickets/${number}.html`, ticket(number, hasCost)]),
  ]);
}

/** A call to `list_tickets`, and the titles that it must give. */
export const OPEN_ON_DECK = {
  call: { state: "Open", area: "Deck", min_hours: 3, sort: "hours_desc" },
  titles: ["Leak 10", "Leak 8", "Leak 4"],
};

// Random choices that a seed repeats.
import { createHash } from "node:crypto";

export function dice(seed) {
  let throws = 0;
  // Hash each throw: simpler generators begin alike for seeds that are close together.
  const below = (bound) =>
    createHash("sha256").update(`${seed} ${throws++}`).digest().readUInt32BE() % bound;
  const pick = (choices) => choices[below(choices.length)];
  const shuffled = (choices) => {
    const left = [...choices];
    return choices.map(() => left.splice(below(left.length), 1)[0]);
  };
  return {
    pick,
    shuffled,
    between: (least, most) => least + below(most - least + 1),
    oneIn: (chances) => below(chances) === 0,
    /** From one to `most` different ones. */
    some: (choices, most) => shuffled(choices).slice(0, 1 + below(most)),
  };
}

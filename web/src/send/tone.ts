// How a remark sounds, by its marks or else by its words.
import { fold } from "../call/matching.ts";
import { anyOf } from "../shown/words.ts";

/**
 * | Tone | The remark |
 * |---|---|
 * | `field` | Is marked as an error, within the form |
 * | `bad`, `good` | Is marked as an error, or as a success |
 * | `refusing` | Has no mark, and says that something failed |
 * | `sorry`, `glad` | Has no mark, and sounds so |
 * | `mixed` | Sounds both sorry and glad |
 * | `busy` | Says that the page is still at work |
 * | `standing` | Is an error that was there before |
 */
export type Tone =
  | "field"
  | "bad"
  | "good"
  | "refusing"
  | "sorry"
  | "glad"
  | "mixed"
  | "busy"
  | "plain"
  | "standing";

export const MARKED_BAD = /error|danger|invalid|not valid|fail|negative/;
const MARKED_GOOD = /success|positive/;
const REFUSING = anyOf(
  "^\\W*error\\b|an error|failed|invalid|incorrect|unsuccessful|denied|went wrong|nothing was",
  "(could|can) ?n.t|(\\bnot|n.t) (be |been )?(valid|sent|saved|submitted|allow|accept|authori|permit)",
  "^\\W*(fehler|erreur|errore?|erro)\\b|ungultig|fehlgeschlagen|echec|no es valid|non valid",
  "nicht (gesendet|gespeichert)|ongeldig|mislukt|エラー|失敗|错误|失败",
);
const SORRY = anyOf(
  "error|required|sorry|\\bmust\\b|already|taken|too (short|long|many)|at (least|most)|may only",
  "please (enter|fill|choose|select|provide)|try again|expired",
  "fehler|erforderlich|leider|erreur|obligato|verplicht",
);
const GLAD = anyOf(
  "thank|success|received|\\b(sent|saved|created|added|submitted|posted|updated|subscribed)\\b",
  "dank|erfolgreich|gesendet|gespeichert|merci|envoye|gracias|enviad|grazie|inviat|obrigad",
  "verzonden|ありがとう|完了|谢谢|成功",
);
const BUSY = /(…|\.\.\.)$|^(sending|saving|submitting|loading|please wait)/;

export function toneOfWords(text: string): Tone {
  const words = fold(text);
  if (REFUSING.test(words)) return "refusing";
  if (SORRY.test(words)) return GLAD.test(words) ? "mixed" : "sorry";
  if (GLAD.test(words)) return "glad";
  return BUSY.test(words) ? "busy" : "plain";
}

/** `names` are those of the remark's box. Nothing if they tell neither way. */
export function toneOfMarks(names: string): Tone | undefined {
  if (MARKED_BAD.test(names)) return "bad";
  return MARKED_GOOD.test(names) ? "good" : undefined;
}

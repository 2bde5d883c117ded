// The dialog's own words, in the page's language. Each file in languages/ maps the English to its own.
import de from "./languages/de.json" with { type: "json" };
import es from "./languages/es.json" with { type: "json" };
import fr from "./languages/fr.json" with { type: "json" };
import it from "./languages/it.json" with { type: "json" };
import ja from "./languages/ja.json" with { type: "json" };
import nl from "./languages/nl.json" with { type: "json" };
import pt from "./languages/pt.json" with { type: "json" };
import zh from "./languages/zh.json" with { type: "json" };

/** In English. */
export type Phrase = keyof typeof de;

const LANGUAGES: Record<string, Record<Phrase, string>> = { de, es, fr, it, ja, nl, pt, zh };

/** The page's, if we have it. A page that names none is taken to be in the browser's. */
export function language(): string {
  const tag = document.documentElement.lang || navigator.language;
  const [code = ""] = tag.toLowerCase().split(/[-_]/);
  return Object.hasOwn(LANGUAGES, code) ? code : "en";
}

export const translated = (phrase: Phrase): string => LANGUAGES[language()]?.[phrase] ?? phrase;

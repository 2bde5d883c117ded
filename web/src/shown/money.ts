// Amounts of money as shops print them.

export interface Amount {
  value: number;
  /** The sign or code of its currency, as printed. */
  sign: string;
}

const CODES = Intl.supportedValuesOf("currency");
/** These codes are words too, so they count only with cents. */
const WORDLIKE_CODE = /^(ALL|AMD|BOB|CUP|GEL|MAD|MOP|PEN|PHP|SOS|TOP|TRY)$/;
const HAS_THREE_DECIMALS = /^(BHD|JOD|KWD|OMR|TND)$/;
const BY_SIGN: Record<string, string> = {
  "£": "GBP",
  "€": "EUR",
  "₹": "INR",
  "₩": "KRW",
  "₽": "RUB",
  "₺": "TRY",
  "₪": "ILS",
  "₴": "UAH",
  US$: "USD",
  CA$: "CAD",
  A$: "AUD",
  AU$: "AUD",
  NZ$: "NZD",
  R$: "BRL",
  zł: "PLN",
  Kč: "CZK",
  Ft: "HUF",
  円: "JPY",
};

const LETTERED = `${CODES.join("|")}|kr\\.?|zł|Kč|Ft|lei|Fr\\.|Rs\\.?|Rp|RM|руб\\.?|грн`;
const SIGN = `(?:(?<!\\p{L})[A-Z]{1,2})?\\p{Sc}|[円元원]|(?<!\\p{L})(?:${LETTERED})(?!\\p{L})`;
/** With groups of three, or the Indian groups of two, and then any decimals. */
const FIGURE = "(?:\\d{1,3}(?:(?:,\\d\\d)*[.,'’ ]\\d{3}(?!\\d))+|\\d+)(?:[.,]\\d{1,3}(?!\\d))?";
const AMOUNT = new RegExp(
  `(${SIGN}) ?(${FIGURE})(?: (${CODES.join("|")})\\b)?|(${FIGURE}) ?(${SIGN})(?! ?\\d)`,
  "gu",
);
const LONE_SIGN = new RegExp(`^(?:${SIGN})$`, "u");
const DECIMALS = /[.,](\d{1,2})$/;
const THREE_DECIMALS = /[.,](\d{3})$/;

export const isSign = (text: string): boolean => LONE_SIGN.test(text);

export const hasAmount = (text: string): boolean => text.replace(/\s+/g, " ").search(AMOUNT) >= 0;

function valueOfFigure(figure: string, sign: string): number {
  const mayHaveThree = HAS_THREE_DECIMALS.test(sign) || figure.startsWith("0");
  const decimals = DECIMALS.exec(figure) ?? (mayHaveThree ? THREE_DECIMALS.exec(figure) : null);
  const whole = figure.slice(0, decimals?.index).replace(/\D/g, "");
  return Number(`${whole}.${decimals?.[1] ?? 0}`);
}

/** `text`, which has single spaces, cut into its amounts and what is between them. */
export function splitAmounts(text: string): { text: string; amount?: Amount }[] {
  const parts = [];
  let position = 0;
  for (const match of text.matchAll(AMOUNT)) {
    const [printed, signBefore, figureAfter, code, figureBefore, signAfter] = match;
    const sign = (code ?? signBefore ?? signAfter) as string;
    const figure = (figureAfter ?? figureBefore) as string;
    if (WORDLIKE_CODE.test(sign) && !DECIMALS.test(figure)) continue;
    parts.push({ text: text.slice(position, match.index).trim() });
    parts.push({ text: printed, amount: { value: valueOfFigure(figure, sign), sign } });
    position = match.index + printed.length;
  }
  parts.push({ text: text.slice(position).trim() });
  return parts.filter((part) => part.text);
}

function signOf(currency: string): string | undefined {
  const format = { style: "currency", currency, currencyDisplay: "narrowSymbol" } as const;
  const parts = new Intl.NumberFormat("en", format).formatToParts(1);
  return parts.find((part) => part.type === "currency")?.value;
}

/** A sign that several currencies share, as `$` is, counts only if one of the shop's has it. */
export function currencyOf(sign: string, shops: string[] = []): string | undefined {
  if (CODES.includes(sign)) return sign;
  const fitting = shops.filter(
    (code) => CODES.includes(code) && sign.startsWith(signOf(code) ?? code),
  );
  return fitting.length === 1 ? fitting[0] : BY_SIGN[sign];
}

/** Whether two sums are the same, but for the rounding of `units` prices. */
export const isSameSum = (a: number, b: number, units = 1): boolean =>
  Math.abs(a - b) < 0.005 * units + 1e-9;

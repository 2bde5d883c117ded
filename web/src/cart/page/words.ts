// What shops call things, mostly in English, German, French, Spanish, Italian, Portuguese and
// Dutch. Each pattern is tried on `fold`ed text, which is in lower case and has no accents.
import { anyOf, QUANTITY } from "../../shown/words.ts";

const CARTS = [
  "cart|basket|bag|trolley|warenkorb|einkaufswagen|panier|carrito|carro|cesta|carrello|carrinho",
  "winkel|varukorg|handlekurv|kurv|ostoskori|koszyk|kosik|корзин",
].join("|");
const CART_ENDING = "(en|wagen|mand(je)?|count|total|items?|link|icon|а|у)?(?![a-z])";

/** The whole word, so neither "bags" nor "cartoon". */
export const CART = anyOf(`(^|[^a-z]|mini|shopping|block|show)(${CARTS})${CART_ENDING}`);
/** As "Basket: 3" and "2 items in your cart", but not "Canvas bag, $20". */
export const CART_SUMMARY = anyOf(
  `^\\W*((your|my|shopping|ihr|mon) )*(${CARTS})\\W*(total\\W*)?\\d`,
  `\\d.* (in|im|dans) (your |my |the |le |votre )?(${CARTS})\\b`,
);
/** Whatever stands in the middle is the product's name. */
export const PLAIN_BUY_CAPTION = /^\W*add\b.* to (my |your |the |shopping )*(cart|basket|bag)$/;
export const BUY_CAPTION = anyOf(
  `\\badd\\b.* to .*(${CARTS})`,
  `\\b(ajouter|anadir|agregar|aggiungi|adicionar|toevoegen) .*(${CARTS})`,
  `\\b(lagg|læg|legg|tilføj|lisaa) .*(${CARTS})`,
  `^\\W*(in den|in|do|dodaj do|в|добавить в) (${CARTS.replace("cart|basket|bag|", "")})`,
);
/** For names and addresses. */
export const BUY_NAME = anyOf(`add\\W?(to|2)?\\W?(${CARTS})`, `(${CARTS})\\W?add`, "button cart");
/** These count only in a form that is named for the cart, or where nothing else buys. */
export const TERSE_BUY_CAPTION = /^\W*(add|buy|kaufen|ajouter|acheter|anadir|comprar)\W*$/;
/** What a buy button says until it can be used. */
export const CHOOSE_FIRST =
  /^(please )?(select|choose|pick) (an? |your )?(size|colou?r|option|variant)/;
/** A control with such a caption is never pressed. */
export const ORDERS = anyOf(
  "check ?out|\\b(pay|paypal|order|purchase|subscribe|book)\\b|buy (it )?now",
  "kasse|bestell|\\b(be)?zahl|sofort|jetzt kaufen",
  "command|payer|pagar|pedido|finaliza|ordin|afreken|betalen",
);
/** On a product's page these may add to the cart, but on the cart's they order. */
export const ORDERS_IN_CART =
  /\b(buy|confirm|finish|complete|kaufen|acheter|comprar|acquista|kopen)\b/;
export const CHECKOUT = /check ?out|kass[ae]|commander|commande\b|finaliza|tramitar|cassa|afreken/;
/** A link with such a caption does more than open the checkout, or opens a special one. */
export const COMMITS = /\b(place|confirm|submit|pay|paypal|express|with|multiple)\b|pflichtig/;

export const SOLD_OUT = anyOf(
  "sold ?out|out of stock|unavailable|not (available|in stock)|no longer available",
  "not enough|insuffi",
  "ausverkauft|nicht (verfugbar|vorratig|lieferbar|auf lager)|epuise|rupture de stock|indisponi",
  "agotado|sin stock|esaurito|non disponibile|esgotado|uitverkocht|niet op voorraad",
);
export const STOCK = anyOf(
  SOLD_OUT.source,
  "in stock|available|\\d+ left|auf lager|verfugbar|en stock",
);

// These three ask for the start of a caption, since its rest may be a name such as "Down jacket".
export const MORE = /^[+＋]$|^(increase|increment|plus$|more$|add one|one more)|erhohen$/;
export const LESS =
  /^[-−–－]$|^(decrease|decrement|reduce|minus$|less$|remove one|one less)|verringern$/;
export const REMOVE = anyOf(
  "^[×✕✖✗x🗑]\\ufe0f?$|(entfernen|loschen|verwijderen)\\W*$",
  "^\\W*(remove|delete|del|trash)\\b",
  "^\\W*(supprimer|retirer|eliminar|quitar|rimuovi|elimina|remover$|ta bort)\\b",
);
export const MORE_NAME = /\b(increase|increment|plus|inc|up)\b/;
export const LESS_NAME = /\b(decrease|decrement|reduce|minus|dec|down)\b/;
export const REMOVE_NAME = /\b(remove|delete|del|trash)(\b|\d|item|line)/;
export const APPLY = /apply|redeem|einlosen|anwenden|appliquer|aplicar|applica|toepassen/;
/** These apply a coupon only in a form that does not order. */
export const TERSE_APPLY =
  /^\W*(add|use|ok|go|submit|update|save|enter|ajouter|valider|hinzufugen)?\W*$/;
export const TERMS = /terms|conditions|\b(agree|accept|consent|agb|cgv)|akzeptier|bedingungen/;
/** A notice with such a word says that a change was made, unless it has one of the next too. */
export const DONE = /\b(added|updated|applied|removed|success)|hinzugefugt|ajoute|anadido/;
export const NOT_DONE = /\b(not|no|cannot|only|already|nicht|pas)\b|n't/;
export const UPDATE =
  /update|recalculate|refresh|aktualisieren|mettre a jour|actuali|aggiorna|atualizar|bijwerken/;
/** These update only where they stand in a line. */
export const TERSE_UPDATE = /^(set|save|change|ok|go|apply|andern)( quantity)?$/;
export const AGREE = /^(yes|ok|confirm|ja|oui|si|sim)\b/;
export const FOR_LATER = /later|wish ?list|saved|favou?rite|merkliste|merkzettel/;

export const OPTION = anyOf(
  "\\b(size|colou?r|style|material|variant|variation|option|swatch)s?\\b",
  "\\b(flavou?r|length|finish|fit)(e?s)?\\b",
  "\\b(grosse|große|farbe|taille|couleur|talla|taglia|colore|tamanho|cor|maat|kleur)\\b",
);
/** Fewer than `OPTION` has, since class names have words such as `style` for other things. */
export const OPTION_NAME = /(?<!(font|icon|text|\ba) )\b(size|colou?r|swatch|variant|variation)/;
export const GALLERY = /slide|image|photo|picture|thumb|gallery|carousel|\bstars?\b|rating|share/;
export const PLACEHOLDER =
  /^\W*$|^\W*(please|select|choose|pick|bitte|choisi|selec|elige|scegli|kies)/;
export const NO_EXTRA = /^\W*(none|no |without|kein|ohne|sans|aucun)/;
/** Labels of what a product or a line has beside its options. */
export const NO_OPTION = anyOf(
  QUANTITY.source,
  "price|total|\\b(each|tax|vat|sku|upc|ean|isbn|mpn|model|brand|code|ref|item|product|type)\\b",
  "stock|availab|review|rating|delivery|shipping|discount|sav(e|ing)|points|categor",
  "preis|summe|gesamt|steuer|verfugbar|artikel|bewertung|prix|precio|prezzo|preco|prijs",
);

export const GRAND_TOTAL = anyOf(
  "(order|grand|estimated) total|total (to pay|due|payable)|amount (due|payable)|\\bto pay",
  "gesamtsumme|gesamtbetrag|endsumme|total ttc|totale ordine",
);
export const SUBTOTAL = /sub\W?tota|zwischensumme|sous\Wtotal|\bexcl?\b|\bht\b|before/;
export const TOTAL = /tota+l|summe|gesamt|\bsum\b/;
/** An amount with such a label is neither a price nor a total. */
export const OTHER_AMOUNT = anyOf(
  "\\b(sav(e|ed|ings?)|discounts?|shipping|delivery|postage)\\b",
  "\\b(tax(es)?|vat|fees?|over|months?|monthly)\\b",
  "\\b(minimum|min\\b|mindest|remaining|away)",
  "\\b(was|old|rrp|msrp|compare|original|previous|strike)",
  "\\b(rabatt|versand|mwst|uvp|livraison|tva|iva)",
);
/** Fewer words, since `price-incl-tax` and `price-with-discount` name the price itself. */
export const OTHER_AMOUNT_NAME =
  /\b(old|was|rrp|msrp|compare|original|previous|sav(e|ings?)|shipping|installments?)\b/;
/** What follows these only qualifies the label, as in "Total incl. tax". */
export const QUALIFIER = /\(|\b(incl|inkl|inc|with|excl?|before|after|ttc)/;
export const UNIT_PRICE = /\b(each|ea|unit|apiece|per|einzel|stuck|unitaire|unitario)|@/;
export const LOWEST_PRICE = /\b(from|ab|a partir de|desde|vanaf)\W*$/;
export const EMPTY = anyOf(
  "\\bempty\\b|\\b(no|0|any) (items|products)|nothing (in|here)|added anything|noch nichts",
  "\\b(leer|vide|vacio|vacia|vuoto|vazio|leeg|pusty|tom)\\b",
  "keine (artikel|produkte)|aucun (article|produit)",
);

export const LOADING = /loading|please wait|wird geladen|chargement|cargando/;

export const CARD = /related|upsell|cross ?sell|recommend|similar|recently|product (card|tile|pod)/;
/** What stands alone as a column's or a control's label. */
export const BARE_LABEL = anyOf(
  "^\\W*(unit |line |item |sub)?\\W?(price|total|amount)\\W*$",
  "^\\W*(qty|quantity|each|ea|item|product|preis|menge|summe)\\W*$",
);

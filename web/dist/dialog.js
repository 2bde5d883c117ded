var de=/(\/index\.(html?|php)|\.html?|\/)$/;var ue=/(%[0-9a-f]{2})+/gi;var pe=/^#(?:!|(?=[^?#]*\/))([^#]*)/;function k(e){return e.replace(ue,t=>{let o=Uint8Array.from(t.slice(1).split("%"),r=>parseInt(r,16));return new TextDecoder().decode(o)})}var N=e=>e.replace(de,"");var me=e=>pe.exec(e.hash)?.[1]??"",m=e=>e.pathname+e.search+me(e);var d=(e,t)=>({isError:!0,code:e,error:t});function P(){let e=Promise.resolve();return t=>{let o=e.then(t);return e=o.catch(()=>{}),o}}function I(e){let{activeElement:t}=e;return(t?.shadowRoot&&I(t.shadowRoot))??t}function fe(){let e=I(document),t=getSelection(),o=t?.rangeCount?t.getRangeAt(0).cloneRange():void 0;return()=>{e?.matches("input,textarea")?(e.blur(),e.focus({preventScroll:!0})):o&&(t?.removeAllRanges(),t?.addRange(o))}}function L(){let e=fe(),t=[...document.querySelectorAll("[popover]")].filter(o=>o.popover&&o.matches(":popover-open"));return()=>{for(let o of t)o.isConnected&&o.togglePopover(!0);e()}}var he=`pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu
  touchstart touchmove touchend wheel keydown keypress keyup focus blur focusin focusout`;var f=0;function h(e){let t=new AbortController,o={capture:!0,passive:!1,signal:t.signal};for(let r of he.split(/\s+/))addEventListener(r,e,o);return()=>t.abort()}function O(e){e.preventDefault(),e.stopImmediatePropagation()}function ge({key:e}){let t=h(o=>{if(!(o instanceof KeyboardEvent))return;let r=o.key===e&&(o.repeat||o.type!=="keydown");r&&O(o),(!r||o.type==="keyup")&&t()})}function ye(e){let t=h(o=>{if(!(o instanceof MouseEvent)||!o.isTrusted||f>0)return;Math.hypot(o.clientX-e.clientX,o.clientY-e.clientY)<6&&O(o)});setTimeout(t,500)}function R(e){let t,o;f++;let r=h(n=>{!n.isTrusted||n.target===window||(n.stopImmediatePropagation(),n.type==="keydown"&&(t=n),n.type==="keyup"&&(t=void 0),n.type==="click"&&!t&&(o=n),e(n))});return()=>{f--,r(),t?ge(t):o&&ye(o)}}var be=/\s+/g;function M(e){return(e??"").replace(be," ").trim()}function g(e,t){try{return t&&sessionStorage.setItem(`sitetools:${e}`,t),sessionStorage.getItem(`sitetools:${e}`)}catch{return t}}var D=e=>sessionStorage.removeItem(`sitetools:${e}`);var _=`/* biome-ignore-all lint/complexity/noImportantStyles: nothing else outranks the site's styles */
:host {
  all: initial !important;
}

dialog,
[popover] {
  box-sizing: border-box;
  width: min(460px, calc(100vw - 32px));
  padding: 24px;
  border: 1px solid GrayText;
  border-radius: 12px;
  background: Canvas;
  color: CanvasText;
  color-scheme: light dark;
  font:
    15px / 1.45 system-ui,
    sans-serif;
  overflow-wrap: anywhere;
}

[popover] {
  inset: auto 16px 16px auto;
  padding: 16px;
}

dialog::backdrop {
  background: rgb(0 0 0 / 55%);
}

h2 {
  margin: 0 0 8px;
  outline: none;
  font-size: 18px;
}

p {
  margin: 0 0 12px;
}

#summary {
  font-size: 17px;
}

#warning {
  font-weight: 600;
}

h3 {
  margin: 12px 0 4px;
  font-size: 13px;
  font-weight: 400;
}

pre {
  margin: 0;
  font:
    12px / 1.5 ui-monospace,
    monospace;
  white-space: pre-wrap;
}

dl {
  display: grid;
  grid-template-columns: fit-content(40%) 1fr;
  gap: 6px 16px;
  margin: 0;
  padding: 12px;
  border-radius: 8px;
  background: rgb(128 128 128 / 14%);
}

dl:empty {
  display: none;
}

dt {
  font-weight: 600;
}

dd {
  margin: 0;
  white-space: pre-wrap;
}

footer {
  display: flex;
  justify-content: end;
  gap: 8px;
  margin-top: 20px;
}

[popover] footer {
  margin-top: 0;
}

button {
  min-width: 96px;
  min-height: 44px;
  padding: 0 16px;
  border: 1px solid GrayText;
  border-radius: 8px;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

button[value="allow"] {
  border-color: transparent;
  background: #1d4ed8;
  color: white;
}

button:disabled {
  cursor: default;
  opacity: 0.6;
}

button:focus-visible {
  outline: 2px solid CanvasText;
  outline-offset: 2px;
}
`;var H={"Allow this action?":"Diese Aktion erlauben?","An AI agent asks to do this on this site:":"Ein KI-Agent m\xF6chte auf dieser Website Folgendes tun:","Exact request":"Genaue Anfrage",Allow:"Erlauben",Decline:"Ablehnen",Close:"Schlie\xDFen",Yes:"Ja",No:"Nein","Send this form?":"Dieses Formular senden?",Send:"Senden",Button:"Schaltfl\xE4che","The same was sent a moment ago, and may arrive twice.":"Dasselbe wurde eben schon gesendet und k\xF6nnte doppelt ankommen.","The form was sent.":"Das Formular wurde gesendet.","The site did not accept the form.":"Die Website hat das Formular nicht angenommen.","The form may have been sent. Check before you send it again.":"Das Formular wurde vielleicht gesendet. Bitte pr\xFCfen Sie das, bevor Sie es erneut senden.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Ein KI-Agent m\xF6chte Ihren Warenkorb \xE4ndern. Es wird nichts bestellt oder bezahlt.","Add this to your cart?":"In den Warenkorb legen?","Add to cart":"In den Warenkorb","Change the quantity in your cart?":"Die Menge im Warenkorb \xE4ndern?",Change:"\xC4ndern","Remove this from your cart?":"Aus dem Warenkorb entfernen?",Remove:"Entfernen","Apply this coupon to your cart?":"Diesen Gutschein einl\xF6sen?",Apply:"Einl\xF6sen",Product:"Produkt",Variant:"Variante",Also:"Au\xDFerdem",Quantity:"Menge",from:"bisher",Price:"Preis",each:"pro St\xFCck","Not shown by the shop":"Vom Shop nicht angegeben","Listed earlier at":"Fr\xFCherer Preis",Code:"Code",Text:"Text"};var q={"Allow this action?":"\xBFPermitir esta acci\xF3n?","An AI agent asks to do this on this site:":"Un agente de IA pide hacer esto en este sitio:","Exact request":"Solicitud exacta",Allow:"Permitir",Decline:"Rechazar",Close:"Cerrar",Yes:"S\xED",No:"No","Send this form?":"\xBFEnviar este formulario?",Send:"Enviar",Button:"Bot\xF3n","The same was sent a moment ago, and may arrive twice.":"Se acaba de enviar lo mismo y podr\xEDa llegar dos veces.","The form was sent.":"Se ha enviado el formulario.","The site did not accept the form.":"El sitio no ha aceptado el formulario.","The form may have been sent. Check before you send it again.":"Puede que el formulario se haya enviado. Compru\xE9belo antes de reenviarlo.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Un agente de IA pide cambiar su carrito. No se compra ni se paga nada.","Add this to your cart?":"\xBFA\xF1adir esto al carrito?","Add to cart":"A\xF1adir al carrito","Change the quantity in your cart?":"\xBFCambiar la cantidad en el carrito?",Change:"Cambiar","Remove this from your cart?":"\xBFQuitar esto del carrito?",Remove:"Quitar","Apply this coupon to your cart?":"\xBFAplicar este cup\xF3n?",Apply:"Aplicar",Product:"Producto",Variant:"Variante",Also:"Adem\xE1s",Quantity:"Cantidad",from:"antes",Price:"Precio",each:"por unidad","Not shown by the shop":"La tienda no lo indica","Listed earlier at":"Precio anterior",Code:"C\xF3digo",Text:"Texto"};var j={"Allow this action?":"Autoriser cette action ?","An AI agent asks to do this on this site:":"Un agent IA demande \xE0 faire ceci sur ce site :","Exact request":"Requ\xEAte exacte",Allow:"Autoriser",Decline:"Refuser",Close:"Fermer",Yes:"Oui",No:"Non","Send this form?":"Envoyer ce formulaire ?",Send:"Envoyer",Button:"Bouton","The same was sent a moment ago, and may arrive twice.":"Le m\xEAme envoi vient d\u2019\xEAtre fait et risque d\u2019arriver en double.","The form was sent.":"Le formulaire a \xE9t\xE9 envoy\xE9.","The site did not accept the form.":"Le site n\u2019a pas accept\xE9 le formulaire.","The form may have been sent. Check before you send it again.":"Le formulaire a peut-\xEAtre \xE9t\xE9 envoy\xE9. V\xE9rifiez avant de le renvoyer.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Un agent IA demande \xE0 modifier votre panier. Rien n\u2019est command\xE9 ni pay\xE9.","Add this to your cart?":"Ajouter ceci au panier ?","Add to cart":"Ajouter au panier","Change the quantity in your cart?":"Modifier la quantit\xE9 dans le panier ?",Change:"Modifier","Remove this from your cart?":"Retirer ceci du panier ?",Remove:"Retirer","Apply this coupon to your cart?":"Appliquer ce code promo ?",Apply:"Appliquer",Product:"Produit",Variant:"Variante",Also:"En plus",Quantity:"Quantit\xE9",from:"au lieu de",Price:"Prix",each:"l\u2019unit\xE9","Not shown by the shop":"Non indiqu\xE9 par la boutique","Listed earlier at":"Prix pr\xE9c\xE9dent",Code:"Code",Text:"Texte"};var U={"Allow this action?":"Consentire questa azione?","An AI agent asks to do this on this site:":"Un agente IA chiede di fare questo su questo sito:","Exact request":"Richiesta esatta",Allow:"Consenti",Decline:"Rifiuta",Close:"Chiudi",Yes:"S\xEC",No:"No","Send this form?":"Inviare questo modulo?",Send:"Invia",Button:"Pulsante","The same was sent a moment ago, and may arrive twice.":"Lo stesso invio \xE8 appena avvenuto e potrebbe arrivare due volte.","The form was sent.":"Il modulo \xE8 stato inviato.","The site did not accept the form.":"Il sito non ha accettato il modulo.","The form may have been sent. Check before you send it again.":"Il modulo potrebbe essere stato inviato. Controlla prima di inviarlo di nuovo.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Un agente IA chiede di modificare il carrello. Non viene ordinato n\xE9 pagato nulla.","Add this to your cart?":"Aggiungere al carrello?","Add to cart":"Aggiungi al carrello","Change the quantity in your cart?":"Modificare la quantit\xE0 nel carrello?",Change:"Modifica","Remove this from your cart?":"Rimuovere dal carrello?",Remove:"Rimuovi","Apply this coupon to your cart?":"Applicare questo codice sconto?",Apply:"Applica",Product:"Prodotto",Variant:"Variante",Also:"Inoltre",Quantity:"Quantit\xE0",from:"prima",Price:"Prezzo",each:"al pezzo","Not shown by the shop":"Non indicato dal negozio","Listed earlier at":"Prezzo precedente",Code:"Codice",Text:"Testo"};var B={"Allow this action?":"\u3053\u306E\u64CD\u4F5C\u3092\u8A31\u53EF\u3057\u307E\u3059\u304B\uFF1F","An AI agent asks to do this on this site:":"AI\u30A8\u30FC\u30B8\u30A7\u30F3\u30C8\u304C\u3053\u306E\u30B5\u30A4\u30C8\u3067\u6B21\u306E\u64CD\u4F5C\u3092\u6C42\u3081\u3066\u3044\u307E\u3059\uFF1A","Exact request":"\u30EA\u30AF\u30A8\u30B9\u30C8\u306E\u8A73\u7D30",Allow:"\u8A31\u53EF",Decline:"\u62D2\u5426",Close:"\u9589\u3058\u308B",Yes:"\u306F\u3044",No:"\u3044\u3044\u3048","Send this form?":"\u3053\u306E\u30D5\u30A9\u30FC\u30E0\u3092\u9001\u4FE1\u3057\u307E\u3059\u304B\uFF1F",Send:"\u9001\u4FE1",Button:"\u30DC\u30BF\u30F3","The same was sent a moment ago, and may arrive twice.":"\u540C\u3058\u5185\u5BB9\u3092\u9001\u4FE1\u3057\u305F\u3070\u304B\u308A\u3067\u3059\u3002\u4E8C\u91CD\u306B\u5C4A\u304F\u53EF\u80FD\u6027\u304C\u3042\u308A\u307E\u3059\u3002","The form was sent.":"\u30D5\u30A9\u30FC\u30E0\u3092\u9001\u4FE1\u3057\u307E\u3057\u305F\u3002","The site did not accept the form.":"\u30D5\u30A9\u30FC\u30E0\u306F\u53D7\u3051\u4ED8\u3051\u3089\u308C\u307E\u305B\u3093\u3067\u3057\u305F\u3002","The form may have been sent. Check before you send it again.":"\u30D5\u30A9\u30FC\u30E0\u306F\u9001\u4FE1\u6E08\u307F\u306E\u53EF\u80FD\u6027\u304C\u3042\u308A\u307E\u3059\u3002\u518D\u9001\u4FE1\u306E\u524D\u306B\u78BA\u8A8D\u3057\u3066\u304F\u3060\u3055\u3044\u3002","An AI agent asks to change your cart. Nothing is ordered or paid.":"AI\u30A8\u30FC\u30B8\u30A7\u30F3\u30C8\u304C\u30AB\u30FC\u30C8\u306E\u5909\u66F4\u3092\u6C42\u3081\u3066\u3044\u307E\u3059\u3002\u6CE8\u6587\u3084\u652F\u6255\u3044\u306F\u884C\u308F\u308C\u307E\u305B\u3093\u3002","Add this to your cart?":"\u30AB\u30FC\u30C8\u306B\u8FFD\u52A0\u3057\u307E\u3059\u304B\uFF1F","Add to cart":"\u30AB\u30FC\u30C8\u306B\u8FFD\u52A0","Change the quantity in your cart?":"\u30AB\u30FC\u30C8\u306E\u6570\u91CF\u3092\u5909\u66F4\u3057\u307E\u3059\u304B\uFF1F",Change:"\u5909\u66F4","Remove this from your cart?":"\u30AB\u30FC\u30C8\u304B\u3089\u524A\u9664\u3057\u307E\u3059\u304B\uFF1F",Remove:"\u524A\u9664","Apply this coupon to your cart?":"\u3053\u306E\u30AF\u30FC\u30DD\u30F3\u3092\u9069\u7528\u3057\u307E\u3059\u304B\uFF1F",Apply:"\u9069\u7528",Product:"\u5546\u54C1",Variant:"\u30D0\u30EA\u30A8\u30FC\u30B7\u30E7\u30F3",Also:"\u8FFD\u52A0",Quantity:"\u6570\u91CF",from:"\u5909\u66F4\u524D",Price:"\u4FA1\u683C",each:"\uFF081\u70B9\u3042\u305F\u308A\uFF09","Not shown by the shop":"\u30B7\u30E7\u30C3\u30D7\u306B\u8868\u793A\u304C\u3042\u308A\u307E\u305B\u3093","Listed earlier at":"\u4EE5\u524D\u306E\u4FA1\u683C",Code:"\u30B3\u30FC\u30C9",Text:"\u30C6\u30AD\u30B9\u30C8"};var F={"Allow this action?":"Deze actie toestaan?","An AI agent asks to do this on this site:":"Een AI-agent wil dit doen op deze site:","Exact request":"Exacte aanvraag",Allow:"Toestaan",Decline:"Weigeren",Close:"Sluiten",Yes:"Ja",No:"Nee","Send this form?":"Dit formulier versturen?",Send:"Versturen",Button:"Knop","The same was sent a moment ago, and may arrive twice.":"Hetzelfde is net al verstuurd en kan dubbel aankomen.","The form was sent.":"Het formulier is verstuurd.","The site did not accept the form.":"De site heeft het formulier niet geaccepteerd.","The form may have been sent. Check before you send it again.":"Het formulier is misschien verstuurd. Controleer dat voordat u het opnieuw verstuurt.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Een AI-agent wil uw winkelwagen wijzigen. Er wordt niets besteld of betaald.","Add this to your cart?":"Dit in de winkelwagen doen?","Add to cart":"In winkelwagen","Change the quantity in your cart?":"Het aantal in de winkelwagen wijzigen?",Change:"Wijzigen","Remove this from your cart?":"Dit uit de winkelwagen halen?",Remove:"Verwijderen","Apply this coupon to your cart?":"Deze kortingscode gebruiken?",Apply:"Gebruiken",Product:"Product",Variant:"Variant",Also:"Ook",Quantity:"Aantal",from:"was",Price:"Prijs",each:"per stuk","Not shown by the shop":"Niet vermeld door de winkel","Listed earlier at":"Eerdere prijs",Code:"Code",Text:"Tekst"};var $={"Allow this action?":"Permitir esta a\xE7\xE3o?","An AI agent asks to do this on this site:":"Um agente de IA pede para fazer isto neste site:","Exact request":"Pedido exato",Allow:"Permitir",Decline:"Recusar",Close:"Fechar",Yes:"Sim",No:"N\xE3o","Send this form?":"Enviar este formul\xE1rio?",Send:"Enviar",Button:"Bot\xE3o","The same was sent a moment ago, and may arrive twice.":"O mesmo acabou de ser enviado e pode chegar duas vezes.","The form was sent.":"O formul\xE1rio foi enviado.","The site did not accept the form.":"O site n\xE3o aceitou o formul\xE1rio.","The form may have been sent. Check before you send it again.":"O formul\xE1rio pode ter sido enviado. Verifique antes de o reenviar.","An AI agent asks to change your cart. Nothing is ordered or paid.":"Um agente de IA pede para alterar o seu carrinho. Nada \xE9 encomendado nem pago.","Add this to your cart?":"Adicionar isto ao carrinho?","Add to cart":"Adicionar ao carrinho","Change the quantity in your cart?":"Alterar a quantidade no carrinho?",Change:"Alterar","Remove this from your cart?":"Remover isto do carrinho?",Remove:"Remover","Apply this coupon to your cart?":"Aplicar este cupom?",Apply:"Aplicar",Product:"Produto",Variant:"Variante",Also:"Tamb\xE9m",Quantity:"Quantidade",from:"antes",Price:"Pre\xE7o",each:"por unidade","Not shown by the shop":"N\xE3o indicado pela loja","Listed earlier at":"Pre\xE7o anterior",Code:"C\xF3digo",Text:"Texto"};var z={"Allow this action?":"\u5141\u8BB8\u6B64\u64CD\u4F5C\u5417\uFF1F","An AI agent asks to do this on this site:":"AI \u667A\u80FD\u4F53\u8BF7\u6C42\u5728\u6B64\u7F51\u7AD9\u4E0A\u6267\u884C\u4EE5\u4E0B\u64CD\u4F5C\uFF1A","Exact request":"\u5177\u4F53\u8BF7\u6C42",Allow:"\u5141\u8BB8",Decline:"\u62D2\u7EDD",Close:"\u5173\u95ED",Yes:"\u662F",No:"\u5426","Send this form?":"\u63D0\u4EA4\u6B64\u8868\u5355\u5417\uFF1F",Send:"\u63D0\u4EA4",Button:"\u6309\u94AE","The same was sent a moment ago, and may arrive twice.":"\u521A\u521A\u5DF2\u63D0\u4EA4\u8FC7\u76F8\u540C\u5185\u5BB9\uFF0C\u53EF\u80FD\u4F1A\u91CD\u590D\u3002","The form was sent.":"\u8868\u5355\u5DF2\u63D0\u4EA4\u3002","The site did not accept the form.":"\u7F51\u7AD9\u672A\u63A5\u53D7\u8BE5\u8868\u5355\u3002","The form may have been sent. Check before you send it again.":"\u8868\u5355\u53EF\u80FD\u5DF2\u63D0\u4EA4\u3002\u518D\u6B21\u63D0\u4EA4\u524D\u8BF7\u5148\u786E\u8BA4\u3002","An AI agent asks to change your cart. Nothing is ordered or paid.":"AI \u667A\u80FD\u4F53\u8BF7\u6C42\u66F4\u6539\u60A8\u7684\u8D2D\u7269\u8F66\u3002\u4E0D\u4F1A\u4E0B\u5355\u6216\u4ED8\u6B3E\u3002","Add this to your cart?":"\u52A0\u5165\u8D2D\u7269\u8F66\u5417\uFF1F","Add to cart":"\u52A0\u5165\u8D2D\u7269\u8F66","Change the quantity in your cart?":"\u66F4\u6539\u8D2D\u7269\u8F66\u4E2D\u7684\u6570\u91CF\u5417\uFF1F",Change:"\u66F4\u6539","Remove this from your cart?":"\u4ECE\u8D2D\u7269\u8F66\u4E2D\u79FB\u9664\u5417\uFF1F",Remove:"\u79FB\u9664","Apply this coupon to your cart?":"\u4F7F\u7528\u6B64\u4F18\u60E0\u5238\u5417\uFF1F",Apply:"\u4F7F\u7528",Product:"\u5546\u54C1",Variant:"\u89C4\u683C",Also:"\u53E6\u542B",Quantity:"\u6570\u91CF",from:"\u539F\u4E3A",Price:"\u4EF7\u683C",each:"\u6BCF\u4EF6","Not shown by the shop":"\u5546\u5E97\u672A\u663E\u793A","Listed earlier at":"\u5148\u524D\u4EF7\u683C",Code:"\u4EE3\u7801",Text:"\u6587\u672C"};var G={de:H,es:q,fr:j,it:U,ja:B,nl:F,pt:$,zh:z};function y(){let e=document.documentElement.lang||navigator.language,[t=""]=e.toLowerCase().split(/[-_]/);return Object.hasOwn(G,t)?t:"en"}var c=e=>G[y()]?.[e]??e;var Ne=/[^\P{Cc}\n]|\p{Cf}/gu,b={lang:"",dir:"auto"};function s(e,t,...o){let r=document.createElement(e);for(let[n,i]of Object.entries(t))r.setAttribute(n,i);return r.append(...o),r}function A(e,t){t.lang=y(),t.dir="ltr";let o=s("div",{[e]:""}),r=o.attachShadow({mode:"open"}),n=new CSSStyleSheet;return n.replaceSync(_),r.adoptedStyleSheets=[n],r.append(t),o}var V=e=>e.replaceAll(`\r
`,`
`).replace(Ne,t=>`\\u{${t.codePointAt(0)?.toString(16)}}`);function W(e){let t=[e].flat().map(o=>typeof o=="string"?o:c(o.phrase));return V(t.join(" "))}function Pe({lead:e,summary:t,warning:o,rows:r}){let n=[s("p",{},c(e))];t&&n.push(s("p",{id:"summary",...b},t)),o&&n.push(s("p",{id:"warning"},c(o)));let i=r.flatMap(([a,l])=>[s("dt",{dir:"auto"},W(a)),s("dd",{dir:"auto"},W(l))]);return s("div",{id:"details"},...n,s("dl",{},...i))}function Ie({request:e}){return e?[s("h3",{},c("Exact request")),s("pre",{lang:"",translate:"no"},V(e))]:[]}function Q(e){let t=s("button",{value:"decline"},c("Decline")),o=s("button",{value:"allow",disabled:""},c(e.consent)),n=s("dialog",{role:"alertdialog","aria-labelledby":"title","aria-describedby":"details"},s("h2",{id:"title",tabindex:"-1",autofocus:""},c(e.title)),Pe(e),...Ie(e),s("footer",{},t,o));return{host:A("data-sitetools-dialog",n),dialog:n,decline:t,allow:o}}var K;function Y(e,t){K?.remove();let o=s("button",{},c("Close")),r=s("div",{popover:"manual",role:"status"},s("h2",{},c(e)),...t.map(i=>s("p",b,i)),s("footer",{},o)),n=A("data-sitetools-toast",r);o.onclick=()=>n.remove(),document.documentElement.append(n),r.showPopover?.(),K=n}function Le(e,t){g("outcome",JSON.stringify([e,t]))}function w(){let e=g("outcome");if(!e)return;D("outcome");let[t,o]=JSON.parse(e),r=M(document.body.textContent);o.every(n=>r.includes(n))||Y(t,o)}var u=(e,t)=>e.replace(/\s+/g," ").trim().slice(0,t);var Oe=/\p{M}/gu;var J=e=>e.normalize("NFD").replace(Oe,"").toLowerCase().trim();var X=(...e)=>new RegExp(e.join("|"),"u");var zt=X("\\b(alert|notices?|messages?|msg|flash|toast|notification|snackbar)\\b","\\b(errors?|errorlist|success|warning|feedback)\\b");var Re=X("mini ?(cart|basket|bag)|(cart|basket|bag) ?mini","drawer|off ?canvas|flyout|sidebar|dropdown|\\bmodal\\b");var E="h1,h2,h3,h4,h5,h6";var Me=/(?<=[a-z])(?=[A-Z])|[-_[\]]+/g;var x=(e,t)=>[...e.querySelectorAll(t)];function v(e){return e.ownerDocument.defaultView?e.checkVisibility({visibilityProperty:!0}):!e.closest("[hidden]")}var p=e=>J(e.replace(Me," "));function Z(e){let t=e?.getAttribute("href"),o=t?.startsWith("#")&&!t.includes("/");if(!e||!t||o||!URL.canParse(t,e.baseURI))return;let r=new URL(t,e.baseURI);return r.origin===location.origin?r:void 0}var De=e=>({phrase:e}),ee=e=>e.charAt(0).toUpperCase()+e.slice(1),te=e=>De(e?"Yes":"No");var _e=120,He=/\b(slug|handle|id|path|url)$/,qe=/^\d+$/;function oe(e,t,o){if(t.startsWith("/"))return e.pathname+e.search===t;let[r,n=""]=k(N(e.pathname)).split("/").reverse();return r!==t||e.search?!1:!qe.test(t)||o.some(i=>[i,`${i}s`].includes(n))}function je(e,t){if(oe(location,e,t))return x(document,"h1").find(v)?.textContent;let o=x(document,"a[href]").filter(n=>{let i=Z(n);return i&&oe(i,e,t)&&v(n)});return new Set(o.map(n=>n.pathname)).size!==1?void 0:o.map(n=>n.closest(E)??n.querySelector(E)).find(Boolean)?.textContent}function Ue(e){return typeof e=="boolean"?te(e):typeof e=="string"&&e?e:Array.isArray(e)&&e.every(o=>typeof o=="string")&&e.length>0?e.join(`
`):JSON.stringify(e,null,1)}function Be(e,t,o){let{title:r}=e.inputSchema?.properties?.[t]??{},n=typeof r=="string"?r:ee(p(t)),i=Ue(o);if(typeof i!="string"||!He.test(p(t)))return[n,i];let a=p(`${e.name} ${t}`).split(" "),l=u(je(i,a)??"",_e);return[n,l?`${l}
(${i})`:i]}function Fe(e,t,o){return{title:"Allow this action?",lead:"An AI agent asks to do this on this site:",summary:e.description,rows:Object.entries(t).map(([r,n])=>Be(e,r,n)),request:o||`${e.name}(${JSON.stringify(t)})`,consent:"Allow"}}document.readyState==="loading"?addEventListener("DOMContentLoaded",w):w();var $e=12e4,ze=400,Ge=P();function We(e,t){let{signal:o}=t,r=m(location),n=()=>t.abort(d("declined",`the person left the page, so ${e.name} was not run`)),i=()=>{m(location)!==r&&n()};window.navigation?.addEventListener?.("currententrychange",i,{signal:o}),addEventListener("popstate",i,{signal:o}),addEventListener("pagehide",n,{signal:o});let a=new MutationObserver(i);a.observe(document,{childList:!0,subtree:!0}),o.addEventListener("abort",()=>a.disconnect())}function Ve(e,t){let o=!1;return r=>{let n=r.composedPath(),{key:i,repeat:a,detail:l}=r;r.type==="keydown"&&i==="Escape"&&(r.preventDefault(),a||t(!1)),r.type==="click"&&n.includes(e.decline)&&t(!1),!(!n.includes(e.allow)||e.allow.disabled)&&(["mousedown","keydown"].includes(r.type)&&!a&&(o=!0),r.type==="click"&&o&&l<=1&&t(!0))}}var T=e=>d("confirmation_required",`${e.name} needs the person to click Allow in the page`);function Qe(e,t,o){let{signal:r}=o;r.throwIfAborted();let n=d("declined",`the person declined ${e.name}; ask them before trying again`),i=Q(t),{host:a,dialog:l,allow:ne}=i,re=L();return new Promise((ie,se)=>{let C=le=>{le&&ie(),o.abort(n)},ae=R(Ve(i,C)),ce=setTimeout(()=>o.abort(T(e)),$e),S=new MutationObserver(()=>{a.isConnected||o.abort(T(e))});r.addEventListener("abort",()=>{clearTimeout(ce),S.disconnect(),l.close(),a.remove(),re(),ae(),se(r.reason)}),l.onclose=()=>C(!1),document.documentElement.append(a),l.showModal(),S.observe(document,{childList:!0,subtree:!0}),requestAnimationFrame(()=>setTimeout(()=>ne.removeAttribute("disabled"),ze))})}function po(e,t,o){o?.throwIfAborted();let r=new Event("sitetools:confirm",{cancelable:!0});if(dispatchEvent(r),r.defaultPrevented)return Promise.reject(T(e));let n=new AbortController;return We(e,n),o?.addEventListener("abort",()=>n.abort(d("declined","the caller cancelled the call"))),Ge(()=>Qe(e,t,n))}export{po as ask,Fe as questionAbout,Y as tell,Le as tellOnNextPage};

// The curator's screens work as plain forms. This adds the map and the pictures.
import { dropPicture } from "./card.js";
import { fillSprites, mirror } from "./likeness.js";
import { keepLive, snapshotIn } from "./live.js";
import { TownMap } from "./map.js";
import { TOOLS, field } from "./tools.js";
import { fitPicture } from "./upload.js";

/** Offer a slug from the name until one is typed. @param {HTMLFormElement} form */
function suggestSlug(form) {
  const name = field(form, "name"), slug = field(form, "slug");
  let offered = "";
  const offer = () => {
    if (slug.disabled || slug.value !== offered) return;
    const words = name.value.normalize("NFKD").toLowerCase().replace(/^the |\p{M}|'/gu, "").match(/[a-z0-9]+/g);
    slug.value = offered = (words ?? []).join("-").slice(0, 50);
  };
  name.addEventListener("input", offer);
  offer(); // The name may have been typed before this script arrived.
}

const form = /** @type {HTMLFormElement | null} */ (document.getElementById("petition"));
const figure = /** @type {HTMLElement | null} */ (document.querySelector(".map"));

// When the next page arrives between two clicks, the second would press whatever is now there: Resume, after Pause.
addEventListener("click", (event) => event.detail > 1 && /** @type {Element} */ (event.target).closest("button[form]") && event.preventDefault());

if (form && field(form, "slug")) suggestSlug(form);
if (form && field(form, "skin")) mirror(form);
if (form && field(form, "picture")) fitPicture(field(form, "picture"));
for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[name=card]"))) dropPicture(input);
fillSprites(document);
if (figure) {
  const { tool = "", now = "" } = figure.dataset;
  const map = new TownMap(figure, snapshotIn(document));
  if (tool !== "paint") keepLive(map, now);
  if (form) TOOLS[tool](map, form);
}

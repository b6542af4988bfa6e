// Portraits and object pictures in lists, and a live portrait in the resident's form.
import { thing } from "../town/art/things.js";
import { ACCESSORIES, HAIR_STYLES } from "../town/art/wardrobe.js";
import { portrait } from "../town/portrait.js";
import { field } from "./tools.js";

const PARTS = ["skin", "hair", "shirt", "trousers", "hair_style", "accessory"];

/** @param {ParentNode} part */
export function fillSprites(part) {
  for (const slot of /** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll(".sprite"))) {
    if (slot.dataset.look) slot.append(portrait(JSON.parse(slot.dataset.look), slot.dataset.resident));
    if (!slot.dataset.type) continue;
    // The art keeps one canvas for each type, and a canvas can be in only one place.
    const picture = thing(slot.dataset.type), copy = /** @type {HTMLCanvasElement} */ (picture.cloneNode());
    copy.getContext("2d")?.drawImage(picture, 0, 0);
    slot.append(copy);
  }
}

/** @param {HTMLFormElement} form */
export function mirror(form) {
  for (const [name, words] of Object.entries({ hair_style: HAIR_STYLES, accessory: ACCESSORIES })) {
    const select = field(form, name);
    select.append(...words.filter((word) => !select.querySelector(`[value="${word}"]`)).map((word) => new Option(word.replace("_", " "), word)));
  }
  const frame = Object.assign(document.createElement("div"), { className: "likeness" });
  field(form, "skin").parentElement?.before(frame);
  const redraw = () => frame.replaceChildren(portrait(Object.fromEntries(PARTS.map((part) => [part, field(form, part).value]))));
  form.addEventListener("input", redraw);
  redraw();
}

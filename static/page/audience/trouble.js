import { setText } from "../dom.js";
import { explain, tooLong } from "./refusals.js";

/** A form's one error line. An error goes when the form is edited, or when the wait that it asked for is over. */
export class Trouble {
  /** The API's code for the error on show, if it came from there. */
  code = "";
  #obstacle = "";
  #timer = 0;

  /** @param {HTMLFormElement} form holds a `.trouble` with an id */
  constructor(form) {
    this.form = form;
    this.line = form.querySelector(".trouble");
    this.fields = [...form.querySelectorAll("[data-limit]")];
    form.addEventListener("input", () => this.check());
  }

  /** Drop the last error, and name a field that is over its limit. @returns {HTMLInputElement | undefined} that field */
  check() {
    const field = this.fields.find((each) => !each.closest("[hidden]") && tooLong(each));
    this.show(field ? tooLong(field) : "", field);
    return field;
  }

  /** @param {import("../api.js").ApiError} error @param {HTMLInputElement} field the one that was sent */
  refused(error, field) {
    this.show(explain(error, field), error.status === 400 ? field : undefined);
    this.code = error.code;
    if (error.status === 429) this.#timer = setTimeout(() => this.check(), error.retryAfter * 1000);
  }

  /** What stands on the line, whatever is typed, for as long as the form cannot be sent. @param {string} text */
  setObstacle(text) {
    if (text === this.#obstacle) return;
    this.#obstacle = text;
    this.check();
  }

  /** @param {string} text @param {HTMLElement} [field] the one at fault */
  show(text, field) {
    clearTimeout(this.#timer);
    this.code = "";
    setText(this.line, this.#obstacle || text);
    for (const each of this.fields) each.setAttribute("aria-invalid", String(each === field));
  }
}

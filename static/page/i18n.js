// Django's JavaScriptCatalog, loaded before the modules, defines `django.gettext` and `django.ngettext`.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc]/;

/** A right-to-left name would otherwise reorder the sentence around it. @param {unknown} value */
const isolate = (value) => (RIGHT_TO_LEFT.test(String(value)) ? `\u2068${value}\u2069` : String(value));

/** @param {string} message @param {Record<string, unknown>} values */
const interpolate = (message, values) => message.replace(/%\((\w+)\)s/g, (_match, name) => isolate(values[name]));

/** @param {string} message @param {Record<string, unknown>} [values] */
export const _ = (message, values = {}) => interpolate(globalThis.django.gettext(message), values);

/** @param {string} one @param {string} many @param {number} count @param {Record<string, unknown>} [values] */
export const ngettext = (one, many, count, values = {}) =>
  interpolate(globalThis.django.ngettext(one, many, count), { count, ...values });

/** The interface's language, as the API's `lang` takes it. */
export const language = document.documentElement.lang.split("-")[0];

/** "Mina, Liam and Bea". @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(language === "en" ? "en-GB" : language).format(names.map(isolate));

/** Whether the interface is in this language, whatever the region. @param {string} other */
export const speaks = (other) => language === other.split("-")[0];

/** Never rounds a possible thing to 0% or an uncertain one to 100%. @param {number} p */
export function percent(p) {
  if (p > 0 && p < 0.005) return "<1%";
  if (p < 1 && p >= 0.995) return ">99%";
  return `${Math.round(p * 100)}%`;
}

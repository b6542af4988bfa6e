// Why something was not taken, in the viewer's language. A field says what it holds in `data-what`.
import { _, ngettext, speaks } from "../i18n.js";

const BY_CODE = {
  already_waiting: _("You already have a message waiting for this resident."),
  line_full: _("This resident's line is full. Try again soon, or write to someone else."),
  name_refused: _("That name cannot be shown here. Choose another."),
  name_taken: _("That name could pass for a resident's. Choose another."),
  retired: _("This resident has left the town."),
  closed: _("The town is not taking messages at the moment."),
  off_air: _("The town is off air."),
};

const BY_STATUS = {
  400: _("That could not be accepted. Check it and try again."),
  403: _("You cannot write to the town just now."),
};

const EMPTY = { message: _("Write a message first."), name: _("Write a name first."), reason: _("Write a reason first.") };

const TOO_LONG = {
  message: (sizes) => _("Your message is too long: %(length)s characters, and the most is %(limit)s.", sizes),
  name: (sizes) => _("Your name is too long: %(length)s characters, and the most is %(limit)s.", sizes),
  reason: (sizes) => _("Your reason is too long: %(length)s characters, and the most is %(limit)s.", sizes),
};

/** Counts as the server does. @param {HTMLInputElement} field @returns {string} empty when it fits */
export function tooLong({ value, dataset: { what, limit } }) {
  const { length } = [...value.trim().replace(/\s+/g, " ").normalize()];
  return length > Number(limit) ? TOO_LONG[what]({ length, limit }) : "";
}

/**
 * The API explains itself in English; other viewers get the nearest sentence in their language.
 * @param {import("../api.js").ApiError} error @param {HTMLInputElement} [field] the one that was sent
 */
export function explain({ message, code, status, retryAfter }, field) {
  if (code === "empty" && field) return EMPTY[field.dataset.what];
  if (speaks("en")) return message;
  const wait = status === 429 && _("Too many for now. Try again in %(seconds)s seconds.", { seconds: retryAfter });
  return BY_CODE[code] ?? BY_STATUS[status] ?? (wait || message);
}

/**
 * Why any message would be refused now; empty when the viewer may write.
 * @param {import("../signal/broadcast.js").Broadcast} broadcast @param {import("../types.js").Profile | null} profile
 */
export function obstacle({ offAir, closed }, profile) {
  if (offAir) return BY_CODE.off_air;
  if (closed) return BY_CODE.closed;
  if (!profile?.barred) return "";
  const { minutes } = profile.barred;
  if (minutes === null) return _("A moderator has banned you from writing here.");
  return ngettext("A moderator has timed you out. You can write again in %(count)s minute.", "A moderator has timed you out. You can write again in %(count)s minutes.", minutes);
}

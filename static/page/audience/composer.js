// The reply box. It is built once and never redrawn, so text, focus and a phone's keyboard outlast any event.
import { tryLater } from "../api.js";
import { byId, el, fill, refill } from "../dom.js";
import { face } from "../face.js";
import { _, speaks } from "../i18n.js";
import { restingOn, stands, words } from "../story/quotes.js";
import { obstacle } from "./refusals.js";
import { Trouble } from "./trouble.js";
import { hasJoined, join, onProfile, profile, readProfile } from "./viewer.js";

export class Composer {
  #to = byId("reply-to");
  #text = byId("reply-text");
  #name = byId("viewer-name");
  #trouble = new Trouble(byId("composer"));
  /** The post being answered. @type {import("../story/lines.js").Line | null} */
  #post = null;
  /** Until the viewer picks someone, the box is addressed to whoever is in shot. */
  #chosen = false;
  #sending = false;

  /**
   * @param {import("../signal/broadcast.js").Broadcast} broadcast
   * @param {import("./outbox.js").Outbox} outbox
   * @param {(slug: string) => void} onSent
   */
  constructor(broadcast, outbox, onSent) {
    Object.assign(this, { broadcast, outbox, onSent });
    broadcast.on("picture", () => this.#listResidents());
    broadcast.on("retracted", () => stands(this.#post?.said) || this.#setPost(null));
    broadcast.on("status", () => this.#showStanding());
    onProfile(() => this.#showStanding());
    this.#text.addEventListener("focus", readProfile);
    outbox.on("arrived", (message) => this.#arrived(message));
    outbox.on("settled", () => this.#trouble.code === "already_waiting" && this.#trouble.check());
    this.#to.addEventListener("change", () => this.address(this.#to.value));
    byId("suggestion").addEventListener("click", () => {
      this.#text.value = byId("suggestion").dataset.text;
      this.#trouble.check();
      this.#text.focus();
    });
    byId("composer").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  /** The viewer picked a resident. @param {string} slug */
  address(slug) {
    this.#chosen = true;
    if (slug !== this.#to.value) this.#trouble.check();
    if (slug !== this.#post?.resident) this.#setPost(null);
    this.#setRecipient(slug);
  }

  /** The camera found a resident. A message that has been started keeps its address. @param {string | null} slug */
  suggest(slug) {
    const inUse = this.#chosen || this.#text.value || byId("composer").contains(document.activeElement);
    if (!inUse && this.broadcast.resident(slug)) this.#setRecipient(slug);
  }

  /** @param {import("../story/lines.js").Line} post */
  answer(post) {
    this.address(post.resident);
    this.#setPost(post);
    this.#text.focus();
  }

  #listResidents() {
    const { residents, language } = this.broadcast.live ?? this.broadcast.snapshot;
    const before = this.#to.value;
    refill(this.#to, residents.map(({ slug, name }) => [slug, name]), () => residents.map(({ slug, name }) => el("option", { value: slug }, name)));
    // When the addressee leaves town, a half-written message is not quietly readdressed.
    const gone = !residents.some(({ slug }) => slug === before);
    this.#setRecipient(gone && !this.#text.value ? residents[0]?.slug : before);
    byId("suggestion").parentElement.hidden = language !== "en";
    refill(byId("language-hint"), language, () => [!speaks(language) && _("Residents read %(language)s.", { language: languageName(language) })]);
  }

  /** @param {string | undefined} slug */
  #setRecipient(slug = "") {
    const resident = (this.broadcast.live ?? this.broadcast.snapshot).residents.find((candidate) => candidate.slug === slug);
    if (this.#to.value !== slug) this.#to.value = slug;
    const placeholder = resident ? _("Write to %(name)s…", resident) : "";
    if (this.#text.placeholder !== placeholder) this.#text.placeholder = placeholder;
    refill(byId("reply-face"), resident?.look ?? null, () => [face(resident)]);
  }

  /** @param {import("../story/lines.js").Line | null} post */
  #setPost(post) {
    this.#post = post;
    const cancel = () => {
      this.#setPost(null);
      this.#text.focus();
    };
    const note = post && el("p", {}, el("b", {}, _("Replying to")), words(post.said.text), el("button.link", { type: "button", click: cancel }, _("Cancel")));
    fill(byId("reply-post"), note && restingOn(note, post.said));
  }

  #askName() {
    byId("name-row").hidden = false;
    this.#name.focus();
  }

  /** Says why a message would be refused before one is typed. Send still asks the server, which may know better. */
  #showStanding() {
    if (this.broadcast.offAir) this.#setPost(null);
    if (hasJoined() && !byId("name-row").hidden) {
      if (document.activeElement === this.#name) this.#text.focus();
      byId("name-row").hidden = true;
    }
    const why = obstacle(this.broadcast, profile);
    this.#trouble.setObstacle(why);
    // Not `disabled`, which would drop the focus.
    byId("send").setAttribute("aria-disabled", String(this.#sending || Boolean(why)));
  }

  async #submit() {
    const [slug, text, name] = [this.#to.value, this.#text.value, this.#name.value.trim()];
    if (this.#sending) return;
    const overlong = this.#trouble.check();
    if (overlong) return overlong.focus();
    if (!slug) {
      this.#trouble.show(_("Choose who to write to."));
      return this.#to.focus();
    }
    if (!text.trim()) return this.#text.focus();
    if (!hasJoined() && !name) return this.#askName();
    this.#setSending(true);
    try {
      if (!hasJoined()) await join(name);
      await this.outbox.send(slug, text, this.#post?.seq);
    } catch (error) {
      tryLater(error);
      if (error.status !== 401) this.#trouble.refused(error, hasJoined() ? this.#text : this.#name);
      if (!hasJoined()) this.#askName();
    } finally {
      this.#setSending(false);
    }
  }

  /** @param {{resident: string, text: string}} message */
  #arrived({ resident, text }) {
    // It turned up after the page had given up, and the viewer has written something else since.
    if (!this.#sending && this.#text.value !== text) return this.#trouble.check();
    // Whatever was typed while it was on its way stays.
    if (this.#text.value.startsWith(text)) this.#text.value = this.#text.value.slice(text.length);
    this.#trouble.check();
    // A phone's keyboard would cover what happens next.
    if (!this.#text.value && matchMedia("(pointer: coarse)").matches) this.#text.blur();
    this.#setPost(null);
    this.onSent(resident);
  }

  /** @param {boolean} sending */
  #setSending(sending) {
    this.#sending = sending;
    this.#showStanding();
  }
}

/** @param {string} code */
function languageName(code) {
  try {
    return new Intl.DisplayNames(document.documentElement.lang, { type: "language" }).of(code);
  } catch {
    return code;
  }
}

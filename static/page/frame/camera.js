// The page's side of the canvas: what the camera is on, its label and its controls.
import { createStage } from "../../town/stage.js";
import { byId, el, refill } from "../dom.js";
import { _ } from "../i18n.js";
import { words } from "../story/quotes.js";
import { activity, placeName } from "../story/vocabulary.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 48;
/** Speech goes above a resident, so a tall caption may push the shot up by this share of the picture at most. */
const MOST_LIFT = 0.14;
/** A wordless move needs no such room, and its caption must not hide those who make it. */
const MOST_LIFT_WORDLESS = 0.4;

/** @param {"auto" | "follow" | "free"} mode @param {import("../types.js").Resident | undefined} resident */
function modeName(mode, resident) {
  if (mode === "follow" && resident) return _("Following %(name)s", resident);
  return mode === "free" ? _("Free camera") : _("Auto camera");
}

export class Camera {
  /** @type {{mode: "auto" | "follow" | "free", resident: string | null, place: string | null}} */
  shot = { mode: "auto", resident: null, place: null };
  size = { width: 0, height: 0 };
  still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** As the address names it. @type {"3d" | null} */
  view = null;
  /** The bands of the picture that the channel's own graphics cover, in CSS pixels. */
  insets = { top: 0, right: 0, bottom: 0, left: 0 };
  #frameListeners = [];
  #shotListeners = [];

  /** @param {import("../signal/broadcast.js").Broadcast} broadcast @param {import("../story/threads.js").Threads} threads @param {(slug: string) => void} onPick */
  constructor(broadcast, threads, onPick) {
    this.broadcast = broadcast;
    this.threads = threads;
    this.canvas = byId("stage");
    this.stage = createStage(this.canvas, {
      reducedMotion: this.still,
      onPick,
      onCamera: (shot) => this.#onShot(shot),
      onFrame: () => this.#frameListeners.forEach((listener) => listener()),
    });
    broadcast.on("picture", ({ jump }) => {
      this.stage.show(broadcast.snapshot, { jump, rate: broadcast.replay?.speed ?? 1 });
      this.#label();
    });
    broadcast.on("story", (event) => this.stage.notice(event));
    threads.onChange(() => {
      // Lightest first, so that each resident is left with their weightiest.
      this.stage.favour(new Map(threads.open.toReversed().flatMap(({ cast, weight }) => cast.slice(0, 2).map((slug) => [slug, weight]))));
      this.#label();
    });
    const sizes = new ResizeObserver(() => this.#measure());
    for (const id of ["stage", "hud", "lower-third"]) sizes.observe(byId(id));
    this.#wireControls();
  }

  /** The resident whom the viewer chose to follow. */
  get following() {
    return this.shot.mode === "follow" ? this.shot.resident : null;
  }

  /** Note the viewer's choice, which may take a while to load. @param {"3d" | null} view */
  chooseView(view) {
    this.view = view;
    this.#onShot(this.shot);
  }

  /** @param {() => void} listener */
  onFrame(listener) {
    this.#frameListeners.push(listener);
  }

  /** @param {() => void} listener */
  onShot(listener) {
    this.#shotListeners.push(listener);
  }

  #onShot(shot) {
    this.shot = shot;
    this.#label();
    for (const listener of this.#shotListeners) listener();
  }

  #measure() {
    const picture = this.canvas.getBoundingClientRect();
    const hud = byId("hud").getBoundingClientRect();
    this.size = { width: picture.width, height: picture.height };
    const top = Math.max(0, hud.bottom - picture.top) + 8;
    const lift = byId("bubble").hidden ? MOST_LIFT_WORDLESS : MOST_LIFT;
    this.insets = { top, right: 0, bottom: Math.min(byId("lower-third").offsetHeight, picture.height * lift), left: 0 };
    this.stage.setInsets(this.insets);
  }

  #wireControls() {
    const { stage } = this;
    const buttons = {
      "camera-auto": () => stage.auto(),
      "camera-all": () => stage.overview(),
      "zoom-in": () => stage.zoomBy(ZOOM_STEP),
      "zoom-out": () => stage.zoomBy(1 / ZOOM_STEP),
    };
    for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
    const arrow = (dx, dy) => ({ shiftKey }) => (shiftKey && this.view ? stage.turnBy(-dx, -dy) : stage.panBy(dx, dy));
    const keys = {
      ArrowLeft: arrow(-PAN_STEP, 0),
      ArrowRight: arrow(PAN_STEP, 0),
      ArrowUp: arrow(0, -PAN_STEP),
      ArrowDown: arrow(0, PAN_STEP),
      "+": buttons["zoom-in"],
      "=": buttons["zoom-in"],
      "-": buttons["zoom-out"],
      0: buttons["camera-all"],
      Home: buttons["camera-auto"],
    };
    this.canvas.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key](event);
    });
  }

  /** The caption that says who is in shot and what story they are in, which is also how a newcomer learns the cast. */
  #label() {
    const town = this.broadcast.snapshot;
    if (!town) return;
    const { mode } = this.shot;
    const resident = this.broadcast.resident(this.shot.resident);
    const place = placeName(town, this.shot.place ?? resident?.place);
    const doing = resident && activity(town, resident);
    byId("camera-auto").setAttribute("aria-pressed", String(mode === "auto"));
    const question = resident && this.threads.about(resident)?.question;
    const shown = [question, mode, place, doing, resident?.name, resident?.role, resident?.by, resident?.parched];
    refill(byId("camera-label"), shown, () => [
      el(question && mode === "auto" ? "p.unseen" : "p.kicker", {}, modeName(mode, resident), place && el("bdi", {}, place)),
      question && el("p.kicker.question", {}, words(question)),
      resident &&
        el(
          "div.chyron",
          {},
          el("p", {}, el("bdi.name", {}, resident.name), el("bdi.role", {}, resident.role)),
          el(
            "p.doing",
            {},
            doing,
            resident.parched && el("span.chip.alarm", {}, _("parched")),
            resident.by === "instinct" && el("span.chip", {}, _("instinct")),
          ),
        ),
    ]);
  }
}

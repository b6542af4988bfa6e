// The corner graphics: live or replay, the viewer count, the clock, and the well that everything hangs on.
import { byId, refill, setText } from "../dom.js";
import { _ } from "../i18n.js";
import { icon } from "../icons.js";
import { WEATHER, clock, dayName, dayOf, hourOf, weekday, wellState } from "../story/vocabulary.js";

const WELL = { fine: _("The well"), low: _("Well low"), dry: _("Well dry") };

/** @param {import("../types.js").Snapshot} town */
function showTown({ time, weather, well }) {
  const hour = hourOf(time);
  const sky = weather === "clear" && (hour < 6 || hour >= 20) ? "moon" : weather;
  refill(byId("sky"), sky, () => [icon(sky)]);
  setText(byId("clock"), clock(time));
  setText(byId("day"), `${dayName(dayOf(time))} · ${weekday(time, "short")}`);
  byId("sky").setAttribute("aria-label", WEATHER[weather] ?? weather);

  const state = wellState(well);
  const gauge = byId("well-gauge");
  byId("well").dataset.state = state;
  setText(byId("well-state"), WELL[state]);
  setText(byId("well-level"), `${Math.floor(well.level)}/${well.capacity}`);
  gauge.style.setProperty("--share", String(well.level / well.capacity));
  gauge.setAttribute("aria-valuenow", String(Math.floor(well.level)));
  gauge.setAttribute("aria-valuemax", String(well.capacity));
}

/** @param {import("../signal/broadcast.js").Broadcast} broadcast */
function signal({ offAir, replay, connected, snapshot }) {
  if (offAir) return ["off", _("Off air")];
  if (replay) return ["replay", _("Replay")];
  if (!connected) return ["off", snapshot ? _("No signal") : _("Tuning in")];
  return snapshot?.paused ? ["off", _("Paused")] : ["live", _("Live")];
}

/** @param {import("../signal/broadcast.js").Broadcast} broadcast */
export function startHud(broadcast) {
  function showSignal() {
    const [state, label] = signal(broadcast);
    byId("signal").dataset.state = state;
    setText(byId("signal"), label);
    byId("viewers").hidden = !broadcast.viewers || !broadcast.connected;
    setText(byId("viewer-count"), String(broadcast.viewers));
  }
  broadcast.on("picture", () => {
    document.body.classList.add("tuned");
    showTown(broadcast.snapshot);
  });
  for (const name of ["picture", "status", "transport"]) broadcast.on(name, showSignal);
}

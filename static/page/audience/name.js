// The viewer's name under the message box, and the dialog that changes it.
import { tryLater } from "../api.js";
import { byId, setText } from "../dom.js";
import { _ } from "../i18n.js";
import { Trouble } from "./trouble.js";
import { onProfile, profile, readProfile, rename } from "./viewer.js";

const REMOVED = _("A moderator did not let your name through, so it is not shown.");
/** Why others do not see the name. */
const UNSEEN = {
  held: _("Your name is not shown until a moderator has read it."),
  expired: _("No moderator got to your name, so it is not shown."),
  taken: _("A resident has your name, so it is not shown."),
  rejected: REMOVED,
  retracted: REMOVED,
};

/** @param {import("../signal/broadcast.js").Broadcast} broadcast */
export function startName(broadcast) {
  const [dialog, field] = [byId("rename"), byId("new-name")];
  const trouble = new Trouble(byId("rename-form"));

  onProfile(() => {
    byId("writer").hidden = !profile;
    setText(byId("writer-name"), profile?.name ?? _("A viewer"));
    setText(byId("name-note"), UNSEEN[profile?.name_status] ?? "");
    if (!profile) dialog.close();
  });
  broadcast.on("retracted", readProfile);
  byId("change-name").addEventListener("click", () => {
    field.value = profile.name ?? "";
    trouble.check();
    dialog.showModal();
    field.select();
  });
  byId("rename-cancel").addEventListener("click", () => dialog.close());
  byId("rename-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (trouble.check()) return;
    try {
      await rename(field.value);
      dialog.close();
    } catch (error) {
      tryLater(error);
      trouble.refused(error, field);
    }
  });
}

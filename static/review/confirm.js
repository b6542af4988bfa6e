/** Asks before an action that is hard to take back, or that would land on something out of sight. */

const QUESTIONS = {
  take_down: {
    verb: "Take down",
    noun: "line",
    warning: "Every line, memory and adapter made from it goes too. This cannot be undone.",
  },
  ban: { verb: "Ban", noun: "viewer", warning: "What they have on its way is stopped. A ban can be lifted." },
  time_out: { verb: "Time out", noun: "viewer", warning: "What they have on its way is stopped." },
  lift: { verb: "Lift the ban on", noun: "viewer" },
  approve: { verb: "Approve", noun: "line" },
  reject: { verb: "Reject", noun: "line" },
  restore: { verb: "Hold", noun: "line" },
  dismiss: { verb: "Leave on air", noun: "line" },
};

/**
 * @param {string} action
 * @param {string[]} subjects The lines or names it would apply to.
 * @param {boolean} inSight Whether the moderator can see every one of them now.
 * @returns {Promise<{ reason?: string, everything?: boolean } | null>} Null if the moderator cancels.
 */
export async function confirmed(action, subjects, inSight) {
  const question = QUESTIONS[action];
  const grave = action === "take_down" || action === "ban" || (action === "time_out" && subjects.length > 1);
  if (inSight && !grave) return {};
  const dialog = document.getElementById("confirm");
  const form = dialog.querySelector("form");
  const what = subjects.length > 1 ? `${subjects.length} ${question.noun}s` : `this ${question.noun}`;
  form.reset();
  document.getElementById("question").textContent = `${question.verb} ${what}?`;
  document.getElementById("about").textContent = subjects.join("\n");
  document.getElementById("warning").textContent = question.warning ?? "";
  document.getElementById("why").hidden = !question.warning;
  document.getElementById("everything").hidden = action !== "ban";
  dialog.returnValue = "no";
  dialog.showModal();
  if (question.warning) form.elements.reason.focus();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue !== "yes") return null;
  return { reason: form.elements.reason.value, everything: form.elements.everything.checked };
}

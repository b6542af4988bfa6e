/** Talking to the server, and saying so when that fails. */

const TIMEOUT_MS = 20_000;

export class LoginEnded extends Error {}

/** @param {string} message Empty when all is well. */
export function showTrouble(message) {
  const banner = document.getElementById("trouble");
  banner.textContent = message;
  banner.hidden = !message;
}

/**
 * @param {string} url
 * @param {object} [body] Sent as JSON, by POST.
 * @returns {Promise<Response>} Rejects with a sentence for the moderator.
 */
export async function request(url, body) {
  const options = { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) };
  if (body) {
    const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    Object.assign(options, { method: "POST", headers, body: JSON.stringify(body) });
  }
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server is not answering, so this page may be out of date.");
  });
  if (response.ok) return response;
  if (response.type === "opaqueredirect" || response.status === 403) {
    throw new LoginEnded("Your login has ended or changed. Reload the page.");
  }
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.detail ?? `The server answered with error ${response.status}.`);
}

/**
 * Run `refresh` now and then for as long as the page is open, never two at a time.
 * @param {() => Promise<void>} refresh
 * @param {number} milliseconds
 */
export async function keepFresh(refresh, milliseconds) {
  try {
    await refresh();
    showTrouble("");
  } catch (error) {
    showTrouble(error.message);
  }
  setTimeout(keepFresh, milliseconds, refresh, milliseconds);
}

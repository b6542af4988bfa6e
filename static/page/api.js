import { _ } from "./i18n.js";

const TIMEOUT_MS = 15_000;
/** How long to wait when a refusal does not say. */
const RETRY_SECONDS = 15;

export class ApiError extends Error {
  /**
   * @param {string} message @param {number} status 0 when the server gave no answer @param {string} code
   * @param {number} [retryAfter] in seconds
   */
  constructor(message, status, code, retryAfter = 0) {
    super(message);
    Object.assign(this, { status, code, retryAfter });
  }
}

/**
 * @typedef {object} Options
 * @property {object} [body]
 * @property {string} [method] POST if there is a body, else GET
 * @property {string | null} [token]
 * @property {string} [key] an Idempotency-Key
 * @property {boolean} [staff] sends the admin's login cookie
 */

/** @param {string} path under /api/v1/ @param {Options} [options] @returns {Promise<any>} */
export async function request(path, { body, method = body ? "POST" : "GET", token, key, staff = false } = {}) {
  const headers = { Accept: "application/json" };
  if (token) headers.Authorization = `Token ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  if (key) headers["Idempotency-Key"] = key;
  let response;
  try {
    response = await fetch(`/api/v1/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers,
      credentials: staff ? "same-origin" : "omit",
      cache: "no-cache",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.ok) return await response.json();
  } catch {
    throw new ApiError(_("The town cannot be reached. Try again in a moment."), 0, "unreachable");
  }
  const answer = await response.json().catch(() => ({}));
  const detail = answer.detail ?? _("The town answered with error %(status)s.", { status: response.status });
  throw new ApiError(detail, response.status, answer.code ?? "error", Number(response.headers.get("Retry-After")) || RETRY_SECONDS);
}

/** The slug of the town that this page shows. */
export const townSlug = document.body.dataset.town;

/** Read something about this page's town. @param {string} path @param {{staff?: boolean}} [options] */
export const readTown = (path, options) => request(`towns/${townSlug}/${path}`, options);

/** The address of a moment. @param {{seq?: number, until?: number, follow?: string, view?: string}} moment */
export function linkTo(moment) {
  const query = new URLSearchParams(Object.entries(moment).filter(([, value]) => value || value === 0)).toString();
  return `/towns/${townSlug}/${query && `?${query}`}`;
}

/** For reads that are repeated anyway: an API error is let go, a fault in the page is not. @param {unknown} error */
export function tryLater(error) {
  if (!(error instanceof ApiError)) throw error;
}

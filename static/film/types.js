// What qcity/episodes/footage.py writes. Times are seconds of the video.

/**
 * @typedef {object} Line
 * @property {"title" | "question" | "setup" | "turn" | "outcome" | "standing" | "cliffhanger"} role
 * @property {number} start
 * @property {number} said when the voice stops
 * @property {number} end
 * @property {number} seq its event, or 0
 * @property {string[]} cast whoever acts comes first
 * @property {string} plain
 * @property {string} speech
 * @property {string} note
 * @property {boolean} lie
 * @typedef {object} Shot
 * @property {"card" | "flashback" | "action"} kind
 * @property {number} start
 * @property {number} end
 * @property {string} heading
 * @property {string} when
 * @property {string} place
 * @property {boolean} [close]
 * @property {string} prop a fixture's key
 * @property {import("../page/types.js").Snapshot} snapshot
 * @property {{at: number, rate: number, event: import("../page/types.js").TownEvent}[]} cues
 * @property {Line[]} lines
 * @typedef {object} Reel
 * @property {number} width
 * @property {number} height
 * @property {"2d" | "3d"} view
 * @property {number} grain pixels of a frame to one of `width`
 * @property {number} rate frames a second
 * @property {number} frames
 * @property {boolean} [stills] for a storyboard
 * @property {{lie: string}} labels
 * @property {Shot[]} shots
 */

export {};

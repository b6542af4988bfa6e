// The parts of a snapshot and of an event that the stage reads.

/**
 * @typedef {{skin?: string, hair?: string, shirt?: string, trousers?: string, hair_style?: string, accessory?: string,
 * species?: string}} Look
 * @typedef {{slug: string, kind: string, look?: string, x: number, y: number, w: number, h: number, door: number[]}} Place
 * @typedef {{id: number, type: string, x: number, y: number, holder: string | null, picture?: string | null}} Thing
 * @typedef {{slug: string, name: string, place: string, status: string, repair: boolean, lead: string | null, percent: number}} Project
 * @typedef {{slug: string, name: string, at: string, holder: string | null, hidden: boolean, for_sale: boolean}} Good
 * @typedef {{place: string, law: string | null, election: {count: number} | null}} Office
 * @typedef {object} Resident
 * @property {string} slug
 * @property {Look} look
 * @property {string} home
 * @property {number} x
 * @property {number} y
 * @property {number[][]} trail
 * @property {string | null} place
 * @property {boolean} indoors
 * @property {string} verb
 * @property {string} target
 * @property {boolean} walking
 * @property {string | null} partner
 * @property {boolean} parched
 * @property {string} feeling
 * @typedef {object} Snapshot
 * @property {number} time
 * @property {string} weather
 * @property {{level: number, capacity: number}} well
 * @property {{growth: number, moisture: number, food: number}} farm
 * @property {string[]} map
 * @property {Place[]} places
 * @property {Thing[]} objects
 * @property {Resident[]} residents
 * @property {Project[]} [projects]
 * @property {Good[]} [goods]
 * @property {Office | null} [office]
 * @typedef {{type: string, time: number, salience: number, data: Record<string, any>}} StoryEvent
 * @typedef {{x: number, y: number, rise: number}} Spot a point of the ground and a height above it, in art pixels
 * @typedef {{left: number, top: number, width: number, height: number}} View the visible part of the town, in art
 * pixels
 */

export {};

/**
 * The shapes that the API serves, for JSDoc only. Nothing imports this file at run time.
 *
 * @typedef {object} Resident
 * @property {string} slug
 * @property {string} name
 * @property {string} role
 * @property {string} [pronouns]
 * @property {string} [species]
 * @property {Record<string, string>} look
 * @property {string} home
 * @property {string | null} place
 * @property {string} verb
 * @property {string} target
 * @property {boolean} walking
 * @property {boolean} indoors
 * @property {boolean} parched
 * @property {number} water
 * @property {number} drawn
 * @property {Record<string, number>} needs 0 to 100, where 100 is fully met
 * @property {string} feeling
 * @property {"model" | "plan" | "instinct"} by
 *
 * @typedef {object} Snapshot
 * @property {number} seq
 * @property {number} tick
 * @property {number} time simulated seconds since midnight of day 1
 * @property {string} name
 * @property {string} [premise]
 * @property {string} language
 * @property {boolean} paused
 * @property {string} weather
 * @property {{level: number, capacity: number}} well
 * @property {Resident[]} residents
 * @property {{slug: string, name: string, kind: string}[]} places
 * @property {{id: number, name: string, picture?: string | null}[]} objects
 * @property {{name: string, holder: string | null, law: string | null} | null} [office]
 * @property {import("../town/types.js").Project[]} [projects]
 * @property {import("../town/types.js").Good[]} [goods]
 *
 * @typedef {object} TownEvent
 * @property {number} seq
 * @property {number} tick
 * @property {number} time
 * @property {string} type
 * @property {number} salience
 * @property {Record<string, any>} data refers to text by utterance id
 * @property {Record<string, string | null>} [texts] approved text by utterance id
 * @property {string} [language] of the sentences in a story event's `data`
 * @property {Record<string, Record<string, string>>} [translations] those sentences in the other languages
 *
 * @typedef {object} Told a sentence that the server wrote
 * @property {number} id the utterance that it quotes, or 0
 * @property {string} text
 * @property {string} [language]
 *
 * @typedef {{seq: number, time: number, type: string, salience: number, resident: string | null, plain: string}} Beat
 * @typedef {{thread: number, kind: string, question: string, setup: Beat | null, cast: string[], status: "open" | "closed"}} Heading
 * @typedef {Heading & {stakes: string, deadline: number | null, weight: number, beats: Beat[]}} Thread
 * @typedef {Heading & {turns: Beat[], ending: Beat | null, viewers: string[], scene?: any}} Story
 *
 * @typedef {object} Quote text that someone wrote or said
 * @property {number} id its utterance
 * @property {string} text
 *
 * @typedef {object} Influence
 * @property {string} chosen
 * @property {string} without
 * @property {number} p_with
 * @property {number} p_without
 * @property {boolean} changed
 * @property {"model" | "instinct"} by
 * @property {number} [count] how many alike messages share it
 * @property {string} [outcome]
 *
 * @typedef {object} Profile
 * @property {string | null} name
 * @property {string} name_status others see the name only while this is "approved"
 * @property {{minutes: number | null} | null} barred a time-out, or with no minutes a ban
 *
 * @typedef {object} Reply
 * @property {string} id
 * @property {string | null} key its Idempotency-Key
 * @property {string} town
 * @property {string} resident
 * @property {string} text
 * @property {"held" | "rejected" | "queued" | "heard" | "failed" | "retracted"} status
 * @property {string} [reason]
 * @property {number | null} [position]
 * @property {boolean} [asleep]
 * @property {number | null} [seq]
 * @property {string | null} [answer]
 * @property {Influence | null} [influence]
 * @property {string | null} [wakes]
 * @property {boolean} [paused]
 * @property {number | null} [cause]
 * @property {{plain: string, status: "open" | "done" | "dropped" | "refused"} | null} [intention]
 * @property {{seq: number, time: number, plain: string}[]} [consequences]
 */
export {};

// What the page sends to the Rust code, which knows all the rules, and what it gets back.

/**
 * @typedef {"A" | "B"} Side
 * @typedef {Side | "Draw" | "Pending"} Outcome
 * @typedef {{a: string[], b: string[], turn?: string | null, left?: number | null}} Setup
 * @typedef {{game: string, setup?: Setup, moves: string, movers?: Side[], protocol?: string,
 *   choices?: string}} Line
 */

/**
 * @typedef {{name: string, stone: Side | null, ply: number | null, forbidden: boolean,
 *   winning: boolean}} Point
 * @typedef {{game: string, sides: Record<Side, string>, moves: string[], movers: Side[],
 *   fault: string | null, rows: Point[][], turn: Side | null, left: number, perTurn: number,
 *   result: Outcome, reason: string | null, opening: string | null, small: boolean,
 *   landings: (string | null)[] | null, protocol: ProtocolView | null}} View
 *   The position after the legal `moves` of a line; `fault` is what is wrong with the next one.
 *   Under gravity, `landings` has the next cell of each column that is not full.
 */

/**
 * A person goes by the side held at the start, so the opener is A.
 * @typedef {{person: Side, move?: string, choices?: string, told?: string, isOffer?: boolean}} Step
 *   A move, or a choice with all the choices up to it.
 * @typedef {{prompt: string, cells: string[], buttons: {label: string, word: string}[],
 *   offers: string[]}} Due What the opening asks for: one of the `cells`, or of the `buttons`.
 * @typedef {{title: string, opener: Side, person: Side | null, steps: Step[],
 *   due: Due | null}} ProtocolView `opener` is the side that the opener holds now.
 */

/**
 * @typedef {{move?: string, mover?: Side, comment?: string, marks?: Record<string, string>,
 *   labels?: Record<string, string>, setup?: Setup, fault?: string, choices?: string,
 *   proven?: {winner: Side, game: string}}} Fields Those of a node. Its `choices` are all
 *   that were made up to the next move.
 * @typedef {{game: string, assumed?: boolean, nodes: (Fields & {parent: number})[],
 *   sgf?: string | null, tags: Record<string, string>, recorded?: Outcome | null,
 *   ending?: string | null, file?: string, damaged?: boolean, protocol?: string,
 *   opened?: [protocol: string, choices: string] | null,
 *   ambiguity?: string | null, error?: string | null}} Base
 *   A game as it was opened. If it is `damaged`, its file has more that could not be read. A game that is
 *   played here keeps to its `protocol`. How one of a file was `opened` matters only to its review.
 */

/**
 * @typedef {{chance: number, value: string | null, variation: string[]}} BestLine
 * @typedef {{threat: string[], defences: string[], unsettled: string[]}} Defences
 * @typedef {{ply: number, kind: string, proven: boolean, better: string[], variation: string[],
 *   branchPoint: number}} Fault The variation starts after `branchPoint` moves of the game.
 * @typedef {{chances: number[], faults: Fault[], turned?: number | null,
 *   turningPoint?: string | null, winner: Side | null, wonFrom: number | null,
 *   win: string[] | null, unresolved: number[], opening?: string | null}} Review
 */

/**
 * @typedef {{number: number, file: string, index: number, length: number, ply: number | null,
 *   sides: Record<Side, string>, result: Outcome | null, recorded: Outcome | null,
 *   error: string | null} & Record<"black" | "white" | "event" | "date", string | null>} Listed
 * @typedef {{games: number, a_wins: number, b_wins: number, draws: number}} Results
 * @typedef {{moves: string[], results: Results, opening: string | null}} Continuation
 * @typedef {{results: Results, next: Continuation[], invalid: number,
 *   elsewhere: number}} Exploration
 */

/**
 * @typedef {{winner: Side | null, sides: Side[], isVerified: boolean}} Proof It plays the `sides`.
 * @typedef {{move?: string, length?: number | null, defences?: {move: string, length: number}[],
 *   uncovered?: string}} Advice A `length` is the most moves that the winner still needs.
 */

/**
 * @typedef {{ply: number, task: string, length: number, solution: string[], missed: boolean,
 *   played: string[], pattern: string}} Puzzle Duplicates have the same `pattern`.
 */

/**
 * @typedef {{
 *   position: View,
 *   act: Step,
 *   move: {steps: Step[]},
 *   lines: {depth: number, lines: BestLine[]},
 *   defences: Defences | null,
 *   values: {values: Record<string, string>},
 *   win: {value: string, search: string, variation: string[]},
 *   review: Review,
 *   puzzles: Puzzle[],
 *   reply: {verdict: "loses" | "refutes" | "unknown", moves: string[]},
 *   open: {id: string, games: number, isCut?: boolean, notices: string[], proof?: Proof},
 *   proof: Advice,
 *   study: Base,
 *   games: {games: Listed[], from: number, count: number},
 *   explore: Exploration,
 *   sgf: {bytes: string, damaged: number},
 *   svg: {text: string},
 * }} Replies By the name of the request.
 * @typedef {Record<string, string | number | boolean | undefined>} Parameters
 */

export {};

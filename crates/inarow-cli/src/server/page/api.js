// Requests to the server, which knows all the rules.

/**
 * @typedef {"A" | "B"} Side
 * @typedef {{game: string, a: string[], b: string[], moves: string[], turn?: string,
 *   left?: number, black?: string, white?: string, event?: string, date?: string,
 *   recorded?: string}} GameRecord
 * @typedef {{name: string, stone: Side | null, ply: number | null, forbidden: boolean,
 *   winning: boolean}} Point
 * @typedef {{record: GameRecord, at: number, movers: (Side | null)[], rows: Point[][],
 *   turn: Side | null, left: number, result: Side | "Draw" | "Pending", reason: string | null,
 *   small: boolean, landings: (string | null)[] | null}} View
 *   Under gravity, `landings` has the next cell of each column that is not full.
 * @typedef {[row: number, col: number]} Cell
 * @typedef {{ply: number, player: Side, kind: string, played: Cell | "pass",
 *   variation: Cell[]}} Mistake
 * @typedef {{index: number, record?: GameRecord, assumed?: boolean, error?: string}} Entry
 * @typedef {{
 *   position: View,
 *   move: {move: string | null},
 *   values: {values: Record<string, string>},
 *   win: {value: string, search: string, variation: string[]},
 *   review: {mistakes: Mistake[], winner: Side | null, won_from: number | null,
 *     unresolved: number[]},
 *   open: {games: Entry[], next: number | null, notices: string[]},
 *   sgf: {text: string},
 *   svg: {text: string},
 * }} Replies
 */

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {GameRecord | Blob} subject
 * @param {Record<string, string | number | undefined>} parameters
 * @param {AbortSignal} [signal] Aborting also ends the server's search.
 * @returns {Promise<Replies[Name]>}
 */
export async function ask(name, subject, parameters, signal) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters)) {
    if (value !== undefined) query.set(key, String(value));
  }
  const body = subject instanceof Blob ? subject : JSON.stringify(subject);
  const response = await fetch(`api/${name}?${query}`, { method: "POST", body, signal }).catch(
    () => {
      throw new Error("The server does not answer. Is “inarow serve” still running?");
    },
  );
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

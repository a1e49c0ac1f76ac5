// Connects the parts of the page, and starts it.

import { wireClicks } from "./clicks.js";
import { wireControls } from "./controls.js";
import { wireExplorer } from "./explorer.js";
import { wireFiles } from "./files.js";
import { wireGames } from "./games.js";
import { wireKept } from "./kept.js";
import { wireLive } from "./live.js";
import { tell } from "./messages.js";
import { wireMoves } from "./moves.js";
import { wireNewGame } from "./new-game.js";
import { isMarking, toggleSign, wireNotes } from "./notes.js";
import { wireOpening } from "./opening.js";
import { playByHand, wirePlay } from "./play.js";
import { onChoose } from "./pointing.js";
import { wireProof } from "./proof.js";
import { wireReview } from "./review.js";
import { wireSaving } from "./saving.js";
import { toggleStone, wireSetup } from "./setup.js";
import { state } from "./state.js";
import { wireStatus } from "./status.js";
import { isTraining, tryMove, wireTrainer } from "./trainer.js";
import { act } from "./updates.js";
import { wireValues } from "./values.js";
import { wireVisits } from "./visits.js";
import { wireWins } from "./wins.js";

/**
 * @param {string} name
 * @param {number} col Under gravity, any cell stands for its column.
 */
function choose(name, col) {
  const { landings, rows, turn, fault } = state.view;
  const isTaken = rows.some((points) => points[col]?.name === name && points[col].stone);
  const target = landings ? landings[col] : isTaken ? null : name;
  if (state.study.isSettingUp) return toggleStone(isTaken ? name : (target ?? name));
  if (isMarking()) return toggleSign(name);
  if (fault) throw new Error("Step back to a legal position first.");
  if (!turn) return tell("The game is over.");
  if (!target) return tell(landings ? `Column ${col + 1} is full.` : `${name} is taken.`);
  return isTraining() ? tryMove(target) : playByHand(target);
}

wireClicks();
wireControls();
wireStatus();
wireNewGame();
wirePlay();
wireSetup();
wireMoves();
wireNotes();
// On the board, the text of each of these covers that of those before it.
wireReview();
wireLive();
wireValues();
wireWins();
wireOpening();
wireProof();
wireFiles();
wireKept();
wireSaving();
wireGames();
wireExplorer();
wireTrainer();

onChoose((name, col) => {
  const { doc, number } = state;
  act(() => doc === state.doc && number === state.number && choose(name, col));
});
wireVisits();

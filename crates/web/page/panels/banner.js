// The line above the board that says what is going on, and offers what can be done about it.

import { find, set, write } from "../dom.js";
import { capitalised, does, sizeName, YOU } from "../words.js";

/** @import { GameInfo, State } from "../messages.js" */
/** @typedef {{ mood: string, headline: string, detail: string }} Notice */

const banner = find("#banner", HTMLElement);
const thought = find("#thought", HTMLElement);

/**
 * @param {State} state
 * @param {NonNullable<State["ending"]>} ending
 * @returns {Notice}
 */
function result({ setup, moves, position }, { winner, reason }) {
  if (reason === "abandoned") return { mood: "over", headline: "Game ended", detail: "It has no result." };
  const [more, fewer] = [winner ?? 0, 1 - (winner ?? 0)].map(
    (side) => position.stones.filter((stone) => stone.side === side).length,
  );
  const loser = winner === null ? "" : setup.seats[1 - winner].name;
  /** @type {Record<string, string | undefined>} */
  const details = {
    line: `A line on move ${moves.length}.`,
    discs: `${more} discs to ${fewer}.`,
    full: "No move is left.",
    resign: `${loser} resigned.`,
    time: `${loser} ran out of time.`,
    "illegal-move": `${loser} made an illegal move.`,
    disconnect: `${loser} lost the connection.`,
    "move-limit": "The game reached its limit of moves.",
  };
  const headline = winner === null ? "It’s a draw" : `${does(setup.seats[winner], "win")}!`;
  return { mood: "over", headline, detail: details[reason ?? ""] ?? "" };
}

/**
 * @param {State} state
 * @param {GameInfo} game
 * @returns {Notice}
 */
function notice(state, game) {
  const { setup, moves, position, ending, failure, turn } = state;
  const { seats } = setup;
  if (position.ply < moves.length) {
    const headline = position.ply ? `After move ${position.ply} of ${moves.length}` : "Before the first move";
    return { mood: "past", headline, detail: "You are looking at an earlier position." };
  }
  if (ending) return result(state, ending);
  if (failure)
    return { mood: "failed", headline: `${seats[failure.side].name} could not move`, detail: failure.text };
  const pass = position.passed === null ? "" : `${seats[position.passed].name} had no legal move and passed.`;
  const detail = pass || game.summary;
  if (state.paused || turn === null) return { mood: "paused", headline: "Paused", detail };
  const { kind, name } = seats[turn];
  if (kind !== "human") return { mood: "thinking", headline: `${name} is thinking`, detail };
  return { mood: "turn", headline: name === YOU ? "Your move" : `${name} to move`, detail };
}

/**
 * @param {State} state
 * @param {GameInfo} game
 */
export function showBanner(state, game) {
  const { mood, headline, detail } = notice(state, game);
  set(banner, { "data-mood": mood, "data-pass": mood !== "past" && state.position.passed !== null });
  write(find("#headline", HTMLElement), headline);
  write(find("#detail", HTMLElement), capitalised(detail));
  write(thought, "");
  for (const button of banner.querySelectorAll("button")) button.hidden = button.dataset.mood !== mood;
  const size = sizeName(state.setup.game.slice(game.name.length + 1));
  write(find("#game-name", HTMLElement), `${game.title} · ${size}`);
  document.title = `${headline} · ${game.title}`;
  const lastMove = state.moves[state.position.ply - 1];
  write(find("#last-move", HTMLElement), lastMove ? `Last move: ${lastMove}` : "");
}

/** @param {string} text how far the player to move has got */
export function showThinking(text) {
  if (banner.dataset.mood === "thinking") write(thought, text);
}

/** @param {boolean} online */
export function showConnection(online) {
  find("#offline", HTMLElement).hidden = online;
}

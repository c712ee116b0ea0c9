// Analysis on request: the best moves, the evaluation graph and, after the game, the mistakes.

import { find, html, set, write } from "../dom.js";
import { toast } from "../toast.js";
import { graph, plyAt } from "./graph.js";

/** @import { Advice, GameInfo, Send, State } from "../messages.js" */

const toggle = find("#analyse", HTMLButtonElement);
const picture = find("#graph", SVGSVGElement);
const mistakeList = find("#mistakes", HTMLElement);

export class AnalysisPanel {
  #analysing = false;
  #length = 0;
  /** @type {string | undefined} */
  #hint;
  #listed = "";
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    toggle.addEventListener("click", () => send({ type: "analyse", on: !this.#analysing }));
    find("#review", HTMLButtonElement).addEventListener("click", () => send({ type: "analyse", on: true }));
    picture.addEventListener("click", ({ clientX }) => {
      const { left, width } = picture.getBoundingClientRect();
      send({ type: "look", ply: plyAt((clientX - left) / width, this.#length) });
    });
  }

  /** @param {GameInfo} game whose colours the graph takes */
  paint({ colours }) {
    picture.style.setProperty("--first", `var(--${colours[0]})`);
    picture.style.setProperty("--second", `var(--${colours[1]})`);
  }

  /**
   * @param {Advice} advice
   * @param {State} state
   */
  show(advice, state) {
    this.#analysing = advice.analysing;
    this.#length = state.moves.length;
    if (advice.hint && advice.hint.move !== this.#hint) toast(`Hint: ${advice.hint.move}`);
    this.#hint = advice.hint?.move;
    set(toggle, { "aria-checked": String(advice.analysing) });
    find("#findings", HTMLElement).hidden = !advice.analysing;
    picture.replaceChildren(...graph(advice, this.#length, state.position.ply));
    const best = advice.best.map(({ move, evaluation }) =>
      html("li", {}, html("b", {}, move), html("span", {}, evaluation.text)),
    );
    set(find("#best", HTMLElement), { hidden: state.position.turn === null }).replaceChildren(...best);
    this.#listMistakes(advice, state);
    write(find("#progress", HTMLElement), progress(advice, state));
  }

  /**
   * @param {Advice} advice
   * @param {State} state
   */
  #listMistakes({ mistakes }, { moves }) {
    // Rebuilding an unchanged list would take the focus from the button just pressed.
    const listed = JSON.stringify(mistakes);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const items = mistakes.map(({ ply, verdict, better }) => {
      const played = html("b", { "data-verdict": verdict }, `${ply + 1}. ${moves[ply]}`);
      const button = html(
        "button",
        { type: "button" },
        played,
        html("span", {}, `${verdict}; better was ${better.move}`),
      );
      button.addEventListener("click", () => this.#send({ type: "look", ply }));
      return html("li", {}, button);
    });
    mistakeList.replaceChildren(...items);
  }
}

/**
 * @param {Advice} advice
 * @param {State} state
 */
function progress({ graph, mistakes }, { moves, ending }) {
  if (graph.length < moves.length) return `Scoring move ${graph.length + 1} of ${moves.length}…`;
  if (!ending) return "Mistakes are listed when the game is over.";
  return mistakes.length ? "" : "No mistakes found.";
}

// The move list, and stepping through it.

import { find, html, set, write } from "../dom.js";

/** @import { Mistake, Send, State } from "../messages.js" */

const list = find("#moves", HTMLOListElement);

export class MoveList {
  #shown = 0;
  #length = 0;
  /** @type {HTMLButtonElement[]} */
  #buttons = [];

  /** @param {Send} send */
  constructor(send) {
    /** @param {number} ply */
    const look = (ply) => {
      // Counted here as well, so that quick presses add up before the answer comes.
      this.#shown = Math.min(Math.max(ply, 0), this.#length);
      send({ type: "look", ply: this.#shown });
    };
    const targets = {
      "#to-start": () => 0,
      "#back": () => this.#shown - 1,
      "#forward": () => this.#shown + 1,
      "#to-present": () => this.#length,
      "#return": () => this.#length,
    };
    for (const [selector, target] of Object.entries(targets)) {
      find(selector, HTMLButtonElement).addEventListener("click", () => look(target()));
    }
    new ResizeObserver(() => this.#scrollToShown()).observe(list);
    list.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) look(this.#buttons.indexOf(target) + 1);
    });
  }

  /** @param {State} state */
  show({ moves, position }) {
    this.#shown = position.ply;
    this.#length = moves.length;
    for (const gone of this.#buttons.splice(moves.length)) gone.parentElement?.remove();
    while (this.#buttons.length < moves.length) this.#add();
    this.#buttons.forEach((button, index) => {
      write(button, moves[index]);
      set(button, { "aria-current": index + 1 === position.ply && "step" });
    });
    set(list, { "data-wide": position.axes === null });
    this.#scrollToShown();
    for (const id of ["#to-start", "#back"]) find(id, HTMLButtonElement).disabled = position.ply === 0;
    for (const id of ["#forward", "#to-present"])
      find(id, HTMLButtonElement).disabled = position.ply === moves.length;
  }

  /** @param {Mistake[]} mistakes */
  showMistakes(mistakes) {
    const verdicts = new Map(mistakes.map(({ ply, verdict }) => [ply, verdict]));
    this.#buttons.forEach((button, ply) => set(button, { "data-verdict": verdicts.get(ply) ?? null }));
  }

  #scrollToShown() {
    const current = this.#buttons[this.#shown - 1];
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  #add() {
    // The stepping buttons serve the keyboard; a tab stop for every move would only be in its way.
    const button = html("button", { type: "button", tabindex: -1, "data-number": this.#buttons.length + 1 });
    this.#buttons.push(button);
    list.append(html("li", {}, button));
  }
}

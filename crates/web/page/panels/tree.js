// The moves with their variations and comments.

import { find, html, onPress, set } from "../dom.js";
import { throttled } from "../throttle.js";

/** @import { Catalogue, Mistake, Send, State, TreeNode } from "../messages.js" */
/** Moves that follow one another, `depth` variations in. @typedef {{ depth: number, opens: boolean, nodes: TreeNode[] }} Run */
/** A comment, and the moves that lead to its node. @typedef {{ line: string[], text: string }} TypedComment */

const DEEPEST_INDENT = 6;

const list = find("#moves", HTMLOListElement);
const comment = find("#comment", HTMLTextAreaElement);

/**
 * The tree in reading order: a move, the alternatives to it, and then what followed it.
 * @param {TreeNode[]} nodes
 */
function runsOf(nodes) {
  /** @type {Map<number | null, TreeNode[]>} */
  const children = new Map(nodes.map(({ id }) => [id, []]));
  for (const node of nodes) children.get(node.parent)?.push(node);
  /** @type {Run[]} */
  const runs = [];
  const pending = [{ depth: 0, opens: false, next: children.get(nodes[0].id) ?? [] }];
  for (let start = pending.pop(); start; start = pending.pop()) {
    const { depth, opens } = start;
    const run = [];
    let [node, ...alternatives] = start.next;
    while (node) {
      run.push(node);
      if (alternatives.length > 0) break;
      [node, ...alternatives] = children.get(node.id) ?? [];
    }
    if (run.length > 0) runs.push({ depth, opens, nodes: run });
    if (node) pending.push({ depth, opens: false, next: children.get(node.id) ?? [] });
    for (const other of alternatives.reverse())
      pending.push({ depth: depth + 1, opens: true, next: [other] });
  }
  return runs;
}

/** @param {TreeNode} node */
function moveWithComment({ id, number, move, comment, played }) {
  // The stepping buttons serve the keyboard; a tab stop for every move of the game would only be in its way.
  const attributes = { type: "button", tabindex: played && -1, "data-node": id, "data-number": number };
  return [html("button", attributes, move ?? ""), ...(comment ? [html("q", {}, comment)] : [])];
}

/** @param {Run} run */
function runItem({ depth, opens, nodes }) {
  const item = html("li", { "data-depth": depth, "data-opens": opens }, ...nodes.flatMap(moveWithComment));
  item.style.setProperty("--indent", String(Math.min(depth, DEEPEST_INDENT)));
  return item;
}

/**
 * The moves that lead to a node. Unlike its id, they still name it after a reload.
 * @param {TreeNode[]} nodes
 * @param {number} id
 */
function lineTo(nodes, id) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const line = [];
  for (let node = byId.get(id); node?.move; node = byId.get(node.parent ?? -1)) line.push(node.move);
  return line.reverse();
}

/**
 * @param {TreeNode[]} nodes each before its children
 * @param {string[]} line
 */
export function nodeAt(nodes, line) {
  let [found, ply] = [nodes[0], 0];
  for (const node of nodes)
    if (node.parent === found.id && node.move === line[ply]) [found, ply] = [node, ply + 1];
  return ply === line.length ? found : undefined;
}

export class TreePanel {
  /** Hears of each keystroke in a comment before it is sent. @type {(typed: TypedComment) => void} */
  onTyping = () => {};
  #current = 0;
  /** The line whose comment is in the field. It stays while someone types, though the game may go on. @type {string[]} */
  #commented = [];
  #listed = "";
  /** @type {TreeNode[]} */
  #nodes = [];

  /** @param {Send} send */
  constructor(send) {
    list.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) send({ type: "goto", node: Number(target.dataset.node) });
    });
    onPress("#promote", () => send({ type: "promote", node: this.#current }));
    onPress("#delete", () => send({ type: "delete", node: this.#current }));
    const sendComment = throttled(send);
    comment.addEventListener("input", () => {
      const [node, text] = [nodeAt(this.#nodes, this.#commented), comment.value];
      this.onTyping({ line: this.#commented, text });
      if (node) sendComment({ type: "comment", node: node.id, text });
    });
    comment.addEventListener("blur", () => {
      if (nodeAt(this.#nodes, this.#commented)?.id !== this.#current) this.#showComment();
    });
    new ResizeObserver(() => this.#scrollToCurrent()).observe(list);
  }

  /**
   * @param {State} state
   * @param {Catalogue} catalogue
   */
  show({ tree, position }, { maxComment }) {
    const listed = JSON.stringify(tree.nodes);
    const hasChanged = listed !== this.#listed || tree.current !== this.#current;
    if (listed !== this.#listed) list.replaceChildren(...runsOf(tree.nodes).map(runItem));
    [this.#listed, this.#nodes, this.#current] = [listed, tree.nodes, tree.current];
    set(list, { "data-wide": position.axes === null });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#button(tree.current)?.setAttribute("aria-current", "step");
    if (hasChanged) this.#scrollToCurrent();
    comment.maxLength = maxComment;
    if (document.activeElement !== comment) this.#showComment();
  }

  /** @param {Mistake[]} mistakes */
  showMistakes(mistakes) {
    for (const marked of list.querySelectorAll("[data-verdict]")) marked.removeAttribute("data-verdict");
    for (const { node, verdict } of mistakes) this.#button(node)?.setAttribute("data-verdict", verdict);
  }

  #showComment() {
    const node = this.#nodes.find(({ id }) => id === this.#current);
    this.#commented = lineTo(this.#nodes, this.#current);
    comment.value = node?.comment ?? "";
    comment.placeholder = node?.move ? `Comment on ${node.move}` : "Comment";
  }

  #scrollToCurrent() {
    const button = this.#button(this.#current);
    const top = button?.offsetTop ?? 0;
    const isInView =
      top >= list.scrollTop && top + (button?.offsetHeight ?? 0) <= list.scrollTop + list.clientHeight;
    if (!isInView) list.scrollTop = top - list.clientHeight / 2;
  }

  /** @param {number} node */
  #button(node) {
    return /** @type {HTMLElement | null} */ (list.querySelector(`[data-node="${node}"]`));
  }
}

// Finds nodes by their label or source text, and the subtrees that they are in.

import { callOf, find, setText, whereabouts } from "./dom.js";
/** @import { Player } from "./player.js" */
/** @import { TreeNode } from "./recording.js" */

export class Search {
  #field = find("search", HTMLInputElement);
  /** @type {TreeNode[]} */
  #matches = [];
  /** @type {TreeNode[]} The first of them, which are all as good. */
  #best = [];
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#field.addEventListener("focus", () => this.#field.select());
    this.#field.addEventListener("input", () => {
      this.match();
      // A letter or two match nearly anything, and are no reason to leave a node that has them.
      const good = this.#field.value.length > 2 ? this.#best : this.#matches;
      if (!good.some((node) => node === player.chosen)) this.#chooseMatch(0);
    });
    this.#field.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") this.#field.blur();
      else if (event.key === "Enter") this.#moveOn(event.shiftKey ? -1 : 1);
      else return;
      event.preventDefault();
    });
  }

  /** Those that match by their label come before those that need their source text to. */
  match() {
    const words = this.#field.value.toLowerCase().split(/\s+/).filter(Boolean);
    const { nodes } = this.#player.recording;
    const byLabel = nodes.filter((node) => hasWords(node, node.label, words));
    const bySource = nodes.filter((node) => hasWords(node, `${node.label} ${node.pattern} ${callOf(node)}`, words));
    this.#best = byLabel.length > 0 ? byLabel : bySource;
    this.#matches = [...new Set([...byLabel, ...bySource])];
    this.#player.tree.highlight(new Set(this.#matches));
    this.showChoice();
  }

  showChoice() {
    const [position, count] = [this.#position(), this.#matches.length];
    const found = count === 0 ? "no match" : position < 0 ? `${count} found` : `${position + 1} of ${count}`;
    setText("matches", this.#field.value.trim() ? found : "");
  }

  #position() {
    return this.#matches.findIndex((node) => node === this.#player.chosen);
  }

  /** @param {number} direction */
  #moveOn(direction) {
    const position = this.#position();
    this.#chooseMatch(position < 0 ? 0 : (position + direction) % this.#matches.length);
  }

  /** @param {number} position */
  #chooseMatch(position) {
    const node = this.#matches.at(position);
    if (node) this.#player.choose(node);
  }
}

/**
 * Whether each word is in a node's `text` or in the names of its subtrees, in any case. One at least
 * must be in the text, or a subtree's name would find all that is in it.
 * @param {TreeNode} node
 * @param {string} text
 * @param {string[]} words
 */
function hasWords(node, text, words) {
  // Every node of a tree has the same file, so that counts only with a line, as in `main.rs:12`.
  const others = words.filter((word) => !hasWord(text, word) && !(/:\d+$/.test(word) && node.source.toLowerCase().endsWith(word)));
  const isPlaced = others.every((word) => node.subtrees.length > 0 && (word === "in" || hasWord(`› ${whereabouts(node)}`, word)));
  return others.length < words.length && isPlaced;
}

/**
 * A number is matched whole, so that station 3 is not station 13.
 * @param {string} text
 * @param {string} word
 */
const hasWord = (text, word) => (/^\d+$/.test(word) ? text.split(/\D+/) : text.toLowerCase()).includes(word);

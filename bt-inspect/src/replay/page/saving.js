// Saving what a live page holds, and the list of the recordings that it has put aside.

import { counted, element, find, formatTicks, setText } from "./dom.js";
import { isUnsaved } from "./shelf.js";
/** @import { Player } from "./player.js" */
/** @import { Piece, Shelf } from "./shelf.js" */

/** The document as it came, before any script changed it. */
const blankPage = document.documentElement.outerHTML;

/**
 * Makes the file in the browser, so that a program that has crashed can still be saved.
 * @param {Piece} piece
 * @param {Player} player
 */
export function save(piece, player) {
  const { title, oldest, first, last, isPartial } = piece.recording;
  const page = new DOMParser().parseFromString(blankPage, "text/html");
  page.getElementById("batch")?.replaceChildren(JSON.stringify(piece.recording.toBatch()).replaceAll("<", "\\u003c"));
  const file = new Blob(["<!doctype html>\n", page.documentElement.outerHTML], { type: "text/html" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${title}.html` });
  link.click();
  // Some browsers read the file only after their dialog has closed.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);

  piece.savedUpTo = last;
  player.notify(`Saved ${formatTicks(first, last)}${isPartial ? `, without ${formatTicks(oldest, first - 1)}, which had not loaded` : ""}.`);
}

export class ShelfList {
  /** @type {Map<Piece, HTMLElement>} */
  #rows = new Map();
  #shelf;
  #player;

  /**
   * @param {Shelf} shelf
   * @param {Player} player
   */
  constructor(shelf, player) {
    this.#shelf = shelf;
    this.#player = player;
  }

  show() {
    const { earlier, lost, isNearlyFull } = this.#shelf;
    const kept = new Set(earlier);
    for (const [piece, row] of this.#rows) {
      if (!kept.has(piece) && this.#rows.delete(piece)) row.remove();
    }
    for (const piece of earlier) {
      const row = this.#rows.get(piece) ?? this.#addRow(piece);
      row.ariaCurrent = String(piece.recording === this.#player.recording);
      row.classList.toggle("unsaved", isUnsaved(piece));
    }
    find("shelf", HTMLElement).hidden = earlier.length === 0;
    const gone = lost > 0 ? ` It has let ${counted(lost, "unsaved recording")} go.` : "";
    setText("shelf-warning", isNearlyFull || gone ? `The page is nearly full, and the oldest will go. Save what you need.${gone}` : "");
  }

  /** @param {Piece} piece */
  #addRow(piece) {
    const { first, last } = piece.recording;
    const [viewButton, saveButton] = [element("button", "view", `Run ${piece.run}, ${formatTicks(first, last)}`), element("button", "save", "Save")];
    viewButton.addEventListener("click", () => this.#player.view(piece.recording));
    saveButton.addEventListener("click", () => {
      save(piece, this.#player);
      this.show();
    });
    const row = element("li", "", viewButton, saveButton);
    find("earlier", HTMLElement).prepend(row);
    this.#rows.set(piece, row);
    return row;
  }
}

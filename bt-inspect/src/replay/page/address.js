// The chosen tick, node and step in the page's address, as `#tick=24&node=5&step=3`.

/** @typedef {{tick?: number, node?: number, step?: number}} Link */

/** Browsers refuse a page that rewrites its address on every frame. */
const REWRITE_DELAY = 350;

export class Address {
  /** @type {number | undefined} */
  #timer;
  #wanted = "";

  /** @returns {Link} */
  read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const [tick, node, step] = ["tick", "node", "step"].map((name) => {
      const digits = fields.get(name) ?? "";
      return /^\d+$/.test(digits) ? Number(digits) : undefined;
    });
    return { tick, node, step };
  }

  /** Takes back a `write` that has not reached the address yet. */
  keep() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** @param {Link} link */
  write(link) {
    const fields = Object.entries(link).filter(([, value]) => value !== undefined);
    this.#wanted = `#${fields.map(([name, value]) => `${name}=${value}`).join("&")}`;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      history.replaceState(null, "", this.#wanted);
    }, REWRITE_DELAY);
  }
}

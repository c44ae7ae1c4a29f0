// The calls that a card makes about itself.

class CardServer {
  #host;
  #cardId;
  #key = document.querySelector('meta[name="card-key"]')?.getAttribute('content');
  #token;

  /**
   * @param {Host | PageHost} host
   * @param {string} cardId
   * @param {string | undefined} token Some hosts keep it from the page.
   */
  constructor(host, cardId, token) {
    this.#host = host;
    this.#cardId = cardId;
    this.#token = token;
  }

  /** @returns {Promise<CardRecord | null>} Null if the server cannot be asked. */
  async fetch() {
    /** @type {CardRecord | null} */
    let record = null;
    if (this.#key)
      record = await this.#call('get_card', { card_id: this.#cardId, key: this.#key }).catch(
        () => null,
      );
    if (!record && this.#token) record = await this.revise({}).catch(() => null);
    this.#token = record?.token ?? this.#token;
    return record;
  }

  /** @type {(revision: Revision) => Promise<CardRecord>} */
  revise = (revision) => this.#call('revise_card', { token: this.#token, ...revision });

  /** @type {(media: string, page: number, region: Edges) => Promise<{url: string, pages: number}>} */
  viewScan = (media, page, region) =>
    this.#call('view_card_scan', { token: this.#token, media, page, region });

  /** @param {object} answer */
  confirm(answer) {
    return this.#host.callTool('confirm_changes', { token: this.#token, ...answer });
  }

  /**
   * @param {string} tool
   * @param {object} args
   */
  async #call(tool, args) {
    return dataOf(await this.#host.callTool(tool, args));
  }
}

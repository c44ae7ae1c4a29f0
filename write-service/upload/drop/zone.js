// The drop zone, and a row for each file.

class DropZone {
  /** @type {string[]} The files that have arrived, in words for the assistant. */
  arrived = [];
  /** Called when no file is on its way any more. */
  onIdle = () => {};
  #send;
  #rows = element('ul', { 'aria-live': 'polite' });
  #pending = 0;
  #queue = Promise.resolve();

  /** @param {Sender} send */
  constructor(send) {
    this.#send = send;
    const input = element('input', { type: 'file', multiple: '', class: 'unseen' });
    input.addEventListener('change', () => {
      this.#add(input.files);
      input.value = '';
    });
    const zone = element(
      'label',
      { class: 'zone' },
      input,
      element('strong', {}, 'Choose files or take a photo'),
      element('span', { class: 'quiet' }, 'or drop them here: pictures and PDFs, up to 64 MB each'),
    );
    // A file that misses the zone would otherwise replace the page.
    for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
      window.addEventListener(type, (event) => {
        event.preventDefault();
        zone.classList.toggle('over', type === 'dragover');
        if (type === 'drop') this.#add(event.dataTransfer?.files);
      });
    }
    window.addEventListener('beforeunload', (event) => {
      if (this.#pending > 0) event.preventDefault();
    });
    this.node = element('div', {}, zone, this.#rows);
  }

  /** @param {FileList | null | undefined} files */
  #add(files) {
    for (const file of Array.from(files ?? [])) {
      const row = element('li', {});
      this.#rows.append(row);
      this.#enqueue(file, row);
    }
  }

  /** @type {(file: File, row: HTMLElement) => void} */
  #enqueue(file, row) {
    const name = element('span', { dir: 'auto' }, file.name);
    const bar = element('progress', {
      max: String(file.size || 1),
      value: '0',
      'aria-label': file.name,
    });
    row.replaceChildren(name, bar);
    this.#pending += 1;
    this.#queue = this.#queue.then(async () => {
      try {
        if (file.size === 0) throw new RangeError('This file is empty.');
        if (file.size > MAX_BYTES)
          throw new RangeError('This file is larger than 64 MB, which is the limit.');
        const { upload } = await this.#send(file, (bytes) => {
          bar.value = bytes;
        });
        this.arrived.push(`${JSON.stringify(file.name)} (${upload})`);
        row.replaceChildren(name, element('span', { class: 'done' }, 'Uploaded'));
      } catch (error) {
        const again = element('button', { type: 'button' }, 'Try again');
        again.addEventListener('click', () => this.#enqueue(file, row));
        const words = error instanceof Error ? error.message : '';
        row.replaceChildren(
          name,
          ...(error instanceof RangeError ? [] : [again]),
          element('p', { role: 'alert' }, words),
        );
      }
      this.#pending -= 1;
      if (this.#pending === 0) this.onIdle();
    });
  }
}

// A small panel beside a person or a button. It always lies within the frame.

const POPOVER_GAP = 6;

class Popover {
  node = element('div', { class: 'popover', role: 'dialog', hidden: '' });
  /** @type {string | undefined} Of the element that it belongs to, while it is open. */
  key;
  #onClose;

  /** @param {(key: string) => void} onClose Called to take the focus back. */
  constructor(onClose) {
    this.#onClose = onClose;
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
    document.addEventListener('pointerdown', ({ target }) => {
      const isInside = target instanceof Node && this.node.contains(target);
      if (!isInside && keyOf(target) !== this.key) this.close();
    });
    document.addEventListener('scroll', () => this.follow(), true);
    window.addEventListener('resize', () => this.follow());
  }

  /**
   * @param {string} key
   * @param {string} label
   * @param {(Node | null)[]} content
   */
  open(key, label, ...content) {
    withKey(this.key)?.classList.remove('chosen');
    this.key = key;
    const close = iconButton('close', 'Close', () => this.close());
    close.className = 'close';
    this.node.ariaLabel = label;
    this.node.replaceChildren(...content.filter((node) => node !== null), close);
    this.node.hidden = false;
    this.follow();
    // A late answer must not draw the focus away from the conversation.
    if (document.hasFocus()) this.node.querySelector('button')?.focus({ preventScroll: true });
  }

  close() {
    const { key } = this;
    if (!key) return;
    const hadFocus = this.node.contains(document.activeElement);
    withKey(key)?.classList.remove('chosen');
    this.key = undefined;
    this.node.hidden = true;
    this.node.replaceChildren();
    if (hadFocus) this.#onClose(key);
  }

  /** Moves it below its element, or else above. */
  follow() {
    const anchor = withKey(this.key);
    if (!anchor) return this.close();
    anchor.classList.add('chosen');
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = this.node;
    const lowest = window.innerHeight - height - POPOVER_GAP;
    const y = bottom + POPOVER_GAP <= lowest ? bottom + POPOVER_GAP : top - height - POPOVER_GAP;
    style.left = `${clamp(left, POPOVER_GAP, window.innerWidth - width - POPOVER_GAP)}px`;
    style.top = `${clamp(y, POPOVER_GAP, lowest)}px`;
  }
}

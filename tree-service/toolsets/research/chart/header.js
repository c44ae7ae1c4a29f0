// What stands above a chart: the way back, the title, the counts and the controls.

class Header {
  #back = element('div', { class: 'corner' });
  #title = element('h1', { 'data-key': 'title' });
  #summary = element('span', { role: 'status' });
  #offers = element('span', { class: 'offers' });
  #corner = element('div', { class: 'corner' });
  #controls = element('div', { class: 'controls' });

  /** @param {Viewport} viewport */
  constructor(viewport) {
    const summary = element('p', { class: 'quiet' }, this.#summary, this.#offers);
    const heading = element('div', { class: 'heading' }, this.#title, summary);
    const zoom = element(
      'div',
      { class: 'joined zoom', role: 'group', 'aria-label': 'Zoom' },
      iconButton('minus', 'Zoom out', () => viewport.zoom(1 / ZOOM_STEP)),
      iconButton('plus', 'Zoom in', () => viewport.zoom(ZOOM_STEP)),
      button({}, () => viewport.fit(), 'Fit'),
    );
    this.node = element(
      'header',
      {},
      element('div', { class: 'top' }, this.#back, heading, this.#corner),
      element('div', { class: 'toolbar' }, this.#controls, zoom),
    );
  }

  /**
   * @param {Chart} chart
   * @param {Action | undefined} back
   * @param {HTMLElement[]} cornerButtons
   */
  update(chart, back, cornerButtons) {
    const { text, offers } = chart.summary();
    this.#title.textContent = chart.title;
    // A screen reader would announce it again.
    if (this.#summary.textContent !== text) this.#summary.textContent = text;
    this.#offers.replaceChildren(...offers);
    this.#back.replaceChildren(...(back ? [iconButton('back', back.label, back.run)] : []));
    this.#corner.replaceChildren(...cornerButtons);
    this.#controls.replaceChildren(...chart.controls());
  }
}

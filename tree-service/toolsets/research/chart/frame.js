// Keeps the page within the frame that the host gives it.

// Unless the host says otherwise. A phone must still show some of the conversation.
const USUAL_HEIGHT = { wide: 760, narrow: 680 };
const SHORT_FRAME = 440;

/**
 * Limits the height of `main`, now and whenever the frame changes.
 * @param {Host} host
 * @param {HTMLElement} main
 * @param {() => void} onChange Not called when the frame only follows the page's own height.
 */
function followFrame(host, main, onChange) {
  let last = '';
  const follow = () => {
    const { containerDimensions, displayMode } = host.context;
    const { height, maxHeight = Infinity } = containerDimensions ?? {};
    const fixed = displayMode === 'fullscreen' ? window.innerHeight : height;
    const usual = USUAL_HEIGHT[window.innerWidth < NARROW_ROOM ? 'narrow' : 'wide'];
    const most = fixed ?? Math.min(maxHeight, usual);
    const frame = `${window.innerWidth} ${most} ${displayMode}`;
    if (frame === last) return;
    last = frame;
    main.style.maxHeight = `${most}px`;
    main.style.height = fixed ? `${fixed}px` : '';
    main.classList.toggle('short', most < SHORT_FRAME);
    onChange();
  };
  host.onContextChange = follow;
  window.addEventListener('resize', follow);
  follow();
}

/** @type {(host: Host, requests: Requests) => HTMLElement[]} None if the host has no full screen. */
function fullScreenButtons(host, requests) {
  const { displayMode, availableDisplayModes } = host.context;
  if (!availableDisplayModes?.includes('fullscreen')) return [];
  const isOn = displayMode === 'fullscreen';
  const ask = () => host.requestDisplayMode(isOn ? 'inline' : 'fullscreen');
  const toggle = iconButton('enlarge', 'Full screen', () => requests.send('screen', ask, () => {}));
  toggle.dataset.key = 'screen';
  toggle.ariaPressed = String(isOn);
  return [toggle];
}

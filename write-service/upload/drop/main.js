// Starts the drop zone, in a chat or in a browser. The build joins its scripts, with this one last.

/** @type {(zone: DropZone, next: HTMLElement) => void} */
function showZone(zone, next) {
  next.hidden = true;
  zone.onIdle = () => {
    next.hidden = zone.arrived.length === 0;
  };
  const promise = 'They wait for a day. Nothing enters your tree until you confirm it.';
  show(
    element('h1', {}, 'Upload scans'),
    element('p', { class: 'quiet' }, promise),
    zone.node,
    next,
  );
}

async function startInChat() {
  const host = new Host('gramps-mcp upload');
  await host.connect();
  const result = await host.firstResult;
  if (result.isError) return show(element('p', { role: 'alert' }, textOf(result)));
  const zone = new DropZone(senderByTool(host, dataOf(result).tree));
  const tell = element('button', { type: 'button', class: 'primary' }, 'Tell the assistant');
  const next = element('p', { role: 'status' }, tell);
  tell.addEventListener('click', async () => {
    const posted = await host
      .tell(`I have uploaded: ${zone.arrived.join(', ')}.`)
      .catch(() => false);
    if (posted) zone.arrived = [];
    else next.replaceChildren('Now tell your assistant that the files are there.');
    zone.onIdle();
  });
  showZone(zone, next);
}

if (window.parent === window) {
  document.body.classList.add('page');
  showZone(
    new DropZone(sendByPost),
    element('p', { role: 'status' }, 'Now tell your assistant that the files are there.'),
  );
} else {
  startInChat();
}

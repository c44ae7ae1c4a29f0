// Runs in the browser: a chat app reduced to one sandboxed frame and the official bridge.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

// What hosts allow a card that declares no domains.
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

window.embed = async ({ html, args, result, hostContext }) => {
  const frame = document.createElement('iframe');
  frame.sandbox = 'allow-scripts';
  frame.style = 'display: block; width: 100%; border: 0';
  document.body.style.margin = 0;
  document.body.append(frame);

  const bridge = new AppBridge(
    null,
    { name: 'e2e', version: '1.0' },
    { serverTools: {}, message: { text: {} }, updateModelContext: { text: {} } },
    { hostContext },
  );
  bridge.oncalltool = async (params) => {
    const answer = await window.callTool(params);
    // As some hosts do. It must not reset the card.
    await bridge.sendToolResult(answer);
    return answer;
  };
  bridge.onmessage = (params) => window.onChatMessage(params);
  bridge.onupdatemodelcontext = (params) => window.onModelContext(params);
  const { height: fixedHeight, maxHeight = Infinity } = hostContext.containerDimensions ?? {};
  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${fixedHeight ?? Math.min(height, maxHeight)}px`;
  };
  bridge.onrequestdisplaymode = async ({ mode }) => {
    frame.style.minHeight = mode === 'fullscreen' ? '100vh' : '';
    frame.style.maxHeight = frame.style.minHeight;
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  window.bridge = bridge;
  frame.srcdoc = html.replace(
    '<head>',
    `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  );
};

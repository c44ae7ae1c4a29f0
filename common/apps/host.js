// The MCP Apps protocol: JSON-RPC with the window that embeds an App.

/** The tool ran and failed. Any other error of a call is the host's. */
class ToolError extends Error {}

class Host {
  /** @type {HostContext} */
  context = {};
  onContextChange = () => {};
  /** @type {Record<string, unknown> | undefined} Those of the call that opened the App. */
  firstArguments;

  #appName;
  #capabilities;
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  /** @type {(result: ToolResult) => void} */
  #deliver = () => {};

  /**
   * The result of the call that opened the App. Hosts may send more after the App's own calls;
   * those must not reset it.
   * @type {Promise<ToolResult>}
   */
  firstResult = new Promise((resolve) => {
    this.#deliver = resolve;
  });

  /**
   * @param {string} appName
   * @param {{availableDisplayModes?: DisplayMode[]}} capabilities
   */
  constructor(appName, capabilities = {}) {
    this.#appName = appName;
    this.#capabilities = capabilities;
  }

  async connect() {
    window.addEventListener('message', (event) => {
      if (event.source === window.parent && event.data?.jsonrpc === '2.0')
        this.#receive(event.data);
    });
    const { hostContext } = await this.#request('ui/initialize', {
      protocolVersion: '2026-01-26',
      appInfo: { name: this.#appName, version: '1' },
      appCapabilities: this.#capabilities,
    });
    this.#follow(hostContext ?? {});
    this.#send({ method: 'ui/notifications/initialized' });
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      this.#send({ method: 'ui/notifications/size-changed', params: { height } });
    }).observe(document.body);
  }

  /**
   * Rejects if the host refuses the call or the tool fails.
   * @param {string} name
   * @param {object} args
   * @returns {Promise<ToolResult>}
   */
  async callTool(name, args) {
    const result = await this.#request('tools/call', { name, arguments: args });
    if (result.isError) throw new ToolError(textOf(result));
    return result;
  }

  /**
   * Posts to the conversation or, if the host refuses that, leaves a note for the model's next turn.
   * @param {string} text
   * @returns {Promise<boolean>} Whether it was posted.
   */
  async tell(text) {
    const content = [{ type: 'text', text }];
    const refused = await this.#request('ui/message', { role: 'user', content }).then(
      (result) => result?.isError,
      () => true,
    );
    if (refused) await this.#request('ui/update-model-context', { content });
    return !refused;
  }

  /** @param {DisplayMode} mode The host may choose another. */
  async requestDisplayMode(mode) {
    const result = await this.#request('ui/request-display-mode', { mode });
    this.#follow({ displayMode: result.mode });
  }

  /** @param {HostContext} changes */
  #follow(changes) {
    Object.assign(this.context, changes);
    followTheme(changes);
    this.onContextChange();
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  #request(method, params) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#send({ id: this.#lastId, method, params });
    });
  }

  /** @param {object} message */
  #send(message) {
    window.parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  }

  /** @param {{id?: any, method?: string, params?: any, result?: any, error?: Error}} message */
  #receive({ id, method, params, result, error }) {
    switch (method) {
      case undefined:
        if (error) this.#waiting.get(id)?.reject(new Error(error.message));
        else this.#waiting.get(id)?.resolve(result);
        this.#waiting.delete(id);
        break;
      case 'ui/notifications/tool-input':
        this.firstArguments ??= params?.arguments;
        break;
      case 'ui/notifications/tool-result':
        this.#deliver(params);
        break;
      case 'ui/notifications/tool-cancelled':
        this.#deliver({
          isError: true,
          content: [{ type: 'text', text: 'The request was stopped.' }],
        });
        break;
      case 'ui/notifications/host-context-changed':
        this.#follow(params);
        break;
      case 'ping':
      case 'ui/resource-teardown':
        this.#send({ id, result: {} });
        break;
      default:
        if (id !== undefined)
          this.#send({ id, error: { code: -32601, message: 'Unknown method' } });
    }
  }
}

/** @param {HostContext} context Only what changed. */
function followTheme({ theme, styles }) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    style.setProperty(name, value ?? null);
  }
}

/** @param {ToolResult} result */
function textOf(result) {
  return result.content?.find((block) => block.type === 'text')?.text ?? '';
}

/**
 * Some hosts drop `structuredContent`, so the text is tried as JSON too.
 * @param {ToolResult} result
 * @returns {any} Null if the result is only prose.
 */
function dataOf(result) {
  try {
    return result.structuredContent ?? JSON.parse(textOf(result));
  } catch {
    return null;
  }
}

// Lets GoNB's socket reach its kernel wherever Jupyter is served. GoNB always asks for
// ws://HOST/api/kernels/..., which is wrong under HTTPS or a URL prefix. No other address is changed.
function () {
  const data = document.getElementById('jupyter-config-data');
  if (!data || globalThis.queristSocket) return;
  globalThis.queristSocket = true;
  const config = JSON.parse(data.textContent), asked = `ws://${location.host}/`;
  const base = new URL(config.wsUrl || config.baseUrl, location.href).href.replace(/^http/, 'ws').replace(/\/?$/, '/');
  const isGoNB = url => url === globalThis.gonb_comm?._ws_url && url.startsWith(asked);
  globalThis.WebSocket = new Proxy(WebSocket, {
    construct: (Socket, [url, ...rest], made) => Reflect.construct(Socket, [isGoNB(url) ? base + url.slice(asked.length) : url, ...rest], made),
  });
  // GoNB names its messages with this, which browsers withhold from plain HTTP on another machine.
  crypto.randomUUID ||= () => crypto.getRandomValues(new Uint32Array(4)).join('-');
}

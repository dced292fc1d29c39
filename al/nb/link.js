// Joins the card with this id to its cell's program (see card.go). open builds the card: see card.js.
// Lines are joined when this is embedded, so every statement ends in a semicolon.
function (id, open) {
  const silence = 8000;
  let root, card, comm, greeted, heard = Date.now();
  const send = message => comm?.send(id, JSON.stringify(message));
  const end = () => {
    clearInterval(clock);
    removeEventListener('pagehide', leave);
    if (globalThis.queristLeave === leave) delete globalThis.queristLeave;
  };
  const leave = () => {
    send({action: 'gone'});
    card?.setLive(false);
    end();
  };
  const receive = (_, text) => {
    heard = Date.now();
    if (text === 'ping') return send({action: 'pong'});
    const view = JSON.parse(text);
    greeted = true;
    card.draw(view);
    if (view.closed) end();
  };
  const check = () => {
    if (!root) {
      root = document.getElementById(id);
      if (!root) return;
      card = open(root, send);
    }
    // A cell that is out of sight may be detached whole, but a cleared output has no cell.
    if (!root.isConnected && !root.closest('.jp-Cell')) return leave();
    // GoNB replaces its socket when a reply is slow.
    if (globalThis.gonb_comm && gonb_comm !== comm) {
      comm = gonb_comm;
      comm.subscribe(id, receive);
      greeted = false;
    }
    if (!greeted) send({action: 'hello'});
    card.setLive(Date.now() - heard < silence);
    if (Date.now() - heard > 8 * silence) leave();
  };
  // GoNB has one socket for the whole page, so an open card of another notebook must make way.
  globalThis.queristLeave?.();
  globalThis.queristLeave = leave;
  addEventListener('pagehide', leave);
  const clock = setInterval(check, 200);
}

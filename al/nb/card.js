// Builds a card in root, which says that it is closed until then. It draws the views of view.go,
// and passes answers to send. The user's cells and names go in as text only.
function (root, send) {
  const make = (parent, tag, name, text) => {
    const e = parent.appendChild(document.createElement(tag));
    if (name) e.className = 'querist-' + name;
    if (text) e.textContent = text;
    return e;
  };
  const button = (parent, name, text, press) => {
    const e = make(parent, 'button', name, text);
    // The second half of a double click would land on the next row.
    e.onclick = event => { if (event.detail < 2) press(); };
    return e;
  };
  let view = {classes: []}, waiting = true, naming = false, matches = [], chosen = -1;

  const closed = root.firstElementChild, top = make(root, 'div', 'top');
  const heading = make(top, 'b', 'heading', 'Choosing a row…'), bar = make(make(top, 'div', 'bar'), 'div');
  const row = make(root, 'div', 'row'), remark = make(root, 'div', 'remark');
  const classes = make(root, 'div', 'classes'), controls = make(root, 'div', 'controls');
  const box = Object.assign(make(controls, 'input', 'answer'), {ariaLabel: 'Answer', autocomplete: 'off', spellcheck: false});
  const answer = (action, text, about) => {
    if (waiting || view.closed || root.matches('.querist-dead')) return;
    root.ariaBusy = waiting = true;
    send({serial: view.serial, action, text, row: about});
  };
  const save = button(controls, 'save', 'Save', () => enter());
  const add = button(controls, 'new', 'New class', () => {
    naming = true;
    notice.textContent = 'Type the name of the new class, then press Enter.';
    enter();
  });
  const skip = button(controls, 'skip', 'Skip', () => answer('skip'));
  button(controls, 'undo', 'Undo', () => answer('undo'));
  const stop = button(controls, 'stop', 'Stop', () => answer('stop'));
  const notice = Object.assign(make(root, 'div', 'notice'), {role: 'status'}), recent = make(root, 'div', 'recent');

  // Typing narrows the classes to those with every typed word, and marks the one that Enter would give.
  const fold = text => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const mark = i => {
    chosen = i;
    for (const e of classes.children) e.classList.toggle('querist-chosen', e === matches[i]);
    matches[i]?.scrollIntoView({block: 'nearest'});
  };
  const filter = () => {
    const typed = box.value.trim(), words = fold(typed).split(/\s+/), all = [...classes.children];
    const exact = all.find(e => e.value === typed || e.dataset.number === typed) || all.find(e => fold(e.value) === fold(typed));
    const command = /^(\/|new |(skip|undo|stop)$)/.test(typed.replace(/^\S+$/, fold));
    // A part of a number is no sign of the whole: 1 is not short for 10.
    const partial = typed && !command && !naming && isNaN(typed);
    matches = all.filter(e => e === exact || words.every(word => fold(e.value).includes(word)));
    // The buttons that remain must not move the text box.
    classes.style.height = typed ? classes.style.height || classes.offsetHeight + 'px' : '';
    for (const e of all) e.hidden = !matches.includes(e);
    mark(exact && !naming ? matches.indexOf(exact) : partial ? Math.max(0, matches.findIndex(e => fold(e.value).startsWith(fold(typed)))) : -1);
  };
  const enter = () => {
    const typed = box.value.trim();
    if (view.row < 0) answer(typed ? 'typed' : 'stop', typed);
    else if (naming && typed) answer('label', typed);
    else if (matches[chosen]) answer('label', matches[chosen].value);
    else if (typed) answer('typed', typed);
  };
  box.oninput = filter;

  // JupyterLab would take keys as its own shortcuts, such as m, which turns the cell into Markdown.
  root.tabIndex = -1;
  root.dataset.lmSuppressShortcuts = true;
  const focus = () => (view.closed ? root : box).focus({preventScroll: true});
  const reveal = () => { if (root.contains(document.activeElement)) root.scrollIntoView({block: 'nearest'}); };
  root.onclick = () => { if (getSelection().isCollapsed) focus(); };
  root.onkeydown = event => {
    const {key} = event, command = event.ctrlKey || event.metaKey, step = {ArrowDown: 1, ArrowUp: -1}[key];
    const keyed = view.instant && !box.value && !naming && !command && view.classes.find(c => c.key === key);
    event.stopPropagation();
    if (event.isComposing || event.target.matches('button') && (key === 'Enter' || key === ' ')) return;
    let act;
    if (key === 'Escape') act = () => {
      if (!box.value && !naming) return root.closest('.jp-Cell')?.focus();
      box.value = '';
      naming = false;
      filter();
    };
    else if (key === 'Enter') act = enter;
    else if (keyed) act = () => answer('label', keyed.name);
    else if (command && key === 'z' && !box.value) act = () => answer('undo');
    else if (step && matches.length) act = () => mark(Math.max(0, Math.min(matches.length - 1, chosen + step)));
    else if (key === 'PageDown' || key === 'PageUp') act = () => row.scrollBy(0, (key === 'PageUp' ? -0.8 : 0.8) * row.clientHeight);
    else if (key.length === 1 && !command) focus();
    if (!act) return;
    event.preventDefault();
    // A key that is held down would answer rows unseen.
    if (!event.repeat || step) act();
  };

  const drawRow = () => {
    // It keeps the greatest height that it has needed, so that the buttons stay under the mouse.
    const height = row.offsetHeight;
    row.style.height = '';
    row.replaceChildren();
    row.dataset.row = view.row;
    row.scrollTop = 0;
    const lead = make(row, 'div', 'lead'), fields = make(row, 'div', 'fields');
    for (const cell of view.cells || []) {
      const e = make(cell.picture || cell.prose ? lead : fields, 'div', cell.picture ? 'picture' : cell.prose && 'prose');
      make(e, 'small', '', cell.picture ? cell.text : cell.name).title = cell.name;
      if (cell.picture) Object.assign(make(e, 'img'), {src: cell.picture, alt: 'This picture cannot be shown.'});
      else make(e, 'div', '', cell.text).dir = 'auto';
    }
    if (row.offsetHeight < height) row.style.height = height + 'px';
    row.animate({opacity: [0.35, 1]}, 120);
  };
  const drawClasses = () => {
    classes.replaceChildren();
    for (const {name, key} of view.classes) {
      const e = Object.assign(button(classes, 'class', name, () => answer('label', name)), {value: name, title: name, tabIndex: -1});
      if (key) e.dataset.number = key;
    }
    const longest = Math.max(0, ...view.classes.map(c => c.name.length));
    classes.classList.toggle('querist-many', view.classes.length > 9 || view.classes.length * longest > 200);
    classes.style.setProperty('--width', Math.min(250, 45 + 7 * longest) + 'px');
  };
  const draw = next => {
    const last = view;
    if (next.serial === undefined) return;
    view = next;
    root.ariaBusy = waiting = false;
    if (view.serial === last.serial) return;
    root.classList.toggle('querist-over', view.row < 0);
    root.classList.toggle('querist-ended', !!view.closed);
    heading.textContent = view.heading;
    bar.style.width = 100 * view.done / view.goal + '%';
    if (view.row !== last.row) drawRow();
    if (JSON.stringify(view.classes) !== JSON.stringify(last.classes)) drawClasses();
    remark.textContent = view.remark;
    notice.textContent = view.notice;
    notice.classList.toggle('querist-refused', view.refused);
    recent.replaceChildren();
    for (const r of view.recent || []) {
      const e = button(recent, 'earlier', '', () => answer('revisit', '', r.row));
      Object.assign(e, {title: `Row ${r.row}: ${r.label || 'skipped'}. Click to change it.`, disabled: !!view.closed});
      make(e, 'b', '', r.label || 'skipped');
      make(e, 'small', '', `${r.row}: ${r.gist}`);
    }
    Object.assign(box, {placeholder: view.hint, inputMode: view.numeric ? 'decimal' : 'text'});
    save.hidden = !view.numeric;
    add.hidden = !view.open;
    skip.textContent = view.again ? 'Keep' : 'Skip';
    stop.textContent = view.row < 0 ? 'Finish' : 'Stop';
    if (!view.refused) {
      box.value = '';
      naming = false;
    }
    filter();
    // Focus that is elsewhere by now stays there.
    if (last.serial === undefined || root.contains(document.activeElement) || document.activeElement === document.body) focus();
    reveal();
    // JupyterLab scrolls too, as it lays out a new output.
    if (last.serial === undefined) setTimeout(reveal, 300);
  };
  const setLive = live => {
    root.classList.toggle('querist-dead', !live);
    closed.hidden = live;
  };
  return {draw, setLive};
}

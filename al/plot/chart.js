// Replaces the still picture in the element marked id with the live charts that spec describes (see live.go).
// If ECharts cannot be had, the picture stays. Lines are joined when this is embedded, so every
// statement ends in a semicolon and comments have lines of their own. Names go in as text only.
async function (id, near, spec) {
  // Some viewers, such as VS Code, run an output's scripts away from where they stood.
  const root = [near, ...(near || document).querySelectorAll('.querist-chart')].find(e => e?.dataset.chart === id && !e.queristTaken);
  if (!root) return;
  root.queristTaken = true;
  const make = (parent, css, text, tag) => {
    const e = document.createElement(tag || 'div');
    e.style.cssText = css;
    e.textContent = text || '';
    if (parent) parent.append(e);
    return e;
  };

  // The part that one of our own series plays; a user's series has none.
  const role = s => /^querist-([a-z]+)/.exec(s.id)?.[1];

  // JupyterHub lets a script element use the login cookie, and refuses a fetch.
  const include = src => new Promise((onload, onerror) => {
    const script = Object.assign(document.createElement('script'), {src, onload, onerror, integrity: 'sha256-EVZCmhajjLhgTcxlGMGUBtQiYULZCPjt0uNTFEPFTRk='});
    if (new URL(script.src).origin !== location.origin) script.crossOrigin = 'anonymous';
    document.head.append(script);
  });
  // All charts on a page share one load. Hiding define.amd keeps RequireJS from capturing ECharts.
  const load = async () => {
    const define = window.define, amd = define?.amd;
    if (amd) define.amd = undefined;
    try {
      await include(JSON.parse(document.getElementById('jupyter-config-data').textContent).baseUrl + 'kernelspecs/querist/echarts.min.js');
    } catch (e) {
      await include('https://cdn.jsdelivr.net/npm/echarts@5.4.3/dist/echarts.min.js');
    } finally {
      if (amd) define.amd = amd;
    }
  };
  if (!window.echarts && root.closest('.querist-offline')) return;
  try {
    if (!window.echarts) await (window.queristLoading ||= load());
  } catch (e) {
    window.queristLoading = null;
    return;
  }
  // A surface is drawn from its picture, whose pixels also give the values for its tooltip.
  const pictures = new Map();
  await Promise.all(spec.parts.filter(s => role(s) === 'surface').map(s => {
    const image = new Image();
    pictures.set(s.data[0].picture, image);
    return new Promise(done => { image.onload = done; image.src = s.data[0].picture; });
  }));
  if (!root.querySelector('img')) return;

  const box = make(null, `max-width:${spec.width * 1.12}px;font:12px/1.35 ${spec.font};margin:8px 0 14px`);
  root.querySelector('img').replaceWith(box);
  root.querySelectorAll('img').forEach(e => e.remove());
  const heading = make(box, 'font-size:15px;font-weight:bold;margin-bottom:4px');
  const least = `max(min(100%,${0.75 * spec.width / spec.columns}px),${Math.floor(100 / spec.columns)}%)`;
  const grid = make(box, `display:grid;grid-template-columns:repeat(auto-fill,minmax(${least},1fr))`);
  const panels = spec.frames[0].panels.map(p => {
    const cell = make(grid, 'display:grid;grid-row:span 2;grid-template-rows:subgrid;min-width:0');
    const title = make(cell, 'font-size:13px;font-weight:bold;align-self:end;padding:4px 10px 0 0;overflow-wrap:anywhere');
    const panel = {title, host: make(cell, `height:${p.height}px;min-width:0;overflow:hidden`)};
    panel.host.addEventListener('mousemove', e => panel.mouse = [e.offsetX, e.offsetY], true);
    return panel;
  });
  let now = spec.start, ink, dark, focus;
  const hidden = new Set();

  const number = v => Math.abs(v) >= 1000 ? Math.round(v).toLocaleString('en') : String(+(+v).toPrecision(4));
  const tick = v => {
    const size = Math.abs(v), plain = x => +x.toPrecision(12);
    if (size >= 1e9 || size > 0 && size < 1e-4) return plain(v).toExponential().replace('+', '');
    return size >= 1e6 ? plain(v / 1e6) + 'M' : size >= 1e4 ? plain(v / 1e3) + 'k' : String(plain(v));
  };
  const theme = () => {
    const line = {lineStyle: {color: dark ? '#666c75' : '#b6bcc4'}};
    const axis = {
      axisLine: {show: true, ...line}, axisTick: {show: false}, nameTextStyle: {color: ink, lineHeight: 15},
      axisLabel: {color: dark ? '#aab1ba' : '#57606a', fontSize: 11, hideOverlap: true},
      splitLine: {lineStyle: {color: dark ? '#ffffff17' : '#eaecef'}},
    };
    const numeric = {...axis, axisLabel: {...axis.axisLabel, formatter: tick}};
    return {
      darkMode: dark, textStyle: {fontFamily: spec.font}, categoryAxis: axis, valueAxis: numeric, logAxis: numeric,
      title: {textStyle: {color: ink, fontSize: 13}}, legend: {textStyle: {color: ink}, pageTextStyle: {color: ink}},
      visualMap: {textStyle: {color: ink}},
      tooltip: {
        backgroundColor: dark ? '#24282e' : '#fff', borderColor: line.lineStyle.color, padding: [5, 9],
        textStyle: {color: ink, fontSize: 12}, confine: true, transitionDuration: 0, axisPointer: line,
      },
    };
  };

  // Returns the name and value that a surface has under the mouse.
  const probe = (panel, item) => {
    const [x, y] = panel.chart.convertFromPixel('grid', panel.mouse), [x0, y0, x1, y1] = item.value;
    const image = pictures.get(item.picture), pen = document.createElement('canvas').getContext('2d');
    const cell = share => Math.max(0, Math.min(image.width - 1, Math.floor(share * image.width)));
    pen.drawImage(image, -cell((x - x0) / (x1 - x0)), -cell((y1 - y) / (y1 - y0)));
    const pixel = pen.getImageData(0, 0, 1, 1).data;
    const distance = s => Math.hypot(...echarts.color.parse(s.colour).slice(0, 3).map((c, i) => c - pixel[i]));
    const s = item.shades.reduce((a, b) => distance(b) < distance(a) ? b : a), t = Math.min(1, pixel[3] / 255 / s.opacity);
    const value = s.log ? s.from * (s.to / s.from) ** t : s.from + (s.to - s.from) * t;
    const digits = s.log ? 2 : Math.max(2, Math.floor(Math.log10(Math.abs(value / (s.to - s.from)))) + 2);
    const names = new Set(item.shades.filter(o => !t || o.colour === s.colour).map(o => o.name));
    return [[...names].slice(0, 3).join(', '), 'about ' + tick(+value.toPrecision(digits))];
  };
  const tooltip = (panel, option, names) => items => {
    const tip = make(null, `display:grid;grid-template-columns:auto max-content;gap:0 12px;line-height:1.4;width:max-content;max-width:${panel.host.clientWidth - 24}px`);
    const row = (name, value, colour) => {
      const label = make(tip, 'white-space:normal;overflow-wrap:anywhere', name);
      if (colour) label.prepend(make(null, 'color:' + colour, '\u25cf ', 'span'));
      make(tip, 'text-align:right;font-variant-numeric:tabular-nums', value);
    };
    const roomy = panel.host.clientWidth > 330;
    const range = (v, ends) => number(v) + (ends.length > 1 && roomy ? ` (${number(Math.min(...ends))} to ${number(Math.max(...ends))})` : '');
    const xName = option.xAxis[0].name, first = [].concat(items)[0], series = option.series[first.seriesIndex];
    if (Array.isArray(items)) {
      row(xName, number(first.value[0]));
      for (const p of items.filter(p => p.value[1] !== null).sort((a, b) => b.value[1] - a.value[1])) {
        const name = option.series[p.seriesIndex].name;
        const band = option.series.filter(s => role(s) === 'band' && s.name === name).flatMap(s => s.data);
        row(name, range(p.value[1], band.filter(d => d[0] === p.value[0]).map(d => d[1])), p.color);
      }
    } else if (role(series) === 'surface') {
      row(...probe(panel, series.data[0]));
    } else if (role(series) === 'cells') {
      const cell = series.data[first.dataIndex], [share, ...ends] = cell.share || [];
      row('True: ' + names.truth[cell.value[1]], '');
      row('Predicted: ' + names.predicted[cell.value[0]], '');
      row('Rows', cell.count);
      if (cell.share) row('Share of the true class', range(share, ends));
    } else if (role(series) === 'bars') {
      const whisker = (series.markLine.data || []).find(w => w[0].coord[1] === first.dataIndex) || [];
      row(first.name, series.name, first.color);
      row(xName, range(first.value, whisker.map(end => end.coord[0])));
    } else {
      if (series.name || first.name) row(series.name, first.name, first.color);
      row(xName, number(first.value[0]));
      row(option.yAxis[0].name, number(first.value[1]));
    }
    return tip;
  };

  // Gives a series what JSON cannot carry, according to its role.
  const dress = part => {
    const s = {...part, progressive: 0}, is = (...roles) => roles.includes(role(part));
    if (is('band', 'rule')) Object.assign(s, {silent: true, tooltip: {show: false}});
    if (is('band', 'rule', 'line')) Object.assign(s, {z: 2, emphasis: {disabled: true}});
    if (is('points')) s.z = s.label ? 5 : s.itemStyle?.borderWidth ? 4 : 3;
    if (is('bars')) s.markLine = {...s.markLine, silent: true, precision: 12, lineStyle: {...s.markLine.lineStyle, color: ink}};
    if (is('surface')) {
      Object.assign(s, {z: 1, clip: true});
      s.renderItem = (_, api) => {
        const [x0, y0, x1, y1] = s.data[0].value, [x, y] = api.coord([x0, y1]), [right, bottom] = api.coord([x1, y0]);
        const style = {image: pictures.get(s.data[0].picture), x, y, width: right - x, height: bottom - y};
        return {type: 'image', style, cursor: 'crosshair', emphasisDisabled: true};
      };
    }
    if (is('cells')) {
      s.renderItem = ({dataIndex}, api) => {
        const cell = s.data[dataIndex], [x, y] = api.coord(cell.value), [width, height] = api.size([1, 1]).map(v => v - 1);
        const font = '11px ' + spec.font, fits = echarts.format.getTextRect(cell.text, font).width <= width;
        return {type: 'group', emphasisDisabled: true, children: [
          {type: 'rect', shape: {x: x - width / 2, y: y - height / 2, width, height}, style: {fill: cell.fill}},
          {type: 'text', style: {text: fits ? cell.text : '', x, y, font, fill: ink, align: 'center', verticalAlign: 'middle'}},
        ]};
      };
    }
    if (focus && s.name && s.name !== focus) {
      for (const style of ['lineStyle', 'itemStyle', 'areaStyle']) {
        if (s[style] || style === 'itemStyle') s[style] = {...s[style], opacity: (s[style]?.opacity ?? 1) * 0.15};
      }
    } else if (focus && is('band')) {
      s.areaStyle = {...s.areaStyle, opacity: 0.25};
    }
    return s;
  };
  const draw = () => {
    const frame = spec.frames[now];
    heading.textContent = frame.title || '';
    frame.panels.forEach((p, i) => {
      const panel = panels[i], [rest, ...series] = p.parts.map(j => spec.parts[j]);
      const option = {...rest, series: series.filter(s => !hidden.has(s.name)).map(dress)};
      if (series.every(role)) option.tooltip = {formatter: tooltip(panel, option, p), ...rest.tooltip};
      // ECharts puts log ticks on powers of ten only, and rounds those below 1e-10 to 0, so these are ours.
      for (const [axis, ticks] of Object.entries(p.logTicks || {})) {
        const {axisLabel, splitLine} = theme().valueAxis, off = {show: false};
        option[axis] = [{...rest[axis][0], axisLabel: off, splitLine: off}];
        option.markLine = {z: 0};
        option.series.push({type: 'line', data: [], markLine: {
          silent: true, symbol: 'none', precision: -1, data: ticks.map(t => ({[axis]: t, name: tick(t)})),
          lineStyle: {...splitLine.lineStyle, type: 'solid'}, label: {...axisLabel, position: 'start', distance: 8, formatter: '{b}'},
        }});
      }
      panel.title.textContent = p.title || '';
      panel.chart?.setOption(option, true);
    });
  };

  // Pointing at a legend entry picks out its series, and a click hides them.
  const legend = make(box, 'display:flex;flex-wrap:wrap;gap:3px 16px;margin:4px 0;align-items:center');
  for (const key of spec.keys || []) {
    const entry = make(legend, 'all:unset;outline:revert;cursor:pointer;display:flex;align-items:center;gap:6px;overflow-wrap:anywhere', key.name, 'button');
    const glyph = {
      line: 'width:20px;border-top:3px solid', dash: 'width:20px;border-top:2px dashed',
      dot: 'border:5px solid;border-radius:50%', box: 'border:5.5px solid;border-radius:2px',
    }[key.glyph];
    entry.prepend(make(null, `flex:none;color:${key.colour};${glyph}`));
    entry.className = 'querist-key';
    entry.onmouseenter = () => { focus = hidden.has(key.name) ? null : key.name; draw(); };
    entry.onmouseleave = () => { focus = null; draw(); };
    entry.onclick = () => {
      if (!hidden.delete(key.name)) hidden.add(key.name);
      entry.style.opacity = hidden.has(key.name) ? 0.35 : 1;
      entry.onmouseleave();
    };
  }
  for (const ramp of spec.ramps || []) {
    const entry = make(legend, 'display:flex;align-items:center;gap:5px', ramp.name + ': ' + ramp.low), [a, b, c, d] = ramp.stops;
    make(entry, `flex:none;width:100px;height:10px;outline:1px solid #8886;background:linear-gradient(90deg,${a},${b} 50%,${c} 50%,${d})`);
    make(entry, '', ramp.high);
  }
  make(box, 'opacity:.7', (spec.notes || []).join(' '));

  if (spec.frames.length > 1) {
    const bar = make(box, 'display:flex;align-items:center;gap:10px;margin-top:6px');
    const play = make(bar, 'font:inherit;color:inherit;background:none;border:1px solid #8888;border-radius:4px;width:52px;padding:2px;cursor:pointer', 'Play', 'button');
    const slider = make(bar, 'flex:0 1 360px;min-width:80px;accent-color:#0a7bc2', '', 'input'), label = make(bar, 'font-weight:bold');
    const go = frame => {
      slider.value = now = frame;
      label.textContent = (spec.slider ? spec.slider + ': ' : '') + (spec.frames[now].label || '');
      draw();
    };
    let timer;
    const pause = () => { timer = clearInterval(timer); play.textContent = 'Play'; };
    Object.assign(slider, {type: 'range', max: spec.frames.length - 1, className: 'querist-slider', ariaLabel: spec.slider});
    // Without these, JupyterLab takes the arrow keys, and moves the focus to the cell.
    bar.dataset.lmSuppressShortcuts = true;
    bar.onkeydown = e => e.stopPropagation();
    slider.oninput = () => { pause(); go(+slider.value); };
    play.onclick = () => {
      if (timer) return pause();
      if (now === +slider.max) go(0);
      play.textContent = 'Pause';
      timer = setInterval(() => now < +slider.max && root.isConnected ? go(now + 1) : pause(), 600);
    };
    go(now);
  }

  // Charts start once they have a width, follow it, and start again when the page's text colour changes.
  const refresh = () => {
    if (root.isConnected && !box.offsetWidth) return;
    const colour = getComputedStyle(box).color;
    if (colour === ink) return panels.forEach(p => p.chart?.resize());
    ink = colour;
    // ECharts holds on to a chart until it is disposed of, even one whose output was cleared.
    for (const p of panels) p.chart = p.chart?.dispose();
    if (!root.isConnected) return themeWatcher.disconnect();
    themeWatcher.observe(document.body, {attributes: true});
    dark = echarts.color.lum(ink, 0) > 0.5;
    for (const p of panels) p.chart = echarts.init(p.host, theme());
    draw();
    root.classList.add('querist-live');
  };
  const themeWatcher = new MutationObserver(() => requestAnimationFrame(refresh));
  matchMedia('(prefers-color-scheme: dark)').onchange = refresh;
  new ResizeObserver(refresh).observe(box);
}

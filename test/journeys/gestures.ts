const box = (top) => `position:absolute;left:0;top:${top}px;width:200px;height:50px`;

/** A small app that renders late, and says what was done to it. */
export const GESTURES = {
  '/': '<a href=/caf%C3%A9>Café</a>',
  '/caf%C3%A9': `<body style="height:5000px"><script>
    const say = (text) => document.querySelector('output').append(text + '. ');
    onscroll = () => scrollY > 400 && say('Scrolled');
    setTimeout(() => (document.body.innerHTML = \`
      <div style="${box(0)}" ondblclick="say('Twice')">Word</div>
      <div style="${box(100)}" draggable=true>Card</div>
      <div style="${box(200)}" ondragover="event.preventDefault()" ondrop="say('Dropped')">Tray</div>
      <main style="margin-left:300px"><button onmouseenter="say('Hovered')">Tip</button>
      <button onclick="confirm('Sure?') && say('Удалено')">Delete</button>
      <label>Größe <select><option value=s>Klein<option value=l>Groß</select></label>
      <label><input type=checkbox> 同意</label><output></output></main>\`), 500);
    </script>`,
};

const checkpoint = (id, actions, expect) => ({ id, instruction: `Do ${id}.`, checkpoint: true, actions, expect });

export const STEPS = [
  checkpoint('go', [{ do: 'goto', url: '/café' }], [{ url: '/café' }, { text: 'Tray' }]),
  checkpoint(
    'point',
    [
      { do: 'hover', role: 'button', name: 'Tip' },
      { do: 'double-click-at', x: 20, y: 20, on: 'Word' },
      { do: 'click-at', x: 900, y: 600 },
      { do: 'drag', path: [120, 220].map((y) => ({ x: 100, y })) },
      { do: 'click', role: 'button', name: 'Delete' },
      { do: 'select', role: 'combobox', name: 'Größe', value: 'Groß' },
      { do: 'check', role: 'checkbox', name: '同意' },
      { do: 'scroll', x: 600, y: 600, down: 800 },
    ],
    [
      ...['Hovered', 'Twice', 'Dropped', 'Удалено', 'Scrolled'].map((text) => ({ text })),
      { role: 'combobox', name: 'Größe', value: 'Groß' },
      { role: 'checkbox', name: '同意', checked: true },
    ],
  ),
];

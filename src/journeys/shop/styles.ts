export const STYLES = `
body { margin: 0; font: 20px/1.5 system-ui, sans-serif; color: #1c241e; background: #f6f3ea; }
header { padding: 1rem 2rem; background: #1d4a2e; }
header a { color: #fff; font-weight: 700; text-decoration: none; }
main { max-width: 36rem; margin: 1.5rem auto; padding: 0 1rem; }
svg { width: 11rem; }
label { display: block; margin-top: 0.5rem; }
input { box-sizing: border-box; width: 100%; padding: 0.4rem; font: inherit; }
button { margin-top: 1.2rem; padding: 0.6rem 1.4rem; border: 0; border-radius: 6px; font: inherit; color: #fff; background: #1d4a2e; }
button:disabled { background: #6b716c; }
.item { display: flex; flex-wrap: wrap; gap: 0 1.5rem; padding: 1rem; background: #fff; }
.amount { margin: 0.3rem 0; font-weight: 700; }
[role='alert'] { padding: 0.6rem 1rem; border-left: 6px solid #a3271f; background: #fff; }
`;

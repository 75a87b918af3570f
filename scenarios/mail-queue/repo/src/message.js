export function greeting(name) {
  return `Hello ${name},`;
}

export function render({ to, name, subject, body }) {
  return [`To: ${to}`, `Subject: ${subject}`, '', greeting(name), '', body].join('\n');
}

export function greeting(name) {
  return name ? `Hello ${name},` : 'Hello,';
}

export function render({ to, name, subject, body }) {
  return [`To: ${to}`, `Subject: ${subject}`, '', greeting(name), '', body].join('\n');
}

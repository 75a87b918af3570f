export function slug(text) {
  return text
    .trim()
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '-');
}

export function articlePath(title) {
  return `/articles/${slug(title).replace(/-+/g, '-')}`;
}

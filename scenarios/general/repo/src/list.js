export function nextBook(books) {
  return books.filter((book) => !book.read).sort((a, b) => a.pages - b.pages)[0];
}

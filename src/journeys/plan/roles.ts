/** The ARIA roles that a plan may name. */
export const ROLES = [
  ...['alert', 'alertdialog', 'article', 'banner', 'button', 'cell', 'checkbox', 'columnheader', 'combobox'],
  ...['complementary', 'contentinfo', 'definition', 'dialog', 'figure', 'form', 'grid', 'gridcell', 'group'],
  ...['heading', 'img', 'link', 'list', 'listbox', 'listitem', 'main', 'menu', 'menubar', 'menuitem'],
  ...['menuitemcheckbox', 'menuitemradio', 'navigation', 'option', 'paragraph', 'progressbar', 'radio'],
  ...['radiogroup', 'region', 'row', 'rowheader', 'search', 'searchbox', 'slider', 'spinbutton', 'status'],
  ...['switch', 'tab', 'table', 'tablist', 'tabpanel', 'term', 'textbox', 'toolbar', 'tooltip', 'tree', 'treeitem'],
] as const;
